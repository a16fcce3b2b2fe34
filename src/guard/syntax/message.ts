import { clip, count } from "../../model/text.js";
import type { Change, Replacement } from "../change.js";
import type { SyntaxFault } from "./rules.js";
import type { SyntaxVerdict } from "./verdict.js";

const LISTED_IN_BLOCK = 10;
const LISTED_IN_NOTE = 3;
const LONGEST_SNIPPET = 100;

export function syntaxBlock(change: Change, { confidence, faults }: SyntaxVerdict): string {
  const { path } = change.after;
  const fix = confidence === "certain" ? "" : " If the code is valid, send the same call again and it will pass.";
  return [
    `${path} was not changed: this would introduce ${count(faults.length, "syntax error")}.${fix}`,
    ...listed(change, faults, LISTED_IN_BLOCK),
    ...change.replacements.flatMap((replacement) => leftoverOf(change, replacement, faults) ?? []),
  ].join("\n");
}

export function syntaxNote(change: Change, { confidence, faults }: SyntaxVerdict): string {
  const errors = count(faults.length, "new syntax error");
  const claim =
    confidence === "doubtful" ? `may have ${errors}, though the parser also rejects some valid code` : `has ${errors}`;
  return [`${change.after.path} ${claim}:`, ...listed(change, faults, LISTED_IN_NOTE)].join("\n");
}

function listed({ after }: Change, faults: readonly SyntaxFault[], most: number): string[] {
  const lines = faults.slice(0, most).map(({ line, column, message }) => {
    // An error at the end of the file has no text, so show the last line that has some.
    const upToLine = after.text.slice(0, after.lines.endOf(line)).trimEnd();
    const text = upToLine.slice(upToLine.lastIndexOf("\n") + 1);
    const from = column > LONGEST_SNIPPET ? column - LONGEST_SNIPPET / 2 : 0;
    const snippet = clip(text.slice(from).trim(), LONGEST_SNIPPET);
    return `${line}:${column} ${clip(message, 2 * LONGEST_SNIPPET)} | ${from > 0 ? "…" : ""}${snippet}`;
  });
  return faults.length > most ? [...lines, `and ${faults.length - most} more`] : lines;
}

/** Explains a common mistake: the old text ended mid-line, and the rest of that line now causes an error. */
function leftoverOf(
  { before, after }: Change,
  { name, oldText, newText }: Replacement,
  faults: readonly SyntaxFault[],
) {
  const start = before?.text.indexOf(oldText) ?? -1;
  if (!before || start === -1 || oldText.endsWith("\n")) return undefined;
  const end = start + oldText.length;
  const line = before.lines.lineAt(end);
  const tail = before.text.slice(end, before.lines.endOf(line));
  const startsLine = before.text.slice(before.lines.startOf(line), start).trim() === "";
  const landed = after.text.indexOf(newText + tail);
  if (!startsLine || tail.trim() === "" || landed === -1) return undefined;
  const tailLine = after.lines.lineAt(landed + newText.length);
  const repeatsTail = newText.trimEnd().endsWith(tail.trim());
  if (!repeatsTail && !faults.some((fault) => Math.abs(fault.line - tailLine) <= 1)) return undefined;
  const left = clip(tail.trim(), LONGEST_SNIPPET);
  return `${name} matched only the start of line ${line} and left its tail behind: ${left}`;
}
