const FIRST_PAUSE_MS = 30_000;

/** When to retry a file that failed. A busy machine can make any parse time out, but some files always do. */
export class Retries {
  private tried = new Map<string, { pauseMs: number; at: number }>();

  /** The failed files to retry now: immediately the first time, then with exponential backoff. */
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
