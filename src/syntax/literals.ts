// Literals are spelled alike enough across languages to be read from their text.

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
