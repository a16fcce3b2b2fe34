// Accounts for every occurrence of a definition's names: each is a use, belongs to another symbol, or is unexplained.
import { setImmediate as nextTurn } from "node:timers/promises";
import { uniqueBy } from "../model/collections.js";
import { DEFAULT_EXPORT, ELEMENT, EXPORTS, type PlaceId } from "../syntax/flow-facts.js";
import { nameOfLink } from "../syntax/indexing/links.js";
import type { StoredSite } from "../syntax/indexing/sites.js";
import { PASTE, PASTES_TOKENS } from "../syntax/indexing/terms.js";
import type { Basis } from "./basis.js";
import type { Dispatch } from "./dispatch.js";
import { type Edge, edgeAt, inSourceOrder, isFirm, keyOfSpot, type Spot } from "./edge.js";
import type { ImportGraph } from "./import-graph.js";
import type { LinkedFile } from "./linked-file.js";
import type { LinkedFiles } from "./linked-files.js";
import type { Namesakes } from "./namesakes.js";
import type { Resolver } from "./resolver.js";
import { isSameTarget, keyOfTarget, type Target } from "./target.js";
import { targetsOf } from "./values.js";

const FILES_A_TURN = 25;

export interface Uses {
  /** In source order. An unexplained occurrence is a name-only edge. */
  edges: Edge[];
  /** Where one of the names may be made at run time or by a macro: a string that spells it, or a piece that `##` joins. */
  strings: Spot[];
  /** The definition's own names, and those that exports give it. */
  names: string[];
}

export interface SearchParts {
  resolver: Resolver;
  dispatch: Dispatch;
  namesakes: Namesakes;
  importGraph(): Promise<ImportGraph>;
  signal: AbortSignal;
}

/** A name to look for: everywhere, in one file, or as the default export of one file. */
interface Lead {
  name: string;
  within?: string;
  exporter?: string;
  /** It is a variable that got the definition as its value, so only a call that resolves to the definition counts. */
  isCopy?: boolean;
}

export class UseSearch {
  /** Every declaration of what is sought, with the target that its uses count for. */
  private readonly sought = new Map<string, { declaration: Target; target: Target }>();
  private readonly leads = new Map<string, Lead>();
  private readonly followed = new Set<string>();
  private readonly strings: Spot[] = [];
  private readonly seeksConstructor: boolean;

  constructor(
    private readonly parts: SearchParts,
    private readonly targets: readonly Target[],
  ) {
    const { declarations, files } = parts.resolver;
    for (const target of targets) {
      for (const declaration of declarations.of(target))
        this.sought.set(keyOfTarget(declaration), { declaration, target });
    }
    for (const target of targets) this.sought.set(keyOfTarget(target), { declaration: target, target });
    this.seeksConstructor = targets.some((target) => files.unitOf(target)?.isConstructor);
  }

  async run(): Promise<Uses> {
    const { files } = this.parts.resolver;
    const declarations = [...this.sought.values()].map(({ declaration }) => declaration);
    const types = this.seeksConstructor ? declarations.flatMap((each) => this.parts.resolver.typesOf(each)) : [];
    const starts = [...declarations, ...types.flatMap(targetsOf)];
    for (const start of starts) this.startAt(start);
    const edges: Edge[][] = [];
    for (const lead of this.leads.values()) {
      for (const path of new Set(await this.filesOf(lead, starts))) {
        if (edges.length % FILES_A_TURN === 0) await nextTurn();
        if (this.parts.signal.aborted) break;
        const file = files.at(path);
        edges.push(file ? this.search(file, lead) : []);
      }
    }
    const names = [...this.leads.values()]
      .filter(({ isCopy, exporter }) => !isCopy && !exporter)
      .map(({ name }) => name);
    return {
      edges: uniqueBy(edges.flat(), keyOfSpot).sort(inSourceOrder),
      strings: uniqueBy([...this.strings, ...pastedAs(names, this.parts.resolver.files)], keyOfSpot).sort(
        inSourceOrder,
      ),
      names: [...new Set(names)],
    };
  }

  private async filesOf({ name, within, exporter }: Lead, homes: readonly Target[]): Promise<readonly string[]> {
    if (within) return [within];
    if (exporter) return (await this.parts.importGraph()).importersOf(exporter);
    return [...homes, ...this.parts.resolver.files.store.filesMentioning(name)].map(({ path }) => path);
  }

  private startAt(start: Target): void {
    const file = this.parts.resolver.files.at(start.path);
    const unit = file?.units[start.position];
    if (!file || !unit) return;
    const hasName = unit.category === "symbol" && unit.name !== DEFAULT_EXPORT;
    if (hasName) this.follow({ name: unit.name });
    // A callback goes by the names of the variables and properties that hold it.
    for (const place of file.placesOf(start.position)) this.followHolders(file, place, !hasName);
  }

  private follow(lead: Lead): void {
    const key = `${lead.name}\0${lead.within}\0${lead.exporter}`;
    if (!this.leads.has(key) && !this.leads.has(`${lead.name}\0undefined\0undefined`)) this.leads.set(key, lead);
    else if (!lead.isCopy && this.leads.get(key)?.isCopy) this.leads.set(`${key}\0named`, lead);
  }

  /** Takes up the names of the exports, variables and properties that get the value of a place. */
  private followHolders(file: LinkedFile, place: PlaceId, areNames = false): void {
    const key = `${place}\0${file.path}`;
    if (this.followed.has(key)) return;
    this.followed.add(key);
    const holders = new Set(file.holdersOf(place));
    for (const holder of holders) {
      const { kind, name, base } = file.link(holder);
      const isPlain = !name || file.link(holder).units === undefined || areNames;
      if (isPlain || this.seeksCode()) for (const further of file.holdersOf(holder)) holders.add(further);
      if (!name || name === ELEMENT || (name === DEFAULT_EXPORT && file.language.scopes.packages)) continue;
      const within = kind === "field" ? undefined : file.path;
      if (base === EXPORTS)
        this.follow({
          name,
          exporter: name === DEFAULT_EXPORT ? file.path : undefined,
          isCopy: !this.isExportOfIt(file, holder),
        });
      else if (areNames || this.seeksCode()) this.follow({ name, within, isCopy: !areNames });
    }
  }

  private isExportOfIt(file: LinkedFile, place: PlaceId): boolean {
    const { targets, aliases = [] } = this.parts.resolver.resolvePlace(file, place);
    return this.seeksConstructor || [...targets, ...aliases].some((target) => this.sought.has(keyOfTarget(target)));
  }

  /** A copy of a number or a list is no other name for its constant. */
  private seeksCode(): boolean {
    return this.targets.some((target) => this.parts.resolver.files.unitOf(target)?.role !== "value");
  }

  private search(file: LinkedFile, lead: Lead): Edge[] {
    return file.sites.flatMap((site, index) => {
      const isNamed = isOnLead(file, site, lead);
      if (!isNamed && !(this.seeksConstructor && site[1] === "call" && file.isSelf(site[0]))) return [];
      if (this.seeksConstructor && site[1] !== "call") this.followType(file, site, index);
      const edge = this.match(file, site, lead, isNamed);
      const [place, usage, , , , detail] = site;
      const handsOn = usage !== "call" && usage !== "type" && usage !== "write" && !detail?.qualifies;
      if (edge && isFirm(edge) && handsOn) this.followHolders(file, place);
      if (edge && !isFirm(edge) && handsOn) this.followGuess(file, place, edge);
      return edge ?? [];
    });
  }

  /** A type is made under its other names too, and a subtype may inherit its constructor. */
  private followType(file: LinkedFile, site: StoredSite, index: number): void {
    const types = this.parts.resolver.resolve(file, site).targets;
    if (!types.some((type) => this.constructorAmong(type, file, [site[0], "call", 0, 0, 0]))) return;
    this.followHolders(file, site[0]);
    for (const { type } of file.derivations.filter((derivation) => derivation.site === index)) {
      for (const position of file.link(type ?? -1).units ?? []) this.startAt({ path: file.path, position });
    }
  }

  /** `const { load: run } = something` makes each call of `run` as likely a use as `load` is. */
  private followGuess(file: LinkedFile, place: PlaceId, edge: Edge): void {
    if (edge.basis !== "name") return;
    for (const holder of file.holdersOf(place)) {
      const { kind, name } = file.link(holder);
      if (name && (kind === "local" || kind === "module")) this.follow({ name, within: file.path, isCopy: true });
    }
  }

  private match(file: LinkedFile, site: StoredSite, lead: Lead, isNamed: boolean): Edge | undefined {
    const { resolver, dispatch } = this.parts;
    const [place, usage, line, column] = site;
    const edgeTo = (target: Target, basis: Basis, meanings = 1) => edgeAt(file, site, target, basis, meanings);
    if (lead.isCopy && usage !== "call" && usage !== "import" && usage !== "export") return undefined;
    if (usage === "string" || usage === "unexplained") {
      const target = this.targets.find((each) => resolver.files.areRelated(file, resolver.files.at(each.path)));
      if (target && usage === "string") this.strings.push({ path: file.path, line, column });
      return target && usage === "unexplained" ? edgeTo(target, "unexplained") : undefined;
    }
    const { state, targets, aliases = [] } = resolver.resolve(file, site);
    for (const found of [...targets, ...aliases]) {
      const own = this.sought.get(keyOfTarget(found));
      if (own && usage === "declaration") return this.isOwnName(file, site) ? undefined : edgeTo(own.target, "package");
      if (own) return edgeTo(own.target, found.basis, resolver.countMeanings(targets, state));
      const made = usage === "call" ? this.constructorAmong(found, file, site) : undefined;
      if (made) return edgeTo(made.target, found.basis, made.meanings);
    }
    if (usage === "declaration" || !isNamed) return undefined;
    if (lead.isCopy) return this.matchCopy(file, site);
    for (const { declaration, target } of this.sought.values()) {
      const related = targets.map((named) => dispatch.between(declaration, named, file, site)).find(Boolean);
      if (related) return edgeTo(target, related);
    }
    const target = this.guessAt(file, site, state);
    return target && edgeTo(target, file.link(place).name === undefined ? "whole module" : "name");
  }

  private matchCopy(file: LinkedFile, site: StoredSite): Edge | undefined {
    const isLead = (source: PlaceId) => this.leads.has(`${nameOfLink(file.link(source))}\0undefined\0undefined`);
    const { kind, from = [] } = file.link(site[0]);
    for (const source of kind === "field" ? [] : from.filter(isLead)) {
      const original: StoredSite = [source, site[1], site[2], site[3], site[4]];
      const target = this.guessAt(file, original, this.parts.resolver.resolve(file, original).state);
      if (target) return edgeAt(file, site, target, "name");
    }
    return undefined;
  }

  private guessAt(file: LinkedFile, site: StoredSite, state: Parameters<Namesakes["mayMean"]>[2]): Target | undefined {
    const { resolver, namesakes } = this.parts;
    const name = nameOfLink(file.link(site[0]));
    return [...this.sought.values()].find(({ declaration }) => {
      const unit = resolver.files.unitOf(declaration);
      if (!unit?.isConstructor) return namesakes.mayMean(file, site, state, declaration);
      const types = site[1] === "call" ? resolver.typesOf(declaration).flatMap(targetsOf) : [];
      const fits = resolver.overloads.choose([declaration], file, site[5]?.arguments).length > 0;
      const isOwnName = name === unit.name && !types.some((type) => resolver.files.unitOf(type)?.name === name);
      return (
        fits &&
        (isOwnName && site[1] === "call" ? [declaration] : types).some((each) =>
          namesakes.mayMean(file, site, state, each),
        )
      );
    })?.target;
  }

  private constructorAmong(type: Target, file: LinkedFile, site: StoredSite) {
    const { resolver, dispatch } = this.parts;
    if (!this.seeksConstructor || resolver.files.unitOf(type)?.role !== "type") return undefined;
    const constructors = dispatch.constructorsOf(type, file, site);
    const own = constructors.map((each) => this.sought.get(keyOfTarget(each))).find(Boolean);
    return own && { target: own.target, meanings: resolver.countMeanings(constructors) };
  }

  /** Whether a declaration is that of a target itself, or of an overload that only shares its place. */
  private isOwnName(file: LinkedFile, [place, , line]: StoredSite): boolean {
    const declared = file.link(place).units?.find((position) => {
      const unit = file.units[position];
      return unit && unit.startLine <= line && line <= unit.endLine;
    });
    if (declared === undefined) return false;
    const here = { path: file.path, position: declared };
    return !this.sought.has(keyOfTarget(here)) || this.targets.some((target) => isSameTarget(target, here));
  }
}

function pastedAs(names: readonly string[], files: LinkedFiles): Spot[] {
  return files.store.filesMentioning(PASTES_TOKENS).flatMap(({ path }) => {
    const file = files.at(path);
    const fits = (piece = "") =>
      piece.includes(PASTE) &&
      names.some((name) =>
        piece.endsWith(PASTE) ? name.startsWith(piece.slice(0, -2)) : name.endsWith(piece.slice(2)),
      );
    const pieces = file?.sites.filter(([place, usage]) => usage === "string" && fits(file.link(place).name)) ?? [];
    return pieces.map(([, , line, column]) => ({ path, line, column }));
  });
}

function isOnLead(file: LinkedFile, [place]: StoredSite, { name, exporter }: Lead): boolean {
  const link = file.link(place);
  if (nameOfLink(link) === name || link.name === name) return true;
  // A module that is called or handed on stands for its default export.
  const sources = exporter === undefined ? [] : [link, ...(link.from ?? []).map((from) => file.link(from))];
  return sources.some(({ imported }) => imported && !imported.name);
}
