// The part of a file's flow facts that name resolution needs. Ids are those of the flow facts.
import type { Primitive } from "../../languages/primitive-types.js";
import { itemAt } from "../../model/collections.js";
import { holds } from "../../model/lines.js";
import type { Extraction } from "../extract.js";
import type { Unit } from "../facts.js";
import type { FlowFacts, ImportFact, MoveKind, Place, PlaceId } from "../flow-facts.js";
import { primitiveOfLiteral } from "../literals.js";

/** A place, with the sources of its values and types. */
export interface Link {
  /** Absent for a temporary. */
  kind?: Exclude<Place["kind"], "temporary"> | "object" | "class" | "function";
  name?: string;
  base?: PlaceId;
  /** The places whose values it gets. */
  from?: PlaceId[];
  /** The places that name its declared type. */
  types?: PlaceId[];
  /** The places whose members it gains. */
  inherits?: PlaceId[];
  /** For the result of a call: the callee, and which of its results this is. */
  resultOf?: [callee: PlaceId, index: number];
  /** For a function, the places that it returns. */
  results?: PlaceId[];
  /** For a function: it is declared without a body. */
  isAbstract?: boolean;
  /** For the result of a call: it is made with `new`. */
  isConstructed?: boolean;
  /** For the result of a call that is exported as it is: the arguments, which it may wrap. */
  wraps?: PlaceId[];
  /** It is a literal of this type, or is declared with one. */
  literal?: Primitive;
  /** A type that says nothing certain about its values, such as a type parameter or `Object`. */
  isOpen?: boolean;
  /** `depth` is the number of the file's inner modules around the import. */
  imported?: Omit<ImportFact, "place" | "at"> & { depth?: number };
  /** The units that it declares: several for overloads. */
  units?: number[];
  /** The units that it declares as mere aliases of another module's exports. */
  aliases?: number[];
}

const EDGE_OF_MOVE: Partial<Record<MoveKind, "types" | "inherits">> = { type: "types", inherit: "inherits" };

export function linksOf(extraction: Extraction): Link[] {
  const { flow, units } = extraction.facts;
  const modules = units.filter(({ kind, startLine, endLine }) => kind === "module" && endLine > startLine);
  const links = flow.places.map(({ kind, name, base }): Link => {
    return kind === "temporary" ? {} : { kind, name, base };
  });
  for (const { place, kind } of flow.allocations) itemAt(links, place).kind = kind;
  for (const { value, results } of flow.functions) Object.assign(itemAt(links, value), { kind: "function", results });
  for (const { place, module, name, head, wildcard, at } of flow.imports) {
    const depth = modules.filter((unit) => holds(unit, at)).length || undefined;
    itemAt(links, place).imported ??= { module, name, head, wildcard: wildcard || undefined, depth };
  }
  for (const { callee, results } of flow.calls) {
    results.forEach((result, index) => {
      itemAt(links, result).resultOf = [callee, index];
    });
  }
  for (const { kind, from, to } of flow.moves) addTo(itemAt(links, to), EDGE_OF_MOVE[kind] ?? "from", from);
  markTypes(links, extraction);
  markWrappers(links, flow);
  attachUnits(links, extraction);
  return links;
}

function markTypes(links: Link[], { facts, tags, lowering }: Extraction): void {
  const { text } = lowering.builder;
  const open = new Set(tags.filter(({ kind }) => kind === "open").map(({ start, end }) => text.slice(start, end)));
  facts.flow.places.forEach(({ name, initial }, place) => {
    const link = itemAt(links, place);
    if (open.has(name)) link.isOpen = true;
    if (initial && !link.types) link.literal = primitiveOfLiteral(text, initial.start, initial.end);
  });
  for (const [{ kind }, place] of lowering.scopes.allocated) if (kind === "list") itemAt(links, place).literal = "list";
  for (const [tag, { fn }] of lowering.scopes.opened) {
    const hasNoBody = tag.kind === "function" && !tag.part("body") && text.endsWith(";", tag.end);
    if (hasNoBody) itemAt(links, itemAt(facts.flow.functions, fn).value).isAbstract = true;
  }
  for (const [tag, { results }] of lowering.calls) {
    if (tag.setting("prefix") === "new ") itemAt(links, itemAt(results, 0)).isConstructed = true;
  }
}

/** `export default memo(Row)` has no name of its own, so its users are those of `Row`. */
function markWrappers(links: Link[], { moves, calls }: FlowFacts): void {
  const exported = new Set(
    moves.flatMap(({ kind, from }) => (kind === "export" && links[from]?.resultOf ? [from] : [])),
  );
  const producers = new Map(exported.size > 0 ? calls.map((call) => [call.results[0], call]) : []);
  for (const result of exported) {
    const given = producers.get(result)?.arguments.flatMap(({ place }) => place ?? []) ?? [];
    itemAt(links, result).wraps = given;
    for (const place of given) if (links[place]?.resultOf) exported.add(place);
  }
}

function addTo(link: Link, list: "from" | "types" | "inherits" | "units" | "aliases", item: number): void {
  link[list] ??= [];
  if (link[list].at(-1) !== item) link[list].push(item);
}

const scopedNameOf = ({ parent, owner, name }: Unit) => `${parent} ${owner} ${name}`;

function attachUnits(links: Link[], { facts: { flow, units }, lowering }: Extraction): void {
  // A definition may follow its prototype, and then shares the prototype's place.
  const declaredAt = new Map(lowering.rules.prototypes ? lowering.scopes.declared : []);
  flow.places.forEach(({ kind, at }, place) => {
    if (kind !== "temporary" && kind !== "global" && kind !== "self" && !declaredAt.has(at)) declaredAt.set(at, place);
  });
  // A signature may come before the declaration that has the place.
  const placeOfName = new Map<string, PlaceId>();
  for (const unit of units) {
    const declared = unit.category === "symbol" ? declaredAt.get(unit.nameAt) : undefined;
    if (declared !== undefined) placeOfName.set(scopedNameOf(unit), declared);
  }
  const placeOfUnit = new Map<number, PlaceId>();
  units.forEach((unit, position) => {
    if (unit.fn !== undefined) addTo(itemAt(links, itemAt(flow.functions, unit.fn).value), "units", position);
    if (unit.category !== "symbol") return;
    // Overloads share one place. Declarations without code, such as an interface's methods, have none yet.
    const declared =
      declaredAt.get(unit.nameAt) ?? placeOfName.get(scopedNameOf(unit)) ?? links.push({ name: unit.name }) - 1;
    const link = itemAt(links, declared);
    if (isTakenFromModule(link, links)) {
      addTo(link, "aliases", position);
      return;
    }
    placeOfUnit.set(position, declared);
    addTo(link, "units", position);
    const type = link.from?.find((from) => itemAt(links, from).kind === "class");
    if (type !== undefined) addTo(itemAt(links, type), "units", position);
    const base = units[unit.parent ?? -1]?.role === "type" ? placeOfUnit.get(unit.parent ?? -1) : undefined;
    // A constructor is stored as `<new>`, but can also be called by its name in the source.
    if (base !== undefined && !(link.kind === "field" && link.name === unit.name)) {
      links.push({ kind: "field", name: unit.name, base, from: [declared], units: [position] });
    }
  });
}

/** A variable that unpacks a module is an import, though an outline lists it. */
function isTakenFromModule({ name, from = [] }: Link, links: readonly Link[]): boolean {
  const sources = from.map((source) => itemAt(links, source));
  return sources.some((source) => source.name === name && links[source.base ?? -1]?.imported !== undefined);
}

/** The name under which other files know what a place refers to. */
export function nameOfLink({ imported, name = "" }: Link): string {
  return imported?.name ?? name;
}
