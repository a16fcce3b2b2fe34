// The points-to graph: which values each place may hold. It is flow- and context-insensitive; `witness.ts` restores the
// calling context.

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
  /** The functions that this one calls or passes to a library as callbacks. */
  outgoing: Invocation[];
  /** The calls that run this function. */
  incoming: Invocation[];
}

/** All objects from one allocation site. A class stands for all of its instances. */
export interface ObjectValue {
  kind: "object" | "class";
  fields: Map<string, Cell>;
  /** Holds the values whose fields this object inherits. */
  parents?: Cell;
}

export interface LibraryValue {
  kind: "library";
  symbol: LibrarySymbol;
  library: Library;
}

/** A placeholder for any value from a project file that has not been read. */
export interface UnreadValue {
  kind: "unread";
  path: string;
}

export type Value = FunctionValue | ObjectValue | LibraryValue | UnreadValue;

/** The implicit call made by reading a property that has a getter. */
export interface GetterCall extends CallFact {
  standsFor: Use;
}

export interface CallSite {
  file: FlowFile;
  call: CallFact;
}

/** A call that runs a function, directly or through the library function that `symbol` describes. */
export interface Invocation extends CallSite {
  target: FunctionValue;
  /** The cell that holds the target. */
  through: Cell;
  symbol?: LibrarySymbol;
  /** The call names a method of a base class, which the target overrides. */
  isOverride?: boolean;
}

export interface LibraryCall extends CallSite {
  symbol: LibrarySymbol;
  /** The model was matched by the method's name alone. */
  guessed: boolean;
  /** The callbacks. For `stores` and `cancels`, the stored or cancelled values. */
  subjects: Cell[];
  /** For a late effect, the returned handle by which it can be cancelled. */
  handle?: Value;
}

export type Step =
  | { kind: "move"; file: FlowFile; move: Move }
  | { kind: "argument"; invocation: Invocation }
  | { kind: "result"; invocation: Invocation }
  /** A read of a field of `object`, which `base` holds. */
  | { kind: "load"; base: Cell; object: ObjectValue }
  | { kind: "stored"; site: CallSite }
  /** A library passes the value to a handler that it finds by signature. */
  | { kind: "injected"; target: FunctionValue }
  | { kind: "link" };

export const LINK: Step = { kind: "link" };

export type Edge = propagation.Edge<Value, Step>;
export type Cell = propagation.Cell<Value, Step>;
export const Cell = propagation.Cell<Value, Step>;

/** A place that holds more values than this belongs to a generic helper, and following it only adds noise. */
const MAX_VALUES: Partial<Record<Value["kind"], number>> = { object: 48, unread: 48, class: 64, function: 512 };

export class Graph extends propagation.Graph<Value, Step> {
  constructor() {
    super(({ kind }) => MAX_VALUES[kind] ?? Number.POSITIVE_INFINITY);
  }
}

export function isObject(value: Value): value is ObjectValue {
  return value.kind === "object" || value.kind === "class";
}

export const isFunction = (value: Value): value is FunctionValue => value.kind === "function";

/** The values that a call schedules or cancels. Placeholders are left out, since one stands for a whole unread file. */
export function subjectValuesOf({ subjects }: LibraryCall): Value[] {
  return subjects.flatMap(({ values }) => values.filter(({ kind }) => kind !== "unread"));
}

const NO_CALLS: readonly LibraryCall[] = [];

/** One file's part of the graph. */
export class FlowFile extends FactIndex {
  readonly functions: FunctionValue[];
  /** Every model applied to each call, including guesses that `modelled` no longer returns. */
  readonly libraryCalls = new Map<CallFact, LibraryCall[]>();
  /** Set by the solver. Returns the function that connects a place to its readers. */
  connectorOf?: (place: PlaceId) => (() => void) | undefined;
  /** All the files that are solved together with this one, by path. */
  peers: ReadonlyMap<string, FlowFile> = new Map();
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
    cell.connectReaders = this.connectorOf?.(place);
    this.cells[place] = cell;
    return cell;
  }

  /** The values of a place. Unlike `cell`, this allocates nothing for an empty place. */
  valuesOf(place: PlaceId): readonly Value[] {
    return this.cells[place]?.values ?? propagation.NO_VALUES;
  }

  function(id: FunctionId): FunctionValue {
    return itemAt(this.functions, id);
  }

  /** The functions nested directly in a function. */
  closuresIn(id: FunctionId): readonly FunctionValue[] {
    this.#closures ??= groupBy(this.functions.slice(1), ({ fact }) => fact.parent);
    return this.#closures.get(id) ?? [];
  }

  /** The functions defined in a span, outer ones first. */
  functionsIn(code: Span): FunctionValue[] {
    const facts = startingIn(this.flow.functions, code).filter((fact) => covers(code, fact));
    return facts.flatMap(({ value }) => this.cell(value).own?.filter(isFunction) ?? []);
  }

  /** The invocations that a call makes. Valid only once the graph is solved. */
  invocationsAt(call: CallFact): readonly Invocation[] {
    this.#invocations ??= groupBy(
      this.functions.flatMap(({ outgoing }) => outgoing),
      (invocation) => invocation.call,
    );
    return this.#invocations.get(call) ?? [];
  }

  /** The models that apply to a call. A guess, except of a hook, is discarded once the callee resolves to project code. */
  modelled(call: CallFact): readonly LibraryCall[] {
    const all = this.libraryCalls.get(call);
    if (!all) return NO_CALLS;
    return all.filter(
      ({ guessed, symbol }) => !guessed || symbol.model.dependencies !== undefined || !this.isResolved(call),
    );
  }

  modelsOf(call: CallFact): SymbolModel[] {
    return this.modelled(call).map(({ symbol }) => symbol.model);
  }

  /** Whether any model of the call sets a key. */
  modelSays(call: CallFact, key: keyof SymbolModel): boolean {
    return this.modelled(call).some(({ symbol }) => symbol.model[key]);
  }

  hasEffect(call: CallFact, ...effects: Effect[]): boolean {
    return this.modelled(call).some(({ symbol: { model } }) => model.effect && effects.includes(model.effect));
  }

  /** Every call that has a model, in source order. Valid only once the graph is solved. */
  get allModelled(): readonly LibraryCall[] {
    this.#allModelled ??= [...this.libraryCalls.keys()]
      .flatMap((call) => this.modelled(call))
      .sort((a, b) => a.call.start - b.call.start);
    return this.#allModelled;
  }

  /** Whether a callee is one such as a logger, whose call is no work of its own. */
  isTrivial(callee: PlaceId): boolean {
    return this.looksLike("trivialCalls", this.spell(callee));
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

/** The enclosing function. The top level has none. */
export function creatorOf({ file, id, fact }: FunctionValue): FunctionValue | undefined {
  return id === fact.parent ? undefined : file.function(fact.parent);
}

/** Whether `inner` is `outer` or is nested in it. */
export function encloses(outer: FunctionValue, inner: FunctionValue): boolean {
  return outer.file === inner.file && outer.id <= inner.id && covers(outer.fact, inner.fact);
}

export function calleeName({ file, call }: { file: FlowFile; call: CallFact }): string {
  return file.place(call.callee).name || "a function";
}

export function callerOf({ file, call }: { file: FlowFile; call: CallFact }): FunctionValue {
  return file.function(call.fn);
}
