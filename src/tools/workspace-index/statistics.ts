// The `stats` action of `workspace_index`.

import { groupBy } from "../../model/collections.js";
import { type Result, resultWith } from "../../model/result.js";
import { count } from "../../model/text.js";
import type { Indexed } from "../../outline/indexed.js";
import { type EdgeStatistics, edgeStatistics } from "../../resolve/statistics.js";
import type { Answer } from "../tool.js";

const LISTED = 10;
/** Larger projects are sampled, since the proportions are stable by then. */
const MAX_FILES = 3_000;

interface Group {
  name: string;
  count: number;
}

export interface StatisticsResult extends Result {
  edges: EdgeStatistics;
  /** `resolved` imports lead to project files. The others are packages, or were not understood. */
  imports: { total: number; resolved: number; share: number; mostUnresolved: Group[] };
  /** The largest groups of definitions with the same name. */
  namesakes: Group[];
}

export async function indexStatistics(index: Indexed): Promise<Answer<StatisticsResult>> {
  const { view, call } = index;
  const files = view.store.files();
  const sample = files.filter((_, at) => at % Math.ceil(files.length / MAX_FILES) === 0);
  const edges = await edgeStatistics(sample, () => index.newEdges(), call.signal);
  const imports = [...(await index.importGraph()).imports.values()];
  const resolved = imports.reduce((sum, each) => sum + each.resolved, 0);
  const unresolved = imports.flatMap((each) => each.unresolved);
  const total = resolved + unresolved.length;
  const mostUnresolved = [...groupBy(unresolved, (name) => name)]
    .map(([name, uses]) => ({ name, count: uses.length }))
    .sort((a, b) => b.count - a.count)
    .slice(0, LISTED);
  const sampled = edges.files < files.length ? [`calls were counted in ${edges.files} of ${files.length} files`] : [];
  const result = {
    ...resultWith(view.gaps, [...sampled, ...view.remarks]),
    edges,
    imports: { total, resolved, share: resolved / (total || 1), mostUnresolved },
    namesakes: view.store.namesakes(LISTED),
  };
  return { result, render: () => render(result) };
}

function render({ edges, imports, namesakes }: StatisticsResult): string {
  const percent = (share: number) => `${Math.round(share * 100)}%`;
  const listed = (groups: readonly Group[]) =>
    groups.map((group) => `${group.name} ${group.count}`).join(", ") || "none";
  const shares = Object.entries(edges.byConfidence).map(([confidence, { share, by }]) => {
    const bases = Object.entries(by).map(([name, amount]) => ({ name, count: amount }));
    return ` ${confidence} ${percent(share)}: ${listed(bases.sort((a, b) => b.count - a.count))}`;
  });
  return [
    `${count(edges.total, "call")} into the project, ${edges.elsewhere} of built-ins, packages and values`,
    ...shares,
    `${percent(imports.share)} of ${count(imports.total, "import")} lead to project files`,
    ` most of the others: ${listed(imports.mostUnresolved)}`,
    `most shared names: ${listed(namesakes)}`,
  ].join("\n");
}
