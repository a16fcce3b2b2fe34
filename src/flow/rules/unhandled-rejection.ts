import { holds } from "../../model/lines.js";
import type { CallFact } from "../../syntax/flow-facts.js";
import { calleeName } from "../chain.js";
import { callerOf, type FlowFile } from "../flow-file.js";
import type { FunctionValue } from "../graph.js";
import { hasChainedCatch, isInTry } from "../protection.js";
import { chainFrom, detachment, stillHolds } from "../timing.js";
import { filesAskingFor, type Hazard, type Rule } from "./rule.js";

const RULE = "unhandled-rejection";
const DEEPEST_CALL = 3;
const ADVICE = "Catch the error in the callback.";

/** A promise that can reject and that nothing waits for. From a timer, that ends the process with no caller to blame. */
export const unhandledRejection: Rule = function* (analysis) {
  for (const file of filesAskingFor(analysis, RULE)) {
    for (const fn of file.functions) yield* hazardsIn(fn);
  }
};

function* hazardsIn(fn: FunctionValue): Generator<Hazard> {
  const { file } = fn;
  const starts = fn.incoming.filter((each) => stillHolds(each) && !each.symbol?.model.contained);
  const timer = starts.find((each) => detachment(each) === "schedules");
  const awaited = timer && fn.fact.async ? rejectingCall(fn, DEEPEST_CALL) : undefined;
  if (timer && awaited) {
    const here = timer.file === file;
    const problem = `is async and runs from ${calleeName(timer)}, so nothing handles a rejection of ${calleeName({ file, call: awaited })}`;
    yield {
      rule: RULE,
      severity: "warning",
      file,
      at: here ? timer.call.nameAt : awaited.nameAt,
      problem: `the callback ${problem}`,
      advice: ADVICE,
      subject: fn,
    };
    return;
  }
  const isTimed = timer !== undefined || starts.some((each) => !each.symbol && isTimerCallback(callerOf(each)));
  for (const call of file.within(fn.id, "calls")) {
    const [, next, ...later] = chainFrom(file, call);
    const { usage } = later.at(-1) ?? next ?? call;
    const isLost = usage === "discarded" || (usage === "returned" && timer !== undefined);
    if (!isLost || hasChainedCatch({ file, call })) continue;
    const targets = targetsOf(fn, call);
    // What an unknown function gives is known to be a promise by the `then` on it.
    const isContinued = next !== undefined && file.modelsOf(next).some(({ effect }) => effect === "continues");
    const isUnknownPromise = isTimed && isContinued && targets.length === 0 && file.modelled(call).length === 0;
    if (!isUnknownPromise && !targets.some((target) => target.fact.async && rejectingCall(target, DEEPEST_CALL)))
      continue;
    const problem = `drops the promise of ${calleeName({ file, call })}${isTimed ? " in a timer" : ""}, so nothing handles its rejection`;
    yield {
      rule: RULE,
      severity: timer || isUnknownPromise ? "warning" : "info",
      file,
      at: call.nameAt,
      problem,
      advice: "Await it, or add a catch.",
      subject: timer && fn,
    };
  }
}

function isTimerCallback({ incoming }: FunctionValue): boolean {
  return incoming.some((each) => stillHolds(each) && detachment(each) === "schedules");
}

function targetsOf({ file }: FunctionValue, call: CallFact): FunctionValue[] {
  return file.invocationsAt(call).flatMap(({ symbol, target }) => (symbol ? [] : [target]));
}

/** An awaited call outside any `try`, of something that is not known to catch its own errors. */
function rejectingCall(fn: FunctionValue, depth: number): CallFact | undefined {
  const { file, id } = fn;
  const isWaitedFor = (call: CallFact) =>
    file
      .within(id, "awaits")
      .some((each) => holds(each, call.start) && each.end === (chainFrom(file, call).at(-1) ?? call).end);
  return file.within(id, "calls").find((call) => {
    if (!isWaitedFor(call) || isInTry(fn, call.start) || hasChainedCatch({ file, call }) || cannotReject(file, call))
      return false;
    const targets = targetsOf(fn, call);
    if (targets.length === 0) return true;
    return (
      depth > 0 && targets.some((target) => (target.fact.async ? rejectingCall(target, depth - 1) : !isSleep(target)))
    );
  });
}

function cannotReject(file: FlowFile, call: CallFact): boolean {
  return file.modelled(call).some(({ symbol: { model }, subjects }) => {
    const takesNoReject = subjects.every(({ values }) =>
      values.every((value) => value.kind === "function" && value.fact.parameters.length < 2),
    );
    return model.catches || model.effect === "continues" || model.settles || (model.awaitable && takesNoReject);
  });
}

function isSleep({ file, id }: FunctionValue): boolean {
  return file.within(id, "calls").every((call) => cannotReject(file, call));
}
