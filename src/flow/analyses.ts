import { LRUCache } from "lru-cache";
import { Analysis } from "./analysis.js";
import { Program, type Question, type Sources } from "./program.js";

const CACHED_CHARACTERS = 6_000_000;

/** Finished analyses, each kept for as long as its files and their imports stay the same. */
export class Analyses {
  private readonly finished = new LRUCache<string, Analysis>({
    maxSize: CACHED_CHARACTERS,
    sizeCalculation: ({ program }) => program.characters + 1,
  });

  async of(question: Question, sources: Sources): Promise<Analysis> {
    const key = JSON.stringify(question);
    const known = this.finished.get(key);
    if (known?.program.isCurrent(sources)) return known;
    const analysis = new Analysis(await Program.solve(question, sources));
    if (analysis.program.gaps.length === 0) this.finished.set(key, analysis);
    return analysis;
  }
}
