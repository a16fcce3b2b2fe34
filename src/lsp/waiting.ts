import { once } from "node:events";

/** A condition variable: callers wait with `until`, and the owner of the state calls `changed`. */
export class ChangeSignal {
  private readonly waiters = new Set<() => void>();

  changed(): void {
    for (const waiter of [...this.waiters]) waiter();
  }

  /** Whether the condition came true before the signal aborted. It may be false again when the caller resumes. */
  until(condition: () => boolean, signal: AbortSignal): Promise<boolean> {
    return new Promise((resolve) => {
      const check = () => {
        const met = condition();
        if (!met && !signal.aborted) return;
        this.waiters.delete(check);
        signal.removeEventListener("abort", check);
        resolve(met);
      };
      this.waiters.add(check);
      signal.addEventListener("abort", check);
      check();
    });
  }
}

export async function aborted(signal: AbortSignal): Promise<void> {
  if (!signal.aborted) await once(signal, "abort");
}

/** Runs `work` with a signal that aborts after `ms`, or with `outer`. Its timer keeps the process alive meanwhile. */
export async function within<T>(
  ms: number,
  outer: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(), ms);
  try {
    return await work(outer ? AbortSignal.any([outer, stop.signal]) : stop.signal);
  } finally {
    clearTimeout(timer);
  }
}

/**
 * The advice to give after a timeout. If the whole call ran out of time, a longer wait for the server would not help.
 */
export function adviceAfter(call: AbortSignal | undefined, advice: string): string {
  return call?.aborted ? "; the call ran out of time (limits.callMs)" : advice;
}
