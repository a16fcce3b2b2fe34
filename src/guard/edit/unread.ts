import { groupBy } from "../../model/collections.js";
import type { Outline } from "../../outline/outline.js";
import { type Hunk, type LineSpan, linesIn } from "../change.js";
import type { Coverage } from "../ledger/coverage.js";
import { coverageOf, type Editor, type Place, symbolOf } from "./concern.js";

/** Lines further apart than this are separate places. */
const NEAR_LINES = 20;

export interface UnreadLines extends Place {
  symbol: string;
}

/** The unread lines that a change replaces, in order. `outline` is of the text before the change. */
export function unreadLines(editor: Editor, outline: Outline, hunks: readonly Hunk[]): UnreadLines[] {
  const coverage = coverageOf(editor, outline.file);
  const lines = hunks.flatMap((hunk) => unreadIn(outline, coverage, hunk));
  return [...groupBy(lines, (line) => symbolOf(outline.enclosing(line)))]
    .flatMap(([symbol, own]) => clustersOf(own).map((span) => ({ ...span, file: outline.file, symbol })))
    .sort((a, b) => a.first - b.first);
}

function unreadIn({ file: { lines } }: Outline, coverage: Coverage, { removed }: Hunk): number[] {
  const replaced = linesIn(removed).filter((line) => lines.slice(line).trim() !== "");
  if (replaced.length > 0) return replaced.filter((line) => !coverage.has(line));
  // An insertion requires that a neighbouring line was read, unless it is at the end of the file.
  const isPlaced = removed.first > lines.count || coverage.has(removed.last + 1);
  if (isPlaced || (removed.first > 1 && coverage.has(removed.first - 1))) return [];
  return [Math.max(1, removed.first - 1)];
}

function clustersOf(lines: readonly number[]): LineSpan[] {
  const clusters: LineSpan[] = [];
  for (const line of lines) {
    const open = clusters.at(-1);
    if (open && line - open.last <= NEAR_LINES) open.last = line;
    else clusters.push({ first: line, last: line });
  }
  return clusters;
}
