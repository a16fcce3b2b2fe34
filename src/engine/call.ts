import type { Semantic } from "../model/result.js";
import type { Surroundings } from "../search/ast-grep/matches.js";
import type { Snapshot } from "../workspace/snapshot.js";
import type { Engine } from "./engine.js";

export interface Progress {
  message: string;
  done?: number;
  total?: number;
}

/** The options that a host can give for one call. */
export interface CallOptions {
  /** Cancels the call, which then rejects. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** The caller asks once, as a command does: the call waits for the whole index, and uses a server only if asked to. */
  oneShot?: boolean;
  /** The engine ends after this call, so nothing is watched for a later one. The default is `oneShot`. */
  isLast?: boolean;
  /** The name under which the host serves a tool, or undefined where it is off. */
  toolName?: (name: string) => string | undefined;
}

/** Everything that one tool call works with. */
export interface Call {
  engine: Engine;
  snapshot: Snapshot;
  /** Aborts when the caller cancels, or when the time is up. Out of time, a tool answers `partial`. */
  signal: AbortSignal;
  /** Aborts only when the caller cancels, for work that has no time limit. */
  cancelled: AbortSignal;
  oneShot: boolean;
  isLast: boolean;
  /** The default for a call without a `semantic` argument. */
  semantic: Semantic;
  progress(progress: Progress): void;
  /** Hints go through this, so that they never name a tool that is off. */
  toolName(name: string): string | undefined;
}

/** The parts of a call that ast-grep needs. */
export function surroundingsOf({ engine, snapshot, signal }: Call): Surroundings {
  return { workspace: engine.workspace, snapshot, signal };
}

/** Runs `work` on a fresh snapshot, within the time limit of a call. */
export async function withCall<T>(engine: Engine, options: CallOptions, work: (call: Call) => Promise<T>): Promise<T> {
  const { signal, oneShot = false, isLast = oneShot, onProgress = () => {}, toolName = (name) => name } = options;
  signal?.throwIfAborted();
  const stop = new AbortController();
  const cancel = () => stop.abort(signal?.reason);
  const timer = setTimeout(() => stop.abort(outOfTime()), engine.workspace.settings.limits.callMs);
  signal?.addEventListener("abort", cancel);
  try {
    const answer = await work({
      engine,
      snapshot: engine.workspace.snapshot(),
      signal: stop.signal,
      cancelled: signal ?? new AbortController().signal,
      oneShot,
      isLast,
      semantic: oneShot ? "off" : "if-ready",
      progress: onProgress,
      toolName,
    });
    signal?.throwIfAborted();
    return answer;
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", cancel);
  }
}

const outOfTime = () => new DOMException("the call ran out of time (limits.callMs)", "TimeoutError");
