// The part of a file's flow facts that tells what its names refer to. Ids are those of the flow facts.
import { itemAt } from "../../model/collections.js";
import type { FileFacts, Unit } from "../facts.js";
import type { FlowFacts, ImportFact, MoveKind, Place, PlaceId } from "../flow-facts.js";

/** A place with all that leads into it. */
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
  imported?: Omit<ImportFact, "place" | "at">;
  /** The units that it declares: several for overloads. */
  units?: number[];
}

const EDGE_OF_MOVE: Partial<Record<MoveKind, "types" | "inherits">> = { type: "types", inherit: "inherits" };

export function linksOf({ flow, units }: FileFacts): Link[] {
  const links = flow.places.map(({ kind, name, base }): Link => {
    return kind === "temporary" ? {} : { kind, name, base };
  });
  for (const { place, kind } of flow.allocations) itemAt(links, place).kind = kind;
  for (const { value, results } of flow.functions) Object.assign(itemAt(links, value), { kind: "function", results });
  for (const { place, module, name, head, wildcard } of flow.imports) {
    itemAt(links, place).imported ??= { module, name, head, wildcard: wildcard || undefined };
  }
  for (const { callee, results } of flow.calls) {
    results.forEach((result, index) => {
      itemAt(links, result).resultOf = [callee, index];
    });
  }
  for (const { kind, from, to } of flow.moves) addTo(itemAt(links, to), EDGE_OF_MOVE[kind] ?? "from", from);
  attachUnits(links, flow, units);
  return links;
}

function addTo(link: Link, list: "from" | "types" | "inherits" | "units", item: number): void {
  link[list] ??= [];
  if (link[list].at(-1) !== item) link[list].push(item);
}

const scopedNameOf = ({ parent, owner, name }: Unit) => `${parent} ${owner} ${name}`;

function attachUnits(links: Link[], flow: FlowFacts, units: readonly Unit[]): void {
  const declaredAt = new Map<number, PlaceId>();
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
    // Overloads share one place. The flow facts lack what holds no code, such as the methods of an interface.
    const declared =
      declaredAt.get(unit.nameAt) ?? placeOfName.get(scopedNameOf(unit)) ?? links.push({ name: unit.name }) - 1;
    const link = itemAt(links, declared);
    if (isTakenFromModule(link, links)) return;
    placeOfUnit.set(position, declared);
    addTo(link, "units", position);
    const type = link.from?.find((from) => itemAt(links, from).kind === "class");
    if (type !== undefined) addTo(itemAt(links, type), "units", position);
    const base = units[unit.parent ?? -1]?.role === "type" ? placeOfUnit.get(unit.parent ?? -1) : undefined;
    // A constructor is stored under a name of its own, and can still be called by the one in the source.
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
