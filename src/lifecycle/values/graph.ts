// Which values each place may hold. The graph ignores order and call sites; `witness.ts` restores the call sites.

import type { Language } from "../../languages/language.js";
import type { Library, LibrarySymbol } from "../../languages/library.js";
import type { Effect, SymbolModel } from "../../languages/library-model.js";
import { groupBy, itemAt } from "../../model/collections.js";
import { covers, type Span } from "../../model/lines.js";
import type { FileFacts } from "../../syntax/facts.js";
import type { CallFact, FunctionFact, FunctionId, Move, PlaceId, Use } from "../../syntax/flow-facts.js";
import type { SourceFile } from "../../workspace/source-file.js";
import { FactIndex, startingIn } from "./fact-index.js";
import * as propagation from "./propagation.js";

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

export type Edge = propagation.Edge<Value, Step>;
export type Cell = propagation.Cell<Value, Step>;
export const Cell = propagation.Cell<Value, Step>;

/** A place that gathers more than this is a general helper, and following it says nothing. */
const MOST_VALUES: Partial<Record<Value["kind"], number>> = { object: 48, unread: 48, class: 64, function: 512 };

export class Graph extends propagation.Graph<Value, Step> {
  constructor() {
    super(({ kind }) => MOST_VALUES[kind] ?? Number.POSITIVE_INFINITY);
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

/** One file's part of the graph. */
export class FlowFile extends FactIndex {
  readonly functions: FunctionValue[];
  /** Every model that was applied to each call, lapsed guesses too. */
  readonly libraryCalls = new Map<CallFact, LibraryCall[]>();
  /** The solver's means to join a place to what reads from it. */
  wakerOf?: (place: PlaceId) => (() => void) | undefined;
  private readonly cells: (Cell | undefined)[];
  #allModelled?: LibraryCall[];
  #invocations?: Map<CallFact, Invocation[]>;
  #closures?: Map<FunctionId, FunctionValue[]>;

  constructor(
    source: SourceFile,
    facts: FileFacts,
    language: Language,
    readonly library: Library,
  ) {
    super(source, facts, language);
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
    return this.cells[place]?.values ?? propagation.NO_VALUES;
  }

  function(id: FunctionId): FunctionValue {
    return itemAt(this.functions, id);
  }

  /** The functions that are written directly in one. */
  closuresIn(id: FunctionId): readonly FunctionValue[] {
    this.#closures ??= groupBy(this.functions.slice(1), ({ fact }) => fact.parent);
    return this.#closures.get(id) ?? [];
  }

  /** The functions that are written in some code, outer ones first. */
  functionsIn(code: Span): FunctionValue[] {
    const facts = startingIn(this.flow.functions, code).filter((fact) => covers(code, fact));
    return facts.flatMap(({ value }) => this.cell(value).own?.filter(isFunction) ?? []);
  }

  /** What a call runs, once the graph is solved. */
  invocationsAt(call: CallFact): readonly Invocation[] {
    this.#invocations ??= groupBy(
      this.functions.flatMap(({ outgoing }) => outgoing),
      (invocation) => invocation.call,
    );
    return this.#invocations.get(call) ?? [];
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
}

/** The function that a function is written in. The top level has none. */
export function creatorOf({ file, id, fact }: FunctionValue): FunctionValue | undefined {
  return id === fact.parent ? undefined : file.function(fact.parent);
}

/** Whether a function is another one, or is written inside it. */
export function encloses(outer: FunctionValue, inner: FunctionValue): boolean {
  return outer.file === inner.file && outer.id <= inner.id && covers(outer.fact, inner.fact);
}

export function calleeName({ file, call }: { file: FlowFile; call: CallFact }): string {
  return file.place(call.callee).name || "a function";
}

export function callerOf({ file, call }: { file: FlowFile; call: CallFact }): FunctionValue {
  return file.function(call.fn);
}
