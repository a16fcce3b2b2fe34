// A generic worklist solver: propagates values along edges to a fixed point.
import { itemAt } from "../../model/collections.js";

export interface Edge<Value, Step> {
  from: Cell<Value, Step>;
  to: Cell<Value, Step>;
  step: Step;
}

export const NO_VALUES: readonly never[] = [];
const LISTED_VALUES = 12;

/** V8 gives an empty array 17 slots on its first push, and most of these lists never get a second item. */
function appended<T>(list: T[] | undefined, item: T): T[] {
  if (!list) return [item];
  list.push(item);
  return list;
}

/** The value set of a place or of one object's field. Most cells stay empty, so their arrays are allocated lazily. */
export class Cell<Value, Step> {
  private order?: Value[];
  /** An index over `order`, built once that is too long for a linear search. */
  private held?: Set<Value>;
  /** How many of the values have been propagated to edges and watchers. */
  seen = 0;
  outgoing?: Edge<Value, Step>[];
  incoming?: Edge<Value, Step>[];
  watchers?: ((value: Value) => void)[];
  /** The values that originate here. */
  own?: Value[];
  /** Creates the cell's edges and watchers, which are not needed before its first value. */
  connectReaders?: () => void;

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

export class Graph<Value, Step> {
  steps = 0;
  /** The values that some full cell refused. */
  readonly dropped = new Set<Value>();
  private readonly pending: Cell<Value, Step>[] = [];

  /** A cell refuses a value once it holds `capacityFor(value)` values. */
  constructor(private readonly capacityFor: (value: Value) => number) {}

  /** Makes a value originate in a cell. */
  source(value: Value, cell = new Cell<Value, Step>()): Cell<Value, Step> {
    cell.own = appended(cell.own, value);
    this.add(cell, value);
    return cell;
  }

  connect(from: Cell<Value, Step>, to: Cell<Value, Step>, step: Step): void {
    if (from === to) return;
    const edge = { from, to, step };
    from.outgoing = appended(from.outgoing, edge);
    to.incoming = appended(to.incoming, edge);
    for (let index = 0; index < from.seen; index++) this.add(to, itemAt(from.values, index));
  }

  /** Calls back once for each value that the cell holds, now or later. */
  watch(cell: Cell<Value, Step>, watcher: (value: Value) => void): void {
    cell.watchers = appended(cell.watchers, watcher);
    const { values, seen } = cell;
    for (let index = 0; index < seen; index++) watcher(itemAt(values, index));
  }

  /** Propagates to a fixed point. Returns false if the step budget runs out first. */
  settle(maxSteps: number): boolean {
    for (let cell = this.pending.pop(); cell; cell = this.pending.pop()) {
      const { connectReaders } = cell;
      cell.connectReaders = undefined;
      connectReaders?.();
      for (let value = cell.values[cell.seen]; value; value = cell.values[cell.seen]) {
        // Counted first, so that an edge or watcher added during this step gets the value when it is added.
        cell.seen++;
        const watchers = cell.watchers?.length ?? 0;
        for (const { to } of cell.outgoing ?? []) this.add(to, value);
        for (let index = 0; index < watchers; index++) cell.watchers?.[index]?.(value);
      }
      if (this.steps > maxSteps) return false;
    }
    return true;
  }

  private add(cell: Cell<Value, Step>, value: Value): void {
    this.steps++;
    if (cell.holds(value)) return;
    if (cell.values.length >= this.capacityFor(value)) {
      this.dropped.add(value);
      return;
    }
    cell.take(value);
    if (cell.values.length === cell.seen + 1) this.pending.push(cell);
  }
}
