// A page of structural matches, as hits and as text.
import type { Call } from "../../engine/call.js";
import type { Hit } from "../../model/entry.js";
import { clip, oneLine } from "../../model/text.js";
import { hitsAt, renderHits, type Site } from "../../outline/hits.js";
import type { FirstMatches } from "../../search/first-matches.js";
import { renderMatches } from "../common/matches.js";

const LONGEST_VALUE = 40;

type Match = Required<Site> & { endLine: number };

/** `detailsOf` gives the details shown after a hit's first line. */
export async function matchPage<M extends Match>(
  call: Call,
  found: FirstMatches<M>,
  offset: number,
  detailsOf: (hit: Hit & Omit<M, keyof Site>) => string[],
) {
  const { total, counts } = found;
  const { hits, gaps } = await hitsAt(call, found.from(offset));
  const describe = (hit: (typeof hits)[number]) => {
    const details = [...(hit.endLine > hit.line ? [`to ${hit.endLine}`] : []), ...detailsOf(hit)];
    return details.length > 0 ? `${hit.context}  [${details.join("; ")}]` : hit.context;
  };
  const render = () =>
    renderMatches(call, { items: hits, offset, total, counts }, (some) => renderHits(some, describe));
  return { hits, total, gaps, render };
}

/** `$A=value`, or `@name=value`. */
export function namedValues(sigil: string, values: Record<string, string> = {}): string[] {
  return Object.entries(values).map(([name, text]) => `${sigil}${name}=${clip(oneLine(text), LONGEST_VALUE)}`);
}
