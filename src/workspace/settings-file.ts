// Reads one settings file: JSON with comments and trailing commas.
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { ParseError } from "jsonc-parser";
import { messageOf, SightlineError } from "../model/errors.js";
import { Lines } from "../model/lines.js";
import { schemaProblem } from "../model/schema.js";
import { wordsOf } from "../model/text.js";
import { decodeText } from "./source-file.js";

/** Called with what is wrong in a file. If it does not throw, the file's valid keys are still used. */
export type OnBadSettings = (problem: string) => void;

export const refuse: OnBadSettings = (problem) => {
  throw new SightlineError("bad-settings", problem, "Correct that file.");
};

export function readSettings<T>(file: string, schema: object, onProblem = refuse): Partial<T> {
  if (!existsSync(file)) return {};
  const { value = {}, problem = schemaProblem(schema, value) } = parseFile(file);
  if (problem) onProblem(`${file}: ${problem}`);
  return (problem ? validPart(value, (part) => !schemaProblem(schema, part)) : value) as Partial<T>;
}

function parseFile(file: string): { value?: unknown; problem?: string } {
  let text: string;
  try {
    text = decodeText(readFileSync(file));
  } catch (error) {
    return { problem: messageOf(error) };
  }
  // Loaded here, since most calls find no settings file.
  const { parse, printParseErrorCode }: typeof import("jsonc-parser") = createRequire(import.meta.url)("jsonc-parser");
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  // jsonc-parser turns a `__proto__` key into a prototype, which validation would miss. Cloning drops it.
  const own = structuredClone(value);
  if (!error) return { value: own };
  const cause = wordsOf(printParseErrorCode(error.error)).join(" ");
  return { value: own, problem: `${cause} on line ${new Lines(text).lineAt(error.offset)}` };
}

function validPart(value: unknown, isValid: (part: unknown) => boolean): object {
  const entries = value instanceof Object && !Array.isArray(value) ? Object.entries(value) : [];
  const kept = entries.flatMap(([key, inner]) => {
    const fits = (part: unknown) => isValid({ [key]: part });
    const part = fits(inner) ? inner : validPart(inner, fits);
    return fits(part) ? [[key, part]] : [];
  });
  return Object.fromEntries(kept);
}
