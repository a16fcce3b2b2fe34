import { uniqueBy } from "../../model/collections.js";
import { holds } from "../../model/lines.js";
import { spell } from "../../syntax/flow-facts.js";
import { calleeName } from "../chain.js";
import type { FunctionValue } from "../graph.js";
import { isInTry } from "../protection.js";
import type { ShortLivedUse } from "../short-lived.js";
import { awaitBefore } from "../timing.js";
import type { Hazard, Rule } from "./rule.js";

/** A value that throws once its scope has ended is used after a pause in which it may have. */
export const useAfterAwait: Rule = function* ({ program, shortLivedUses, exposures }) {
  const exposed = new Set(exposures.map(({ use }) => use));
  for (const fn of program.subjects.flatMap(({ functions }) => functions)) {
    const uses = (shortLivedUses.get(fn) ?? []).filter(
      ({ use, lifetime }) =>
        lifetime.throws && !exposed.has(use) && !isInTry(fn, use.start) && awaitBefore(fn, use.start),
    );
    for (const each of uniqueBy(uses, ({ use }) => awaitBefore(fn, use.start))) yield hazardOf(fn, each);
  }
};

function hazardOf(fn: FunctionValue, { use, lifetime }: ShortLivedUse): Hazard {
  const { file } = fn;
  const awaited = awaitBefore(fn, use.start);
  const replacing = file
    .within(fn.id, "calls")
    .find((call) => awaited && holds(awaited, call.start) && file.modelsOf(call).some(({ replaces }) => replaces));
  // The call may be declined or sit in a branch, and a condition in between is how code tells.
  const isCertain =
    replacing &&
    !file
      .within(fn.id, "guards")
      .some((guard) =>
        holds(guard, replacing.start)
          ? !holds(guard, use.start) || leavesBetween(fn, replacing.end, use.start)
          : holds(guard, use.start) && guard.condition.start > replacing.start,
      );
  const when = replacing
    ? `awaiting ${calleeName({ file, call: replacing })}, which ends the ${lifetime.scope}`
    : `an await, during which the ${lifetime.scope} can end`;
  return {
    rule: "use-after-await",
    severity: isCertain ? "warning" : "info",
    file,
    at: use.start,
    problem: `uses ${spell(file.flow, use.place)} after ${when}`,
    advice: "Read what it needs before the await.",
  };
}

function leavesBetween({ file }: FunctionValue, start: number, end: number): boolean {
  return file.flow.exits.some((block) => holds(block, start) && !holds(block, end));
}
