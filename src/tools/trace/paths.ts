// `trace` with `to`: the call paths from the subject to another symbol.

import { pathsBetween } from "../../graph/paths.js";
import { itemAt } from "../../model/collections.js";
import { type Result, resultWith } from "../../model/result.js";
import { count } from "../../model/text.js";
import { type Indexed, withIndex } from "../../outline/indexed.js";
import type { Located } from "../../outline/lookup/in-workspace.js";
import { outOfTime } from "../common/budget.js";
import { type PathStep, stepsAlong } from "../common/places.js";
import { type Answer, unavailable } from "../tool.js";
import { untraceable } from "./blind-spots.js";
import type { TraceRequest } from "./request.js";

const DEFAULT_PATHS = 5;

export interface PathsResult extends Result {
  /** Shortest first. */
  paths: PathStep[][];
  hits: [];
  total: number;
}

export async function tracePaths(
  request: TraceRequest,
  from: readonly Located[],
  to: readonly Located[],
): Promise<Answer> {
  const found = await withIndex(request.call, {}, (index) => traced(index, request, from, to));
  return found.ok ? found.value : unavailable(found.reason);
}

async function traced(
  index: Indexed,
  request: TraceRequest,
  from: readonly Located[],
  to: readonly Located[],
): Promise<Answer<PathsResult>> {
  const targetsOf = (found: readonly Located[]) =>
    found.flatMap(({ outline, unit }) => index.targetOf(outline.file.path, unit.handle) ?? []);
  const search = {
    from: targetsOf(from),
    to: targetsOf(to),
    depth: request.depth,
    most: request.limit ?? DEFAULT_PATHS,
  };
  const firm = await pathsBetween(index.edges, search);
  const { paths, isCut } =
    firm.paths.length > 0 ? firm : await pathsBetween(index.edges, { ...search, takesGuesses: true });
  const ends = `from ${itemAt(from, 0).unit.handle} to ${itemAt(to, 0).unit.handle}`;
  const gaps = [
    ...request.gaps,
    ...index.view.gaps,
    ...untraceable(request, search.from.length > 0),
    ...outOfTime(request.call),
    ...(isCut ? [`the search ended before all calls were followed (depth=${request.depth})`] : []),
  ];
  const remarks = paths.length > 0 ? [] : ["calls of a passed-in callback are not followed: try direction=retention"];
  const steps = paths.map(({ from: start, hops }) => stepsAlong(index, start, hops));
  const result: PathsResult = {
    ...resultWith(gaps, [...request.remarks, ...remarks]),
    paths: steps,
    hits: [],
    total: steps.length,
  };
  const heading = steps.length > 0 ? `${count(steps.length, "path")} ${ends}` : `no path ${ends}`;
  return { result, render: () => [heading, ...steps.map(describePath)].join("\n") };
}

function describePath(steps: readonly PathStep[]): string {
  const describe = ({ handle, path, line, calledAt, confidence }: PathStep) =>
    `${calledAt === undefined ? "" : `  at ${calledAt} → `}${path}:${line} ${handle}${confidence ? ` (${confidence})` : ""}`;
  return steps.map(describe).join("\n");
}
