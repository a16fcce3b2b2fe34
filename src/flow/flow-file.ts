import type { Language } from "../languages/language.js";
import type { Library } from "../languages/library.js";
import { groupBy, itemAt, remember } from "../model/collections.js";
import type { Span } from "../model/lines.js";
import type { FileFacts, Unit } from "../syntax/facts.js";
import type { CallFact, FlowFacts, FunctionId, Move, Place, PlaceId } from "../syntax/flow-facts.js";
import type { SourceFile } from "../workspace/source-file.js";
import { Cell, type FunctionValue } from "./graph.js";

type PerFunction = "calls" | "uses" | "tries" | "guards" | "loops" | "awaits";

/** One file's part of the graph, and the look-ups into its facts. */
export class FlowFile {
  readonly flow: FlowFacts;
  readonly functions: FunctionValue[];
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
