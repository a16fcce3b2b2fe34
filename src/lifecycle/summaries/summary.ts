import { remember } from "../../model/collections.js";
import type { FunctionValue } from "../values/graph.js";

/**
 * A function summary that depends on the summaries of other functions, solved on demand to a fixed point.
 * Each starts as `undefined` and only moves to a higher rank, so recursion needs no depth limit.
 */
export class Summary<Value> {
  private readonly values = new WeakMap<FunctionValue, { value?: Value }>();
  private readonly pending = new Set<FunctionValue>();
  private readonly dependents = new Map<FunctionValue, Set<FunctionValue>>();
  private current?: FunctionValue;

  /** `compute` may call this summary's `of` for other functions. */
  constructor(
    private readonly compute: (fn: FunctionValue) => Value | undefined,
    private readonly rankOf: (value: Value) => number = () => 0,
  ) {}

  of(fn: FunctionValue): Value | undefined {
    const entry = remember(this.values, fn, (): { value?: Value } => {
      this.pending.add(fn);
      return {};
    });
    if (this.current) remember(this.dependents, fn, () => new Set()).add(this.current);
    else this.solve();
    return entry.value;
  }

  private solve(): void {
    try {
      for (const fn of this.pending) {
        this.pending.delete(fn);
        this.current = fn;
        const [entry, value] = [this.values.get(fn), this.compute(fn)];
        if (!entry || value === undefined) continue;
        if (entry.value !== undefined && this.rankOf(value) <= this.rankOf(entry.value)) continue;
        entry.value = value;
        for (const dependent of this.dependents.get(fn) ?? []) this.pending.add(dependent);
      }
    } finally {
      this.current = undefined;
      this.pending.clear();
      this.dependents.clear();
    }
  }
}

/** A boolean summary. */
export function holdsFor(compute: (fn: FunctionValue) => boolean): (fn: FunctionValue) => boolean {
  const summary = new Summary((fn) => compute(fn) || undefined);
  return (fn) => summary.of(fn) ?? false;
}
