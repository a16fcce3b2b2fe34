// Splits a name or handle into steps.
import { itemAt } from "../../model/collections.js";
import { splitHandle } from "../../syntax/handles.js";
import { identifiersIn } from "../../syntax/indexing/terms.js";

/**
 * The steps of a qualified name in any language: `(*Store).Close`, `Pool<T>::get`, `Cart#total`, `total/2`, `then()
 * callback`.
 */
export function stepsOf(name: string): string[] {
  const tokens =
    name
      .replace(/ callback$|\/\d+$/, "")
      .replace(/(?<=\w)->/g, ".")
      .match(/\((["'`]).*?\1\)|<[^<>]*>|[^\s./:#()<>*&\\]+/g) ?? [];
  return tokens.flatMap((token) => {
    if (token.startsWith("<")) return [];
    return token.startsWith("(") ? [`"${token.slice(2, -2)}"`] : [token];
  });
}

/** A label is the string argument that identifies a call, such as its event or route. */
export const isLabel = (step: string) => step.startsWith('"');

export function endsWith(
  steps: readonly string[],
  tail: readonly string[],
  fits = (step: string, wanted: string) => step === wanted,
): boolean {
  const own = steps.slice(-tail.length);
  return tail.length > 0 && own.length === tail.length && own.every((step, index) => fits(step, itemAt(tail, index)));
}

/** Strips a disambiguating hash or `@line`. */
export const withoutSuffix = (symbol: string): string => splitHandle(symbol.trim().replace(/@\d+$/, "")).path;

/** A word that any file which defines the symbol must contain. */
export function requiredWordsOf(symbol: string): string[] | undefined {
  const word = identifiersIn(stepsOf(withoutSuffix(symbol)).at(-1) ?? "").sort((a, b) => b.length - a.length)[0];
  return word === undefined ? undefined : [word];
}
