// How well the calls of a workspace resolve.
import { setImmediate as nextTurn } from "node:timers/promises";
import type { IndexedFile } from "../index/reader.js";
import type { Confidence } from "../model/entry.js";
import { type Basis, confidenceOf } from "./basis.js";
import type { Edges } from "./edges.js";

/** A resolver keeps every file that it has loaded. */
const MOST_LOADED_FILES = 400;

export interface EdgeStatistics {
  /** The files whose calls were counted. */
  files: number;
  /** Calls that lead, or by their name may lead, to a definition in the project. */
  total: number;
  byConfidence: Record<
    Exclude<Confidence, "confirmed">,
    { count: number; share: number; by: Partial<Record<Basis, number>> }
  >;
  /** Calls of the language's own functions, of packages, and of values. */
  elsewhere: number;
}

export async function edgeStatistics(files: readonly IndexedFile[], newEdges: () => Edges, signal: AbortSignal) {
  const tally = (): EdgeStatistics["byConfidence"]["exact"] => ({ count: 0, share: 0, by: {} });
  const byConfidence = { exact: tally(), likely: tally(), "name-only": tally() };
  const statistics: EdgeStatistics = { files: 0, total: 0, byConfidence, elsewhere: 0 };
  let edges = newEdges();
  for (const { path } of files) {
    if (signal.aborted) break;
    if (edges.resolver.files.size > MOST_LOADED_FILES) edges = newEdges();
    for (const { basis, meanings } of callsIn(path, edges)) {
      if (basis === undefined) {
        statistics.elsewhere++;
        continue;
      }
      const confidence = confidenceOf(basis, meanings);
      const counts = byConfidence[confidence === "confirmed" ? "exact" : confidence];
      counts.count++;
      counts.by[basis] = (counts.by[basis] ?? 0) + 1;
      statistics.total++;
    }
    statistics.files++;
    await nextTurn();
  }
  for (const counts of Object.values(byConfidence)) counts.share = counts.count / (statistics.total || 1);
  return statistics;
}

/** How each call of a file resolves. One that leads to no definition of the project has no basis. */
function callsIn(path: string, { resolver, namesakes }: Edges): { basis?: Basis; meanings: number }[] {
  const file = resolver.files.at(path);
  if (!file) return [];
  return file.sites
    .filter(([, usage]) => usage === "call")
    .map((site) => {
      const { state, targets } = resolver.resolve(file, site);
      const hasNamesakes = state === "unknown" && targets.length === 0 && namesakes.at(file, site, state).length > 0;
      return { basis: hasNamesakes ? "name" : targets[0]?.basis, meanings: resolver.countMeanings(targets, state) };
    });
}
