// Fits the relevant units into a budget of tokens, with no line twice.

import { remember } from "../model/collections.js";
import type { Indexed } from "../outline/indexed.js";
import { keyOfTarget } from "../resolve/target.js";
import { termsOfText } from "../syntax/indexing/terms.js";
import type { SourceFile } from "../workspace/source-file.js";
import { chooseLines, costOf } from "./line-choice.js";
import type { Relevance, Relevant } from "./relevance.js";
import { estimateTokens } from "./tokens.js";

/** The minimum relevance for showing a unit's source, and for mentioning it at all. */
const MIN_RELEVANCE = { source: 0.045, mention: 0.03 };
const MAX_UNITS = { source: 18, signature: 4, leftOut: 4 };
/** The share of the remaining tokens that one unit may use, from the most relevant to the least. */
const SHARE = { most: 0.42, least: 0.3 };
const ROOM_FOR_WHOLE = 1.6;
const MIN_TOKENS = 140;
const SMALL_TYPE_LINES = 30;
/** A unit this short costs little more than its signature. */
const SIGNATURE_LINES = 3;
/**
 * The share of a question's terms that one unit must contain. Lower for long texts, which have more irrelevant words.
 */
const minCoverage = (terms: number) => Math.max(0.06, Math.min(0.34, 1.2 / terms));
const SUFFICIENT_WORD_SHARE = 0.6;

export interface Shown extends Relevant {
  file: SourceFile;
  shown: "body" | "excerpt" | "signature";
  /** In order, without those already shown for a better unit. */
  lines: number[];
}

export interface Selection {
  /** Best first. */
  shown: Shown[];
  leftOut: Relevant[];
}

export function select(index: Indexed, relevance: Relevance, tokens: number): Selection {
  const { units, question, rarity } = relevance;
  const termWeights = new Map(
    [...question.terms].map(([term, emphasis]) => [term, emphasis * (rarity.get(term) ?? 0)]),
  );
  const taken = new Map<string, Set<number>>();
  const selection: Selection = { shown: [], leftOut: [] };
  const counts = { source: 0, signature: 0 };
  let left = tokens;
  for (const each of units.filter((unit) => unit.relevance >= MIN_RELEVANCE.mention)) {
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
    const allowed = Math.min(left - heading, Math.max(MIN_TOKENS * 2, left * share));
    const hasSource =
      each.relevance >= MIN_RELEVANCE.source &&
      counts.source < MAX_UNITS.source &&
      allowed >= Math.min(MIN_TOKENS, tokens / 3);
    const tokensIfWhole = Math.min(left - heading, allowed * ROOM_FOR_WHOLE);
    const request = { file, first: startLine, last: endLine, shown: seen, termWeights, tokens: allowed, tokensIfWhole };
    const chosen = hasSource
      ? chooseLines({ ...request, ...membersLeftOut(index, each), anchors: anchorsOf(each, relevance) })
      : range.length <= SIGNATURE_LINES
        ? range
        : [file.lines.lineAt(each.unit.nameAt)];
    const lines = chosen.filter(isNew);
    const cost =
      heading + lines.reduce((sum, line, at) => sum + costOf(file, line) + (lines[at - 1] === line - 1 ? 0 : 5), 0);
    const kind = hasSource ? "source" : "signature";
    if (lines.length === 0) continue;
    if (cost > left + (hasSource ? heading : 0) || counts[kind] >= MAX_UNITS[kind]) {
      if (selection.leftOut.length < MAX_UNITS.leftOut) selection.leftOut.push(each);
      continue;
    }
    if (!hasSource || lines.length > SIGNATURE_LINES) counts[kind]++;
    left -= cost;
    for (const line of lines) remember(taken, file.path, () => seen).add(line);
    const shown = chosen.length === range.length ? "body" : chosen.length > 1 ? "excerpt" : "signature";
    selection.shown.push({ ...each, file, lines, shown });
  }
  return answersQuestion(selection.shown, relevance, termWeights) ? selection : { shown: [], leftOut: [] };
}

/** A large type is shown as its fields only, on a small budget. Its methods are ranked separately. */
function membersLeftOut({ edges }: Indexed, { target, unit }: Relevant) {
  if (unit.role !== "type" || unit.endLine - unit.startLine < SMALL_TYPE_LINES) return {};
  const members =
    edges.resolver.files
      .at(target.path)
      ?.units.filter(({ parent, role }) => parent === target.position && role !== "value") ?? [];
  const lines = members.flatMap(({ readLine, endLine }) =>
    Array.from({ length: endLine - readLine + 2 }, (_, at) => readLine + at),
  );
  return { skipped: new Set(lines), tokens: MIN_TOKENS * 2, tokensIfWhole: MIN_TOKENS * 2 };
}

function anchorsOf({ target }: Relevant, { units, callsOf, question }: Relevance): Map<number, number> {
  const relevant = new Map(units.slice(0, MAX_UNITS.source).map((each) => [keyOfTarget(each.target), each.relevance]));
  const calls = callsOf(target).map(
    ({ line, target: callee }) => [line, 0.6 * (relevant.get(keyOfTarget(callee)) ?? 0)] as const,
  );
  const isHere = (path: string) => `/${path}`.endsWith(`/${target.path}`) || `/${target.path}`.endsWith(`/${path}`);
  const frames = question.frames.flatMap(({ path, line }) => (line && isHere(path) ? [[line, 4] as const] : []));
  return new Map([...calls, ...frames]);
}

/** Some word always matches something, so require one shown unit to cover a fair share of the question. */
function answersQuestion(
  shown: readonly Shown[],
  { question, routes }: Relevance,
  termWeights: ReadonlyMap<string, number>,
): boolean {
  const isNamed = shown.some(({ unit }) => question.names.get(unit.name) === 1);
  if (routes.length > 0 || question.frames.length > 0 || isNamed) return true;
  const text = shown.map(
    ({ file, unit }) => `${file.path} ${unit.handle} ${file.lines.slice(unit.readLine, unit.endLine)}`,
  );
  const total = [...termWeights.values()].reduce((sum, each) => sum + each, Number.MIN_VALUE);
  return text.some((each) => {
    const found = [...new Set(termsOfText(each))].flatMap((term) => termWeights.get(term) ?? []);
    const coverage = found.reduce((sum, term) => sum + term, 0) / total;
    // Accept a high share of the words too, since one rare word that the code never uses can dominate the weights.
    if (found.length / termWeights.size > SUFFICIENT_WORD_SHARE) return true;
    return coverage >= minCoverage(termWeights.size) && (found.length > 1 || coverage >= minCoverage(1));
  });
}
