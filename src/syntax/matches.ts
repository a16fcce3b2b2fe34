import type { Node, Query, QueryMatch } from "web-tree-sitter";

const OPEN_MATCHES = 48;
const BAND_DEPTH = 32;

/**
 * The matches of a query, some perhaps twice. Tree-sitter compares every unfinished match with every other at each
 * node, which takes minutes for code nested thousands deep. Such a tree is queried in overlapping bands of depth.
 */
export function matchesIn(root: Node, query: Query): QueryMatch[] {
  const matches = query.matches(root, { matchLimit: OPEN_MATCHES });
  if (!query.didExceedMatchLimit()) return matches;
  const tops: Node[][] = [];
  for (let layer = [root], depth = 0; layer.length > 0; layer = layer.flatMap((node) => node.children), depth++) {
    if (depth % BAND_DEPTH === 0) tops.push(layer);
  }
  return tops.flat().flatMap((top) => query.matches(top, { maxStartDepth: BAND_DEPTH + 1 }));
}
