// A call's limits on text size and time.
import type { Call } from "../../engine/call.js";
import type { Result } from "../../model/result.js";
import type { Answer } from "../tool.js";

/** Room for the notes, and for the line that says what was left out. */
const RESERVED_BYTES = 600;
/** Room for the first and last line around one excerpt among several. */
const HEADING_BYTES = 160;

/** The bytes that the body of a result's text may take. */
export function textBudget({ engine }: Call): number {
  const { resultBytes } = engine.workspace.settings.limits;
  return Math.max(resultBytes - RESERVED_BYTES, resultBytes / 2);
}

/** An answer that can be rendered within a smaller budget. */
export interface SizableAnswer<R extends Result> extends Answer<R> {
  render(budget?: number): string;
}

/** Renders answers that share a budget. Short ones stay whole, and the others split what is left. */
export function renderWithin(answers: readonly SizableAnswer<Result>[], budget: number): string[] {
  const parts = answers.map((answer) => ({ answer, text: answer.render(budget) }));
  let left = budget;
  for (const [done, part] of parts.toSorted((a, b) => a.text.length - b.text.length).entries()) {
    const share = Math.floor(left / (parts.length - done));
    if (Buffer.byteLength(part.text) > share) part.text = part.answer.render(Math.max(0, share - HEADING_BYTES));
    left -= Buffer.byteLength(part.text);
  }
  return parts.map(({ text }) => text);
}

/** The first items that fit in the budget, each on lines of its own. */
export function firstFitting(items: readonly string[], budget: number): string[] {
  let used = 0;
  const overflow = items.findIndex((item) => {
    used += Buffer.byteLength(item) + 1;
    return used > budget;
  });
  return overflow === -1 ? [...items] : items.slice(0, overflow);
}

/** The gap to report if the call has run out of time. */
export function outOfTime({ signal }: Call): string[] {
  return signal.aborted ? ["the call ran out of time (limits.callMs), so there may be more"] : [];
}
