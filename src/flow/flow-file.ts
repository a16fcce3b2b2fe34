import type { Language } from "../languages/language.js";
import type { Library } from "../languages/library.js";
import type { SymbolModel } from "../languages/library-model.js";
import { groupBy, itemAt, remember } from "../model/collections.js";
import type { Span } from "../model/lines.js";
import type { FileFacts, Unit } from "../syntax/facts.js";
import type { CallFact, FlowFacts, FunctionId, Move, Place, PlaceId } from "../syntax/flow-facts.js";
import type { SourceFile } from "../workspace/source-file.js";
import { Cell, type FunctionValue, type LibraryCall } from "./graph.js";

type PerFunction = "calls" | "uses" | "tries" | "guards" | "loops" | "awaits";

/** One file's part of the graph, and the look-ups into its facts. */
export class FlowFile {
  readonly flow: FlowFacts;
  readonly functions: FunctionValue[];
  /** Every model that was applied to each call, lapsed guesses too. */
  readonly libraryCalls = new Map<CallFact, LibraryCall[]>();
  private readonly cells: Cell[] = [];
  private readonly tables = new Map<PerFunction, Map<FunctionId, unknown[]>>();
  #units?: Map<FunctionId | undefined, Unit>;
  #movesInto?: Map<PlaceId, Move[]>;
  #receivers?: Map<PlaceId | undefined, CallFact[]>;

  constructor(
    readonly source: SourceFile,
    readonly facts: FileFacts,
    readonly language: Language,
    readonly library: Library,
  ) {
    this.flow = facts.flow;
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

  cell(place: PlaceId): Cell {
    this.cells[place] ??= new Cell();
    return this.cells[place];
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

  movesInto(place: PlaceId): readonly Move[] {
    this.#movesInto ??= groupBy(this.flow.moves, ({ to }) => to);
    return this.#movesInto.get(place) ?? [];
  }

  /** The calls of methods of a place. */
  callsOn(receiver: PlaceId): readonly CallFact[] {
    this.#receivers ??= groupBy(this.flow.calls, ({ callee }) => this.place(callee).base);
    return this.#receivers.get(receiver) ?? [];
  }

  /** The models that hold for a call. A guess lapses once the callee turns out to be the project's own. */
  modelled(call: CallFact): LibraryCall[] {
    return (this.libraryCalls.get(call) ?? []).filter(({ guessed }) => !guessed || !this.isResolved(call));
  }

  modelsOf(call: CallFact): SymbolModel[] {
    return this.modelled(call).map(({ symbol }) => symbol.model);
  }

  /** Every call that has a model. */
  get allModelled(): LibraryCall[] {
    return [...this.libraryCalls.keys()]
      .flatMap((call) => this.modelled(call))
      .sort((a, b) => a.call.start - b.call.start);
  }

  isResolved({ callee }: CallFact): boolean {
    return this.cell(callee).values.some(({ kind }) => kind === "function" || kind === "class");
  }

  textOf({ start, end }: Span): string {
    return this.source.text.slice(start, end);
  }

  lineAt(offset: number): number {
    return this.source.lines.lineAt(offset);
  }
}

/** The function that a function is written in. The top level has none. */
export function creatorOf({ file, id, fact }: FunctionValue): FunctionValue | undefined {
  return id === fact.parent ? undefined : file.function(fact.parent);
}

export function callerOf({ file, call }: { file: FlowFile; call: CallFact }): FunctionValue {
  return file.function(call.fn);
}
