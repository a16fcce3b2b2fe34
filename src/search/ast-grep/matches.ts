import { SightlineError } from "../../model/errors.js";
import { clip } from "../../model/text.js";
import type { Snapshot } from "../../workspace/snapshot.js";
import type { Workspace } from "../../workspace/workspace.js";
import type { FirstMatches } from "../first-matches.js";
import { findFiles } from "../ripgrep.js";
import type { Scope } from "../scope.js";
import type { FileGroup, PlacedPattern } from "./dialects.js";
import { AstGrep, type Invocation, option } from "./program.js";

const LONGEST_TEXT = 500;
/** Every match repeats its whole lines, so those of one minified file can come to gigabytes. */
const OUTPUT_BYTES = 512 * 1024 * 1024;
/** A comment with this word hides the next match from a rule. It is meant for a linter, not for a search. */
const SUPPRESSION = "ast-grep-ignore";
const FILE_KEY = Buffer.from(',"file":');
const KEY_AFTER_FILE = Buffer.from(',"lines":');

export interface StructuralMatch {
  path: string;
  line: number;
  column: number;
  endLine: number;
  /** The matched code, cut where it is long. */
  text: string;
  metavariables?: Record<string, string>;
  /** The rule that matched, where several were given. */
  ruleId?: string;
}

export interface RuleMatcher {
  rule: object;
  /** From `suppressingFiles`. */
  suppressing: ReadonlySet<string>;
  /** Each match says the rule's id. */
  isOneOfSeveral?: boolean;
}

export type Matcher = { pattern: PlacedPattern } | RuleMatcher;

type Tally = Pick<FirstMatches<StructuralMatch>, "add">;

export interface Surroundings {
  workspace: Workspace;
  snapshot: Snapshot;
  signal?: AbortSignal;
}

export interface PrintedRange {
  start: { line: number; column: number };
  end: { line: number; column: number };
}

interface PrintedMatch {
  text: string;
  lines: string;
  range: PrintedRange;
  ruleId?: string;
  metaVariables?: {
    single: Record<string, { text: string }>;
    multi: Record<string, { text: string; range: { byteOffset: { start: number; end: number } } }[]>;
    transformed: Record<string, string>;
  };
}

/** Adds the matches in a group's files to `found`, and gives the gaps. Throws a `Refusal` for a bad pattern or rule. */
export async function findMatches(
  { workspace, snapshot, signal }: Surroundings,
  { language, parser, files }: FileGroup,
  matcher: Matcher,
  found: Tally,
): Promise<string[]> {
  const byRule = "rule" in matcher ? matcher : undefined;
  const command = "pattern" in matcher ? ["run", `--lang=${language}`, ...patternOptions(matcher.pattern)] : ["scan"];
  const args = [...command, "--json=stream", "--inspect=entity"];
  const rule = byRule && { id: "search", ...byRule.rule, language };
  const invocation: Invocation = { args, parser, rule, cwd: workspace.root, signal };
  const take = collector(found, byRule?.isOneOfSeveral ?? false);
  // Given as text, a file is parsed as the language of the pattern.
  const takesText = language === parser;
  const suppressing = new Set(files.filter((file) => takesText && byRule?.suppressing.has(file)));
  const gaps: string[] = [];
  await AstGrep.use(invocation, async (astGrep) => {
    const onDisk = files.filter((file) => !suppressing.has(file));
    const fileOf = fileReader();
    const notTaken = await astGrep.overFiles(onDisk, (record) => take(fileOf(record), record));
    for (const path of [...notTaken, ...suppressing]) {
      const file = snapshot.tryRead(path);
      if (!file.ok) gaps.push(`skipped: ${file.reason}`);
      else if (!takesText) gaps.push(`skipped the code inside ${path}, which ast-grep cannot read`);
      else await astGrep.overText(unsuppressed(file.value.text), (record) => take(path, record));
    }
  });
  return gaps;
}

export function patternOptions({ context, selector }: PlacedPattern): string[] {
  return [option("pattern", context), ...(selector ? [option("selector", selector)] : [])];
}

/** 1-based. A trailing newline does not count as another line. */
export function linesOf({ start, end }: PrintedRange): { startLine: number; endLine: number } {
  return { startLine: start.line + 1, endLine: end.column === 0 && end.line > start.line ? end.line : end.line + 1 };
}

/** The files in which a comment may hide a match from a rule. */
export async function suppressingFiles(workspace: Workspace, scope: Scope): Promise<Set<string>> {
  const { files } = await findFiles(workspace, { ...scope, pattern: SUPPRESSION });
  return new Set(files.map(({ path }) => path));
}

const unsuppressed = (text: string) => text.replaceAll(SUPPRESSION, SUPPRESSION.replaceAll("-", "\u2010"));

function collector(found: Tally, namesRules: boolean) {
  let bytes = 0;
  return (path: string, record: Buffer) => {
    bytes += record.length;
    if (bytes > OUTPUT_BYTES) {
      const problem = `ast-grep's output passed ${OUTPUT_BYTES >> 20} MB in ${path}, so the search was cut`;
      throw new SightlineError("too-large", problem, "Leave out generated files with globs.");
    }
    found.add(path, 1, () => [matchOf(path, JSON.parse(record.toString()), namesRules)]);
  };
}

/** Reads only a match's file name, since most matches are just counted and parsing their JSON is slow. */
function fileReader(): (record: Buffer) => string {
  let last: { member: Buffer; path: string } | undefined;
  return (record) => {
    if (last && record.includes(last.member)) return last.path;
    const start = record.indexOf(FILE_KEY);
    const member = Buffer.from(record.subarray(start, record.indexOf(KEY_AFTER_FILE, start)));
    last = { member, path: JSON.parse(member.toString("utf8", FILE_KEY.length)) };
    return last.path;
  };
}

function matchOf(path: string, printed: PrintedMatch, namesRules: boolean): StructuralMatch {
  const { startLine: line, endLine } = linesOf(printed.range);
  return {
    path,
    line,
    column: columnOf(printed),
    endLine,
    text: tidy(printed.text),
    metavariables: metavariablesOf(printed),
    ruleId: namesRules ? printed.ruleId : undefined,
  };
}

const tidy = (text: string) => clip(text.replace(/\r(?=\n|$)/g, ""), LONGEST_TEXT);

/** ast-grep counts code points, a byte order mark among them. */
function columnOf({ lines, range }: PrintedMatch): number {
  let units = 0;
  for (let left = range.start.column; left > 0; left--) units += (lines.codePointAt(units) ?? 0) > 0xffff ? 2 : 1;
  return Math.max(1, lines.startsWith("\ufeff") ? units : units + 1);
}

function metavariablesOf({ metaVariables }: PrintedMatch): Record<string, string> {
  const { single = {}, multi = {}, transformed = {} } = metaVariables ?? {};
  // The nodes that a relational rule met are listed under this name.
  const lists = Object.entries(multi).filter(([name]) => name !== "secondary");
  const values: [string, string][] = [
    ...Object.entries(single).map(([name, { text }]): [string, string] => [name, text]),
    ...lists.map(([name, nodes]): [string, string] => [
      name,
      nodes
        .map(({ text, range }, index) => {
          const touches = (nodes[index - 1]?.range.byteOffset.end ?? Infinity) >= range.byteOffset.start;
          return touches ? text : ` ${text}`;
        })
        .join(""),
    ]),
    ...Object.entries(transformed),
  ];
  return Object.fromEntries(values.sort(([a], [b]) => (a < b ? -1 : 1)).map(([name, text]) => [name, tidy(text)]));
}
