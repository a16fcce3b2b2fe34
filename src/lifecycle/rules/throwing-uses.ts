// The uses of values that throw once their scope has ended, in a function or just below it.
import { holds, type Span } from "../../model/lines.js";
import type { Analysis } from "../analysis.js";
import { awaitBefore, cleanupAround } from "../paths/awaits.js";
import { branchesOf, hasChainedCatch, isInTry } from "../paths/protection.js";
import { detachment, stillHolds } from "../summaries/timing.js";
import type { FunctionValue, Invocation } from "../values/graph.js";
import type { ShortLivedUse } from "../values/short-lived.js";
import type { Context } from "../values/witness.js";

const DEEPEST_CALL = 3;

export interface UseBelow extends ShortLivedUse {
  user: FunctionValue;
  /** The calls that lead there. */
  context: Context;
}

export function throwingUses({ shortLivedUses }: Analysis, fn: FunctionValue): ShortLivedUse[] {
  return shortLivedUses.get(fn)?.filter(({ lifetime }) => lifetime.throws) ?? [];
}

/** Whether nothing in a function protects a use at an offset. */
export function isExposed({ liveness }: Analysis, fn: FunctionValue, { value }: ShortLivedUse, at: number): boolean {
  return !isInTry(fn, at) && !liveness.checkBefore(fn, at, value);
}

/** The first unprotected uses that a call leads to at once, in its function or in those below. */
export function usesBelow(analysis: Analysis, context: Context, depth = DEEPEST_CALL): UseBelow[] {
  const { invocation } = context;
  const { target: user } = invocation;
  if (depth === 0 || !analysis.leadingToUses.has(user)) return [];
  if (detachment(invocation) || !stillHolds(invocation) || hasChainedCatch(invocation)) return [];
  const isAtOnce = (at: number) => !awaitBefore(user, at);
  const own = throwingUses(analysis, user).find(
    (each) => isAtOnce(each.use.start) && isExposed(analysis, user, each, each.use.start),
  );
  if (own) return [{ ...own, user, context }];
  const through = (inner: Invocation) =>
    usesBelow(analysis, { invocation: inner, outer: context }, depth - 1).filter((each) =>
      isExposed(analysis, user, each, inner.call.start),
    );
  return user.outgoing.filter(({ call }) => isAtOnce(call.start)).flatMap(through);
}

/** If one use throws, those that can only come after it never run. */
export function firstOnEachPath<Found extends ShortLivedUse>(fn: FunctionValue, uses: readonly Found[]): Found[] {
  const { file, id } = fn;
  const branches = [
    ...file.within(id, "guards").flatMap(branchesOf),
    ...file.within(id, "tries").map(({ handler }) => handler),
  ];
  const first: { found: Found; pause: Span | undefined; cleanup: Span | undefined }[] = [];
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
