// The `use-after-await` findings for a function that has itself ended the scope of a value.
import { holds } from "../../model/lines.js";
import { type CallFact, spell } from "../../syntax/flow-facts.js";
import { calleeName } from "../chain.js";
import type { FunctionValue } from "../graph.js";
import type { ShortLivedUse } from "../short-lived.js";
import type { Hazard } from "./rule.js";

/** After a call that itself ends the scope the use is sure to fail, so that a catch only hides the lost work. */
export function afterTheEnd(fn: FunctionValue, { use, lifetime }: ShortLivedUse): Hazard | undefined {
  const { file, id } = fn;
  const replacing = file
    .within(id, "calls")
    .find((call) => call.usage === "awaited" && call.end <= use.start && replaces(fn, call, use.start));
  if (!replacing || file.within(id, "tries").some(({ handler }) => holds(handler, use.start))) return undefined;
  if (file.within(id, "tries").some((body) => holds(body, use.start) && !holds(body, replacing.start)))
    return undefined;
  return {
    rule: "use-after-await",
    file,
    at: use.start,
    severity: "warning",
    problem: `uses ${spell(file.flow, use.place)} after awaiting ${calleeName({ file, call: replacing })}, which ends the ${lifetime.scope}`,
    advice: "Do this before the call, or with the new context that the call hands to a callback.",
  };
}

/** Whether the scope has surely ended by the time that a call has led to an offset. */
function replaces(fn: FunctionValue, call: CallFact, offset: number): boolean {
  const { file, id } = fn;
  const model = file.modelsOf(call).find((each) => each.replaces);
  if (!model && !file.invocationsAt(call).some(({ symbol, target }) => !symbol && alwaysReplaces(target))) return false;
  if (file.flow.exits.some((block) => holds(block, call.start) && !holds(block, offset))) return false;
  return file.within(id, "guards").every(({ condition, rest = Number.POSITIVE_INFINITY, ...guard }) => {
    const branch = { start: guard.start, end: Math.min(guard.end, rest) };
    if (holds(branch, call.start))
      return holds(branch, offset) && !/\belse\b/.test(file.source.text.slice(call.end, offset));
    if (!holds(guard, offset) || condition.end <= call.start) return true;
    // The call may be declined, and the code goes on in the old scope only where it was.
    const text = file.textOf(condition);
    if (!model?.declinedBy || !text.includes(model.declinedBy)) return offset >= rest;
    return /^\(?!/.test(text) !== offset >= rest;
  });
}

function alwaysReplaces({ file, id }: FunctionValue): boolean {
  const isCertain = (call: CallFact) =>
    file.modelsOf(call).some(({ replaces, declinedBy }) => replaces && !declinedBy) &&
    !file.within(id, "guards").some((guard) => holds(guard, call.start));
  return file.within(id, "calls").some(isCertain);
}
