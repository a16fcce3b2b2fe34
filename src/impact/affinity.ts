// Ranks tests at a similar distance from a change: one that shares words with the change is more likely to run it.
import path from "node:path";
import { stemmer } from "stemmer";
import { remember } from "../model/collections.js";
import { folderOf, moduleOf, type Project } from "./project.js";
import { COST, type Node } from "./reach/rules.js";

/** Each is weighed against the logarithm of a path's cost. */
const WEIGHTS = { name: 0.6, folder: 0.2, words: 1, size: 0.15 };
const WORD = /[A-Z]?[a-z]{3,}|[A-Z][a-z]{2}|[A-Z]{3,}(?![a-z])/g;

export class Affinity {
  private readonly stems = new Map<string, string>();
  private readonly counts = new Map<string, Map<string, number>>();
  private readonly totals = new Map<string, number>();

  /** @param tests The tests to rank. */
  constructor(
    private readonly project: Project,
    private readonly tests: readonly string[],
  ) {}

  /** The cost of a test's path to a seed, lowered for shared words. A changed test comes first. */
  distanceOf(test: string, seed: Node, cost: number): number {
    if (cost === 0) return -COST.guess;
    const tier = cost >= COST.guess ? COST.guess : 0;
    const size = Math.log(1 + this.project.textOf(test).length);
    const common = this.ofPaths(test, seed.path) + WEIGHTS.words * this.ofWords(test, seed) + WEIGHTS.size * size;
    return tier + Math.log(1 + cost - tier) - common;
  }

  ofPaths(test: string, file: string): number {
    const [own = [], other = []] = [test, file].map((each) => {
      const name = path.posix.basename(moduleOf(each.replace(/[._](test|spec)\./, ".")));
      return [...this.countsIn(name).keys()].filter((stem) => stem !== "test");
    });
    const shared = own.filter((stem) => other.includes(stem)).length / Math.max(1, own.length, other.length);
    return WEIGHTS.name * shared + WEIGHTS.folder * Number(folderOf(test) === folderOf(file));
  }

  /** For each word of the unit's handle, this test's share of its occurrences in all tests. */
  private ofWords(test: string, seed: Node): number {
    const terms = [...this.countsIn(this.project.files.unitOf(seed)?.handle ?? "").keys()];
    const countOf = (file: string, term: string) =>
      this.countsIn(this.project.textOf(file), `\0${file}`).get(term) ?? 0;
    const totalOf = (term: string) =>
      remember(this.totals, term, () => this.tests.reduce((sum, file) => sum + countOf(file, term), 1));
    const shares = terms.reduce((sum, term) => sum + Math.sqrt(countOf(test, term) / totalOf(term)), 0);
    return shares / Math.sqrt(Math.max(1, terms.length));
  }

  /** How often a text has each stem. */
  private countsIn(text: string, key = text): Map<string, number> {
    return remember(this.counts, key, () => {
      const counts = new Map<string, number>();
      for (const word of text.match(WORD) ?? []) {
        const stem = remember(this.stems, word, () => stemmer(word));
        counts.set(stem, (counts.get(stem) ?? 0) + 1);
      }
      return counts;
    });
  }
}
