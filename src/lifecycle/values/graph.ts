// Which values each place may hold. The graph ignores order and call sites; `witness.ts` restores the call sites.
import type { Library, LibrarySymbol } from "../../languages/library.js";
import { itemAt } from "../../model/collections.js";
import type { CallFact, FunctionFact, FunctionId, Move, Use } from "../../syntax/flow-facts.js";
import type { FlowFile } from "./flow-file.js";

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
