import { LRUCache } from "lru-cache";
import type { Watcher } from "../workspace/watcher.js";
import { Analysis } from "./analysis.js";
import { Program, type Question } from "./program.js";
import type { Sources } from "./values/reading.js";

const CACHED_CHARACTERS = 6_000_000;
const CACHED_SEARCHES = 10;

interface Finished {
  analysis: Analysis;
  /** How many changes on disk there had been when its imports were last resolved. */
  resolvedAt?: number;
}

/** Finished analyses, each kept for as long as its files and their imports stay the same. */
export class Analyses {
  private readonly finished = new LRUCache<string, Finished>({
    maxSize: CACHED_CHARACTERS,
    sizeCalculation: ({ analysis }) => analysis.program.characters + 1,
  });
  private readonly searches = new LRUCache<string, { changes: number; paths: string[] }>({ max: CACHED_SEARCHES });
  private isWatching = false;
  private subscription?: Promise<unknown>;
  private changes = 0;

  constructor(private readonly watcher: Watcher) {}

  async of(question: Question, sources: Sources): Promise<Analysis> {
    const key = JSON.stringify(question);
    const known = this.finished.get(key);
    if (known && (await this.stillHolds(known, sources))) return known.analysis;
    const analysis = new Analysis(await Program.solve(question, sources));
    if (analysis.program.isRepeatable) this.finished.set(key, { analysis });
    return analysis;
  }

  /** The files that a search of the workspace gives, kept until something changes on disk. */
  async filesFound(key: string, isLast: boolean, search: () => Promise<string[]>): Promise<string[]> {
    const changes = await this.changesSoFar({ oneShot: isLast });
    const known = this.searches.get(key);
    if (changes !== undefined && known?.changes === changes) return known.paths;
    const paths = await search();
    if (changes !== undefined) this.searches.set(key, { changes, paths });
    return paths;
  }

  /** Resolving every import again costs more than the rest of a warm report, so it waits for a change on disk. */
  private async stillHolds(known: Finished, sources: Sources): Promise<boolean> {
    const { program } = known.analysis;
    if (!program.hasSameTexts(sources)) return false;
    const changes = await this.changesSoFar(sources);
    if (changes !== undefined && changes === known.resolvedAt) return true;
    const holds = program.hasSameLinks(sources);
    if (holds) known.resolvedAt = changes;
    return holds;
  }

  private async changesSoFar({ oneShot }: Pick<Sources, "oneShot">): Promise<number | undefined> {
    if (oneShot) return undefined;
    const count = (changes: readonly unknown[]) => {
      this.changes += changes.length;
    };
    // Where the roots cannot be watched, imports are simply resolved each time.
    this.subscription ??= Promise.allSettled([this.watcher.subscribe(count)]).then(([{ status }]) => {
      this.isWatching = status === "fulfilled";
    });
    if (!this.isWatching) return undefined;
    await this.watcher.drain();
    return this.changes;
  }
}
