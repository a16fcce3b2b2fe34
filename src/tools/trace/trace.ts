import type { Call } from "../../engine/call.js";
import { withIndex } from "../../entries/indexed.js";
import { type FoundSymbol, findSymbol } from "../../entries/lookup/find-symbol.js";
import type { Located } from "../../entries/lookup/in-workspace.js";
import { syntaxOutline } from "../../entries/outline.js";
import { SightlineError } from "../../model/errors.js";
import { resultWith } from "../../model/result.js";
import { splitHandle } from "../../syntax/handles.js";
import { filterOf, linePastEnd } from "../common/arguments.js";
import { candidatesAnswer } from "../common/candidates.js";
import { parseRange } from "../common/line-range.js";
import { LIMIT, OFFSET, PATH, PATHS, SEMANTIC } from "../common/parameters.js";
import type { ArgumentsOf, Tool } from "../tool.js";
import { traceGraph } from "./graph.js";
import { tracePaths } from "./paths.js";
import type { Direction } from "./request.js";
import { traceRetention } from "./retention.js";

const DIRECTIONS = {
  callers: (request) => traceGraph(request, "callers"),
  callees: (request) => traceGraph(request, "callees"),
  references: (request) => traceGraph(request, "references"),
  supertypes: (request) => traceGraph(request, "supertypes"),
  subtypes: (request) => traceGraph(request, "subtypes"),
  retention: traceRetention,
} satisfies Record<string, Direction>;

/** How far a search for paths goes, unless a depth is given. */
const PATH_DEPTH = 10;

const parameters = {
  type: "object",
  properties: {
    symbol: { type: "string", minLength: 1, description: "A name, handle, route or a.ts:15" },
    direction: { type: "string", enum: Object.keys(DIRECTIONS) as (keyof typeof DIRECTIONS)[] },
    to: { type: "string", minLength: 1, description: "Give the call paths to this symbol" },
    path: { ...PATH, description: "The symbol's file" },
    paths: { ...PATHS, description: "Only hits in these" },
    language: { type: "string" },
    depth: { type: "integer", minimum: 1, maximum: 10 },
    semantic: SEMANTIC,
    limit: LIMIT,
    offset: OFFSET,
  },
  additionalProperties: false,
} as const;

export const trace: Tool<ArgumentsOf<typeof parameters>> = {
  name: "trace",
  description:
    "A symbol's callers (the default), callees, references or type hierarchy, or where a callback ends up (retention).",
  parameters,
  requiresOneOf: ["symbol", "path"],
  empty: { hits: [], total: 0 },
  async run(
    { to, direction = to ? "callees" : "callers", path, paths, language, semantic, limit, offset, ...args },
    call,
  ) {
    const { symbol = path ?? "", depth = to ? PATH_DEPTH : 1 } = args;
    if (to && direction !== "callers" && direction !== "callees") {
      throw new SightlineError("bad-argument", `to does not go with direction=${direction}`, "Leave direction out.");
    }
    const filter = filterOf(call, { paths, language });
    const { found, gaps, remarks } = await subjectOf(call, symbol, args.symbol && path, filter.languages);
    if (!(await areOneSymbol(call, found))) {
      const untraced = `nothing was traced, since ${symbol} has several definitions`;
      const { result, render } = candidatesAnswer(call, symbol, found, resultWith([untraced, ...gaps], remarks));
      return { result: { ...result, hits: [], total: 0 }, render };
    }
    const request = {
      call,
      subjects: found,
      filter,
      depth,
      semantic: semantic ?? call.semantic,
      limit,
      offset,
      gaps,
      remarks,
    };
    if (!to) return DIRECTIONS[direction](request);
    const others = (await subjectOf(call, to, undefined, filter.languages)).found;
    return direction === "callees" ? tracePaths(request, found, others) : tracePaths(request, others, found);
  },
};

/** A line stands for the innermost function or type around it, unless a callback starts on it. */
async function subjectOf(
  call: Call,
  symbol: string,
  path?: string,
  languages?: readonly string[],
): Promise<FoundSymbol> {
  const range = parseRange(call, symbol, path);
  if (!range) return findSymbol(call, symbol, { path, languages });
  const file = call.snapshot.read(range.path);
  if (range.startLine < 1 || range.startLine > file.lines.count) throw linePastEnd(file, range.startLine);
  const outline = await syntaxOutline(call, file);
  const around = outline.units.filter(
    ({ readLine, endLine }) => readLine <= range.startLine && (range.endLine ?? range.startLine) <= endLine,
  );
  const starting = around.find(({ startLine, category }) => startLine === range.startLine && category !== "region");
  const unit = starting ?? around.findLast(({ category }) => category === "symbol") ?? around.at(-1);
  if (!unit) throw new SightlineError("bad-argument", `${symbol} is in no function or type`, "Give a symbol's name.");
  return { found: [{ outline, unit }], gaps: [], remarks: [] };
}

/** A prototype and its definition are one symbol, as are the parts of a partial type. */
async function areOneSymbol(call: Call, found: readonly Located[]): Promise<boolean> {
  if (areTwins(found)) return true;
  const linked = await withIndex(call, {}, (index) => {
    const targets = found.map(({ outline, unit }) => index.targetOf(outline.file.path, unit.handle));
    return targets.every((target) => target !== undefined) && index.edges.resolver.countMeanings(targets) === 1;
  });
  return linked.ok && linked.value;
}

/** Overloads, and a getter with its setter, are one thing to their users. Twin callbacks are not. */
function areTwins(found: readonly Located[]): boolean {
  const meanings = new Set(found.map(({ outline, unit }) => `${splitHandle(unit.handle).path}\0${outline.file.path}`));
  return found.length === 1 || (meanings.size === 1 && found.every(({ unit }) => unit.category === "symbol"));
}
