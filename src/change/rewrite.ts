// Turns an ast-grep pattern and its replacement into a plan.
import { type Call, surroundingsOf } from "../engine/call.js";
import { append } from "../model/collections.js";
import { SightlineError } from "../model/errors.js";
import { clip, oneLine } from "../model/text.js";
import type { Dialects, FileGroup, PlacedPattern } from "../search/ast-grep/dialects.js";
import { findMatches, patternOptions } from "../search/ast-grep/matches.js";
import { AstGrep, option } from "../search/ast-grep/program.js";
import type { SourceFile } from "../workspace/source-file.js";
import { editedFile, type Plan, type Splice } from "./plan.js";

const METAVARIABLE = /\$(?:\$\$)?[A-Z_][A-Z_\d]*/g;

interface Replacement {
  replacement: string;
  /** In UTF-8 bytes. */
  replacementOffsets: { start: number; end: number };
}

export interface Rewrite {
  pattern: string;
  replacement: string;
  groups: readonly FileGroup[];
}

export async function planRewrite(
  call: Call,
  dialects: Dialects,
  { pattern, replacement, groups }: Rewrite,
): Promise<Plan> {
  const bound = new Set(pattern.match(METAVARIABLE));
  const unbound = replacement.match(METAVARIABLE)?.find((name) => !bound.has(name) || /^\$+_/.test(name));
  // ast-grep would silently replace it with nothing.
  if (unbound)
    throw new SightlineError(
      "bad-argument",
      `The pattern does not capture ${unbound}`,
      "Use the same name in the pattern and the replacement.",
    );
  const notes: string[] = [];
  const byFile = new Map<SourceFile, Splice[]>();
  for (const group of groups) {
    const placed = dialects.place(pattern, group.language);
    const paths = new Set<string>();
    notes.push(
      ...(await findMatches(surroundingsOf(call), group, { pattern: placed }, { add: (path) => void paths.add(path) })),
    );
    if (group.language !== group.parser) {
      notes.push(...[...paths].map((path) => `the matches in the code inside ${path} were left as they are`));
      continue;
    }
    for (const path of [...paths].sort()) {
      const file = call.snapshot.read(path);
      const splices = await replacementsIn(call, file, group, placed, replacement.replaceAll("\r\n", "\n"));
      const outermost: Splice[] = [];
      for (const splice of splices) if (splice.start >= (outermost.at(-1)?.end ?? 0)) outermost.push(splice);
      if (outermost.length < splices.length)
        notes.push(`${path} has matches inside matches; only the outer ones were rewritten`);
      for (const splice of outermost) append(byFile, file, splice);
    }
  }
  const files = [...byFile].map(([file, splices]) => editedFile(file, splices));
  return { title: `rewrite ${clip(oneLine(pattern), 60)}`, files, notes };
}

/** Runs on the snapshot's text, since offsets on disk depend on the file's encoding and line endings. */
async function replacementsIn(
  call: Call,
  file: SourceFile,
  group: FileGroup,
  pattern: PlacedPattern,
  replacement: string,
) {
  const args = [
    "run",
    `--lang=${group.language}`,
    ...patternOptions(pattern),
    option("rewrite", replacement),
    "--json=stream",
  ];
  const found: Replacement[] = [];
  const invocation = { args, parser: group.parser, cwd: call.engine.workspace.root, signal: call.signal };
  await AstGrep.use(invocation, (astGrep) =>
    astGrep.overText(file.text, (record) => found.push(JSON.parse(record.toString()))),
  );
  const bytes = Buffer.from(file.text);
  const offsetOf = (byte: number) => bytes.toString("utf8", 0, byte).length;
  return found
    .map(
      ({ replacement: text, replacementOffsets: { start, end } }): Splice => ({
        start: offsetOf(start),
        end: offsetOf(end),
        text,
      }),
    )
    .sort((a, b) => a.start - b.start || b.end - a.end);
}
