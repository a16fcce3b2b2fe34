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
  /** No later call will come, so nothing is worth watching. */
  isLast: boolean;
  onRead?: (done: number, total: number) => void;
}

export interface Reading {
  path: string;
  /** Absent for a file of no known language. */
  file?: Outcome<FlowFile>;
}

/** Enough that a long file holds up no other parser. */
const AHEAD_PER_PARSER = 16;

/** In the order of the paths, until the signal ends it. */
export async function* flowFilesAt(paths: readonly string[], sources: Sources): AsyncGenerator<Reading> {
  const ahead: Promise<Reading>[] = [];
  const unread = paths.values();
  while (!sources.signal.aborted) {
    for (const path of unread)
      if (ahead.push(read(path, sources)) >= sources.syntax.pool.size * AHEAD_PER_PARSER) break;
    const next = ahead.shift();
    if (!next) return;
    yield await next;
    // Facts that are at hand come without a pause, in which the time limit could strike.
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
