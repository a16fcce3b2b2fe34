// Paging for the tools that list things: `limit`, `offset`, and the line that says how to get more.
import type { Call } from "../../engine/call.js";
import { textBudget } from "./budget.js";

export const DEFAULT_LIMIT = 50;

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
  // Show at least one, or paging would never advance.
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

interface Paging {
  limit?: number;
  offset?: number;
}

/** For a tool that has computed all of its items. */
export function pageOf<T>(items: readonly T[], { limit = DEFAULT_LIMIT, offset = 0 }: Paging): T[] {
  return items.slice(offset, offset + limit);
}

/** A page between a heading and a footer, which count against the same budget. */
export function renderListing<T>(
  call: Call,
  { offset = 0 }: Paging,
  { items, total, heading, footer = [] }: { items: readonly T[]; total: number; heading?: string; footer?: string[] },
  linesOf: (items: readonly T[]) => string[],
): string {
  const framed = (shown: readonly T[]) => [...(heading ? [heading] : []), ...linesOf(shown), ...footer];
  return renderPage(call, { items, offset, total }, framed).join("\n");
}
