const FIRST_PAUSE_MS = 30_000;

/** When to read a failed file again. A busy machine can make any parse overrun, but some files always do. */
export class Retries {
  private tried = new Map<string, { pauseMs: number; at: number }>();

  /** Of all the files that stand as failed, those to read now: at once the first time, then ever more seldom. */
  due(failed: readonly string[]): string[] {
    const now = Date.now();
    const earlier = this.tried;
    this.tried = new Map();
    return failed.filter((path) => {
      const last = earlier.get(path);
      const isPausing = last !== undefined && now < last.at + last.pauseMs;
      this.tried.set(path, isPausing ? last : { pauseMs: last ? last.pauseMs * 2 : FIRST_PAUSE_MS, at: now });
      return !isPausing;
    });
  }
}
