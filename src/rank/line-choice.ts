// Chooses the lines to show: all of a small unit, and the parts of a large one that match the question.
import { termsOfText } from "../syntax/indexing/terms.js";
import type { SourceFile } from "../workspace/source-file.js";
import { estimateTokens } from "./tokens.js";

/** Up to this many lines, a unit is shown with its comments. */
const SMALL_LINES = 25;
const LONG_COMMENT_LINES = 4;
const LONGEST_LINE = 400;
/** The share of a line's score that carries over to its neighbour. */
const DECAY = 0.78;
const GAP_TOKENS = 3;
const COMMENT = /^\s*(\/\/|\/\*|\*(\s|\/|$)|#(\s|$)|--\s)/;
const DOC_QUOTES = /^\s*[rb]?("""|''')/;

export interface LineRequest {
  file: SourceFile;
  first: number;
  last: number;
  /** Lines that another unit already shows. They cost nothing. */
  shown: ReadonlySet<number>;
  /** Lines of nested units that are ranked separately. */
  skipped?: ReadonlySet<number>;
  /** Scores for lines that matter regardless of their words: a stack frame, or a call to another shown unit. */
  anchors: ReadonlyMap<number, number>;
  /** The score that each term gives to a line that contains it. */
  termWeights: ReadonlyMap<string, number>;
  tokens: number;
  /** A larger budget, allowed if it fits the whole unit. Small omissions save little and can cost another call. */
  tokensIfWhole: number;
}

export const numbered = (file: SourceFile, line: number): string => `${line}\t${file.lines.slice(line)}`;

export const costOf = (file: SourceFile, line: number): number => estimateTokens(`${numbered(file, line)}\n`);

/** The chosen line numbers, in order. */
export function chooseLines(request: LineRequest): number[] {
  const { file, first, last, shown, skipped, tokens, tokensIfWhole } = request;
  const all = Array.from({ length: last - first + 1 }, (_, at) => first + at);
  const isReadable = (line: number) =>
    !skipped?.has(line) && file.lines.endOf(line) - file.lines.startOf(line) <= LONGEST_LINE;
  const prose = all.length > SMALL_LINES ? longComments(file, all) : new Set<number>();
  const code = all.filter((line) => isReadable(line) && !prose.has(line));
  const cost = (line: number) => (shown.has(line) ? 0 : costOf(file, line));
  // Every line costs a token or more, so skip the estimate if there are more lines than tokens.
  if (code.length <= tokensIfWhole && code.reduce((sum, line) => sum + cost(line), 0) <= tokensIfWhole) return code;

  const scores = scoresOf(request, all);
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

/** A term's score is spread over the lines that have it, so one that is everywhere counts for little. */
function scoresOf({ file, anchors, termWeights }: LineRequest, lines: readonly number[]): number[] {
  const terms = lines.map((line) =>
    [...new Set(termsOfText(file.lines.slice(line)))].filter((term) => termWeights.has(term)),
  );
  const counts = new Map<string, number>();
  for (const term of terms.flat()) counts.set(term, (counts.get(term) ?? 0) + 1);
  const own = terms.map((found) =>
    found.reduce((sum, term) => sum + (termWeights.get(term) ?? 0) / Math.sqrt(counts.get(term) ?? 1), 0),
  );
  const best = own.reduce((most, score) => Math.max(most, score), Number.MIN_VALUE);
  const points = lines.map((line, at) => ((own[at] ?? 0) / best) ** 2 + (anchors.get(line) ?? 0));
  const [down, up] = [carried(points), carried(points.toReversed()).reverse()];
  // Always show the first line, which has the signature.
  return points.map((score, at) =>
    at === 0 ? Number.POSITIVE_INFINITY : (down[at] ?? 0) + 0.8 * ((up[at] ?? 0) - score),
  );
}

function carried(points: readonly number[]): number[] {
  let carry = 0;
  return points.map((score) => {
    carry = carry * DECAY + score;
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
