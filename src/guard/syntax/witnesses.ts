// A grammar rejects some valid code, so it never calls code broken by itself. These are the second witnesses.
import type { Call } from "../../engine/call.js";
import type { ParseError } from "../../syntax/facts.js";
import type { SourceFile } from "../../workspace/source-file.js";
import { lostDelimiters } from "./delimiters.js";
import { secondOpinion } from "./parsers.js";
import { delimiterRuleOf, isDialect, type SyntaxFault, type SyntaxRule, syntaxRuleFor } from "./rules.js";

/** The faults of a file in which the grammar found errors: none if it is valid, undefined if nothing can tell. */
export async function confirmedFaults(
  call: Call,
  file: SourceFile,
  language: string,
  errors: readonly ParseError[],
): Promise<SyntaxFault[] | undefined> {
  const rule = syntaxRuleFor(file, language) ?? {};
  if (rule.unchecked) return [];
  const opinion = rule.parser && (await secondOpinion(call, rule.parser, file));
  if (Array.isArray(opinion) && opinion.length === 0) return [];
  if (isDialect(rule, file)) return undefined;
  const faults = Array.isArray(opinion) ? opinion : faultsInText(rule, file, errors);
  return faults.length > 0 ? faults : undefined;
}

/** What the text itself shows, where the grammar found these errors. */
export function faultsInText(rule: SyntaxRule, file: SourceFile, errors: readonly ParseError[]): SyntaxFault[] {
  if (errors.length === 0) return [];
  const delimiters = delimiterRuleOf(rule);
  const lost = delimiters ? lostDelimiters(file, delimiters) : [];
  if (lost.length > 0 || rule.terminator === undefined) return lost;
  // The grammar reports a lost terminator where it is missing, or at the start of the next statement.
  const suspects = errors.flatMap(({ start }) => [file.lines.lineAt(start) - 1, file.lines.lineAt(start)]);
  const lastInBlock = errors
    .filter(({ start, missing }) => missing === rule.terminator && /^[ \t]*\n\s*\}/.test(file.text.slice(start)))
    .map(({ start }) => file.lines.lineAt(start));
  return [...new Set([...suspects.filter((line) => line > 1 && isUnterminated(file, line)), ...lastInBlock])].map(
    (line) => ({ line, column: file.lines.slice(line).trimEnd().length + 1, message: `missing ${rule.terminator}` }),
  );
}

/** A line that is laid out as a whole statement, with another one after it, and that ends in a value. */
function isUnterminated({ text, lines }: SourceFile, line: number): boolean {
  const own = /^([ \t]+)(?=[\w$])(?!.*(?:\/\/|\/\*))(?=return\b|.*[(=]).*[\w)\]"']\s*$/.exec(lines.slice(line));
  const startsStatement = /[;{}]\s*$|^\s*(\/\/|$)/.test(lines.slice(line - 1));
  const next = /(?:\s*\/\/.*)*\s*\n([ \t]*)(?!(?:where|throws|else)\b)[\w$]/y;
  next.lastIndex = lines.startOf(line) + lines.slice(line).trimEnd().length;
  const indent = next.exec(text)?.[1];
  return own !== null && startsStatement && indent === own[1];
}
