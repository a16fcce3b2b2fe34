// The names under which a definition may be used. They grow as the search meets exports, copies and subtypes.
import { DEFAULT_EXPORT, ELEMENT, EXPORTS, type PlaceId } from "../../syntax/flow-facts.js";
import { nameOfLink } from "../../syntax/indexing/links.js";
import type { StoredSite } from "../../syntax/indexing/sites.js";
import type { LinkedFile } from "../linked-file.js";
import type { Resolver } from "../resolver.js";
import type { Target } from "../target.js";
import type { Sought } from "./sought.js";

/** A name to look for: everywhere, in one file, or as the default export of one file. */
export interface Lead {
  name: string;
  within?: string;
  exporter?: string;
  /** It is a variable that got the definition as its value, so only its calls count. */
  isCopy?: boolean;
}

const keyOf = ({ name, within, exporter, isCopy = false }: Lead) => [name, within, exporter, isCopy].join("\0");

export class Leads {
  private readonly byKey = new Map<string, Lead>();
  private readonly followed = new Set<string>();

  constructor(
    private readonly sought: Sought,
    private readonly resolver: Resolver,
  ) {}

  /** Iteration also yields the leads that are added while it runs. */
  [Symbol.iterator](): Iterator<Lead> {
    return this.byKey.values();
  }

  /** The definition's own names, and those that exports give it. */
  get names(): string[] {
    return [...new Set([...this].filter(({ isCopy, exporter }) => !isCopy && !exporter).map(({ name }) => name))];
  }

  isName(name: string): boolean {
    return this.byKey.has(keyOf({ name }));
  }

  addDefinition({ path, position }: Target): void {
    const file = this.resolver.files.at(path);
    const unit = file?.units[position];
    if (!file || !unit) return;
    const hasName = unit.category === "symbol" && unit.name !== DEFAULT_EXPORT;
    if (hasName) this.add({ name: unit.name });
    // A callback goes by the names of the variables and properties that hold it.
    for (const place of file.placesOf(position)) this.addHolders(file, place, !hasName);
  }

  /** The exports, variables and properties that get the value of a place. */
  addHolders(file: LinkedFile, place: PlaceId, areNames = false): void {
    const key = `${place}\0${file.path}`;
    if (this.followed.has(key)) return;
    this.followed.add(key);
    const takesCopies = areNames || this.sought.isCode;
    const holders = new Set(file.holdersOf(place));
    for (const holder of holders) {
      const { kind, name, base, units } = file.link(holder);
      if (takesCopies || !units) for (const further of file.holdersOf(holder)) holders.add(further);
      if (!name || name === ELEMENT) continue;
      if (base === EXPORTS) this.addExport(file, holder, name);
      else if (takesCopies) this.add({ name, within: kind === "field" ? undefined : file.path, isCopy: !areNames });
    }
  }

  /** After `const { load: run } = something`, a call of `run` is as likely a use as `load` is. */
  addVariables(file: LinkedFile, place: PlaceId): void {
    for (const { kind, name } of file.holdersOf(place).map((holder) => file.link(holder))) {
      if (name && (kind === "local" || kind === "module")) this.add({ name, within: file.path, isCopy: true });
    }
  }

  /** For a constructor: a type is made under its other names too, and a subtype may inherit the constructor. */
  addHeirs(file: LinkedFile, site: StoredSite): void {
    const { targets } = this.resolver.resolve(file, site);
    if (!targets.some((type) => this.sought.constructorOf(type, file, site))) return;
    this.addHolders(file, site[0]);
    for (const { type } of file.derivations.filter((derivation) => file.sites[derivation.site] === site)) {
      for (const position of file.link(type ?? -1).units ?? []) this.addDefinition({ path: file.path, position });
    }
  }

  private addExport(file: LinkedFile, place: PlaceId, name: string): void {
    if (name === DEFAULT_EXPORT && file.language.scopes.packages) return;
    const { targets, aliases = [] } = this.resolver.resolvePlace(file, place);
    const isItself = this.sought.isConstructor || [...targets, ...aliases].some((each) => this.sought.targetOf(each));
    this.add({ name, exporter: name === DEFAULT_EXPORT ? file.path : undefined, isCopy: !isItself });
  }

  private add(lead: Lead): void {
    if (!this.isName(lead.name) && !this.byKey.has(keyOf(lead))) this.byKey.set(keyOf(lead), lead);
  }
}

export function isOnLead(file: LinkedFile, [place]: StoredSite, { name, exporter }: Lead): boolean {
  const link = file.link(place);
  if (nameOfLink(link) === name || link.name === name) return true;
  // A module that is called or handed on stands for its default export.
  const sources = exporter === undefined ? [] : [link, ...(link.from ?? []).map((from) => file.link(from))];
  return sources.some(({ imported }) => imported && !imported.name);
}
