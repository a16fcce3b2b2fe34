// Why a pattern or rule found nothing, and what to try next.
import { type Call, surroundingsOf } from "../../engine/call.js";
import { itemAt } from "../../model/collections.js";
import { SightlineError } from "../../model/errors.js";
import { clip, count } from "../../model/text.js";
import type { Dialects, FileGroup } from "../../search/ast-grep/dialects.js";
import { patternTree, sourceTree } from "../../search/ast-grep/trees.js";
import { evidenceFor, isBalanced, METAVARIABLE } from "./evidence.js";
import type { Choice } from "./selection.js";

const CHECKED_PATTERNS = 4;
const CHECKED_LANGUAGES = 3;
const LONGEST_SAMPLE_LINES = 40;
const LONGEST_SAMPLE = 2_000;
const TREE_LINES = 50;
const TREE_COLUMNS = 100;

export interface Miss {
  /** The pattern, or those inside the rule. */
  patterns: readonly string[];
  /** A rule's patterns may be alternatives or exclusions, and are not wrapped in a context. */
  isRule: boolean;
  choice: Choice;
  groups: readonly FileGroup[];
  debugOnNoMatch?: boolean;
  sourceSnippet?: string;
  sampleRange?: { startLine: number; endLine: number };
}

export interface Advice {
  gaps: string[];
  remarks: string[];
  /** Arguments for `ast_grep_dump`. */
  suggestedDump?: { tool: "ast_grep_dump"; lang: string; source: string };
  debug?: { patternTree?: string; sourceTree?: string };
}

export async function adviseOnMiss(call: Call, dialects: Dialects, miss: Miss): Promise<Advice> {
  const { patterns, isRule, choice, groups } = miss;
  const languages = likelyLanguages(dialects, miss);
  if (languages.length === 0) return { gaps: [], remarks: [] };
  const readings = await Promise.all(
    patterns.slice(0, CHECKED_PATTERNS).map((pattern) => readingOf(call, dialects, pattern, languages, isRule)),
  );
  const broken = readings.find(({ hasErrors }) => hasErrors);
  const [only] = patterns.length === 1 ? patterns : [];
  const evidence = only && !broken && groups.length > 0 ? await evidenceFor(call, only, choice, groups) : undefined;
  const shown = broken ?? readings[0];
  const source = miss.sourceSnippet || (evidence?.example ?? shown?.pattern.replace(METAVARIABLE, "x"));
  const lang = evidence?.language ?? shown?.language ?? itemAt(languages, 0);
  const advice: Advice = {
    gaps: broken ? [notCode(broken, isRule, choice)] : [],
    remarks: evidence ? [evidence.remark] : [],
    suggestedDump: {
      tool: "ast_grep_dump",
      lang,
      source: clip(source ?? (await firstLineOf(call, groups)), LONGEST_SAMPLE),
    },
  };
  if (!miss.debugOnNoMatch) return advice;
  const sample = sampleOf(call, miss);
  if (typeof sample === "string") advice.remarks.push(sample);
  const tree = typeof sample === "object" && (await sourceTree(surroundingsOf(call), lang, sample.source, sample));
  const patternLines = shown?.lines.length ? capped(shown.lines) : undefined;
  return { ...advice, debug: { patternTree: patternLines, sourceTree: tree ? capped(tree.lines) : undefined } };
}

function likelyLanguages(dialects: Dialects, { choice, groups }: Miss): string[] {
  const searched = [...new Set(groups.map(({ language }) => language))];
  if (searched.length === 0) return choice.language ? [dialects.parserOf(choice.language)] : [];
  const code = choice.language ? searched : searched.filter((language) => !dialects.isData(language));
  return (code.length > 0 ? code : searched).slice(0, CHECKED_LANGUAGES);
}

/** Parses the pattern in the first language that accepts it, or else in the first language. */
async function readingOf(call: Call, dialects: Dialects, pattern: string, languages: string[], isInRule: boolean) {
  const readings = [];
  for (const language of languages) {
    const placed = isInRule ? { context: pattern } : dialects.place(pattern, language);
    const reading = { language, pattern, ...(await patternTree(surroundingsOf(call), language, placed)) };
    if (!reading.hasErrors) return reading;
    readings.push(reading);
  }
  return itemAt(readings, 0);
}

function notCode(broken: { language: string; pattern: string; refusal?: string }, isRule: boolean, choice: Choice) {
  const what = isRule ? `the pattern ${JSON.stringify(clip(broken.pattern, 60))}` : "the pattern";
  const why = broken.refusal ? ` (${broken.refusal})` : "";
  const orName = choice.language ? "" : ", or give lang";
  return `${what} does not parse as ${broken.language}${why}; write one whole expression, statement or declaration${orName}`;
}

/** A sample line, for a rule that contains no pattern. */
async function firstLineOf({ snapshot }: Call, groups: readonly FileGroup[]): Promise<string> {
  const file = snapshot.tryRead(groups[0]?.files[0] ?? "");
  const lines = file.ok ? file.value.text.split("\n", LONGEST_SAMPLE_LINES).map((line) => line.trim()) : [];
  return lines.find((line) => /^\w.*\(/.test(line) && isBalanced(line)) ?? "x";
}

/** The source whose tree was asked for, or why it is not shown. */
function sampleOf({ snapshot }: Call, { sourceSnippet, sampleRange, groups }: Miss) {
  const tooLong = `the source's tree is shown for at most ${LONGEST_SAMPLE_LINES} lines and ${LONGEST_SAMPLE} characters`;
  const small = (source: string, firstLine: number) =>
    source.length > LONGEST_SAMPLE || source.split("\n").length > LONGEST_SAMPLE_LINES
      ? tooLong
      : { source, firstLine };
  if (sourceSnippet) return small(sourceSnippet, 1);
  const [path, ...others] = new Set(groups.flatMap(({ files }) => files));
  if (!sampleRange || !path || others.length > 0) {
    return "for the source's tree too, give sourceSnippet, or one file with sampleRange";
  }
  const { startLine, endLine } = sampleRange;
  const { lines } = snapshot.read(path);
  if (startLine > endLine || startLine > lines.count) {
    const problem = `sampleRange ${startLine}-${endLine} is not within ${path}`;
    throw new SightlineError("bad-argument", problem, `Give lines from 1 to ${lines.count}.`);
  }
  const text = lines.slice(startLine, endLine);
  return small(text.replace(new RegExp(`^${/^[ \t]*/.exec(text)?.[0]}`, "gm"), ""), startLine);
}

function capped(lines: readonly string[]): string {
  const rest = lines.length > TREE_LINES ? [`… ${count(lines.length - TREE_LINES, "more node")}`] : [];
  return [...lines.slice(0, TREE_LINES).map((line) => clip(line, TREE_COLUMNS)), ...rest].join("\n");
}
