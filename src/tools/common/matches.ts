// Renders the matches of a text search or a structural search.
import type { Call } from "../../engine/call.js";
import { count } from "../../model/text.js";
import { type Page, renderPage } from "./paging.js";

const BUSIEST_FILES = 5;

/** A page of matches, and how many each file has in all. */
interface MatchPage<T> extends Page<T> {
  counts: ReadonlyMap<string, number>;
}

export function renderMatches<T>(call: Call, page: MatchPage<T>, linesOf: (items: readonly T[]) => string[]): string {
  const { items, offset, total, counts } = page;
  if (total === 0) return call.signal.aborted ? "no matches so far" : "no matches";
  const isFirstOfSeveral = offset === 0 && total > items.length;
  return [
    `${count(total, "match", "matches")} in ${count(counts.size, "file")}`,
    ...renderPage(call, page, linesOf),
    ...(isFirstOfSeveral && counts.size > 1 ? [busiestFiles(counts)] : []),
  ].join("\n");
}

/** The files with the most matches, since narrowing with `paths` is usually cheaper than paging. */
function busiestFiles(counts: ReadonlyMap<string, number>): string {
  const top = [...counts].sort(([a, inA], [b, inB]) => inB - inA || (a < b ? -1 : 1)).slice(0, BUSIEST_FILES);
  return `most in: ${top.map(([path, matches]) => `${path} (${matches})`).join(", ")}`;
}
