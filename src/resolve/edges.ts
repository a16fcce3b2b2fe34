// The edges of the graph around a definition, worked out on demand.
import { itemAt } from "../model/collections.js";
import type { StoredSite } from "../syntax/indexing/sites.js";
import { type Edge, edgeAt } from "./edge.js";
import type { ImportGraph } from "./import-graph.js";
import { Kinship } from "./kinship.js";
import type { LinkedFile } from "./linked-file.js";
import type { Resolver, Target } from "./resolver.js";
import { UseSearch } from "./use-search.js";

/** A name that more definitions share than this says nothing of which one is called. */
const MOST_NAMESAKES = 3;

export class Edges {
  private readonly kinship: Kinship;

  constructor(
    readonly resolver: Resolver,
    private readonly importGraph: () => Promise<ImportGraph>,
    private readonly signal: AbortSignal,
  ) {
    this.kinship = new Kinship(resolver);
  }

  /** Every use of some definitions of one name, in source order. It stops early once the signal aborts. */
  into(targets: readonly Target[]): Promise<Edge[]> {
    return new UseSearch(this.resolver, this.kinship, targets).run(this.importGraph, this.signal);
  }

  /** What the code of a unit, with all that is inside it, refers to in the project. */
  outOf(target: Target): Edge[] {
    const file = this.resolver.files.at(target.path);
    return file ? sitesWithin(file, target.position).flatMap((site) => this.fromSite(file, site)) : [];
  }

  fromSite(file: LinkedFile, site: StoredSite): Edge[] {
    const { state, targets } = this.resolver.resolve(file, site);
    const meanings = this.resolver.countMeanings(targets);
    if (state !== "unknown") return targets.map((target) => edgeAt(file, site, target, target.basis, meanings));
    const [place, usage] = site;
    const namesakes = usage === "call" ? this.resolver.namesakesOf(file, place) : [];
    return namesakes.length > MOST_NAMESAKES ? [] : namesakes.map((target) => edgeAt(file, site, target, "name"));
  }
}

export function sitesWithin({ sites, units }: LinkedFile, position: number): StoredSite[] {
  const end = units[position]?.end ?? 0;
  return sites.filter(([, , , , inner]) => inner >= position && itemAt(units, inner).start < end);
}
