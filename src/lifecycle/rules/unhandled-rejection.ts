import { covers } from "../../model/lines.js";
import { type CallFact, TOP_LEVEL } from "../../syntax/flow-facts.js";
import { seemsCaught } from "../paths/protection.js";
import { calleeName } from "../retention/chain.js";
import { chainFrom, isLeftAlone, isLeftRunning, stillHolds } from "../summaries/timing.js";
import { callerOf } from "../values/flow-file.js";
import type { FunctionValue, Invocation } from "../values/graph.js";
import { runsInProcess } from "../values/process.js";
import { kindOfSlot } from "./escape.js";
import { type Rejection, rejectionAt, rejectionOf, targetsOf } from "./rejections.js";
import { filesAskingFor, type Hazard, type Rule } from "./rule.js";

const RULE = "unhandled-rejection";
const ADVICE = "Catch the error in the callback.";

/** A promise that can reject and that nothing waits for. From a timer, that ends the process with no caller to blame. */
export const unhandledRejection: Rule = function* (analysis) {
  for (const file of filesAskingFor(analysis, RULE)) {
    const isInProcess = analysis.program.roles.roleOf(file.path) === "source" && runsInProcess(file);
    for (const fn of file.functions) yield* hazardsIn(fn, isInProcess);
  }
};

function* hazardsIn(fn: FunctionValue, isInProcess: boolean): Generator<Hazard> {
  const starts = fn.incoming.filter((each) => stillHolds(each) && !each.symbol?.model.contained);
  const timer = starts.find(isTimer);
  const start = timer ?? starts.find((each) => isExecutor(each) || (isInProcess && dropsResult(each)));
  const rejection = start && fn.fact.async ? rejectionOf(fn) : undefined;
  if (start && rejection && (timer || rejection.isShown || start.symbol?.model.awaitable))
    yield asyncCallback(start, rejection);
  else {
    const isBelowTimer = starts.some((each) => !each.symbol && isTimerCallback(callerOf(each)));
    yield* droppedPromises(fn, timer, timer ? isPlainTimer(timer) : isBelowTimer, isInProcess);
  }
}

/** A variable that is declared as a promise holds the type too, and is no constructor. */
const isExecutor = ({ file, call, symbol }: Invocation) =>
  symbol?.model.awaitable === true && ["global", "import"].includes(kindOfSlot(file, call.callee));

/** An emitter or a `forEach` does nothing with what its callback gives. */
function dropsResult(start: Invocation): boolean {
  const { effect, repeats } = start.symbol?.model ?? {};
  return Boolean((effect === "registers" && repeats) || (effect === "calls" && isLeftRunning(start)));
}

function asyncCallback(start: Invocation, rejection: Rejection): Hazard {
  const { file } = start.target;
  const { call } = rejection;
  const what = call
    ? `a rejection of ${calleeName({ file, call })}`
    : `what it throws on line ${file.lineAt(rejection.start)}`;
  return {
    rule: RULE,
    severity: isPlainTimer(start) ? "warning" : "info",
    file,
    at: start.file === file ? start.call.nameAt : (call?.nameAt ?? rejection.start),
    problem: `the callback is async and runs from ${calleeName(start)}, so nothing handles ${what}`,
    advice: ADVICE,
    subject: start.target,
  };
}

function* droppedPromises(
  fn: FunctionValue,
  timer: Invocation | undefined,
  isTimed: boolean,
  isInProcess: boolean,
): Generator<Hazard> {
  const { file } = fn;
  const mayGivePromise = (call: CallFact) =>
    isTimed || file.valuesOf(call.callee).length > 0 || file.libraryCalls.has(call);
  for (const call of file.within(fn.id, "calls").filter(mayGivePromise)) {
    const { usage } = chainFrom(file, call).at(-1) ?? call;
    const isLost =
      usage === "discarded" || (timer !== undefined && (usage === "returned" || isLeftAlone({ file, call })));
    const rejection = isLost ? rejectionAt(file, call) : undefined;
    if (!rejection) continue;
    const targets = targetsOf(file, call);
    if (targets.length === 0 && !isTimed && !rejection.isShown) continue;
    const isOwnFault =
      rejection.isShown || targets.filter((target) => rejectionOf(target)).length * 2 >= targets.length;
    const isSerious =
      seemsCaught({ file, call }) ||
      (isTimed && (timer !== undefined || targets.length === 0 || rejection.isShown)) ||
      (isInProcess && !isProgram(fn, call) && (rejection.isShown || !isWaived(fn, call)));
    yield {
      rule: RULE,
      severity: isOwnFault && isSerious ? "warning" : "info",
      file,
      at: call.nameAt,
      problem: `drops the promise of ${calleeName({ file, call })}${isTimed ? " in a timer" : ""}, so nothing handles its rejection`,
      advice: "Await it, or add a catch.",
      subject: timer && fn,
    };
  }
}

/** With `void`, its author says that the promise is dropped on purpose. */
const isWaived = ({ file }: FunctionValue, { start }: CallFact) => /\bvoid$/.test(file.code.before(start));

/** The last thing that a script starts is the script itself, whose failure should end the process. */
function isProgram({ file, id }: FunctionValue, call: CallFact): boolean {
  const isLast = file.facts.statements.slice(-2).some((statement) => covers(statement, call));
  return id === TOP_LEVEL && (isLast || file.isFunctionLiteral(call.callee));
}

const isPlainTimer = ({ symbol }: Invocation) => !symbol?.model.logsErrors;

function isTimerCallback({ incoming }: FunctionValue): boolean {
  return incoming.some((each) => stillHolds(each) && isTimer(each));
}

/** One that is waited for counts too, since what waits for it never sees its errors. */
const isTimer = ({ symbol }: Invocation) => symbol?.model.effect === "schedules";
