// BM25 over the words of units, and over those of their files.

import { fileIdOf } from "../index/format.js";
import type { StoreReader } from "../index/reader.js";
import type { Question } from "./question.js";

const BM25_K1 = 1.6;
const BM25_B = 0.55;
/** Fixed rather than averaged, so that a unit's score does not depend on other files. */
const USUAL_LENGTH = 120;
const FILE_BM25_K1 = 6;
/** The most postings to read for one question. Terms are read rarest first, so only common ones are dropped. */
const MAX_POSTINGS = 400_000;

export interface TextScores {
  byUnit: Map<number, number>;
  /** By the words of the title alone. */
  byTitle: Map<number, number>;
  byFile: Map<number, number>;
  /** The inverse document frequency of each term. */
  rarity: Map<string, number>;
}

export const rarityOf = (holders: number, all: number) => Math.log(1 + (all - holders + 0.5) / (holders + 0.5));

export function textScores(store: StoreReader, { terms, titleTerms }: Question, fileCount: number): TextScores {
  const scores: TextScores = { byUnit: new Map(), byTitle: new Map(), byFile: new Map(), rarity: new Map() };
  const add = (to: Map<number, number>, key: number, amount: number) => to.set(key, (to.get(key) ?? 0) + amount);
  const unitCount = store.countUnits();
  const rarestFirst = [...terms]
    .map(([term, emphasis]) => ({ term, emphasis, holders: store.countHolders(term) }))
    .sort((a, b) => a.holders / a.emphasis - b.holders / b.emphasis);
  let read = 0;
  for (const { term, emphasis, holders } of rarestFirst) {
    const rarity = rarityOf(holders, unitCount);
    scores.rarity.set(term, rarity);
    if (holders === 0 || (read > 0 && read + holders > MAX_POSTINGS)) continue;
    read += holders;
    const inFiles = new Map<number, number>();
    for (const [unit, times, length] of store.postings(term)) {
      const damping = BM25_K1 * (1 - BM25_B + (BM25_B * length) / USUAL_LENGTH);
      add(scores.byUnit, unit, (emphasis * rarity * times) / (times + damping));
      if (titleTerms.has(term)) add(scores.byTitle, unit, (rarity * times) / (times + damping));
      add(inFiles, fileIdOf(unit), times);
    }
    const weight = emphasis * rarityOf(inFiles.size, Math.max(fileCount, inFiles.size));
    for (const [file, times] of inFiles) add(scores.byFile, file, (weight * times) / (times + FILE_BM25_K1));
  }
  return scores;
}
