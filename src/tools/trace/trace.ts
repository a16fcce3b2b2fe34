import type { Call } from "../../engine/call.js";
import { withIndex } from "../../entries/indexed.js";
import { findSymbol } from "../../entries/lookup/find-symbol.js";
import type { Located } from "../../entries/lookup/in-workspace.js";
import { resultWith } from "../../model/result.js";
import { splitHandle } from "../../syntax/handles.js";
import { filterOf } from "../common/arguments.js";
import { candidatesAnswer } from "../common/candidates.js";
import { LIMIT, OFFSET, PATH, PATHS, SEMANTIC } from "../common/parameters.js";
import type { ArgumentsOf, Tool } from "../tool.js";
import { traceGraph } from "./graph.js";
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

const parameters = {
  type: "object",
  properties: {
    symbol: { type: "string", minLength: 1, description: "A name or handle" },
    direction: { type: "string", enum: Object.keys(DIRECTIONS) as (keyof typeof DIRECTIONS)[] },
    path: { ...PATH, description: "The file that holds the symbol" },
    paths: { ...PATHS, description: "Only hits in these" },
    language: { type: "string" },
    depth: { type: "integer", minimum: 1, maximum: 10 },
    semantic: SEMANTIC,
    limit: LIMIT,
    offset: OFFSET,
  },
  required: ["symbol", "direction"],
  additionalProperties: false,
} as const;

export const trace: Tool<ArgumentsOf<typeof parameters>> = {
  name: "trace",
  description:
    "Who calls or uses a function, what it calls, or where a callback ends up (retention), as a tree with file:line evidence. Needs no language server.",
  parameters,
  empty: { hits: [], total: 0 },
  async run({ symbol, direction, path, paths, language, depth = 1, semantic, limit, offset }, call) {
    const filter = filterOf(call, { paths, language });
    const { found, gaps, remarks } = await findSymbol(call, symbol, { path, languages: filter.languages });
    if (!(await areOneSymbol(call, found))) {
      const untraced = `nothing was traced, since ${symbol} has several definitions`;
      const { result, render } = candidatesAnswer(call, symbol, found, resultWith([untraced, ...gaps], remarks));
      return { result: { ...result, hits: [], total: 0 }, render };
    }
    return DIRECTIONS[direction]({
      call,
      subjects: found,
      filter,
      depth,
      semantic: semantic ?? call.semantic,
      limit,
      offset,
      gaps,
      remarks,
    });
  },
};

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
