// Literals are spelled alike enough across languages to be read from their text.
import type { Primitive } from "../languages/primitive-types.js";

/** The content of a quoted string. */
export function stringIn(text: string): string | undefined {
  const [, quote = "", content] = /^[a-zA-Z@]?(["'`])(.*)\1$/s.exec(text) ?? [];
  // A bare quote inside means two strings with an operator between them.
  return content?.replace(/\\./gs, "").includes(quote) ? undefined : content;
}

export function unquoted(text: string): string {
  return stringIn(text) ?? text;
}

/** The value of a number, or of a product of numbers such as `5 * 60_000`. */
export function numberIn(text: string): number | undefined {
  if (!/^\d[\d_.e]*(\s*\*\s*\d[\d_.e]*)*$/.test(text)) return undefined;
  const product = text.split("*").reduce((total, factor) => total * Number(factor.replaceAll("_", "")), 1);
  return Number.isFinite(product) ? product : undefined;
}

const LONGEST_LITERAL = 500;

/** The built-in type of an expression, if it is one literal. */
export function primitiveOfLiteral(text: string, start: number, end: number): Primitive | undefined {
  const literal = end - start > LONGEST_LITERAL ? "" : text.slice(start, end);
  if (/^'(\\[^']*|.)'$/.test(literal)) return "character";
  if (stringIn(literal) !== undefined) return "string";
  if (/^-?\d[\w.]*$/.test(literal) && !/\.[a-z_]{2}/i.test(literal)) return "number";
  return literal === "true" || literal === "false" ? "boolean" : undefined;
}
