import type { IndexedFile, StoreReader } from "../index/reader.js";
import type { Language } from "../languages/language.js";
import { append, itemAt, remember } from "../model/collections.js";
import type { Unit } from "../syntax/facts.js";
import type { PlaceId } from "../syntax/flow-facts.js";
import { type Link, nameOfLink } from "../syntax/indexing/links.js";
import type { StoredSite } from "../syntax/indexing/sites.js";
import type { StoredDerivation, StoredLinks, StoredOutline } from "../syntax/indexing/summarize.js";

const TOP_LEVEL_KINDS: readonly Link["kind"][] = ["module", "import", "global"];

/** Something that can have members: an object, a class, a function, or a symbol that holds nothing else. */
export function isThing({ kind, units, from, types }: Link): boolean {
  return kind === "object" || kind === "class" || kind === "function" || (units !== undefined && !from && !types);
}

/** One indexed file, with the look-ups that resolution makes in it. */
export class LinkedFile {
  readonly path: string;
  #stored?: StoredLinks;
  #outline?: StoredOutline;
  #holders?: Map<PlaceId, PlaceId[]>;
  #selves?: PlaceId[];
  #ownerNames?: Set<string>;
  #topNames?: Map<string | undefined, PlaceId>;
  #fields?: Map<string, PlaceId[]>;
  #homes?: Map<number, PlaceId[]>;
  #sitesByName?: Map<string, StoredSite[]>;
  #wildcards?: PlaceId[];
  private readonly memberNames = new Map<PlaceId, string[]>();
  private readonly members = new Map<string, Map<PlaceId, PlaceId[]>>();

  constructor(
    private readonly store: StoreReader,
    private readonly indexed: IndexedFile,
    readonly language: Language,
  ) {
    this.path = indexed.path;
  }

  get links(): readonly Link[] {
    return this.stored.links;
  }

  get sites(): readonly StoredSite[] {
    return this.stored.sites;
  }

  get derivations(): readonly StoredDerivation[] {
    return this.stored.derivations;
  }

  get wiring(): StoredLinks["wiring"] {
    return this.stored.wiring;
  }

  get outline(): StoredOutline {
    this.#outline ??= this.store.outlineOf(this.indexed);
    return this.#outline;
  }

  get units(): readonly Unit[] {
    return this.outline.units;
  }

  /** What `this` stands for in each of the file's types. */
  get selves(): readonly PlaceId[] {
    this.#selves ??= this.links.flatMap(({ kind }, place) => (kind === "self" ? [place] : []));
    return this.#selves;
  }

  /** The types that the file adds methods to from outside. */
  get ownerNames(): ReadonlySet<string> {
    this.#ownerNames ??= new Set(this.units.flatMap(({ owner }) => owner?.split(/\W+/) ?? []));
    return this.#ownerNames;
  }

  /** The sites that have a name, as they spell it or as they import it. */
  sitesNamed(name: string): readonly StoredSite[] {
    if (!this.#sitesByName) {
      this.#sitesByName = new Map();
      for (const site of this.sites) {
        const link = this.link(site[0]);
        append(this.#sitesByName, nameOfLink(link), site);
        if (link.name !== undefined && link.name !== nameOfLink(link)) append(this.#sitesByName, link.name, site);
      }
    }
    return this.#sitesByName.get(name) ?? [];
  }

  /** Whether a place is the receiver, under the language's word for it or as a parameter. */
  isSelf(place: PlaceId): boolean {
    const { kind, from = [] } = this.link(place);
    return kind === "self" || from.some((source) => this.link(source).kind === "self");
  }

  isAbstract(unit: number): boolean {
    return this.placesOf(unit).some((place) => this.link(place).isAbstract);
  }

  /** The places that are assigned a place's value, directly or through a call that may wrap it. */
  holdersOf(place: PlaceId): readonly PlaceId[] {
    if (!this.#holders) {
      const holders = new Map<PlaceId, PlaceId[]>();
      for (const [holder, { from = [], wraps = [] }] of this.links.entries()) {
        for (const source of [...from, ...wraps]) append(holders, source, holder);
      }
      this.#holders = holders;
    }
    return this.#holders.get(place) ?? [];
  }

  /** What a name stands for at the top level, if the file uses it there. */
  topLevelPlace(name: string): PlaceId | undefined {
    this.#topNames ??= new Map(
      this.links
        .flatMap(({ kind, name }, place) => (TOP_LEVEL_KINDS.includes(kind) ? [[name, place] as const] : []))
        .reverse(),
    );
    return this.#topNames.get(name);
  }

  /** The imports that bring all of a module's names into scope. */
  get wildcards(): readonly PlaceId[] {
    this.#wildcards ??= this.links.flatMap(({ imported }, place) => (imported?.wildcard ? [place] : []));
    return this.#wildcards;
  }

  link(place: PlaceId): Link {
    return this.links[place] ?? {};
  }

  /** The places that declare a unit or hold it. */
  placesOf(unit: number): readonly PlaceId[] {
    if (!this.#homes) {
      const homes = new Map<number, PlaceId[]>();
      for (const [place, { units = [], aliases = [] }] of this.links.entries()) {
        for (const each of [...units, ...aliases]) append(homes, each, place);
      }
      this.#homes = homes;
    }
    return this.#homes.get(unit) ?? [];
  }

  isInFunction(unit: number): boolean {
    return this.units[this.units[unit]?.parent ?? -1]?.fn !== undefined;
  }

  /** The places where this file declares or assigns a member of one of its objects or classes. */
  membersOf(thing: PlaceId, name: string): readonly PlaceId[] {
    const byHolder = remember(this.members, name, () => {
      const found = new Map<PlaceId, PlaceId[]>();
      for (const field of this.fields.get(name) ?? []) {
        for (const holder of this.thingsIn(this.link(field).base)) append(found, holder, field);
      }
      return found;
    });
    return byHolder.get(thing) ?? [];
  }

  /** The members that a type declares, or that its own code uses. */
  memberNamesOf(type: PlaceId): readonly string[] {
    const isSelf = (base = -1) => this.link(base).kind === "self" && this.thingsIn(base).includes(type);
    return remember(this.memberNames, type, () =>
      this.links.flatMap(({ name, base }) => (name !== undefined && isSelf(base) ? [name] : [])),
    );
  }

  /** The type that a unit is declared in, as a position. */
  typeAround(unit: number): number | undefined {
    for (let at = this.units[unit]?.parent; at !== undefined; at = itemAt(this.units, at).parent) {
      if (itemAt(this.units, at).role === "type") return at;
    }
    return undefined;
  }

  /** A place as the source spells it. What has no name there, such as the result of a call, is an ellipsis. */
  spell(place: PlaceId): string {
    const steps: string[] = [];
    for (let at: PlaceId | undefined = place; at !== undefined; at = this.link(at).base) {
      steps.unshift(this.link(at).name || "…");
    }
    return steps.join(".").replaceAll(".[]", "[]");
  }

  private get stored(): StoredLinks {
    this.#stored ??= this.store.linksOf(this.indexed);
    return this.#stored;
  }

  /** By name, the fields that are declared or assigned, not only read. */
  private get fields(): Map<string, PlaceId[]> {
    if (this.#fields) return this.#fields;
    const fields = new Map<string, PlaceId[]>();
    for (const [place, { kind, name = "", from, types, units }] of this.links.entries()) {
      if (kind === "field" && (from || types || units)) append(fields, name, place);
    }
    this.#fields = fields;
    return fields;
  }

  /** The objects, classes and functions that a place gets by plain assignment, which needs no other file. */
  private thingsIn(place: PlaceId | undefined): PlaceId[] {
    const reached = new Set(place === undefined ? [] : [place]);
    for (const each of reached) for (const from of this.link(each).from ?? []) reached.add(from);
    return [...reached].filter((each) => isThing(this.link(each)));
  }
}
