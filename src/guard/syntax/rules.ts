// The rules under grammars/gates/, which say how each language's parse errors are confirmed.
import path from "node:path";
import { packageJson } from "../../workspace/package.js";
import type { SourceFile } from "../../workspace/source-file.js";

/** A syntax error. The column counts UTF-16 units. */
export interface SyntaxFault {
  line: number;
  column: number;
  message: string;
}

/** A program that parses its standard input and reports on its standard error. */
export interface ProgramRule {
  strategy: "program";
  /** `{data}` stands for the folder of these rules. */
  command: string[];
  /** A regular expression for one error, with the groups `line`, `message` and perhaps `column`, in bytes. */
  error: string;
  /** The exit code which means that the code may use syntax newer than the parser. */
  outdatedExit?: number;
}

export type ParserRule = (
  | ProgramRule
  | { strategy: "typescript" | "yaml" | "toml" }
  /** Comments and trailing commas are allowed, except in the files that `strictFiles` matches. */
  | { strategy: "json"; strictFiles: string }
) & {
  /** Run it even if tree-sitter finds no error, for a grammar that accepts invalid code. */
  always?: boolean;
  stopsAtFirst?: boolean;
};

/** The lexical rules needed to match a language's brackets. All but `pairs` are regular expressions. */
export interface DelimiterRule {
  /** Each opening bracket, then its closing one. */
  pairs: string;
  /** Comments, strings and character literals. */
  skip: string[];
  /** An opening quote. One that `skip` did not consume is unterminated. */
  quote: string;
  nestedComment?: { open: string; close: string };
  /** The keywords that an `end` closes. */
  blockOpeners?: string;
  /** Conditionally compiled text. A delimiter is reported only if it is unmatched both with and without it. */
  alternatives?: string;
}

export interface SyntaxRule {
  languages?: string[];
  /** For languages without a grammar. */
  extensions?: string[];
  /** Any text can be valid, so nothing is checked. */
  unchecked?: boolean;
  /** The statement terminator, for languages in which a macro cannot supply it. */
  terminator?: string;
  parser?: ParserRule;
  /** A key of delimiters.json. */
  delimiters?: string;
  /** Regular expressions that mark templates and dialects, in which errors only warn. */
  dialects?: { path?: string; text?: string };
}

export const RULES_FOLDER = ["grammars", "gates"];

export function syntaxRuleFor(file: SourceFile, language: string | undefined): SyntaxRule | undefined {
  const extension = path.extname(file.path).toLowerCase();
  const rules = packageJson<SyntaxRule[]>(...RULES_FOLDER, "syntax.json");
  if (language === undefined) return rules.find(({ extensions }) => extensions?.includes(extension));
  return rules.find(({ languages }) => languages?.includes(language)) ?? {};
}

export function delimiterRuleOf({ delimiters }: SyntaxRule): DelimiterRule | undefined {
  if (delimiters === undefined) return undefined;
  return packageJson<Record<string, DelimiterRule>>(...RULES_FOLDER, "delimiters.json")[delimiters];
}

export function isDialect({ dialects = {} }: SyntaxRule, file: SourceFile): boolean {
  const matches = (pattern: string | undefined, text: string) =>
    pattern !== undefined && new RegExp(pattern).test(text);
  return matches(dialects.path, file.path) || matches(dialects.text, file.text);
}
