// Fits the relevant units into a budget of tokens, with no line twice.

import { remember } from "../model/collections.js";
import type { Indexed } from "../outline/indexed.js";
import { keyOfTarget } from "../resolve/target.js";
import { termsOfText } from "../syntax/indexing/terms.js";
import type { SourceFile } from "../workspace/source-file.js";
import { chooseLines, costOf } from "./line-choice.js";
import type { Relevance, Relevant } from "./relevance.js";
import { estimateTokens } from "./tokens.js";

/** Below these shares of the best unit's relevance, a unit gets no source, and then no mention. */
const LEAST_RELEVANCE = { source: 0.045, mention: 0.03 };
const MOST_UNITS = { source: 18, signature: 4, leftOut: 4 };
/** Of the tokens that are left, the best unit may take the larger share and the least relevant the smaller. */
const SHARE = { most: 0.42, least: 0.3 };
const ROOM_FOR_WHOLE = 1.6;
const LEAST_TOKENS = 140;
const SMALL_TYPE_LINES = 30;
/** A unit this short costs little more than its signature. */
const SIGNATURE_LINES = 3;
/** One unit must hold this share of a question's words. A longer text has more words that are about nothing in the code. */
const leastCoverage = (terms: number) => Math.max(0.06, Math.min(0.34, 1.2 / terms));
const MOST_WORDS = 0.6;

export interface Shown extends Relevant {
  file: SourceFile;
  shown: "body" | "excerpt" | "signature";
  /** In order, without those that a better unit shows. */
  lines: number[];
}

export interface Selection {
  /** Best first. */
  shown: Shown[];
  leftOut: Relevant[];
}

export function select(index: Indexed, relevance: Relevance, tokens: number): Selection {
  const { units, question, rarity } = relevance;
  const worth = new Map([...question.terms].map(([term, emphasis]) => [term, emphasis * (rarity.get(term) ?? 0)]));
  const taken = new Map<string, Set<number>>();
  const selection: Selection = { shown: [], leftOut: [] };
  const counts = { source: 0, signature: 0 };
  let left = tokens;
  for (const each of units.filter((unit) => unit.relevance >= LEAST_RELEVANCE.mention)) {
    const read = index.call.snapshot.tryRead(each.target.path);
    if (!read.ok || read.value.hash !== index.view.store.file(each.target.path)?.hash) continue;
    const file = read.value;
    const { startLine, endLine } = each.unit;
    const seen = taken.get(file.path) ?? new Set<number>();
    const isNew = (line: number) => !seen.has(line);
    const range = Array.from({ length: endLine - startLine + 1 }, (_, at) => startLine + at);
    if (range.filter(isNew).length <= range.length / 4) continue;

    const heading = estimateTokens(`${taken.has(file.path) ? "" : file.path.repeat(2)} ${each.unit.handle}`) + 10;
    const share = SHARE.least + (SHARE.most - SHARE.least) * each.relevance;
    const allowed = Math.min(left - heading, Math.max(LEAST_TOKENS * 2, left * share));
    const hasSource =
      each.relevance >= LEAST_RELEVANCE.source &&
      counts.source < MOST_UNITS.source &&
      allowed >= Math.min(LEAST_TOKENS, tokens / 3);
    const tokensIfWhole = Math.min(left - heading, allowed * ROOM_FOR_WHOLE);
    const wish = { file, first: startLine, last: endLine, shown: seen, worth, tokens: allowed, tokensIfWhole };
    const chosen = hasSource
      ? chooseLines({ ...wish, ...membersLeftOut(index, each), anchors: anchorsOf(each, relevance) })
      : range.length <= SIGNATURE_LINES
        ? range
        : [file.lines.lineAt(each.unit.nameAt)];
    const lines = chosen.filter(isNew);
    const cost =
      heading + lines.reduce((sum, line, at) => sum + costOf(file, line) + (lines[at - 1] === line - 1 ? 0 : 5), 0);
    const kind = hasSource ? "source" : "signature";
    if (lines.length === 0) continue;
    if (cost > left + (hasSource ? heading : 0) || counts[kind] >= MOST_UNITS[kind]) {
      if (selection.leftOut.length < MOST_UNITS.leftOut) selection.leftOut.push(each);
      continue;
    }
    if (!hasSource || lines.length > SIGNATURE_LINES) counts[kind]++;
    left -= cost;
    for (const line of lines) remember(taken, file.path, () => seen).add(line);
    const shown = chosen.length === range.length ? "body" : chosen.length > 1 ? "excerpt" : "signature";
    selection.shown.push({ ...each, file, lines, shown });
  }
  return answersQuestion(selection.shown, relevance, worth) ? selection : { shown: [], leftOut: [] };
}

/** The methods of a large type are units of their own. What is left of it is its fields, and gets little room. */
function membersLeftOut({ edges }: Indexed, { target, unit }: Relevant) {
  if (unit.role !== "type" || unit.endLine - unit.startLine < SMALL_TYPE_LINES) return {};
  const members =
    edges.resolver.files
      .at(target.path)
      ?.units.filter(({ parent, role }) => parent === target.position && role !== "value") ?? [];
  const lines = members.flatMap(({ readLine, endLine }) =>
    Array.from({ length: endLine - readLine + 2 }, (_, at) => readLine + at),
  );
  return { skipped: new Set(lines), tokens: LEAST_TOKENS * 2, tokensIfWhole: LEAST_TOKENS * 2 };
}

function anchorsOf({ target }: Relevant, { units, callsOf, question }: Relevance): Map<number, number> {
  const relevant = new Map(units.slice(0, MOST_UNITS.source).map((each) => [keyOfTarget(each.target), each.relevance]));
  const calls = callsOf(target).map(
    ({ line, target: callee }) => [line, 0.6 * (relevant.get(keyOfTarget(callee)) ?? 0)] as const,
  );
  const isHere = (path: string) => `/${path}`.endsWith(`/${target.path}`) || `/${target.path}`.endsWith(`/${path}`);
  const frames = question.frames.flatMap(({ path, line }) => (line && isHere(path) ? [[line, 4] as const] : []));
  return new Map([...calls, ...frames]);
}

/** Some word always matches something. It is an answer only if it has a fair share of what the question is about. */
function answersQuestion(
  shown: readonly Shown[],
  { question, routes }: Relevance,
  worth: ReadonlyMap<string, number>,
): boolean {
  const isNamed = shown.some(({ unit }) => question.names.get(unit.name) === 1);
  if (routes.length > 0 || question.frames.length > 0 || isNamed) return true;
  const text = shown.map(
    ({ file, unit }) => `${file.path} ${unit.handle} ${file.lines.slice(unit.readLine, unit.endLine)}`,
  );
  const total = [...worth.values()].reduce((sum, each) => sum + each, Number.MIN_VALUE);
  return text.some((each) => {
    const found = [...new Set(termsOfText(each))].flatMap((term) => worth.get(term) ?? []);
    const coverage = found.reduce((sum, term) => sum + term, 0) / total;
    // A word that the code never uses outweighs several common ones, and may only be the asker's way to put it.
    if (found.length / worth.size > MOST_WORDS) return true;
    return coverage >= leastCoverage(worth.size) && (found.length > 1 || coverage >= leastCoverage(1));
  });
}
