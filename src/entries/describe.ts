// Entries as single lines of text.
import type { Entry } from "../model/entry.js";
import { clip } from "../model/text.js";

const LONGEST_DETAIL = 90;

export function lineRange({ startLine, endLine }: Pick<Entry, "startLine" | "endLine">): string {
  return startLine === endLine ? `${startLine}` : `${startLine}-${endLine}`;
}

/** What tells an entry from its namesakes: the parameters of a function, or else its kind. */
export function detailOf({ name, kind, role, signature = "" }: Entry): string {
  const isCallable = role === "function" || role === "method";
  const afterName = signature.slice(signature.indexOf(name) + name.length);
  const parameters = isCallable ? afterName.slice(afterName.search(/[(<]|$/)) : "";
  const accessor = kind === "getter" || kind === "setter" ? ` ${kind}` : "";
  return parameters ? clip(parameters, LONGEST_DETAIL) + accessor : ` ${kind}`;
}

export function describeEntry(entry: Entry): string {
  const detail = detailOf(entry);
  // A handle must stand apart from what follows it, so that it can be copied as printed.
  return `${lineRange(entry)} ${entry.handle} ${detail.trimStart()}`;
}
