// Paging for a tool that has all of its items in hand.
import type { Call } from "../engine/call.js";
import { renderPage } from "./paging.js";

const DEFAULT_LIMIT = 50;

interface Paging {
  limit?: number;
  offset?: number;
}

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
