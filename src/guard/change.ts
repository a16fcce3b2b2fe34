import { diffArrays } from "diff";
import type { SourceFile } from "../workspace/source-file.js";

/** Past this many differing lines, a change counts as one rewrite. */
const LONGEST_DIFF = 1000;

/** Lines `first` to `last`. In an empty span, `last` is the line before it and `first` the line after. */
export interface LineSpan {
  first: number;
  last: number;
}

export interface Hunk {
  removed: LineSpan;
  added: LineSpan;
}

/** One replacement as the model sent it. */
export interface Replacement {
  /** What the host calls the text to replace, such as `edits[1].oldText`. */
  name: string;
  oldText: string;
  newText: string;
}

/** A file before and after a write or an edit. */
export interface Change {
  /** Absent for a new file. */
  before?: SourceFile;
  after: SourceFile;
  hunks: Hunk[];
  replacements: readonly Replacement[];
}

export function linesIn({ first, last }: LineSpan): number[] {
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}

export function hunksBetween(before: string, after: string): Hunk[] {
  const [old, now] = [before.split("\n"), after.split("\n")];
  const parts = diffArrays(old, now, { maxEditLength: LONGEST_DIFF });
  if (!parts) return [rewriteOf(old, now)];
  const hunks: Hunk[] = [];
  let [oldLine, newLine] = [1, 1];
  let open: Hunk | undefined;
  for (const { added, removed, count } of parts) {
    if (!added && !removed) open = undefined;
    else if (!open) {
      open = { removed: { first: oldLine, last: oldLine - 1 }, added: { first: newLine, last: newLine - 1 } };
      hunks.push(open);
    }
    if (!added) oldLine += count;
    if (!removed) newLine += count;
    if (open) [open.removed.last, open.added.last] = [oldLine - 1, newLine - 1];
  }
  return hunks;
}

function rewriteOf(old: readonly string[], now: readonly string[]): Hunk {
  const shorter = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  while (head < shorter && old[head] === now[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  return { removed: { first: head + 1, last: old.length - tail }, added: { first: head + 1, last: now.length - tail } };
}
