// Spreads values along edges until nothing changes. It knows nothing of what they stand for.
import { itemAt } from "../../model/collections.js";

export interface Edge<Value, Step> {
  from: Cell<Value, Step>;
  to: Cell<Value, Step>;
  step: Step;
}

export const NO_VALUES: readonly never[] = [];
const LISTED_VALUES = 12;

/** A list that starts empty is given room for 17 at its first item, and most of these never get a second. */
function appended<T>(list: T[] | undefined, item: T): T[] {
  if (!list) return [item];
  list.push(item);
  return list;
}

/** A place, or a field of one object. Most never hold anything, so their parts are made on demand. */
export class Cell<Value, Step> {
  private order?: Value[];
  /** Only for more values than a glance along the list takes in. */
  private held?: Set<Value>;
  /** How many of the held values the edges and watchers have seen. */
  seen = 0;
  outgoing?: Edge<Value, Step>[];
  incoming?: Edge<Value, Step>[];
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

export class Graph<Value, Step> {
  steps = 0;
  /** The values that some cell had no more room for. */
  readonly dropped = new Set<Value>();
  private readonly pending: Cell<Value, Step>[] = [];

  /** `roomFor` says how many values a cell may hold, and still take this one. */
  constructor(private readonly roomFor: (value: Value) => number) {}

  /** A cell in which a value starts. */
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

  private add(cell: Cell<Value, Step>, value: Value): void {
    this.steps++;
    if (cell.holds(value)) return;
    if (cell.values.length >= this.roomFor(value)) {
      this.dropped.add(value);
      return;
    }
    cell.take(value);
    if (cell.values.length === cell.seen + 1) this.pending.push(cell);
  }
}
