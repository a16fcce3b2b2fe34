import { uniqueBy } from "../../model/collections.js";
import { spell } from "../../syntax/flow-facts.js";
import type { Analysis } from "../analysis.js";
import { mayHaveAwaited } from "../paths/awaits.js";
import { hasChainedCatch, isInTry } from "../paths/protection.js";
import { calleeName } from "../retention/chain.js";
import { isDropped } from "../summaries/timing.js";
import { callerOf } from "../values/flow-file.js";
import type { FunctionValue, Invocation } from "../values/graph.js";
import type { ShortLivedUse } from "../values/short-lived.js";
import { afterTheEnd } from "./replaced-scope.js";
import type { Hazard, Rule } from "./rule.js";
import { reportedExposures } from "./stale-value.js";
import { firstOnEachPath, isExposed, throwingUses, usesBelow } from "./throwing-uses.js";

const DEEPEST_CALLER = 3;

/** A value that throws once its scope has ended is used after a pause in which it may have. */
export const useAfterAwait: Rule = function* (analysis) {
  const safe = analysis.exposures.filter(({ protection }) => protection !== undefined);
  const known = new Set([...reportedExposures(analysis), ...safe].map(({ use }) => use));
  for (const fn of analysis.leadingToUses) {
    const ended = afterTheEnd(analysis, fn);
    yield* ended;
    if (ended.length === 0 && fn.fact.async && !isCaughtByCallers(fn, DEEPEST_CALLER))
      yield* afterPauses(analysis, fn, known);
  }
};

function* afterPauses(analysis: Analysis, fn: FunctionValue, known: ReadonlySet<unknown>): Generator<Hazard> {
  const isLate = (each: ShortLivedUse, at: number) => mayHaveAwaited(fn, at) && isExposed(analysis, fn, each, at);
  const late = throwingUses(analysis, fn).filter((each) => isLate(each, each.use.start));
  for (const each of firstOnEachPath(fn, late).filter(({ use }) => !known.has(use))) {
    yield hazardOf(fn, each.use.start, `uses ${spell(fn.file.flow, each.use.place)}`, each);
  }
  const calls = fn.outgoing.filter(({ call }) => mayHaveAwaited(fn, call.start));
  for (const invocation of uniqueBy(calls, ({ call }) => call)) {
    const each = usesBelow(analysis, { invocation }).find((below) => isLate(below, invocation.call.start));
    if (!each || known.has(each.use)) continue;
    const used = `uses ${spell(each.user.file.flow, each.use.place)}`;
    const hazard = hazardOf(fn, invocation.call.nameAt, `calls ${calleeName(invocation)}, which ${used},`, each);
    yield { ...hazard, links: [{ file: each.user.file, at: each.use.start, step: used }] };
  }
}

function hazardOf({ file }: FunctionValue, at: number, what: string, { lifetime }: ShortLivedUse): Hazard {
  return {
    rule: "use-after-await",
    severity: "info",
    file,
    at,
    problem: `${what} after an await, during which the ${lifetime.scope} can end`,
    advice: "Read what it needs before the await.",
  };
}

function isCaughtByCallers({ incoming }: FunctionValue, depth: number): boolean {
  const catches = (invocation: Invocation) =>
    hasChainedCatch(invocation) ||
    (!invocation.symbol &&
      !isDropped(invocation) &&
      (isInTry(callerOf(invocation), invocation.call.start) || isCaughtByCallers(callerOf(invocation), depth - 1)));
  return depth > 0 && incoming.length > 0 && incoming.every(catches);
}
