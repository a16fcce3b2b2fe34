// Re-indents new text to fit where it is inserted.
import type { Call } from "../../engine/call.js";
import { covers, type Span } from "../../model/lines.js";
import { syntaxOutline } from "../../outline/outline-of.js";
import type { SourceFile } from "../../workspace/source-file.js";
import { stringLiterals } from "../nodes.js";
import { withSplices } from "../plan.js";

const OPENS_BLOCK = /(?:[:={([]|=>)\s*(?:#.*)?$/;
const CLOSES_BLOCK = /^\s*(?:[)\]}]|end\b)/;
const SPACES_PER_TAB = 4;

export const indentOf = (line: string): string => /^[ \t]*/.exec(line)?.[0] ?? "";
const isBlank = (line: string) => line.trim() === "";

export interface Placement extends Span {
  /** The indentation of the line on which the text starts. */
  indent: string;
  /** The lines of the unit there, which show whether it is indented with tabs. */
  surroundings: string;
}

/** Re-indents the text for its place. The first line is returned without indentation. */
export async function reindented(call: Call, file: SourceFile, place: Placement, text: string): Promise<string> {
  const given = text.split("\n");
  const bare = text.replace(/^[ \t]+/, "");
  const fit = (literalLines: ReadonlySet<number>) => {
    const code = given.map((line, index) => (literalLines.has(index) ? "" : line));
    const lines = shifted(code, place.indent, stepOf(place.surroundings) ?? stepOf(file.text));
    return lines.map((line, index) => (literalLines.has(index) ? (given[index] ?? "") : line));
  };
  const all = fit(new Set());
  if (all.join("\n") === bare) return bare;

  // Indenting the lines of a string would change its value. A doc string is indented like code.
  const trial = withSplices(file, [{ ...place, text: all.join("\n") }]);
  const [literals, { facts }] = await Promise.all([stringLiterals(call, trial), syntaxOutline(call, trial)]);
  const firstLine = trial.lines.lineAt(place.start);
  const literalLines = new Set<number>();
  for (const literal of literals) {
    const [first, last] = [trial.lines.lineAt(literal.start), trial.lines.lineAt(literal.end - 1)];
    if (first === last || first < firstLine || first >= firstLine + given.length) continue;
    const isAsItWas = place.surroundings.includes(trial.text.slice(literal.start, literal.end));
    if (isAsItWas || facts?.comments.some((comment) => covers(comment, literal))) continue;
    const startsLine = literal.start === trial.lines.startOf(first) && first > firstLine;
    for (let line = startsLine ? first : first + 1; line <= last; line++) literalLines.add(line - firstLine);
  }
  return fit(literalLines).join("\n");
}

/** One level of a text's indentation, if it has any. */
function stepOf(text: string): string | undefined {
  const indents: string[] = text.match(/^(?:\t+| {2,})(?=[^\s*])/gm) ?? [];
  const spaces = indents.filter((indent) => indent.startsWith(" "));
  if (spaces.length * 2 < indents.length) return "\t";
  return spaces.length === 0 ? undefined : spaces.reduce((a, b) => (b.length < a.length ? b : a));
}

function shifted([first = "", ...rest]: readonly string[], indent: string, step: string | undefined): string[] {
  const base = baseIndent(first, rest, indent);
  const relative = rest.map((line) => line.slice(Math.min(indentOf(line).length, base.length)));
  const ownStep = stepOf(relative.join("\n"));
  const isForeign = step !== undefined && ownStep !== undefined && (step === "\t") !== (ownStep === "\t");
  const level = step === "\t" ? step : " ".repeat(Math.min(step?.length ?? 0, SPACES_PER_TAB));
  const restyled = (line: string) =>
    isForeign ? line.replace(/^[ \t]+/, (own) => own.replaceAll(ownStep, level)) : line;
  const lines = rest.map((line, index) => {
    // A line left of the first, such as a label or a preprocessor directive, keeps its column.
    const staysPut = isBlank(line) || (base !== "" && indentOf(line) === "") || (base === indent && indent !== "");
    return staysPut ? line : indent + restyled(relative[index] ?? "");
  });
  return [first.replace(/^[ \t]+/, ""), ...lines];
}

/** The indentation that the text was written with. Callers often trim only the first line. */
function baseIndent(first: string, rest: readonly string[], indent: string): string {
  const code = rest.filter((line) => !isBlank(line));
  if (indentOf(first) !== "" || code.length === 0 || !code.every((line) => line.startsWith(indent))) {
    return indentOf(first);
  }
  // If the first line opens a block, the next is one level deeper, so its indentation is not the base.
  const [second = ""] = code;
  return OPENS_BLOCK.test(first) && !CLOSES_BLOCK.test(second) && indentOf(second) === indent ? "" : indent;
}
