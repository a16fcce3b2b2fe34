import { LRUCache } from "lru-cache";
import type { Watcher } from "../workspace/watcher.js";
import { Analysis } from "./analysis.js";
import { Program, type Question } from "./program.js";
import type { Sources } from "./values/reading.js";

const CACHED_CHARACTERS = 6_000_000;

interface Finished {
  analysis: Analysis;
  /** The watcher's change count when the analysis's imports were last resolved. */
  resolvedAt?: number;
}

/** A cache of finished analyses. An entry is valid while its files and their resolved imports stay the same. */
export class Analyses {
  private readonly finished = new LRUCache<string, Finished>({
    maxSize: CACHED_CHARACTERS,
    sizeCalculation: ({ analysis }) => analysis.program.characters + 1,
  });
  private subscription?: Promise<unknown>;
  private changes = 0;

  constructor(private readonly watcher: Watcher) {
    watcher.listen((changes) => {
      this.changes += changes.length;
    });
  }

  async of(question: Question, sources: Sources): Promise<Analysis> {
    const key = JSON.stringify(question);
    const known = this.finished.get(key);
    if (known && isCurrent(known, sources, await this.changesSoFar())) return known.analysis;
    const analysis = new Analysis(await Program.solve(question, sources));
    if (analysis.program.isCacheable) this.finished.set(key, { analysis });
    // Without a watcher, imports are resolved again on each call.
    if (!sources.isLast) this.subscription ??= Promise.allSettled([this.watcher.subscribe(() => {})]);
    return analysis;
  }

  private async changesSoFar(): Promise<number | undefined> {
    if (!this.watcher.isWatching) return undefined;
    await this.watcher.drain();
    return this.changes;
  }
}

/** Resolving every import costs more than the rest of a warm report, so it is redone only after a change on disk. */
function isCurrent(known: Finished, sources: Sources, changes: number | undefined): boolean {
  const { program } = known.analysis;
  if (!program.hasSameTexts(sources)) return false;
  if (changes !== undefined && changes === known.resolvedAt) return true;
  const holds = program.hasSameLinks(sources);
  if (holds) known.resolvedAt = changes;
  return holds;
}
