// How much a parse's errors cost the code around them.
import type { Span } from "../../model/lines.js";
import type { ParseError } from "../facts.js";

/** In characters. Many small errors suggest a misparsed block, so each costs more than its length. */
const COST_OF_AN_ERROR = 12;
/** A bracket without its partner puts what follows in the wrong parent, though the error itself is small. */
const COST_OF_MISNESTING = 400;

export const sizeOf = (spans: readonly Span[]): number => spans.reduce((size, { start, end }) => size + end - start, 0);

function misnests(text: string, { start, end, missing }: ParseError): boolean {
  if (missing !== undefined) return /^([)\]}]|end)$/.test(missing);
  const own = text.slice(start, end);
  return own.split("{").length !== own.split("}").length;
}

export function damageOf(text: string, errors: readonly ParseError[]): number {
  const misnestings = errors.filter((error) => misnests(text, error)).length;
  return sizeOf(errors) + errors.length * COST_OF_AN_ERROR + misnestings * COST_OF_MISNESTING;
}

/** No error affects more than its own line. */
export function areContained(text: string, errors: readonly ParseError[]): boolean {
  return errors.every((error) => !text.slice(error.start, error.end).trim().includes("\n") && !misnests(text, error));
}
