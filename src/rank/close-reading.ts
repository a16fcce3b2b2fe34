// Signals that need a unit's source text. They are costly, so only a bug report's best candidates get them.

import type { Definition } from "../index/reader.js";
import { groupBy } from "../model/collections.js";
import type { Indexed } from "../outline/indexed.js";
import { identifiersIn } from "../syntax/indexing/terms.js";
import type { Question } from "./question.js";
import { rarityOf } from "./text-scores.js";
import { logScale, type Signals } from "./weights.js";

const MAX_BRANCHES = 40;
/** In identifiers. Normalises the score, since longer code shares more word pairs by chance. */
const USUAL_LENGTH = 100;

export async function addSourceSignals(
  index: Indexed,
  question: Question,
  candidates: readonly { definition: Definition; signals: Signals }[],
): Promise<void> {
  const quoted = pairsIn(identifiersIn(question.text));
  const readings: { signals: Signals; shared: string[]; length: number }[] = [];
  for (const { definition, signals } of candidates) {
    const outline = await index.outlineOf(definition.path);
    const unit = outline?.units[definition.position];
    if (!outline || unit?.handle !== definition.handle) continue;
    signals.branches = logScale((unit.complexity ?? 1) - 1, MAX_BRANCHES);
    const names = identifiersIn(outline.file.text.slice(unit.start, unit.end));
    readings.push({ signals, shared: [...pairsIn(names)].filter((pair) => quoted.has(pair)), length: names.length });
  }
  const holders = groupBy(
    readings.flatMap(({ shared }) => shared),
    (pair) => pair,
  );
  const worthOf = (pair: string) => rarityOf(holders.get(pair)?.length ?? 0, readings.length);
  for (const { signals, shared, length } of readings) {
    signals.phrases = shared.reduce((sum, pair) => sum + worthOf(pair), 0) / Math.sqrt(1 + length / USUAL_LENGTH);
  }
  const most = readings.reduce((best, { signals }) => Math.max(best, signals.phrases), Number.MIN_VALUE);
  for (const { signals } of readings) signals.phrases /= most;
}

/** Pairs of adjacent words (bigrams), which a quoted message or line of code shares with its source. */
function pairsIn(words: readonly string[]): Set<string> {
  return new Set(words.slice(1).map((word, before) => `${words[before]} ${word}`.toLowerCase()));
}
