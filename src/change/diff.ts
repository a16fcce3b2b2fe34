import { hunksBetween, type LineSpan, linesIn } from "../guard/change.js";
import type { SourceFile } from "../workspace/source-file.js";
import type { PlannedMove } from "./plan.js";

export interface FileDiff {
  path: string;
  edits: number;
  /** The hunks of a unified diff without context, or a line that says what happens to the file. */
  diff: string;
}

function rangeOf({ first, last }: LineSpan): string {
  return first === last ? `${first}` : `${last < first ? last : first},${last - first + 1}`;
}

export const diffOfMove = ({ from, to }: PlannedMove): FileDiff => ({
  path: from.path,
  edits: 0,
  diff: `rename the file to ${to.path}`,
});

/** An absent side is a file that does not exist. */
export function diffBetween(before: SourceFile | undefined, after: SourceFile | undefined): string {
  return hunksBetween(before?.text ?? "", after?.text ?? "")
    .flatMap(({ removed, added }) => [
      `@@ -${rangeOf(removed)} +${rangeOf(added)} @@`,
      ...linesIn(removed).map((line) => `-${before?.lines.slice(line) ?? ""}`),
      ...linesIn(added).map((line) => `+${after?.lines.slice(line) ?? ""}`),
    ])
    .join("\n");
}
