// Decides how long a query waits for the index, and what its answer must say about unindexed files.

import type { FileRoles } from "../languages/file-roles.js";
import { itemAt } from "../model/collections.js";
import type { Outcome } from "../model/result.js";
import { count } from "../model/text.js";
import { timeoutSignal } from "../model/timeout.js";
import type { Scope } from "../search/scope.js";
import type { Workspace } from "../workspace/workspace.js";
import { filesAbout, filesWithNames, filesWithTerms } from "./first-files.js";
import type { StoreReader } from "./reader.js";
import type { Session } from "./session.js";

/**
 * - `none`: only an index that is ready but for a few edits will do.
 * - `glance`: however far the index is, with no wait but for a few edits.
 * - `brief`: a small build is waited for, and a large one for `limits.indexWaitMs`. A one-shot call waits for both.
 * - `build`: every file is checked again, and the wait ends only with the caller's signal.
 */
export type Patience = "none" | "glance" | "brief" | "build";

export interface ReadOptions {
  patience?: Patience;
  /** The question is about these names alone, so the files whose text holds one are enough to answer it. */
  names?: readonly string[];
  /** As `names`, for a search that can only find units with one of these terms. */
  terms?: readonly string[];
  /** A question in words. The files that hold them are indexed first. */
  question?: string;
}

/** What the index needs of a call. */
export interface Caller {
  signal: AbortSignal;
  oneShot: boolean;
  isLast: boolean;
  progress(progress: { message: string; done?: number; total?: number }): void;
}

export interface IndexView {
  store: StoreReader;
  roles: FileRoles;
  /** The notes for the answer, as the arguments of `resultWith`. */
  gaps: string[];
  remarks: string[];
  /** How many files belong in the index, and how many of them are not indexed yet. */
  total: number;
  behind: number;
  isWatching: boolean;
  /** Changes whenever an import may now resolve to another file. */
  layout: number;
  /** What the listing says of links that it did not follow. */
  listingRemarks: string[];
}

/** A query waits for this many files, which takes about as long as a round trip to a model. */
const FILES_WORTH_A_WAIT: Record<Exclude<Patience, "build">, number> = { none: 10, glance: 10, brief: 150 };
const NAMED_IN_A_NOTE = 3;

export async function viewOf(
  session: Session,
  workspace: Workspace,
  caller: Caller,
  options: ReadOptions,
): Promise<Outcome<IndexView>> {
  const { patience = "brief", terms, question } = options;
  const { builder, scanner } = session;
  const { signal, oneShot } = caller;
  if (patience === "none" && session.isScanning && scanner.listed.size === 0) {
    return { ok: false, reason: "the index is being built" };
  }
  await session.refresh({ watch: !caller.isLast, everything: patience === "build" });
  if (patience === "brief") session.retryFailed();
  const total = scanner.listed.size;
  const done = () => Math.max(0, total - builder.remaining);
  const few = patience === "build" ? Number.POSITIVE_INFINITY : FILES_WORTH_A_WAIT[patience];
  const howFar = () => `the index has ${done()} of ${count(total, "file")} so far`;
  if (patience === "none" && builder.remaining > few && !session.failure) return { ok: false, reason: howFar() };

  let needed: string[] | undefined;
  let longWait: AbortSignal | undefined;
  if (builder.remaining > few) {
    const scope = { accept: (file: string) => scanner.listed.has(file), signal };
    const likeliest = question ? await filesAbout(workspace, question, scope) : [];
    builder.prioritize(likeliest);
    longWait = limitOnLongWait(workspace, caller, patience);
    needed = (await filesNeeded(workspace, options, scope, longWait))?.filter((file) => builder.isPending(file));
    if (needed) builder.prioritize([...likeliest, ...needed]);
  }
  // They are indexed in order, so checking the last one is enough until that is done.
  const missing = () => {
    while (needed?.length && !builder.isPending(itemAt(needed, needed.length - 1))) needed.pop();
    return needed?.length ?? builder.remaining;
  };
  const limit = missing() > few ? longWait : undefined;
  await session.until(
    () => {
      if (missing() > 0) caller.progress({ message: "indexing", done: done(), total });
      return missing() === 0;
    },
    limit ? AbortSignal.any([signal, limit]) : signal,
  );
  const cause = signal.aborted ? ", and the call ran out of time (limits.callMs)" : "";
  const unfinished =
    missing() > 0 ? [`${howFar()}${cause}; ${oneShot ? "run this again to go on" : "ask again shortly"}`] : [];
  const isEarly = terms && missing() === 0 && builder.remaining > 0;
  const early = isEarly ? [`every file with these words is indexed, but ${howFar()}, so the order may change`] : [];
  return {
    ok: true,
    value: {
      store: session.store,
      roles: session.source.roles,
      gaps: [...unfinished, ...scanner.gaps, ...failuresIn(session.store)],
      remarks: [...early, ...scanner.leftOut],
      total,
      behind: builder.remaining,
      isWatching: session.isWatching,
      layout: scanner.layout,
      listingRemarks: scanner.remarks,
    },
  };
}

/** The files that are enough for the answer. Undefined if it needs all, or if finding them outlasts `limit`. */
async function filesNeeded(workspace: Workspace, { names, terms }: ReadOptions, scope: Scope, limit?: AbortSignal) {
  if (names) return filesWithNames(workspace, names, scope);
  const signal = AbortSignal.any([scope.signal, limit].flatMap((each) => each ?? []));
  try {
    return terms && (await filesWithTerms(workspace, terms, { ...scope, signal }));
  } catch (error) {
    if (limit?.aborted) return undefined;
    throw error;
  }
}

function limitOnLongWait({ settings }: Workspace, { oneShot }: Caller, patience: Patience): AbortSignal | undefined {
  if (patience === "glance") return AbortSignal.abort();
  return oneShot ? undefined : timeoutSignal(settings.limits.indexWaitMs);
}

function failuresIn(store: StoreReader): string[] {
  const problems = store.skipped("failed").map(({ path, problem }) => problem ?? path);
  return problems.length > 0 ? [`the index lacks ${count(problems.length, "file")}: ${someOf(problems, "; ")}`] : [];
}

export function someOf(items: readonly string[], separator = ", "): string {
  return [...items.slice(0, NAMED_IN_A_NOTE), ...(items.length > NAMED_IN_A_NOTE ? ["…"] : [])].join(separator);
}
