// The data under grammars/gates/: what confirms the errors that each language's grammar finds.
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
  /** The exit code by which it says that the code may be newer than itself. */
  outdatedExit?: number;
}

export type ParserRule = (
  | ProgramRule
  | { strategy: "typescript" | "yaml" | "toml" }
  /** Comments and trailing commas pass, except in the files that `strictFiles` matches. */
  | { strategy: "json"; strictFiles: string }
) & {
  /** Asked even where the grammar finds nothing, since the grammar lets errors through. */
  always?: boolean;
  stopsAtFirst?: boolean;
};

/** What must be known of a language's tokens to pair its brackets. All but `pairs` are regular expressions. */
export interface DelimiterRule {
  /** Each opening bracket, then its closing one. */
  pairs: string;
  /** Comments, strings and character literals. */
  skip: string[];
  /** A quote that `skip` left over, and so has no end. */
  quote: string;
  nestedComment?: { open: string; close: string };
  /** The keywords that an `end` closes. */
  blockOpeners?: string;
  /** Conditional text. A delimiter is lost only if it is lost both with and without this. */
  alternatives?: string;
}

export interface SyntaxRule {
  languages?: string[];
  /** For languages without a grammar. */
  extensions?: string[];
  /** Any text can be valid, so nothing is checked. */
  unchecked?: boolean;
  /** What ends a statement, in a language where no macro can stand in for it. */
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
