import { lifecycleFindings } from "../../findings/lifecycle.js";
import type { DefinitionFilter } from "../../index/reader.js";
import { groupBy, itemAt, uniqueBy } from "../../model/collections.js";
import type { Finding } from "../../model/finding.js";
import { covers } from "../../model/lines.js";
import { resultWith } from "../../model/result.js";
import { type Indexed, withIndex } from "../../outline/indexed.js";
import { type Relevant, relevantUnits } from "../../rank/relevance.js";
import { type Shown, select } from "../../rank/selection.js";
import { nameOfRoute } from "../../resolve/wiring/route.js";
import { filterOf } from "../common/arguments.js";
import { outOfTime, textBudget } from "../common/budget.js";
import { PATHS } from "../common/parameters.js";
import { placeOf } from "../common/places.js";
import { type ArgumentsOf, type Tool, unavailable } from "../tool.js";
import { pathsAmong, usersOf } from "./connections.js";
import { renderExploration } from "./render.js";
import type { ExploredUnit, ExploreResult, RangedPlace } from "./result.js";
import { exploreUnindexed } from "./unindexed.js";

const DEFAULT_TOKENS = 4_000;
/** The rest is for the paths, callers and warnings. */
const SOURCE_SHARE = 0.9;
/** Numbered source seldom has more bytes per token, so this keeps the text within `limits.resultBytes`. */
const BYTES_PER_TOKEN = 4.2;
const FILES_CHECKED = 3;
const LATE_ROLES = ["task", "event_handler", "callback"];

const parameters = {
  type: "object",
  properties: {
    query: { type: "string", minLength: 1, description: "A question, bug report, stack trace, route or names" },
    paths: PATHS,
    maxTokens: { type: "integer", minimum: 200 },
  },
  required: ["query"],
  additionalProperties: false,
} as const;

export const explore: Tool<ArgumentsOf<typeof parameters>, ExploreResult> = {
  name: "explore",
  description:
    "Start here. One call gives the source that answers a question, with its call paths, callers, tests and risks.",
  parameters,
  empty: { units: [], paths: [], routes: [], findings: [], users: [], leftOut: [] },
  async run({ query, paths, maxTokens = DEFAULT_TOKENS }, call) {
    const filter = filterOf(call, { paths });
    const tokens = Math.min(maxTokens, Math.max(DEFAULT_TOKENS, textBudget(call) / BYTES_PER_TOKEN));
    const found = await withIndex(call, { question: query }, (index) =>
      explored(index, query.replaceAll("\0", " "), filter, tokens),
    );
    if (!found.ok) return unavailable(found.reason);
    const result = found.value;
    if (tokens < maxTokens && result.leftOut.length > 0)
      result.notes.push("limits.resultBytes is lower than maxTokens");
    return { result, render: () => renderExploration(result, tokens, call.toolName("read_symbol")) };
  },
};

async function explored(
  index: Indexed,
  query: string,
  filter: DefinitionFilter,
  tokens: number,
): Promise<ExploreResult> {
  const { call, view } = index;
  const relevance = await relevantUnits(index, query, filter);
  const unindexed = await exploreUnindexed(index, query, filter, tokens * SOURCE_SHARE);
  const { shown, leftOut } = select(index, relevance, tokens * SOURCE_SHARE - unindexed.spent);
  const [findings, users] = await Promise.all([warningsIn(index, shown), usersOf(index, shown)]);
  return {
    ...resultWith([...view.gaps, ...unindexed.gaps, ...outOfTime(call)], view.remarks),
    units: [...unindexed.units, ...shown.map((each) => unitOf(index, each))],
    paths: pathsAmong(index, shown, relevance),
    routes: relevance.routes.map((route) => {
      const [handler] = route.handlers;
      const { path, line } = route.spot;
      return { name: nameOfRoute(route), path, line, handler: handler && placeOf(index, handler).handle };
    }),
    findings,
    users,
    leftOut: [...unindexed.leftOut, ...leftOut.map((each) => rangeOf(index, each))],
  };
}

function rangeOf(index: Indexed, { target, unit }: Relevant): RangedPlace {
  return { ...placeOf(index, target), startLine: unit.startLine, endLine: unit.endLine };
}

function unitOf(index: Indexed, each: Shown): ExploredUnit {
  const { file, lines, shown } = each;
  const runs = groupBy(lines.entries(), ([at, line]) => line - at);
  const excerpts = [...runs.values()].map((run) => {
    const [startLine, endLine] = [itemAt(run, 0)[1], itemAt(run, run.length - 1)[1]];
    return { startLine, endLine, body: file.lines.slice(startLine, endLine) };
  });
  return { ...rangeOf(index, each), shown, excerpts };
}

/** Checks only files with async code or callbacks, and each one separately so that its result is cached. */
async function warningsIn(index: Indexed, shown: readonly Shown[]): Promise<Finding[]> {
  const mayRunLate = ({ target, unit }: Shown) =>
    index.edges.resolver.files
      .at(target.path)
      ?.units.some(
        (inner) =>
          covers(unit, inner) &&
          (inner.flags.includes("async") ||
            (!inner.minor && (inner.category === "callback" || LATE_ROLES.includes(inner.role)))),
      );
  const code = shown.filter((each) => each.shown !== "signature" && each.unit.role !== "type");
  const files = uniqueBy(code.filter(mayRunLate), ({ file }) => file).slice(0, FILES_CHECKED);
  const found = await Promise.all(files.map(({ file }) => lifecycleFindings(index.call, [file])));
  const isShown = (path: string, line: number) =>
    code.some(({ target, unit }) => target.path === path && unit.startLine <= line && line <= unit.endLine);
  const touching = found.flat().filter(({ severity, path, line, subject, hops = [] }) => {
    const places = [{ path, line }, ...(subject ? [{ path: subject.path, line: subject.startLine }] : []), ...hops];
    return severity !== "info" && places.some((place) => isShown(place.path, place.line));
  });
  return uniqueBy(touching, ({ rule, path, line }) => `${rule} ${line} ${path}`);
}
