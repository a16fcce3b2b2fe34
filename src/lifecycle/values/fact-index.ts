import type { Language } from "../../languages/language.js";
import type { Dialect } from "../../languages/lifecycle-rules.js";
import { append, groupBy, itemAt, remember } from "../../model/collections.js";
import { covers, type Span } from "../../model/lines.js";
import { CodeText } from "../../syntax/code-text.js";
import type { Control, ControlOf, Test } from "../../syntax/control-facts.js";
import type { FileFacts, Unit } from "../../syntax/facts.js";
import {
  type Argument,
  type CallFact,
  type FlowFacts,
  type FunctionId,
  type Move,
  type Place,
  type PlaceId,
  slotOf,
  spell,
  type Use,
} from "../../syntax/flow-facts.js";
import type { SourceFile } from "../../workspace/source-file.js";
import { type Guess, NAME_GUESSES } from "../name-guesses.js";

type PerFunction = "calls" | "uses" | "moves" | "controls";

/** Indexes over one file's facts. Each is built on first use. */
export class FactIndex {
  readonly flow: FlowFacts;
  private readonly tables = new Map<PerFunction, Map<FunctionId, unknown[]>>();
  #code?: CodeText;
  #units?: Map<FunctionId | undefined, Unit>;
  #movesInto?: Map<PlaceId, Move[]>;
  #movesOutOf?: Map<PlaceId, Move[]>;
  #uses?: Use[];
  #usesOf?: Map<PlaceId, Use[]>;
  #producers?: Map<PlaceId, CallFact>;
  #symbols?: Map<number, Unit>;
  #receivers?: Map<PlaceId | undefined, CallFact[]>;
  #callees?: Map<PlaceId, CallFact[]>;
  #takers?: Map<PlaceId | undefined, CallFact[]>;
  #loops?: Map<FunctionId, ControlOf<"loop">[]>;
  #calls?: CallFact[];
  #tests?: Map<number, Test[]>;
  #assignments?: Map<PlaceId, ControlOf<"assignment">[]>;
  #awaits?: Map<PlaceId | undefined, ControlOf<"await">[]>;

  constructor(
    readonly source: SourceFile,
    readonly facts: FileFacts,
    readonly language: Language,
  ) {
    this.flow = facts.flow;
  }

  get path(): string {
    return this.source.path;
  }

  get code(): CodeText {
    this.#code ??= new CodeText(this.source.text, this.facts.comments);
    return this.#code;
  }

  place(id: PlaceId): Place {
    return itemAt(this.flow.places, id);
  }

  unitOf(id: FunctionId): Unit | undefined {
    this.#units ??= new Map(this.facts.units.map((unit) => [unit.fn, unit]));
    return this.#units.get(id);
  }

  /** The facts of one kind in a function's own body. */
  within<Table extends PerFunction>(id: FunctionId, table: Table): Readonly<FlowFacts[Table]> {
    const grouped = remember(this.tables, table, () =>
      groupBy<FunctionId, { fn: FunctionId }>(this.flow[table], ({ fn }) => fn),
    );
    return (grouped.get(id) ?? []) as FlowFacts[Table];
  }

  /** The constructs of one kind in a function's own body, or in the whole file. */
  controls<Kind extends Control["kind"]>(kind: Kind, id?: FunctionId): ControlOf<Kind>[] {
    const all = id === undefined ? this.flow.controls : this.within(id, "controls");
    return all.filter((control): control is ControlOf<Kind> => control.kind === kind);
  }

  /** The negation, comparison or short-circuit operator with exactly this span. */
  testAt({ start, end }: Span): Test | undefined {
    this.#tests ??= groupBy(this.controls("test"), (test) => test.start);
    return this.#tests.get(start)?.find((test) => test.end === end);
  }

  loopsOf(id: FunctionId): readonly ControlOf<"loop">[] {
    this.#loops ??= groupBy(this.controls("loop"), ({ fn }) => fn);
    return this.#loops.get(id) ?? [];
  }

  assignmentsTo(place: PlaceId): readonly ControlOf<"assignment">[] {
    this.#assignments ??= groupBy(this.controls("assignment"), ({ target }) => target);
    return this.#assignments.get(place) ?? [];
  }

  awaitsOf(place: PlaceId): readonly ControlOf<"await">[] {
    this.#awaits ??= groupBy(this.controls("await"), ({ value }) => value);
    return this.#awaits.get(place) ?? [];
  }

  movesInto(place: PlaceId): readonly Move[] {
    this.#movesInto ??= groupBy(this.flow.moves, ({ to }) => to);
    return this.#movesInto.get(place) ?? [];
  }

  movesOutOf(place: PlaceId): readonly Move[] {
    this.#movesOutOf ??= groupBy(this.flow.moves, ({ from }) => from);
    return this.#movesOutOf.get(place) ?? [];
  }

  /** The moves out of a call's first result. */
  movesOfResult({ results: [result] }: Pick<CallFact, "results">): readonly Move[] {
    return result === undefined ? [] : this.movesOutOf(result);
  }

  /** The uses of values in a span, including its closures, in source order. */
  usesIn(code: Span): Use[] {
    this.#uses ??= this.flow.uses.filter(({ kind }) => kind !== "type").sort((a, b) => a.start - b.start);
    return startingIn(this.#uses, code);
  }

  /** The calls in a span, including its closures, in source order. */
  callsIn(code: Span): CallFact[] {
    this.#calls ??= this.flow.calls.toSorted((a, b) => a.start - b.start);
    return startingIn(this.#calls, code).filter((call) => covers(code, call));
  }

  /** The uses of a variable and of its fields. */
  usesOf(slot: PlaceId): readonly Use[] {
    this.#usesOf ??= groupBy(this.flow.uses, ({ place }) => this.slotOf(place));
    return this.#usesOf.get(slot) ?? [];
  }

  /** The kind of the variable at the root of a place's access path. */
  rootKindOf(place: PlaceId): Place["kind"] {
    return this.place(this.slotOf(place)).kind;
  }

  /** A place as the source spells it, such as `ctx.ui`. */
  spell(place: PlaceId): string {
    return spell(this.flow, place);
  }

  slotOf(place: PlaceId): PlaceId {
    return slotOf(this.flow, place);
  }

  /** The call whose result a place holds. */
  producerOf(place: PlaceId | undefined): CallFact | undefined {
    this.#producers ??= new Map(
      this.flow.calls.flatMap((call) => call.results.map((result) => [result, call] as const)),
    );
    return place === undefined ? undefined : this.#producers.get(place);
  }

  /** The symbol whose name is at an offset. */
  symbolNamedAt(offset: number): Unit | undefined {
    this.#symbols ??= new Map(
      this.facts.units.filter(({ category }) => category === "symbol").map((unit) => [unit.nameAt, unit]),
    );
    return this.#symbols.get(offset);
  }

  /** The method calls that have a place as their receiver. */
  callsOn(receiver: PlaceId): readonly CallFact[] {
    this.#receivers ??= groupBy(this.flow.calls, ({ callee }) => this.place(callee).base);
    return this.#receivers.get(receiver) ?? [];
  }

  /** The calls that have a place as their callee. */
  callsOf(callee: PlaceId): readonly CallFact[] {
    this.#callees ??= groupBy(this.flow.calls, (call) => call.callee);
    return this.#callees.get(callee) ?? [];
  }

  /** The calls that have a place as an argument. */
  takersOf(place: PlaceId): readonly CallFact[] {
    if (!this.#takers) {
      this.#takers = new Map();
      for (const call of this.flow.calls) for (const given of call.arguments) append(this.#takers, given.place, call);
    }
    return this.#takers.get(place) ?? [];
  }

  /** The call that has this use as a whole argument. */
  callTaking({ place, start }: Use): CallFact | undefined {
    const isIt = (given: Argument) => given.place === place && given.start <= start && start < given.end;
    return this.takersOf(place).find((call) => call.arguments.some(isIt));
  }

  /** Whether a name matches a guess. False if the guess has no pattern for the file's language. */
  looksLike(guess: Guess, name = ""): boolean {
    const { dialect } = this.language.lifecycle;
    const patterns: Partial<Record<Dialect, RegExp>> = NAME_GUESSES[guess];
    return (dialect && patterns[dialect]?.test(name)) ?? false;
  }

  /** The text of a span, with comments blanked out. */
  textOf({ start, end }: Span): string {
    return this.code.text.slice(start, end);
  }

  lineAt(offset: number): number {
    return this.source.lines.lineAt(offset);
  }
}

/** The items that start in a span. `items` must be in source order. */
export function startingIn<Item extends Span>(items: readonly Item[], { start, end }: Span): Item[] {
  const firstFrom = (offset: number) => {
    let [low, high] = [0, items.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (itemAt(items, middle).start < offset) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  return items.slice(firstFrom(start), firstFrom(end));
}
