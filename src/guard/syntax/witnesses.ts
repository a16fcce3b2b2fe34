// Tree-sitter rejects some valid code, so its errors are reported only if one of these checks confirms them.
import type { Call } from "../../engine/call.js";
import type { ParseError } from "../../syntax/facts.js";
import type { SourceFile } from "../../workspace/source-file.js";
import { unmatchedDelimiters } from "./delimiters.js";
import { secondOpinion } from "./parsers.js";
import { delimiterRuleOf, isDialect, type SyntaxFault, type SyntaxRule, syntaxRuleFor } from "./rules.js";

/** Checks a file in which tree-sitter found errors. Empty if it is valid, undefined if no check can tell. */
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

/** Confirms parse errors without a parser, by an unmatched delimiter or a missing terminator. */
export function faultsInText(rule: SyntaxRule, file: SourceFile, errors: readonly ParseError[]): SyntaxFault[] {
  if (errors.length === 0) return [];
  const delimiters = delimiterRuleOf(rule);
  const lost = delimiters ? unmatchedDelimiters(file, delimiters) : [];
  if (lost.length > 0 || rule.terminator === undefined) return lost;
  // Tree-sitter reports a missing terminator either where it belongs or at the start of the next statement.
  const suspects = errors.flatMap(({ start }) => [file.lines.lineAt(start) - 1, file.lines.lineAt(start)]);
  const lastInBlock = errors
    .filter(({ start, missing }) => missing === rule.terminator && /^[ \t]*\n\s*\}/.test(file.text.slice(start)))
    .map(({ start }) => file.lines.lineAt(start));
  return [...new Set([...suspects.filter((line) => line > 1 && isUnterminated(file, line)), ...lastInBlock])].map(
    (line) => ({ line, column: file.lines.slice(line).trimEnd().length + 1, message: `missing ${rule.terminator}` }),
  );
}

/** Whether a line looks like a whole statement that ends in a value, and the next line starts another. */
function isUnterminated({ text, lines }: SourceFile, line: number): boolean {
  const own = /^([ \t]+)(?=[\w$])(?!.*(?:\/\/|\/\*))(?=return\b|.*[(=]).*[\w)\]"']\s*$/.exec(lines.slice(line));
  const startsStatement = /[;{}]\s*$|^\s*(\/\/|$)/.test(lines.slice(line - 1));
  const next = /(?:\s*\/\/.*)*\s*\n([ \t]*)(?!(?:where|throws|else)\b)[\w$]/y;
  next.lastIndex = lines.startOf(line) + lines.slice(line).trimEnd().length;
  const indent = next.exec(text)?.[1];
  return own !== null && startsStatement && indent === own[1];
}
