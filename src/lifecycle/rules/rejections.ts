// Whether a promise can reject, by the code that makes it.
import { remember } from "../../model/collections.js";
import { holds, type Span } from "../../model/lines.js";
import type { CallFact } from "../../syntax/flow-facts.js";
import { hasChainedCatch, isInTry, usesIn } from "../paths/protection.js";
import { chainFrom } from "../summaries/timing.js";
import type { FlowFile } from "../values/flow-file.js";
import { type FunctionValue, type Invocation, isFunction } from "../values/graph.js";

const DEEPEST_CALL = 3;

/** A `throw`, or a call whose rejection a function takes over. */
export interface Rejection extends Span {
  call?: CallFact;
  /** The code shows a way to fail. Else only a function that cannot be followed may. */
  isShown: boolean;
}

const known = new WeakMap<FunctionValue, Map<number, { rejection?: Rejection }>>();

/** The best reason why the promise that a function gives can reject. */
export function rejectionOf(fn: FunctionValue, depth = DEEPEST_CALL): Rejection | undefined {
  const byDepth = remember(known, fn, () => new Map());
  return remember(byDepth, depth, () => ({ rejection: findRejection(fn, depth) })).rejection;
}

function findRejection(fn: FunctionValue, depth: number): Rejection | undefined {
  const { file, id, fact } = fn;
  const thrown = fact.async ? file.within(id, "throws").find(({ start }) => !isInTry(fn, start)) : undefined;
  if (thrown) return { ...thrown, isShown: true };
  let doubt: Rejection | undefined;
  for (const call of file.within(id, "calls")) {
    const last = chainFrom(file, call).at(-1) ?? call;
    const isAwaited = file.within(id, "awaits").some((each) => holds(each, call.start) && each.end === last.end);
    // A `try` does not see the rejection of a promise that is only returned.
    if (last.usage !== "returned" && (!isAwaited || isInTry(fn, call.start))) continue;
    const found = rejectionAt(file, call, isAwaited || (fact.async && isInTry(fn, call.start)), depth);
    if (found?.isShown) return found;
    doubt ??= found;
  }
  return doubt;
}

/** What an unknown function gives is known to be a promise where it is awaited, or by the `then` on it. */
export function rejectionAt(
  file: FlowFile,
  call: CallFact,
  isAwaited = false,
  depth = DEEPEST_CALL,
): Rejection | undefined {
  if (hasChainedCatch({ file, call })) return undefined;
  const reason = (isShown: boolean) => ({ start: call.start, end: call.end, call, isShown });
  const targets = targetsOf(file, call);
  if (targets.length > 0) {
    const below =
      depth > 0
        ? targets
            .filter((target) => !asksForNoPromise(target, file, call))
            .flatMap((target) => rejectionOf(target, depth - 1) ?? [])
        : [];
    // A helper that runs all sorts of functions is not at fault for the few that reject.
    if (below.length > 0) return reason(below.filter(({ isShown }) => isShown).length * 2 >= targets.length);
    // An async function that waits for nothing can still throw, which only counts right below the function in question.
    const mayFail = (target: FunctionValue) => (!target.fact.async || depth === DEEPEST_CALL) && givesUnknown(target);
    return isAwaited && targets.some(mayFail) ? reason(false) : undefined;
  }
  const models = file.modelsOf(call);
  if (models.some(({ rejects }) => rejects) || isRejectable(file, call)) return reason(true);
  if (models.some(({ catches }) => catches) && hasFailingHandler(file, call, depth)) return reason(true);
  if (cannotReject(file, call)) return undefined;
  const [, next] = chainFrom(file, call);
  const isContinued = next !== undefined && file.modelsOf(next).some(({ effect }) => effect === "continues");
  return isAwaited || (isContinued && models.length === 0) ? reason(false) : undefined;
}

export function targetsOf(file: FlowFile, call: CallFact): FunctionValue[] {
  // What a debounced function's callers get is no promise of the function inside.
  const isWrapped = ({ incoming }: FunctionValue) => incoming.some(({ symbol }) => symbol?.model.fresh);
  return file.invocationsAt(call).flatMap(({ symbol, target }) => (symbol || isWrapped(target) ? [] : [target]));
}

/** It gives a promise only under a test of its last parameter, and this call has a callback or a flag for that. */
function asksForNoPromise(target: FunctionValue, file: FlowFile, { arguments: given }: CallFact): boolean {
  const [last, parameter] = [given.at(-1), target.fact.parameters.at(-1)?.place];
  if (!last || target.fact.async) return false;
  const isFlag = given.length === target.fact.parameters.length && file.textOf(last) === "true";
  if (!isFlag && !file.valuesOf(last.place ?? -1).some(isFunction)) return false;
  const tests = target.file
    .within(target.id, "guards")
    .filter(({ condition }) => usesIn(target, condition).some(({ place }) => place === parameter));
  const promises = target.file
    .within(target.id, "calls")
    .filter((call) => call.usage === "returned" && isRejectable(target.file, call));
  return promises.length > 0 && promises.every((call) => tests.some((guard) => holds(guard, call.start)));
}

/** It calls what cannot be followed, and catches nothing. */
function givesUnknown({ file, id }: FunctionValue): boolean {
  const isSafe = (call: CallFact) =>
    file.modelled(call).length > 0 ||
    hasChainedCatch({ file, call }) ||
    file.place(file.slotOf(call.callee)).kind === "global";
  return file.within(id, "tries").length === 0 && !file.within(id, "calls").every(isSafe);
}

/** A new promise whose executor uses the means to reject it. */
function isRejectable(file: FlowFile, call: CallFact): boolean {
  return file.invocationsAt(call).some(({ symbol, target }) => {
    const reject = target.fact.parameters[1]?.place;
    return symbol?.model.awaitable && reject !== undefined && target.file.usesOf(reject).length > 0;
  });
}

/** What a catch handler starts, such as a retry, has no handler of its own. */
function hasFailingHandler(file: FlowFile, call: CallFact, depth: number): boolean {
  const fails = ({ target }: Invocation) => {
    const rejection = rejectionOf(target, depth - 1);
    return rejection?.call !== undefined && rejection.isShown;
  };
  return depth > 0 && file.invocationsAt(call).some(fails);
}

function cannotReject(file: FlowFile, call: CallFact): boolean {
  return file
    .modelsOf(call)
    .some(({ catches, effect, settles, awaitable }) => catches || effect === "continues" || settles || awaitable);
}
