// Among tests that are about as far from a change, the one that speaks of it is the most likely to run it.
import path from "node:path";
import { stemmer } from "stemmer";
import { remember } from "../model/collections.js";
import { wordsOf } from "../model/text.js";
import { folderOf, moduleOf, type Project } from "./project.js";
import { COST, type Node } from "./reach/rules.js";

export const WEIGHTS = { cost: 1, name: 0.6, folder: 0.2, words: 1, size: 0.15 };

const stemsOf = (text: string) => [...new Set(wordsOf(text))].filter((word) => word.length > 2).map(stemmer);
const subjectOf = (file: string) =>
  stemsOf(path.posix.basename(moduleOf(file.replace(/[._](test|spec)\./, ".")))).filter((stem) => stem !== "test");

export class Affinity {
  private readonly texts = new Map<string, string>();
  private readonly counts = new Map<string, Map<string, number>>();
  private readonly terms = new Map<Node, string[]>();

  constructor(
    private readonly project: Project,
    readonly seeds: readonly Node[],
  ) {}

  /** The cost of a test's path to a seed, on a scale where what they have in common can be taken off. */
  distanceOf(test: string, seed: Node, cost: number): number {
    const tier = cost >= COST.guess ? COST.guess : 0;
    if (cost === 0) return Number.NEGATIVE_INFINITY;
    const size = Math.log(this.textOf(test).length);
    const common = this.ofPaths(test, seed.path) + WEIGHTS.words * this.ofWords(test, seed) + WEIGHTS.size * size;
    return tier + WEIGHTS.cost * Math.log(1 + cost - tier) - common;
  }

  ofPaths(test: string, file: string): number {
    const [own, other] = [subjectOf(test), subjectOf(file)];
    const shared = own.filter((stem) => other.includes(stem)).length / Math.max(1, own.length, other.length);
    return WEIGHTS.name * shared + WEIGHTS.folder * Number(folderOf(test) === folderOf(file));
  }

  /** Of all that the tests say of each word in the unit's handle, this test's share. */
  private ofWords(test: string, seed: Node): number {
    const terms = remember(this.terms, seed, () => stemsOf(this.project.files.unitOf(seed)?.handle ?? ""));
    const shares = terms.map((term) => remember(this.counts, term, () => this.sharesOf(term)).get(test) ?? 0);
    return shares.reduce((sum, share) => sum + Math.sqrt(share), 0) / Math.sqrt(Math.max(1, terms.length));
  }

  private sharesOf(term: string): Map<string, number> {
    const counts = [...this.project.tests].map((test) => [test, this.textOf(test).split(term).length - 1] as const);
    const total = counts.reduce((sum, [, count]) => sum + count, 1);
    return new Map(counts.map(([test, count]) => [test, count / total]));
  }

  private textOf(test: string): string {
    return remember(this.texts, test, () => this.project.textOf(test).toLowerCase());
  }
}
