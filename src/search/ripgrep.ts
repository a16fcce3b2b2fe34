import { SightlineError } from "../model/errors.js";
import type { SourceFile } from "../workspace/source-file.js";
import type { Workspace } from "../workspace/workspace.js";
import { endsLinesInCr } from "./line-ends.js";
import type { Scope } from "./scope.js";
import { Walk } from "./walk.js";

export interface TextQuery extends Scope {
  /** Matched within one line. With several patterns, any may match. */
  pattern: string | readonly string[];
  /** In ripgrep's syntax; plain text otherwise. */
  regex?: boolean;
  wholeWord?: boolean;
  ignoreCase?: boolean;
}

/** What was left out, as the arguments of `resultWith`. */
export interface Omissions {
  /** Text that may hold more: oversized and unreadable files. */
  gaps: string[];
  /** What is left out on purpose, and links that were not followed. */
  remarks: string[];
}

export interface MatchingFile {
  path: string;
  absolute: string;
  /** How many of its lines match. */
  lines: number;
}

export interface TextMatch {
  path: string;
  line: number;
  /** Of the line's first match: 1-based, in UTF-16 units. */
  column: number;
  /** The whole line, without its ending. */
  text: string;
}

export interface TextMatches extends Omissions {
  /** The page that was asked for, by path and line. */
  matches: TextMatch[];
  /** All matching lines. */
  total: number;
  /** All matching files. */
  files: MatchingFile[];
}

export interface Listing extends Omissions {
  files: string[];
  /** Those that an ignore file names, but git tracks. */
  tracked: string[];
  /** The remarks on what is left out on purpose. */
  leftOut: string[];
}

/** The files of a scope, sorted. Binary ones are among them; oversized ones and links are not. */
export async function listFiles(workspace: Workspace, scope: Scope = {}): Promise<Listing> {
  const walk = new Walk(workspace, scope);
  const shown = (absolute: string) => workspace.fence.display(absolute);
  const files = Array.from(await walk.list(), shown).sort();
  const [tracked, leftOut] = [walk.tracked.map(shown), walk.remarks()];
  return { files, tracked, leftOut, gaps: walk.gaps(), remarks: [...leftOut, ...walk.linkNotes()] };
}

/** The text files that hold a match, sorted. */
export async function findFiles(
  workspace: Workspace,
  query: TextQuery,
): Promise<Omissions & { files: MatchingFile[] }> {
  const walk = new Walk(workspace, query);
  return {
    files: await countMatches(workspace, walk, matchOptions(query)),
    gaps: walk.gaps(),
    remarks: walk.remarks(),
  };
}

/** Counts every matching line, then fetches those of one page; all of them unless a limit is given. */
export async function findText(
  workspace: Workspace,
  query: TextQuery,
  { offset = 0, limit = Number.POSITIVE_INFINITY }: { offset?: number; limit?: number } = {},
): Promise<TextMatches> {
  const walk = new Walk(workspace, query);
  const options = matchOptions(query);
  const files = await countMatches(workspace, walk, options);
  const crOnly = await recountCrOnly(workspace, walk, options, files);
  const page = new Map<string, { path: string; next: number; end: number; matches: TextMatch[] }>();
  let total = 0;
  for (const { absolute, path, lines } of files) {
    const end = Math.min(total + lines, offset + limit);
    if (Math.max(total, offset) < end) page.set(absolute, { path, next: total, end, matches: [] });
    total += lines;
  }
  const take = (absolute: string, rest: Buffer) => {
    const file = page.get(absolute);
    if (!file) return;
    const index = file.next++;
    if (offset <= index && index < file.end) file.matches.push(matchOf(file.path, rest));
  };
  const placing = [...options, "--line-number", "--column"];
  await walk.overFiles(
    [...page.keys()].filter((absolute) => !crOnly.has(absolute)),
    placing,
    take,
  );
  for (const file of crOnly.values()) if (page.has(file.absolute)) await walk.overText(file, placing, take);
  const matches = [...page.values()].flatMap((file) => file.matches);
  return {
    matches,
    total,
    files: files.filter(({ lines }) => lines > 0),
    gaps: walk.gaps(),
    remarks: [...walk.remarks(), ...walk.linkNotes()],
  };
}

/** To ripgrep, a file whose lines end in CR alone is one line. Corrects the counts of such files, and gives their texts. */
async function recountCrOnly(workspace: Workspace, walk: Walk, options: string[], files: MatchingFile[]) {
  const texts = new Map<string, SourceFile>();
  for (const file of files.filter(({ lines, absolute }) => lines === 1 && endsLinesInCr(absolute))) {
    const read = workspace.snapshot().tryRead(file.absolute);
    if (!read.ok) continue;
    texts.set(file.absolute, read.value);
    file.lines = 0;
    await walk.overText(read.value, [...options, "--count"], (_, rest) => {
      file.lines = Number(rest.toString());
    });
  }
  return texts;
}

async function countMatches(workspace: Workspace, walk: Walk, options: string[]): Promise<MatchingFile[]> {
  return [...(await walk.count(options))]
    .map(([absolute, lines]) => ({ absolute, path: workspace.fence.display(absolute), lines }))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
}

function matchOptions({ pattern, regex, wholeWord, ignoreCase }: TextQuery): string[] {
  const patterns = [pattern].flat();
  if (patterns.length === 0) throw new RangeError("a search needs a pattern");
  if (patterns.some((each) => /[\0\r\n]/.test(each))) {
    throw new SightlineError("bad-argument", "The pattern holds a line break or a NUL", "Search for one line of it.");
  }
  return [
    "--text",
    "--crlf",
    // Look-around and back-references need the second engine.
    regex ? "--engine=auto" : "--fixed-strings",
    ...(wholeWord ? ["--word-regexp"] : []),
    ...(ignoreCase ? ["--ignore-case"] : []),
    // Given as one argument, ripgrep would drop a pattern's leading "=".
    ...patterns.flatMap((each) => ["--regexp", each]),
  ];
}

/** From `line:column:text`, where the column counts bytes. */
function matchOf(path: string, printed: Buffer): TextMatch {
  const [line = "", byteColumn = ""] = printed.toString("latin1", 0, 32).split(":");
  const text = printed.subarray(line.length + byteColumn.length + 2);
  const column = text.toString("utf8", 0, Number(byteColumn) - 1).length + 1;
  return { path, line: Number(line), column, text: text.toString().replace(/\r$/, "") };
}
