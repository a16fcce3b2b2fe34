// Which lines of a unit to show: all of a small one, and of a large one those around what the question is about.
import { termsOfText } from "../syntax/indexing/terms.js";
import type { SourceFile } from "../workspace/source-file.js";
import { estimateTokens } from "./tokens.js";

/** Up to this many lines, a unit is shown with its comments. */
const SMALL_LINES = 25;
const LONG_COMMENT_LINES = 4;
const LONGEST_LINE = 400;
/** A line lends this share of its score to the next, that one to its next, and so on. */
const REACH = 0.78;
const GAP_TOKENS = 3;
const COMMENT = /^\s*(\/\/|\/\*|\*(\s|\/|$)|#(\s|$)|--\s)/;
const DOC_QUOTES = /^\s*[rb]?("""|''')/;

export interface LineWish {
  file: SourceFile;
  first: number;
  last: number;
  /** Lines that another unit already shows. They cost nothing. */
  shown: ReadonlySet<number>;
  /** Lines that belong to units inside it which are judged on their own. */
  skipped?: ReadonlySet<number>;
  /** Lines that matter whatever their words: a stack frame, a call of another shown unit. */
  anchors: ReadonlyMap<number, number>;
  /** By term, how much a line gains from having it. */
  worth: ReadonlyMap<string, number>;
  tokens: number;
  /** It may take this many where that shows all of it, since a few gaps save little and can cost another call. */
  tokensIfWhole: number;
}

export const numbered = (file: SourceFile, line: number): string => `${line}\t${file.lines.slice(line)}`;

export const costOf = (file: SourceFile, line: number): number => estimateTokens(`${numbered(file, line)}\n`);

/** In order. */
export function chooseLines(wish: LineWish): number[] {
  const { file, first, last, shown, skipped, tokens, tokensIfWhole } = wish;
  const all = Array.from({ length: last - first + 1 }, (_, at) => first + at);
  const isReadable = (line: number) =>
    !skipped?.has(line) && file.lines.endOf(line) - file.lines.startOf(line) <= LONGEST_LINE;
  const prose = all.length > SMALL_LINES ? longComments(file, all) : new Set<number>();
  const code = all.filter((line) => isReadable(line) && !prose.has(line));
  const cost = (line: number) => (shown.has(line) ? 0 : costOf(file, line));
  // Each line costs something, so a unit with more lines than tokens need not be priced.
  if (code.length <= tokensIfWhole && code.reduce((sum, line) => sum + cost(line), 0) <= tokensIfWhole) return code;

  const scores = scoresOf(wish, all);
  const chosen = new Set<number>();
  let left = tokens;
  for (const line of code.toSorted((a, b) => (scores[b - first] ?? 0) - (scores[a - first] ?? 0) || a - b)) {
    const price = cost(line) + (chosen.has(line - 1) || chosen.has(line + 1) ? 0 : GAP_TOKENS);
    if (price > left) break;
    chosen.add(line);
    left -= price;
  }
  return code.filter((line) => chosen.has(line));
}

/** A term that fills the unit points nowhere, so its worth is shared among its lines. */
function scoresOf({ file, anchors, worth }: LineWish, lines: readonly number[]): number[] {
  const terms = lines.map((line) =>
    [...new Set(termsOfText(file.lines.slice(line)))].filter((term) => worth.has(term)),
  );
  const counts = new Map<string, number>();
  for (const term of terms.flat()) counts.set(term, (counts.get(term) ?? 0) + 1);
  const own = terms.map((found) =>
    found.reduce((sum, term) => sum + (worth.get(term) ?? 0) / Math.sqrt(counts.get(term) ?? 1), 0),
  );
  const best = own.reduce((most, score) => Math.max(most, score), Number.MIN_VALUE);
  const points = lines.map((line, at) => ((own[at] ?? 0) / best) ** 2 + (anchors.get(line) ?? 0));
  const [down, up] = [carried(points), carried(points.toReversed()).reverse()];
  // The first line says what the rest belongs to.
  return points.map((score, at) =>
    at === 0 ? Number.POSITIVE_INFINITY : (down[at] ?? 0) + 0.8 * ((up[at] ?? 0) - score),
  );
}

function carried(points: readonly number[]): number[] {
  let carry = 0;
  return points.map((score) => {
    carry = carry * REACH + score;
    return carry;
  });
}

/** All but the first line of each long comment or doc string. */
function longComments(file: SourceFile, lines: readonly number[]): Set<number> {
  const runs: number[][] = [[]];
  let quotes: string | undefined;
  for (const line of lines) {
    const text = file.lines.slice(line);
    const opened = quotes ? undefined : DOC_QUOTES.exec(text)?.[1];
    const follows = opened && /:\s*$/.test(file.lines.slice(line - 1));
    if (quotes || follows || COMMENT.test(text)) runs.at(-1)?.push(line);
    else runs.push([]);
    if (follows) quotes = text.split(opened).length === 2 ? opened : undefined;
    else if (quotes && text.includes(quotes)) quotes = undefined;
  }
  return new Set(runs.flatMap((run) => (run.length > LONG_COMMENT_LINES ? run.slice(1) : [])));
}
