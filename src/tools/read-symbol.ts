import type { Call } from "../engine/call.js";
import { SightlineError } from "../model/errors.js";
import { type Result, resultWith } from "../model/result.js";
import { clip } from "../model/text.js";
import { findSymbol } from "../outline/lookup/find-symbol.js";
import { renderWithin, type SizableAnswer, textBudget } from "./common/budget.js";
import { type Candidates, candidatesAnswer } from "./common/candidates.js";
import { type Excerpt, excerptOf } from "./common/excerpt.js";
import { parseRange, readRange } from "./common/line-range.js";
import { CONTEXT, MAX_LINES, PATH, TEXT } from "./common/parameters.js";
import { readAround } from "./read-enclosing.js";
import type { Answer, ArgumentsOf, Tool } from "./tool.js";

/** With more, each would get too small a share of the result. */
const MAX_SYMBOLS = 30;

const parameters = {
  type: "object",
  properties: {
    symbol: {
      type: "string",
      minLength: 1,
      description: 'A name, handle or range: Server.close, pi.on("turn_end"), a.ts:15-30',
    },
    symbols: { type: "array", items: TEXT },
    path: PATH,
    kind: { type: "string" },
    context: CONTEXT,
    maxLines: MAX_LINES,
  },
  additionalProperties: false,
} as const;

type Arguments = ArgumentsOf<typeof parameters>;

interface FailedRead extends Result {
  symbol: string;
  error: string;
}

export interface Reads extends Result {
  /** One for each of `symbols`, in their order. */
  reads: (Excerpt | Candidates | FailedRead)[];
}

export const readSymbol: Tool<Arguments, Excerpt | Candidates | Reads> = {
  name: "read_symbol",
  description: "Read functions, types or callbacks by name or handle, instead of whole files.",
  parameters,
  requiresOneOf: ["symbol", "symbols", "path"],
  async run(args, call) {
    const { symbol, symbols = [], path = "" } = args;
    if (symbols.length > 0) return readSeveral(call, symbol === undefined ? symbols : [symbol, ...symbols], args);
    if (symbol !== undefined) return readOne(call, symbol, args);
    if (parseRange(call, path)) return readOne(call, path, args);
    throw new SightlineError("bad-argument", 'read_symbol: "symbol" is missing', "Give a name, a handle or a range.");
  },
};

async function readOne(call: Call, symbol: string, args: Arguments): Promise<SizableAnswer<Excerpt | Candidates>> {
  const { path, kind, context, maxLines } = args;
  const range = parseRange(call, symbol, path);
  if (range) {
    const { startLine, endLine = startLine } = range;
    if (range.endLine !== undefined || startLine < 1)
      return readRange(call, { ...range, endLine }, { context, maxLines });
    return readAround(call, { path: range.path, line: startLine, kinds: kind ? [kind] : [], context, maxLines });
  }
  const { found, gaps, remarks } = await findSymbol(call, symbol, { path, kind });
  const [only, ...others] = found;
  if (!only || others.length > 0) return candidatesAnswer(call, symbol, found, resultWith(gaps, remarks));
  const { outline, unit } = only;
  return excerptOf(call, outline, unit, { anchor: unit.readLine, context, maxLines, remarks: [...remarks, ...gaps] });
}

async function readSeveral(call: Call, symbols: readonly string[], args: Arguments): Promise<Answer<Reads>> {
  if (symbols.length > MAX_SYMBOLS) {
    throw new SightlineError(
      "bad-argument",
      `${symbols.length} symbols are too many`,
      `Ask for ${MAX_SYMBOLS} at a time.`,
    );
  }
  const answers: SizableAnswer<Reads["reads"][number]>[] = [];
  const [gaps, remarks] = [new Set<string>(), new Set<string>()];
  for (const symbol of symbols) {
    const answer = await readOne(call, symbol, args).catch((error) => failedRead(symbol, error));
    const { status, notes } = answer.result;
    answers.push(answer);
    if ("error" in answer.result) gaps.add(`${symbol} was not read`);
    else for (const note of notes) (status === "complete" ? remarks : gaps).add(`${symbol}: ${note}`);
  }
  const result = { ...resultWith([...gaps], [...remarks]), reads: answers.map((answer) => answer.result) };
  return { result, render: () => renderWithin(answers, textBudget(call)).join("\n\n") };
}

/** One bad name must not fail the other reads. */
function failedRead(symbol: string, error: unknown): SizableAnswer<FailedRead> {
  if (!(error instanceof SightlineError)) throw error;
  const { message } = error;
  return {
    result: { status: "unavailable", notes: [message], symbol, error: message },
    render: (budget = message.length) => clip(message, budget),
  };
}
