// Which values each place may hold. The graph ignores order and call sites; `witness.ts` restores the call sites.

import type { Language } from "../../languages/language.js";
import type { Library, LibrarySymbol } from "../../languages/library.js";
import type { Effect, SymbolModel } from "../../languages/library-model.js";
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
  type FunctionFact,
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

export interface FunctionValue {
  kind: "function";
  file: FlowFile;
  id: FunctionId;
  fact: FunctionFact;
  /** What it calls or hands to a library. */
  outgoing: Invocation[];
  /** What runs it. */
  incoming: Invocation[];
}

/** Everything made at one spot of the code. A class stands for all of its instances. */
export interface ObjectValue {
  kind: "object" | "class";
  fields: Map<string, Cell>;
  /** Holds the values whose fields it inherits. */
  parents?: Cell;
}

export interface LibraryValue {
  kind: "library";
  symbol: LibrarySymbol;
  library: Library;
}

/** Anything that comes from a project file which has not been read. */
export interface UnreadValue {
  kind: "unread";
  path: string;
}

export type Value = FunctionValue | ObjectValue | LibraryValue | UnreadValue;

/** The call that a read of a property is, where that has a getter. */
export interface GetterCall extends CallFact {
  standsFor: Use;
}

export interface CallSite {
  file: FlowFile;
  call: CallFact;
}

/** A call that runs a function: itself, or through the library that `symbol` describes. */
export interface Invocation extends CallSite {
  target: FunctionValue;
  /** Where the target was found. */
  through: Cell;
  symbol?: LibrarySymbol;
  /** The call names a method of a base class, which the target overrides. */
  isOverride?: boolean;
}

export interface LibraryCall extends CallSite {
  symbol: LibrarySymbol;
  /** It was matched by the method's name alone. */
  guessed: boolean;
  /** The callbacks, or for `stores` and `cancels` whatever is stored or cancelled. */
  subjects: Cell[];
  /** For a late effect: the handle that the call gives, by which it can be cancelled. */
  handle?: Value;
}

export type Step =
  | { kind: "move"; file: FlowFile; move: Move }
  | { kind: "argument"; invocation: Invocation }
  | { kind: "result"; invocation: Invocation }
  /** A read of a field of `object`, which `base` holds. */
  | { kind: "load"; base: Cell; object: ObjectValue }
  | { kind: "stored"; site: CallSite }
  /** A library gives it to a function that it finds by its signature. */
  | { kind: "served"; target: FunctionValue }
  | { kind: "link" };

export const LINK: Step = { kind: "link" };

export interface Edge {
  from: Cell;
  to: Cell;
  step: Step;
}

export const NO_VALUES: readonly Value[] = [];
const LISTED_VALUES = 12;

/** A list that starts empty is given room for 17 at its first item, and most of these never get a second. */
function appended<T>(list: T[] | undefined, item: T): T[] {
  if (!list) return [item];
  list.push(item);
  return list;
}

/** A place, or a field of one object. Most never hold anything, so their parts are made on demand. */
export class Cell {
  private order?: Value[];
  /** Only for more values than a glance along the list takes in. */
  private held?: Set<Value>;
  /** How many of the held values the edges and watchers have seen. */
  seen = 0;
  outgoing?: Edge[];
  incoming?: Edge[];
  watchers?: ((value: Value) => void)[];
  /** The values that start here. */
  own?: Value[];
  /** Makes its edges and watchers, which nothing needs before its first value. */
  wake?: () => void;

  get values(): readonly Value[] {
    return this.order ?? NO_VALUES;
  }

  holds(value: Value): boolean {
    return this.held ? this.held.has(value) : this.values.includes(value);
  }

  take(value: Value): void {
    this.order = appended(this.order, value);
    if (this.held) this.held.add(value);
    else if (this.order.length > LISTED_VALUES) this.held = new Set(this.order);
  }
}

/** A place that gathers more than this is a general helper, and following it says nothing. */
const MOST_VALUES: Partial<Record<Value["kind"], number>> = { object: 48, unread: 48, class: 128, function: 512 };

export class Graph {
  steps = 0;
  /** The functions that some place had no more room for. */
  readonly dropped = new Set<FunctionValue>();
  private readonly pending: Cell[] = [];

  /** A cell in which a value starts. */
  source(value: Value, cell = new Cell()): Cell {
    cell.own = appended(cell.own, value);
    this.add(cell, value);
    return cell;
  }

  connect(from: Cell, to: Cell, step: Step): void {
    if (from === to) return;
    const edge = { from, to, step };
    from.outgoing = appended(from.outgoing, edge);
    to.incoming = appended(to.incoming, edge);
    for (let index = 0; index < from.seen; index++) this.add(to, itemAt(from.values, index));
  }

  /** Calls back once for each value that the cell holds, now or later. */
  watch(cell: Cell, watcher: (value: Value) => void): void {
    cell.watchers = appended(cell.watchers, watcher);
    const { values, seen } = cell;
    for (let index = 0; index < seen; index++) watcher(itemAt(values, index));
  }

  /** Spreads values until nothing changes. False if the steps ran out first. */
  settle(mostSteps: number): boolean {
    for (let cell = this.pending.pop(); cell; cell = this.pending.pop()) {
      const { wake } = cell;
      cell.wake = undefined;
      wake?.();
      for (let value = cell.values[cell.seen]; value; value = cell.values[cell.seen]) {
        // Edges and watchers that are added meanwhile get this value as they are added.
        cell.seen++;
        const watchers = cell.watchers?.length ?? 0;
        for (const { to } of cell.outgoing ?? []) this.add(to, value);
        for (let index = 0; index < watchers; index++) cell.watchers?.[index]?.(value);
      }
      if (this.steps > mostSteps) return false;
    }
    return true;
  }

  private add(cell: Cell, value: Value): void {
    this.steps++;
    if (cell.holds(value)) return;
    if (cell.values.length >= (MOST_VALUES[value.kind] ?? Number.POSITIVE_INFINITY)) {
      if (value.kind === "function") this.dropped.add(value);
      return;
    }
    cell.take(value);
    if (cell.values.length === cell.seen + 1) this.pending.push(cell);
  }
}

export function isObject(value: Value): value is ObjectValue {
  return value.kind === "object" || value.kind === "class";
}

export const isFunction = (value: Value): value is FunctionValue => value.kind === "function";

/** What a call schedules or cancels. A stand-in for an unread file is the same for all of its members, so it tells none apart. */
export function subjectValuesOf({ subjects }: LibraryCall): Value[] {
  return subjects.flatMap(({ values }) => values.filter(({ kind }) => kind !== "unread"));
}

const NO_CALLS: readonly LibraryCall[] = [];

type PerFunction = "calls" | "uses" | "moves" | "controls";

/** One file's part of the graph, and the look-ups into its facts. */
export class FlowFile {
  readonly flow: FlowFacts;
  readonly functions: FunctionValue[];
  /** Every model that was applied to each call, lapsed guesses too. */
  readonly libraryCalls = new Map<CallFact, LibraryCall[]>();
  /** The solver's means to join a place to what reads from it. */
  wakerOf?: (place: PlaceId) => (() => void) | undefined;
  private readonly cells: (Cell | undefined)[];
  private readonly tables = new Map<PerFunction, Map<FunctionId, unknown[]>>();
  #code?: CodeText;
  #units?: Map<FunctionId | undefined, Unit>;
  #movesInto?: Map<PlaceId, Move[]>;
  #movesOutOf?: Map<PlaceId, Move[]>;
  #uses?: Use[];
  #usesOf?: Map<PlaceId, Use[]>;
  #producers?: Map<PlaceId, CallFact>;
  #symbols?: Map<number, Unit>;
  #allModelled?: LibraryCall[];
  #invocations?: Map<CallFact, Invocation[]>;
  #receivers?: Map<PlaceId | undefined, CallFact[]>;
  #callees?: Map<PlaceId, CallFact[]>;
  #takers?: Map<PlaceId | undefined, CallFact[]>;
  #loops?: Map<FunctionId, ControlOf<"loop">[]>;
  #closures?: Map<FunctionId, FunctionValue[]>;
  #calls?: CallFact[];
  #tests?: Map<number, Test[]>;
  #assignments?: Map<PlaceId, ControlOf<"assignment">[]>;
  #awaits?: Map<PlaceId | undefined, ControlOf<"await">[]>;

  constructor(
    readonly source: SourceFile,
    readonly facts: FileFacts,
    readonly language: Language,
    readonly library: Library,
  ) {
    this.flow = facts.flow;
    this.cells = new Array(this.flow.places.length);
    this.functions = this.flow.functions.map((fact, id) => ({
      kind: "function",
      file: this,
      id,
      fact,
      outgoing: [],
      incoming: [],
    }));
  }

  get path(): string {
    return this.source.path;
  }

  get code(): CodeText {
    this.#code ??= new CodeText(this.source.text, this.facts.comments);
    return this.#code;
  }

  cell(place: PlaceId): Cell {
    const known = this.cells[place];
    if (known) return known;
    const cell = new Cell();
    cell.wake = this.wakerOf?.(place);
    this.cells[place] = cell;
    return cell;
  }

  /** What a place holds, without making a cell for one that holds nothing. */
  valuesOf(place: PlaceId): readonly Value[] {
    return this.cells[place]?.values ?? NO_VALUES;
  }

  place(id: PlaceId): Place {
    return itemAt(this.flow.places, id);
  }

  function(id: FunctionId): FunctionValue {
    return itemAt(this.functions, id);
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

  /** The negation, comparison or short-circuit operator that an expression is. */
  testAt({ start, end }: Span): Test | undefined {
    this.#tests ??= groupBy(this.controls("test"), (test) => test.start);
    return this.#tests.get(start)?.find((test) => test.end === end);
  }

  loopsOf(id: FunctionId): readonly ControlOf<"loop">[] {
    this.#loops ??= groupBy(this.controls("loop"), ({ fn }) => fn);
    return this.#loops.get(id) ?? [];
  }

  /** The functions that are written directly in one. */
  closuresIn(id: FunctionId): readonly FunctionValue[] {
    this.#closures ??= groupBy(this.functions.slice(1), ({ fact }) => fact.parent);
    return this.#closures.get(id) ?? [];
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

  /** Where the first result of a call is put. */
  movesOfResult({ results: [result] }: Pick<CallFact, "results">): readonly Move[] {
    return result === undefined ? [] : this.movesOutOf(result);
  }

  /** The uses of values in a span, those in its closures too, in source order. */
  usesIn(code: Span): Use[] {
    this.#uses ??= this.flow.uses.filter(({ kind }) => kind !== "type").sort((a, b) => a.start - b.start);
    return startingIn(this.#uses, code);
  }

  /** The same for calls. */
  callsIn(code: Span): CallFact[] {
    this.#calls ??= this.flow.calls.toSorted((a, b) => a.start - b.start);
    return startingIn(this.#calls, code).filter((call) => covers(code, call));
  }

  /** The functions that are written in some code, outer ones first. */
  functionsIn(code: Span): FunctionValue[] {
    const facts = startingIn(this.flow.functions, code).filter((fact) => covers(code, fact));
    return facts.flatMap(({ value }) => this.cell(value).own?.filter(isFunction) ?? []);
  }

  /** The uses of a slot and of its fields. */
  usesOf(slot: PlaceId): readonly Use[] {
    this.#usesOf ??= groupBy(this.flow.uses, ({ place }) => this.slotOf(place));
    return this.#usesOf.get(slot) ?? [];
  }

  /** The kind of the variable through which a place is reached. */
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

  /** What a call runs, once the graph is solved. */
  invocationsAt(call: CallFact): readonly Invocation[] {
    this.#invocations ??= groupBy(
      this.functions.flatMap(({ outgoing }) => outgoing),
      (invocation) => invocation.call,
    );
    return this.#invocations.get(call) ?? [];
  }

  /** The calls of methods of a place. */
  callsOn(receiver: PlaceId): readonly CallFact[] {
    this.#receivers ??= groupBy(this.flow.calls, ({ callee }) => this.place(callee).base);
    return this.#receivers.get(receiver) ?? [];
  }

  /** The calls of the function that a place holds. */
  callsOf(callee: PlaceId): readonly CallFact[] {
    this.#callees ??= groupBy(this.flow.calls, (call) => call.callee);
    return this.#callees.get(callee) ?? [];
  }

  /** The calls that are given a place as an argument. */
  takersOf(place: PlaceId): readonly CallFact[] {
    if (!this.#takers) {
      this.#takers = new Map();
      for (const call of this.flow.calls) for (const given of call.arguments) append(this.#takers, given.place, call);
    }
    return this.#takers.get(place) ?? [];
  }

  /** The call of which a use is a whole argument. */
  takerOf({ place, start }: Use): CallFact | undefined {
    const isIt = (given: Argument) => given.place === place && given.start <= start && start < given.end;
    return this.takersOf(place).find((call) => call.arguments.some(isIt));
  }

  /** The models that hold for a call. A guess lapses once the callee turns out to be the project's own. */
  modelled(call: CallFact): readonly LibraryCall[] {
    return this.libraryCalls.get(call)?.filter(({ guessed }) => !guessed || !this.isResolved(call)) ?? NO_CALLS;
  }

  modelsOf(call: CallFact): SymbolModel[] {
    return this.modelled(call).map(({ symbol }) => symbol.model);
  }

  /** Whether a model of the call has a key set. */
  says(call: CallFact, key: keyof SymbolModel): boolean {
    return this.modelled(call).some(({ symbol }) => symbol.model[key]);
  }

  hasEffect(call: CallFact, ...effects: Effect[]): boolean {
    return this.modelled(call).some(({ symbol: { model } }) => model.effect && effects.includes(model.effect));
  }

  /** Every call that has a model, in source order. Only for a solved graph. */
  get allModelled(): readonly LibraryCall[] {
    this.#allModelled ??= [...this.libraryCalls.keys()]
      .flatMap((call) => this.modelled(call))
      .sort((a, b) => a.call.start - b.call.start);
    return this.#allModelled;
  }

  isResolved({ callee }: CallFact): boolean {
    return this.valuesOf(callee).some(({ kind }) => kind === "function" || kind === "class");
  }

  isRestParameter(place: PlaceId): boolean {
    const { parameters } = this.function(this.place(place).owner).fact;
    return parameters.some((parameter) => parameter.rest && parameter.place === place);
  }

  isFunctionLiteral(place: PlaceId): boolean {
    return this.cell(place).own?.some(({ kind }) => kind === "function") ?? false;
  }

  /** Whether a name fits one of the language's guesses. Nothing fits one that it lacks. */
  looksLike(guess: Guess, name = ""): boolean {
    const { dialect } = this.language.lifecycle;
    const patterns: Partial<Record<Dialect, RegExp>> = NAME_GUESSES[guess];
    return (dialect && patterns[dialect]?.test(name)) ?? false;
  }

  /** Its comments are blank. */
  textOf({ start, end }: Span): string {
    return this.code.text.slice(start, end);
  }

  lineAt(offset: number): number {
    return this.source.lines.lineAt(offset);
  }
}

/** The function that a function is written in. The top level has none. */
export function creatorOf({ file, id, fact }: FunctionValue): FunctionValue | undefined {
  return id === fact.parent ? undefined : file.function(fact.parent);
}

/** Whether a function is another one, or is written inside it. */
export function encloses(outer: FunctionValue, inner: FunctionValue): boolean {
  return outer.file === inner.file && outer.id <= inner.id && covers(outer.fact, inner.fact);
}

/** For a list in source order. */
function startingIn<Item extends Span>(items: readonly Item[], { start, end }: Span): Item[] {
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

export function calleeName({ file, call }: { file: FlowFile; call: CallFact }): string {
  return file.place(call.callee).name || "a function";
}

export function callerOf({ file, call }: { file: FlowFile; call: CallFact }): FunctionValue {
  return file.function(call.fn);
}
