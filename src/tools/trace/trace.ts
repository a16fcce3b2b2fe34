import { SightlineError } from "../../model/errors.js";
import { resultWith } from "../../model/result.js";
import { filterOf } from "../common/arguments.js";
import { candidatesAnswer } from "../common/candidates.js";
import { LIMIT, OFFSET, PATH, PATHS, SEMANTIC } from "../common/parameters.js";
import { areOneSymbol, subjectOf } from "../common/subject.js";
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
