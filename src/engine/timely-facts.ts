import { remember } from "../model/collections.js";
import type { Outcome } from "../model/result.js";
import type { FileFacts } from "../syntax/facts.js";
import type { SourceFile } from "../workspace/source-file.js";
import type { Call } from "./call.js";

/** After its time limit, a call may go on parsing this long, to give handles to the results that it has. */
const GRACE_MS = 1_000;
const TOO_LATE = "the call ran out of time (limits.callMs), so some files were not parsed";

interface Turns {
  running: number;
  waiting: (() => void)[];
  lateSince?: number;
}

const turnsBySignal = new WeakMap<AbortSignal, Turns>();

/** A file's facts. A call may ask for thousands at once, so only a few are parsed at a time, until its time is up. */
export async function timelyFacts({ engine: { syntax }, signal }: Call, file: SourceFile): Promise<Outcome<FileFacts>> {
  const turns = remember(turnsBySignal, signal, (): Turns => ({ running: 0, waiting: [] }));
  // One job more than there are parsers, so that none is idle while the main thread handles a result.
  if (turns.running <= syntax.pool.size) turns.running++;
  else await new Promise<void>((resume) => turns.waiting.push(resume));
  try {
    if (signal.aborted) turns.lateSince ??= performance.now();
    const isTooLate = turns.lateSince !== undefined && performance.now() - turns.lateSince > GRACE_MS;
    return isTooLate ? { ok: false, reason: TOO_LATE } : await syntax.factsOf(file);
  } finally {
    const next = turns.waiting.shift();
    if (next) next();
    else turns.running--;
  }
}
