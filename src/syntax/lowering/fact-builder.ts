import { itemAt, remember } from "../../model/collections.js";
import type { Span } from "../../model/lines.js";
import {
  type Allocation,
  type FlowFacts,
  type FunctionId,
  type MoveKind,
  type PlaceId,
  type SlotKind,
  TOP_LEVEL,
} from "../flow-facts.js";

/** Fills the tables of one file, keeping each place unique. */
export class FactBuilder {
  readonly facts: FlowFacts = {
    places: [],
    functions: [],
    allocations: [],
    moves: [],
    calls: [],
    uses: [],
    imports: [],
    controls: [],
  };
  private readonly fields: Map<string, PlaceId>[] = [];
  private readonly standIns = new Set<PlaceId>();
  private readonly modules = new Map<string, PlaceId>();
  private readonly globals = new Map<string, PlaceId>();

  constructor(readonly text: string) {
    // The first place and the first function are the well-known EXPORTS and TOP_LEVEL.
    this.allocate("object", TOP_LEVEL, 0);
    this.addFunction({ start: 0, end: text.length }, TOP_LEVEL, false);
  }

  textOf({ start, end }: Span): string {
    return this.text.slice(start, end);
  }

  slot(kind: SlotKind, name: string, owner: FunctionId, at: number): PlaceId {
    return this.facts.places.push({ kind, name, owner, at }) - 1;
  }

  temporary(owner: FunctionId, at: number): PlaceId {
    return this.slot("temporary", "", owner, at);
  }

  global(name: string, at: number): PlaceId {
    return remember(this.globals, name, () => this.slot("global", name, TOP_LEVEL, at));
  }

  /** A module that the code names without importing it. */
  module(name: string, at: number): PlaceId {
    return remember(this.modules, name, () => {
      const place = this.slot("import", name, TOP_LEVEL, at);
      this.facts.imports.push({ module: name, place, at });
      return place;
    });
  }

  field(base: PlaceId, name: string, at: number): PlaceId {
    const { places } = this.facts;
    const known = this.fields[base] ?? new Map<string, PlaceId>();
    this.fields[base] = known;
    return remember(
      known,
      name,
      () => places.push({ kind: "field", name, base, owner: itemAt(places, base).owner, at }) - 1,
    );
  }

  allocate(kind: Allocation["kind"], owner: FunctionId, at: number): PlaceId {
    const place = this.temporary(owner, at);
    this.facts.allocations.push({ place, kind });
    return place;
  }

  /** Creates a local class for a type that is declared in another file, so that this file's methods share its members. */
  standInFor(type: PlaceId): void {
    const { kind, at } = itemAt(this.facts.places, type);
    if (kind !== "global" || this.standIns.has(type)) return;
    this.standIns.add(type);
    this.move("pass", this.allocate("class", TOP_LEVEL, at), type, TOP_LEVEL, at);
  }

  addFunction({ start, end }: Span, parent: FunctionId, async: boolean): FunctionId {
    const value = this.temporary(parent, start);
    return this.facts.functions.push({ start, end, parent, value, parameters: [], results: [], async }) - 1;
  }

  /** The place of one of the results of a function or a call, made on first use. */
  result(results: PlaceId[], index: number, owner: FunctionId, at: number): PlaceId {
    while (results.length <= index) results.push(this.temporary(owner, at));
    return itemAt(results, index);
  }

  move(kind: MoveKind, from: PlaceId | undefined, to: PlaceId | undefined, fn: FunctionId, at: number, end = at): void {
    if (from !== undefined && to !== undefined && from !== to) this.facts.moves.push({ kind, from, to, fn, at, end });
  }
}
