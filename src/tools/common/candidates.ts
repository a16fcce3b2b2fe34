// The answer for an ambiguous name: a list of all matches.
import type { Call } from "../../engine/call.js";
import { describeEntry } from "../../findings/describe.js";
import type { Entry } from "../../model/entry.js";
import type { Result } from "../../model/result.js";
import type { Located } from "../../outline/lookup/in-workspace.js";
import { firstFitting, type SizableAnswer, textBudget } from "./budget.js";

const LISTED_CANDIDATES = 30;

export interface Candidates extends Result {
  candidates: Entry[];
}

export function candidatesAnswer(
  call: Call,
  symbol: string,
  found: readonly Located[],
  base: Result,
): SizableAnswer<Candidates> {
  const candidates = found.map(({ outline, unit }) => outline.entry(unit));
  return { result: { ...base, candidates }, render: (budget = textBudget(call)) => render(symbol, candidates, budget) };
}

function render(symbol: string, candidates: readonly Entry[], budget: number): string {
  const lines = candidates.slice(0, LISTED_CANDIDATES).map((entry) => `${entry.path}:${describeEntry(entry)}`);
  const listed = firstFitting(lines, budget);
  const rest = candidates.length - listed.length;
  const more = rest > 0 ? [`${rest} more; add @line or a parent's name to choose`] : [];
  const means = candidates.every(({ path }) => path === candidates[0]?.path) ? "handle" : "path and handle";
  return [`${symbol} matches ${candidates.length} entries; ask for one by its ${means}:`, ...listed, ...more].join(
    "\n",
  );
}
