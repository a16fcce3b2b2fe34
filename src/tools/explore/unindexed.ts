// Explores files that `paths` names but the index leaves out. They are matched by words, with no call paths.

import type { DefinitionFilter } from "../../index/reader.js";
import type { Indexed } from "../../outline/indexed.js";
import { estimateTokens } from "../../rank/tokens.js";
import { searchUnindexed } from "../../rank/unindexed.js";
import type { ExploredUnit, RangedPlace } from "./result.js";

const MAX_UNITS = 6;
/** For a line's number, or a unit's heading. */
const TOKENS_PER_LINE = 3;

export async function exploreUnindexed(index: Indexed, query: string, filter: DefinitionFilter, tokens: number) {
  const { entries, gaps } = await searchUnindexed(index, filter, query);
  const [units, leftOut]: [ExploredUnit[], RangedPlace[]] = [[], []];
  let spent = 0;
  for (const { handle, path, startLine, endLine } of entries.slice(0, MAX_UNITS)) {
    if (units.some((unit) => unit.path === path && unit.startLine <= endLine && startLine <= unit.endLine)) continue;
    const place = { handle, path, line: startLine, startLine, endLine };
    const body = index.call.snapshot.read(path).lines.slice(startLine, endLine);
    const cost = estimateTokens(`${path} ${path} ${handle} ${body}`) + TOKENS_PER_LINE * (endLine - startLine + 3);
    if (spent + cost > tokens) {
      leftOut.push(place);
      continue;
    }
    spent += cost;
    units.push({ ...place, shown: "body", excerpts: [{ startLine, endLine, body }] });
  }
  return { units, leftOut, gaps, spent };
}
