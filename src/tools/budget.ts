import type { Call } from "../engine/call.js";

/** Room for the notes, and for the line that says what was left out. */
const RESERVED_BYTES = 600;

/** The bytes that the body of a result's text may take. */
export function textBudget({ engine }: Call): number {
  const { resultBytes } = engine.workspace.settings.limits;
  return Math.max(resultBytes - RESERVED_BYTES, resultBytes / 2);
}

/** How many of the first items fit in the budget, each on lines of its own. */
export function countFitting(items: Iterable<string>, budget: number): number {
  let [fitting, used] = [0, 0];
  for (const item of items) {
    used += Buffer.byteLength(item) + 1;
    if (used > budget) break;
    fitting++;
  }
  return fitting;
}
