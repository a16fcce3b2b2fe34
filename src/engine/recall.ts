/** A server may change its mind with no word from us, and one that is never asked is stopped as idle. */
const KEPT_MS = 60_000;

interface Kept {
  stamp: string;
  until: number;
  value: unknown;
}

export interface Recallable<T> {
  /** Differs whenever the work might give something else. */
  stamp(): Promise<string>;
  work(): Promise<T>;
  isWorthKeeping(value: T): boolean;
}

/** The outcome of one kind of work for each object, kept no longer than that object. */
export class Recall {
  private readonly kept = new WeakMap<object, Kept>();

  async of<T>(owner: object, { stamp, work, isWorthKeeping }: Recallable<T>): Promise<T> {
    const before = await stamp();
    const known = this.kept.get(owner);
    if (known?.stamp === before && performance.now() < known.until) return known.value as T;
    const value = await work();
    // Stamps never come round again, so what was worked out during a change is never recalled.
    if (isWorthKeeping(value)) this.kept.set(owner, { stamp: before, until: performance.now() + KEPT_MS, value });
    return value;
  }
}
