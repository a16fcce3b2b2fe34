// Searches for a failed pattern's words, to tell whether its shape, a name or the paths are wrong.
import type { Call } from "../../engine/call.js";
import { itemAt } from "../../model/collections.js";
import { clip, count } from "../../model/text.js";
import type { FileGroup } from "../../search/ast-grep/dialects.js";
import { findFiles, findText, type TextQuery } from "../../search/ripgrep.js";
import type { Choice } from "./selection.js";

const CHECKED_WORDS = 3;
const LONGEST_EXAMPLE = 160;
/** Limits the search of ignored folders, which can be huge. */
const IGNORED_FILES_MS = 1_000;
export const METAVARIABLE = /\$\$\$[A-Z_0-9]*|\$\$?[A-Z_][A-Z_0-9]*/g;

export interface Evidence {
  remark: string;
  /** A line of the project that resembles the pattern, and can be parsed alone. */
  example?: string;
  language?: string;
}

export const isBalanced = (code: string): boolean => code.match(/[([{]/g)?.length === code.match(/[)\]}]/g)?.length;

export async function evidenceFor(
  call: Call,
  pattern: string,
  { paths }: Choice,
  groups: readonly FileGroup[],
): Promise<Evidence> {
  const { workspace } = call.engine;
  const searched = new Map(groups.toReversed().flatMap(({ files, language }) => files.map((file) => [file, language])));
  const scanned = `searched ${count(searched.size, "file")}`;
  const words = [...new Set(pattern.replace(METAVARIABLE, " ").match(/[\p{L}_][\p{L}\p{N}_]*/gu))];
  if (words.length === 0) return { remark: `${scanned}; none has code of this shape` };

  const sightings = [];
  for (const word of words.sort((a, b) => b.length - a.length).slice(0, CHECKED_WORDS)) {
    const query = { pattern: word, wholeWord: true, paths, signal: call.signal };
    const { files } = await findFiles(workspace, query);
    const inside = new Set(files.map(({ path }) => path).filter((path) => searched.has(path)));
    if (inside.size === 0) {
      const elsewhere = files[0]
        ? `, but ${files[0].path} does, which lang or globs leave out`
        : await ifIgnored(call, query);
      return { remark: `${scanned}; none contains the word ${word}${elsewhere}` };
    }
    sightings.push({ word, query, inside });
  }

  const { word, query, inside } = itemAt(
    sightings.sort((a, b) => a.inside.size - b.inside.size),
    0,
  );
  const path = groups.flatMap(({ files }) => files).find((file) => inside.has(file)) ?? "";
  const { matches } = await findText(workspace, { ...query, paths: [path] });
  const after = pattern.slice(pattern.indexOf(word) + word.length).trimStart()[0] ?? "";
  const alike = matches.find(({ text }) => text.includes(word + after)) ?? matches[0];
  const line = alike?.text.trim() ?? "";
  return {
    remark: `${scanned}; ${word} occurs, but in another shape: ${path}:${alike?.line} ${clip(line, LONGEST_EXAMPLE)}`,
    example: line && line.length <= LONGEST_EXAMPLE && isBalanced(line) ? line : undefined,
    language: searched.get(path),
  };
}

async function ifIgnored({ engine }: Call, query: TextQuery): Promise<string> {
  const signal = AbortSignal.timeout(IGNORED_FILES_MS);
  try {
    const { files } = await findFiles(engine.workspace, { ...query, noIgnore: true, signal });
    return files[0] ? `, but ${files[0].path} does, which ignore rules leave out unless paths names it` : "";
  } catch (error) {
    if (error !== signal.reason) throw error;
    return " (ignored files were not searched)";
  }
}
