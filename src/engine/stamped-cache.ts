/** Entries expire, since a server's answers can change without notice, and a server that is never asked is stopped. */
const KEPT_MS = 60_000;

interface Kept {
  stamp: string;
  until: number;
  value: unknown;
}

export interface StampedWork<T> {
  /** Must change whenever the work could give another result. */
  stamp(): Promise<string>;
  work(): Promise<T>;
  isWorthKeeping(value: T): boolean;
}

/** Caches one result for each owner object, while its stamp is unchanged and the object is alive. */
export class StampedCache {
  private readonly kept = new WeakMap<object, Kept>();

  async of<T>(owner: object, { stamp, work, isWorthKeeping }: StampedWork<T>): Promise<T> {
    const before = await stamp();
    const known = this.kept.get(owner);
    if (known?.stamp === before && performance.now() < known.until) return known.value as T;
    const value = await work();
    // A stamp never repeats, so a result that was computed during a change is never reused.
    if (isWorthKeeping(value)) this.kept.set(owner, { stamp: before, until: performance.now() + KEPT_MS, value });
    return value;
  }
}
