// Reads and parses files ahead of the solver.

import { setImmediate as nextTurn } from "node:timers/promises";
import type { Outcome } from "../../model/result.js";
import type { ModuleResolver } from "../../resolve/modules/modules.js";
import type { Syntax } from "../../syntax/syntax.js";
import type { Snapshot } from "../../workspace/snapshot.js";
import { FlowFile } from "./graph.js";

export interface Sources {
  syntax: Syntax;
  snapshot: Snapshot;
  resolver: ModuleResolver;
  signal: AbortSignal;
  /** No later call will come, so there is no need to watch files. */
  isLast: boolean;
  onRead?: (done: number, total: number) => void;
}

export interface Reading {
  path: string;
  /** Absent for a file of no known language. */
  file?: Outcome<FlowFile>;
}

/** Enough read-ahead that one long file leaves no other parser idle. */
const AHEAD_PER_PARSER = 16;

/** Yields files in the order of `paths`, until the signal aborts. */
export async function* flowFilesAt(paths: readonly string[], sources: Sources): AsyncGenerator<Reading> {
  const ahead: Promise<Reading>[] = [];
  const unread = paths.values();
  while (!sources.signal.aborted) {
    for (const path of unread)
      if (ahead.push(read(path, sources)) >= sources.syntax.pool.size * AHEAD_PER_PARSER) break;
    const next = ahead.shift();
    if (!next) return;
    yield await next;
    // Cached facts resolve without yielding to the event loop, so the time limit could never fire.
    await nextTurn();
  }
}

async function read(path: string, { syntax, snapshot }: Sources): Promise<Reading> {
  const source = snapshot.tryRead(path);
  if (!source.ok) return { path, file: source };
  const language = syntax.languages.of(source.value);
  if (!language) return { path };
  const facts = await syntax.factsOf(source.value);
  if (!facts.ok) return { path, file: facts };
  const value = new FlowFile(source.value, facts.value, language, syntax.languages.libraryOf(language));
  return { path, file: { ok: true, value } };
}
