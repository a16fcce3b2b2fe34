// The edges of the graph around a definition, worked out on demand.
import { itemAt, uniqueBy } from "../model/collections.js";
import type { StoredSite } from "../syntax/indexing/sites.js";
import { weakerOf } from "./basis.js";
import { Dispatch } from "./dispatch.js";
import { type Edge, edgeAt, isFirm, keyOfSpot, mayCall } from "./edge.js";
import { Hierarchy } from "./hierarchy.js";
import type { ImportGraph } from "./import-graph.js";
import type { LinkedFile } from "./linked-file.js";
import { Namesakes } from "./namesakes.js";
import type { Resolver } from "./resolver.js";
import { keyOfTarget, type Target } from "./target.js";
import { UseSearch, type Uses } from "./uses/search.js";
import { Events } from "./wiring/events.js";

/** A name that more definitions share than this says nothing of which one is called. */
const MOST_NAMESAKES = 3;

export class Edges {
  readonly hierarchy: Hierarchy;
  readonly dispatch: Dispatch;
  readonly namesakes: Namesakes;
  private readonly events: Events;

  constructor(
    readonly resolver: Resolver,
    readonly importGraph: () => Promise<ImportGraph>,
    readonly signal: AbortSignal,
  ) {
    this.hierarchy = new Hierarchy(resolver);
    this.dispatch = new Dispatch(resolver, this.hierarchy);
    this.events = new Events(resolver, this.hierarchy);
    this.namesakes = new Namesakes(resolver, this.hierarchy);
  }

  /** Every use of some definitions of one name. It stops early once the signal aborts. */
  usesOf(targets: readonly Target[]): Promise<Uses> {
    return new UseSearch(this, targets).run();
  }

  /**
   * Edges from the emits that run some listeners, given the listeners' other edges. An emit does not name its listener.
   */
  emitsInto(targets: readonly Target[], uses: readonly Edge[]): Edge[] {
    return this.events.into(targets, uses);
  }

  /** Edges to the listeners of the events that a unit emits. */
  emitsOutOf(target: Target): Edge[] {
    return this.events.outOf(target);
  }

  /** Edges to all the code that a unit may run. */
  calleesOf(target: Target): Edge[] {
    const defined = this.resolver.declarations.definitionsOf(target);
    return defined.flatMap((each) => [...this.callsAmong(this.outOf(each)), ...this.emitsOutOf(each)]);
  }

  /** Edges from all the code that may run the targets. */
  async callersOf(targets: readonly Target[]): Promise<Edge[]> {
    const uses = await this.into(targets);
    return [...uses.filter(mayCall), ...this.emitsInto(targets, uses)];
  }

  async into(targets: readonly Target[]): Promise<Edge[]> {
    return (await this.usesOf(targets)).edges;
  }

  /** What the code of a unit, with all that is inside it, refers to in the project. */
  outOf(target: Target): Edge[] {
    const file = this.resolver.files.at(target.path);
    return file ? sitesWithin(file, target.position).flatMap((site) => this.fromSite(file, site)) : [];
  }

  /** Edges to the definitions that a site names. */
  fromSite(file: LinkedFile, site: StoredSite): Edge[] {
    const usage = site[1];
    if (usage === "declaration" || usage === "doc") return [];
    const { state, targets } = this.resolver.resolve(file, site);
    const isGuess = targets.every(({ basis }) => basis === "unique name");
    const open = usage === "call" && state === "unknown" && isGuess ? this.namesakes.at(file, site, state) : undefined;
    if (open && targets.length === 0) {
      return open.length > MOST_NAMESAKES ? [] : open.map((target) => edgeAt(file, site, target, "name"));
    }
    const meanings = this.resolver.countMeanings(targets, state);
    return open?.length === 0 ? [] : targets.map((target) => edgeAt(file, site, target, target.basis, meanings));
  }

  /** Keeps the calls and the functions passed as values, and expands each to all the code that it may run. */
  callsAmong(edges: readonly Edge[]): Edge[] {
    const isCall = ({ usage, target }: Edge) =>
      usage === "call" || (usage === "read" && this.resolver.files.unitOf(target)?.fn !== undefined);
    const run = edges.filter(isCall).flatMap((edge) => this.dispatched(edge));
    return uniqueBy(run, (edge) => `${keyOfSpot(edge)} ${keyOfTarget(edge.target)}`);
  }

  /** Expands an edge to the definition behind a prototype or stub, and to each override. */
  private dispatched(edge: Edge): Edge[] {
    const { declarations, files } = this.resolver;
    const file = files.at(edge.path);
    if (!file) return [edge];
    const overriders = isFirm(edge) ? this.dispatch.overridersAt(edge.target, file, edge.site) : [];
    const edges = [edge, ...overriders.map((each) => edgeAt(file, edge.site, each, weakerOf(edge.basis, each.basis)))];
    return edges.flatMap((each) => declarations.definitionsOf(each.target).map((target) => ({ ...each, target })));
  }

  /** The units whose code runs when an edge is taken. Making a type runs its constructor, not all of its methods. */
  runBy({ target, path, site }: Edge): Target[] {
    const { files, declarations } = this.resolver;
    const file = files.at(path);
    if (!file || files.unitOf(target)?.role !== "type") return [target];
    const constructors = this.dispatch.constructorsOf(target, file, site);
    return uniqueBy(
      constructors.flatMap((each) => declarations.definitionsOf(each)),
      keyOfTarget,
    );
  }
}

export function sitesWithin({ sites, units }: LinkedFile, position: number): StoredSite[] {
  const end = units[position]?.end ?? 0;
  return sites.filter(([, , , , inner]) => inner >= position && itemAt(units, inner).start < end);
}
