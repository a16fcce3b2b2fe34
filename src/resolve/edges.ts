// The edges of the graph around a definition, worked out on demand.
import { setImmediate as nextTurn } from "node:timers/promises";
import { itemAt, uniqueBy } from "../model/collections.js";
import type { Confidence } from "../model/entry.js";
import { CONSTRUCTOR, DEFAULT_EXPORT, EXPORTS } from "../syntax/flow-facts.js";
import { nameOfLink } from "../syntax/indexing/links.js";
import { NO_UNIT, type StoredSite, type Usage } from "../syntax/indexing/sites.js";
import { type Basis, confidenceOf } from "./basis.js";
import type { ImportGraph } from "./import-graph.js";
import { Kinship } from "./kinship.js";
import type { LinkedFile } from "./linked-file.js";
import { keyOfTarget, type Resolver, type Target } from "./resolver.js";

/** One spot in the code, and a definition that it refers to. */
export interface Edge {
  path: string;
  line: number;
  column: number;
  language: string;
  /** The name as that spot spells it. */
  name: string;
  usage: Usage;
  /** What the name is a member of, as the source spells it. */
  receiver?: string;
  /** The unit around the spot; none at the top level. */
  source?: Target;
  target: Target;
  basis: Basis;
  confidence: Confidence;
}

const FILES_A_TURN = 25;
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

  /** Every use of some definitions of one name, by path and position. It stops early once the signal aborts. */
  async into(targets: readonly Target[]): Promise<Edge[]> {
    const { files } = this.resolver;
    const wanted = new Map(targets.map((target) => [keyOfTarget(target), { target, onlyCalls: false }]));
    for (const target of targets) {
      for (const type of this.constructedBy(target)) wanted.set(keyOfTarget(type), { target, onlyCalls: true });
    }
    const sought = [...wanted.keys()].map((key) => targetOfKey(key));
    const ownNames = new Set(sought.flatMap((target) => this.namesOf(target)));
    const searches = [...ownNames].map((name) => ({ name, exporter: "" }));
    const searched = new Set(ownNames);
    const edges: Edge[] = [];
    let visited = 0;
    for (const { name, exporter } of searches) {
      const mentioning = exporter
        ? (await this.importGraph()).importersOf(exporter)
        : files.store.filesMentioning(name).map(({ path }) => path);
      for (const path of new Set([...targets.map((target) => target.path), ...mentioning])) {
        if (++visited % FILES_A_TURN === 0) await nextTurn();
        const file = this.signal.aborted ? undefined : files.at(path);
        if (!file) continue;
        for (const site of file.sites) {
          const link = file.link(site[0]);
          const isWholeModule = exporter !== "" && link.name !== undefined && isModuleItself(file, site);
          if (nameOfLink(link) !== name && link.name !== name && !isWholeModule) continue;
          const match = this.match(file, site, wanted, ownNames.has(name) && nameOfLink(link) === name);
          if (match) edges.push(match);
        }
        for (const alias of this.aliasesIn(file, name, wanted)) {
          const search = { name: alias, exporter: alias === DEFAULT_EXPORT ? path : "" };
          if (!searched.has(alias + search.exporter)) searches.push(search);
          searched.add(alias + search.exporter);
        }
      }
    }
    return uniqueBy(edges, ({ path, line, column }) => `${line}:${column} ${path}`).sort(byPlace);
  }

  /** What the code of a unit, with all that is inside it, refers to in the project. */
  outOf({ path, position }: Target): Edge[] {
    const file = this.resolver.files.at(path);
    const unit = file?.units[position];
    if (!file || !unit) return [];
    const isWithin = (inner: number) => inner >= position && itemAt(file.units, inner).start < unit.end;
    return file.sites.filter((site) => isWithin(site[4])).flatMap((site) => this.fromSite(file, site));
  }

  fromSite(file: LinkedFile, site: StoredSite): Edge[] {
    const { state, targets } = this.resolver.resolve(file, site);
    const meanings = this.resolver.countMeanings(targets);
    if (state !== "unknown") return targets.map((target) => edgeAt(file, site, target, target.basis, meanings));
    const namesakes = site[1] === "call" ? this.resolver.files.symbolsNamed(nameOfLink(file.link(site[0])), file) : [];
    return namesakes.length > MOST_NAMESAKES ? [] : namesakes.map((target) => edgeAt(file, site, target, "name"));
  }

  private match(file: LinkedFile, site: StoredSite, wanted: Wanted, isByOwnName: boolean): Edge | undefined {
    const { languages } = this.resolver.files;
    const candidates = [...wanted].filter(([, { onlyCalls }]) => !onlyCalls || site[1] === "call");
    const { state, targets } = this.resolver.resolve(file, site);
    for (const [key, { target }] of candidates) {
      const found = targets.find((each) => keyOfTarget(each) === key);
      if (found) return edgeAt(file, site, target, found.basis, this.resolver.countMeanings(targets));
    }
    for (const [, { target, onlyCalls }] of isByOwnName ? candidates : []) {
      const home = this.resolver.files.at(target.path);
      const unit = home?.units[target.position];
      if (!home || !unit || languages.familyOf(home.language.name) !== languages.familyOf(file.language.name)) continue;
      const isMethod = unit.role === "method" && !onlyCalls;
      const isOverridable = isMethod && this.constructedBy(target).length === 0;
      const kin = isOverridable ? targets.map((other) => this.kinship.between(target, other)).find(Boolean) : undefined;
      if (kin) return edgeAt(file, site, target, kin);
      const { kind } = file.link(site[0]);
      const canMeanIt = kind === "field" || !isMethod || (kind === "global" && file.language.scopes.implicitSelf);
      const isOpen = state === "unknown" || state === "foreign" || (state === "builtin" && kind === "global");
      const isLocal =
        !onlyCalls && home.units[unit.parent ?? -1]?.fn !== undefined && unit.category === "symbol" && !isMethod;
      if (isOpen && canMeanIt && !isLocal) return edgeAt(file, site, target, "name");
    }
    return undefined;
  }

  /** A call of a class is a call of its constructor. */
  private constructedBy(target: Target): Target[] {
    const file = this.resolver.files.at(target.path);
    const isConstructor =
      file?.units[target.position]?.kind === "constructor" ||
      file?.placesOf(target.position).some((place) => file.link(place).name === CONSTRUCTOR);
    const types = isConstructor ? this.resolver.typesOf(target) : [];
    return types.flatMap(({ file, place }) =>
      (file.link(place).units ?? []).map((position) => ({ path: file.path, position })),
    );
  }

  /** Its own name, and for a callback those of the variables and properties that hold it. */
  private namesOf({ path, position }: Target): string[] {
    const file = this.resolver.files.at(path);
    const unit = file?.units[position];
    if (!file || !unit) return [];
    const places = file.placesOf(position);
    const holders = file.links.filter(({ from }) => from?.some((each) => places.includes(each)));
    const held = holders.flatMap(({ name }) =>
      name && /^[\p{L}_$]/u.test(name) && name !== DEFAULT_EXPORT ? [name] : [],
    );
    return unit.category === "symbol" && unit.name !== DEFAULT_EXPORT ? [unit.name] : [...held, ""];
  }

  /** The other names under which a file exports what is wanted. */
  private aliasesIn(file: LinkedFile, name: string, wanted: Wanted): string[] {
    return file.links.flatMap((link, place) => {
      if (link.base !== EXPORTS || link.name === undefined || (link.name === name && name !== DEFAULT_EXPORT))
        return [];
      const mayPassItOn = link.from?.some((from) => [name, ""].includes(nameOfLink(file.link(from))));
      const { targets } = mayPassItOn ? this.resolver.resolvePlace(file, place) : { targets: [] };
      return targets.some((target) => wanted.has(keyOfTarget(target))) ? [link.name] : [];
    });
  }
}

/** By the key of a definition that a site may resolve to: the one that this counts for. */
type Wanted = ReadonlyMap<string, { target: Target; onlyCalls: boolean }>;

function targetOfKey(key: string): Target {
  const space = key.indexOf(" ");
  return { position: Number(key.slice(0, space)), path: key.slice(space + 1) };
}

/** A module that is called, or passed on whole, stands for its default export. */
function isModuleItself(file: LinkedFile, [place, usage]: StoredSite): boolean {
  const { imported, from = [] } = file.link(place);
  const imports = [imported, ...from.map((each) => file.link(each).imported)];
  return usage === "call" && imports.some((each) => each !== undefined && each.name === undefined);
}

function edgeAt(file: LinkedFile, site: StoredSite, { path, position }: Target, basis: Basis, meanings = 1): Edge {
  const [place, usage, line, column, unit] = site;
  const { name = "", base } = file.link(place);
  return {
    path: file.path,
    line,
    column,
    language: file.language.name,
    name,
    usage,
    receiver: base === undefined ? undefined : file.spell(base),
    source: unit === NO_UNIT ? undefined : { path: file.path, position: unit },
    target: { path, position },
    basis,
    confidence: confidenceOf(basis, meanings),
  };
}

export function byPlace(a: Pick<Edge, "path" | "line" | "column">, b: Pick<Edge, "path" | "line" | "column">): number {
  return a.path === b.path ? a.line - b.line || a.column - b.column : a.path < b.path ? -1 : 1;
}
