import type { Call } from "../engine/call.js";
import { describeEntry } from "../entries/describe.js";
import { findSymbol } from "../entries/find-symbol.js";
import type { Entry } from "../model/entry.js";
import { type Result, resultWith } from "../model/result.js";
import { countFitting, textBudget } from "./budget.js";
import { type Excerpt, excerptOf } from "./excerpt.js";
import { CONTEXT, MAX_LINES, PATH } from "./parameters.js";
import type { Answer, ArgumentsOf, Tool } from "./tool.js";

const LISTED_CANDIDATES = 30;

const parameters = {
  type: "object",
  properties: {
    symbol: {
      type: "string",
      minLength: 1,
      description: 'A name, a handle or its tail: Server.close, pi.on("turn_end")',
    },
    path: PATH,
    kind: { type: "string" },
    context: CONTEXT,
    maxLines: MAX_LINES,
  },
  required: ["symbol"],
  additionalProperties: false,
} as const;

export interface Candidates extends Result {
  candidates: Entry[];
}

export const readSymbol: Tool<ArgumentsOf<typeof parameters>, Excerpt | Candidates> = {
  name: "read_symbol",
  description: "Read one function, type or callback by name or handle, instead of its whole file.",
  parameters,
  async run({ symbol, path, kind, context, maxLines }, call) {
    const { found, gaps, remarks } = await findSymbol(call, symbol, { path, kind });
    const [only, ...others] = found;
    if (!only || others.length > 0) {
      const answer = candidatesAnswer(
        call,
        symbol,
        found.map(({ outline, unit }) => outline.entry(unit)),
        remarks,
      );
      return { ...answer, result: { ...answer.result, ...resultWith(gaps, remarks) } };
    }
    const { outline, unit } = only;
    return excerptOf(call, outline, unit, { anchor: unit.readLine, context, maxLines, remarks: [...remarks, ...gaps] });
  },
};

export function candidatesAnswer(
  call: Call,
  symbol: string,
  candidates: Entry[],
  remarks: string[],
): Answer<Candidates> {
  const render = () => {
    const lines = candidates.slice(0, LISTED_CANDIDATES).map((entry) => `${entry.path}:${describeEntry(entry)}`);
    const listed = lines.slice(0, countFitting(lines, textBudget(call)));
    const rest = candidates.length - listed.length;
    const more = rest > 0 ? [`${rest} more; add @line or a parent's name to choose`] : [];
    const means = candidates.every(({ path }) => path === candidates[0]?.path) ? "handle" : "path and handle";
    return [`${symbol} matches ${candidates.length} entries; ask for one by its ${means}:`, ...listed, ...more].join(
      "\n",
    );
  };
  return { result: { ...resultWith([], remarks), candidates }, render };
}
