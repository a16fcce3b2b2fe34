export type Status = "complete" | "partial" | "unavailable";

/** What every tool returns. Unless it is `complete`, a note gives the reason and the next step. */
export interface Result {
  status: Status;
  notes: string[];
}

/** An answer, or the reason that there is none. It keeps "not ready" from being read as "none". */
export type Outcome<T> = { ok: true; value: T } | { ok: false; reason: string };

export function mapped<A, B>(outcome: Outcome<A>, convert: (value: A) => B): Outcome<B> {
  return outcome.ok ? { ok: true, value: convert(outcome.value) } : outcome;
}

/** Whether a call uses a language server: never, only if one is ready, or waiting for one. */
export type Semantic = "off" | "if-ready" | "wait";

/** A result that is `partial` if there are `gaps`. `remarks` are notes that leave it `complete`. */
export function resultWith(gaps: readonly string[], remarks: readonly string[] = []): Result {
  return { status: gaps.length > 0 ? "partial" : "complete", notes: [...new Set([...gaps, ...remarks])] };
}
