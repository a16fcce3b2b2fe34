import { uniqueBy } from "../../model/collections.js";
import { holds, type Span } from "../../model/lines.js";
import { spell } from "../../syntax/flow-facts.js";
import type { Analysis } from "../analysis.js";
import { awaitBefore, cleanupAround, mayHaveAwaited } from "../awaits.js";
import { calleeName } from "../chain.js";
import { callerOf } from "../flow-file.js";
import type { FunctionValue, Invocation } from "../graph.js";
import { hasChainedCatch, isInTry } from "../protection.js";
import type { ShortLivedUse } from "../short-lived.js";
import { detachment, isDropped, stillHolds } from "../timing.js";
import { afterTheEnd } from "./replaced-scope.js";
import type { Hazard, Rule } from "./rule.js";
import { reportedExposures } from "./stale-value.js";

const DEEPEST_CALL = 3;

/** A value that throws once its scope has ended is used after a pause in which it may have. */
export const useAfterAwait: Rule = function* (analysis) {
  const safe = analysis.exposures.filter(({ protection }) => protection !== undefined);
  const known = new Set([...reportedExposures(analysis), ...safe].map(({ use }) => use));
  for (const fn of [...analysis.program.files.values()].flatMap(({ functions }) => functions)) {
    if (!fn.fact.async) continue;
    const own = throwingUses(analysis, fn);
    const ended = own.flatMap((each) => afterTheEnd(fn, each) ?? []);
    yield* ended.slice(0, 1);
    if (ended.length > 0 || isCaughtByCallers(fn, DEEPEST_CALL)) continue;
    const late = own.filter((each) => mayHaveAwaited(fn, each.use.start) && isExposed(analysis, fn, each));
    const direct = firstOnEachPath(fn, late).filter(({ use }) => !known.has(use));
    for (const each of direct) yield hazardOf(fn, each.use.start, `uses ${spell(fn.file.flow, each.use.place)}`, each);
    const calls = fn.outgoing.filter(({ call }) => mayHaveAwaited(fn, call.start));
    for (const invocation of uniqueBy(calls, ({ call }) => call)) {
      const [user, each] = usesBelow(analysis, invocation, DEEPEST_CALL)[0] ?? [];
      if (!user || !each || known.has(each.use)) continue;
      const used = `uses ${spell(user.file.flow, each.use.place)}`;
      const hazard = hazardOf(fn, invocation.call.nameAt, `calls ${calleeName(invocation)}, which ${used},`, each);
      yield { ...hazard, links: [{ file: user.file, at: each.use.start, step: used }] };
    }
  }
};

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

function throwingUses({ shortLivedUses }: Analysis, fn: FunctionValue): ShortLivedUse[] {
  return shortLivedUses.get(fn)?.filter(({ lifetime }) => lifetime.throws) ?? [];
}

function isExposed({ liveness }: Analysis, fn: FunctionValue, { use, value }: ShortLivedUse, at = use.start): boolean {
  return !isInTry(fn, at) && !liveness.checkBefore(fn, at, value);
}

/** If one use throws, those that can only come after it never run. */
function firstOnEachPath(fn: FunctionValue, uses: readonly ShortLivedUse[]): ShortLivedUse[] {
  const { file, id } = fn;
  const branches = [
    ...file.within(id, "guards").map(({ start, end, rest = end }) => ({ start, end: rest })),
    ...file.within(id, "tries").map(({ handler }) => handler),
  ];
  const first: { found: ShortLivedUse; pause: Span | undefined; cleanup: Span | undefined }[] = [];
  for (const found of uses) {
    const at = found.use.start;
    const [pause, cleanup] = [awaitBefore(fn, at), cleanupAround(fn, at)];
    const isPreceded = first.some(
      (earlier) =>
        earlier.pause === pause &&
        earlier.cleanup === cleanup &&
        branches.every((branch) => !holds(branch, earlier.found.use.start) || holds(branch, at)),
    );
    if (!isPreceded) first.push({ found, pause, cleanup });
  }
  return first.map(({ found }) => found);
}

/** The first use that a call leads to at once, in its function or in one below. */
function usesBelow(analysis: Analysis, invocation: Invocation, depth: number): [FunctionValue, ShortLivedUse][] {
  const { call, target } = invocation;
  if (depth === 0 || detachment(invocation) || !stillHolds(invocation) || hasChainedCatch(invocation)) return [];
  const isAtOnce = (at: number) => !awaitBefore(target, at);
  const own = throwingUses(analysis, target).find(
    (each) => isAtOnce(each.use.start) && isExposed(analysis, target, each),
  );
  const found: [FunctionValue, ShortLivedUse][] = own
    ? [[target, own]]
    : target.outgoing
        .filter((each) => isAtOnce(each.call.start))
        .flatMap((each) => usesBelow(analysis, each, depth - 1));
  return found.filter(([, each]) => isExposed(analysis, callerOf(invocation), each, call.start));
}

function isCaughtByCallers({ incoming }: FunctionValue, depth: number): boolean {
  const catches = (invocation: Invocation) =>
    hasChainedCatch(invocation) ||
    (!invocation.symbol &&
      !isDropped(invocation) &&
      (isInTry(callerOf(invocation), invocation.call.start) || isCaughtByCallers(callerOf(invocation), depth - 1)));
  return depth > 0 && incoming.length > 0 && incoming.every(catches);
}
