// Import statements as data, in a form that JavaScript and Python share.
import type { Span } from "../../model/lines.js";

/** The `name` of a binding for the module itself. */
export const WHOLE_MODULE = "*";

export interface Binding {
  name: string;
  local: string;
  /** TypeScript's `import type`. */
  isType?: boolean;
  /** It has an `as`, even one that keeps the name. */
  isAliased?: boolean;
}

export interface ImportStatement extends Span {
  module: string;
  bindings: Binding[];
  /** `export … from`, which binds nothing in its own file. */
  isReexport?: boolean;
  isWildcard?: boolean;
  /** A declaration whose value is a call of `require`. */
  isRequire?: boolean;
  /** Its text, from which derived statements copy their style. */
  text: string;
  /** The indentation of its line. */
  indent: string;
}

/** Prints a list with one item per line if the statement had that layout, and else `oneLine`. */
export function listLike(
  { text, indent }: ImportStatement,
  items: readonly string[],
  open: string,
  close: string,
  oneLine: string,
): string {
  const inner = new RegExp(`\\${open}[^\\n]*\\n([ \\t]*)`).exec(text)?.[1];
  if (inner === undefined || items.length < 2) return oneLine;
  const comma = new RegExp(`,\\s*\\${close}`).test(text) ? "," : "";
  return `${open}\n${items.map((item) => inner + item).join(",\n")}${comma}\n${indent}${close}`;
}
