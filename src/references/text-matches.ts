// Finds a name in the workspace by text search.
import type { Call } from "../engine/call.js";
import { canUse } from "../lsp/catalog.js";
import { groupBy } from "../model/collections.js";
import { holds, type Position } from "../model/lines.js";
import { columnsOf } from "../model/names.js";
import { syntaxOutline } from "../outline/outline-of.js";
import { findFiles, type Omissions } from "../search/ripgrep.js";
import type { SourceFile } from "../workspace/source-file.js";

const MAX_SEARCHED_FILES = 2_000;
/** The most files to parse in order to tell comments from code. */
const MAX_PARSED_FILES = 300;
const QUOTE_REACH = 500;

/** A name at a place in a file. */
export interface NameUse extends Position {
  file: SourceFile;
  name: string;
}

export interface TextMatches {
  /** In code, where they may be uses. */
  code: NameUse[];
  /** In comments, and in files whose language cannot use the target. */
  mentions: NameUse[];
  gaps: string[];
  /** What the search left out on purpose. */
  remarks: string[];
}

export function usesIn(file: SourceFile, name: string): NameUse[] {
  return columnsOf(name, file.text).map((column) => ({ file, name, ...file.lines.positionAt(column - 1) }));
}

/** The files that hold a name as a whole word. */
export function filesNaming({ engine, signal }: Call, name: string) {
  return findFiles(engine.workspace, { pattern: name, wholeWord: true, signal });
}

/** Every whole-word match of the target's name, those in its own file first. */
export async function usesInWorkspace(
  call: Call,
  { file, name }: NameUse,
  search = filesNaming(call, name),
): Promise<Omissions & { uses: NameUse[] }> {
  const { files, gaps, remarks } = await search;
  const paths = [...new Set([file.path, ...files.map(({ path }) => path)])];
  if (paths.length > MAX_SEARCHED_FILES)
    gaps.push(`${name} is in ${paths.length} files; ${MAX_SEARCHED_FILES} were compared`);
  const uses = paths.slice(0, MAX_SEARCHED_FILES).flatMap((path) => {
    const read = call.snapshot.tryRead(path);
    if (!read.ok) gaps.push(read.reason);
    return read.ok ? usesIn(read.value, name) : [];
  });
  return { uses, gaps, remarks };
}

/** Tells the matches that may be uses of the target from those that only mention it. */
export async function sortMatches(
  call: Call,
  target: NameUse,
  { uses, gaps, remarks }: Omissions & { uses: NameUse[] },
): Promise<TextMatches> {
  const files = [...groupBy(uses, ({ file }) => file).keys()];
  const { servers, languages } = call.engine;
  const language = languages.of(target.file);
  // A script without an extension is recognised by its shebang.
  const isScriptOfIt = (file: SourceFile) => language && file.text.startsWith("#!") && languages.of(file) === language;
  const code = files.filter((file) => canUse(servers.catalog, file.path, target.file.path) || isScriptOfIt(file));
  const outlines = await Promise.all(code.slice(0, MAX_PARSED_FILES).map((file) => syntaxOutline(call, file)));
  const comments = new Map(code.map((file, index) => [file, outlines[index]?.facts?.comments ?? []]));
  const isCode = (use: NameUse) =>
    comments.get(use.file)?.every((comment) => !holds(comment, use.file.lines.offsetAt(use))) ?? false;
  const sorted = groupBy(uses, isCode);
  return { code: sorted.get(true) ?? [], mentions: sorted.get(false) ?? [], gaps, remarks };
}

/**
 * Whether a match is inside a string. Looks only at its line, which is enough for matches that the server cannot
 * resolve.
 */
export function isQuoted({ file, line, column }: NameUse): boolean {
  if (column > QUOTE_REACH) return false;
  const before = file.lines.slice(line).slice(0, column - 1);
  // Remove complete strings and placeholders. An open quote after that means a string, unless a placeholder is open
  // too.
  const unclosed = before.replace(/\\.|(["'`])(?:\\.|(?!\1)[^\\])*\1|\$?\{[^{}]*\}/g, "");
  return /["`][^{$]*$|(?<![&<\w])'[^{$]*$/.test(unclosed);
}
