// What the tools that list things have in common: `limit`, `offset`, and a text that says how to go on.
import type { Call } from "../engine/call.js";
import { textBudget } from "./budget.js";

const BUSIEST_FILES = 5;

export const LIMIT = { type: "integer", minimum: 1, maximum: 5000 } as const;
export const OFFSET = { type: "integer", minimum: 0 } as const;

/** The items from `offset` on, of `total` in all. */
export interface Page<T> {
  items: readonly T[];
  offset: number;
  total: number;
}

/** The lines of as many of a page's items as fit in a result, then the offset of the rest. */
export function renderPage<T>(call: Call, page: Page<T>, linesOf: (items: readonly T[]) => string[]): string[] {
  const { items, offset, total } = page;
  if (total > 0 && offset >= total) return [`offset=${offset} is past the last of ${total}`];
  const budget = textBudget(call);
  const fits = (size: number) => Buffer.byteLength(linesOf(items.slice(0, size)).join("\n")) <= budget;
  // At least one, or paging would never get anywhere.
  let [shown, most] = [Math.min(1, items.length), items.length];
  while (shown < most) {
    const middle = (shown + most + 1) >> 1;
    if (fits(middle)) shown = middle;
    else most = middle - 1;
  }
  const next = offset + shown;
  const cause = shown < items.length ? " (cut by limits.resultBytes)" : "";
  return [...linesOf(items.slice(0, shown)), ...(next < total ? [`${total - next} more${cause}: offset=${next}`] : [])];
}

/** The files with the most matches, since narrowing with `paths` is mostly cheaper than paging. */
export function busiestFiles(counts: readonly (readonly [path: string, matches: number])[]): string {
  const top = counts.toSorted(([a, inA], [b, inB]) => inB - inA || (a < b ? -1 : 1)).slice(0, BUSIEST_FILES);
  return `most in: ${top.map(([path, matches]) => `${path} (${matches})`).join(", ")}`;
}
