import { TOP_LEVEL } from "../../syntax/flow-facts.js";
import { graphOf } from "../paths/builder.js";
import type { Node } from "../paths/control-flow.js";
import { unmetAt } from "../paths/obligation.js";
import { isIn } from "../paths/regions.js";
import type { Program } from "../program.js";
import {
  derivedAt,
  hasHandler,
  isContinuation,
  isLeftAlone,
  parametersGiven,
  sinksOfPromise,
} from "../summaries/promises.js";
import { holdsFor } from "../summaries/summary.js";
import { stillHolds } from "../summaries/timing.js";
import { originOf } from "../values/definitions.js";
import { type CallSite, callerOf, type FlowFile, type FunctionValue, type Invocation } from "../values/graph.js";
import { type Sink, sinksOf } from "../values/sinks.js";
import { predates } from "./packages.js";

/** `stored`: it is only put where other code may come for it. `late`: an `await` or a `return` can come before its handler. */
export type Loss = { how: "dropped" | "stored" } | { how: "late"; at: Node };

export function lossOf(site: CallSite): Loss | undefined {
  const { file, call } = site;
  if (call.usage !== "used") return call.usage === "discarded" ? { how: "dropped" } : undefined;
  const sinks = sinksOfPromise(site).filter((sink) => !isIntoOwnList(file, sink));
  if (sinksOfPromise(site).length + file.movesOfResult(call).length === 0) return undefined;
  const [captured] = sinks.filter(({ event }) => event.fn !== call.fn);
  if (captured) {
    // The callback of a `then` on something else runs too late to be its handler.
    const { fact } = file.function(captured.event.fn);
    const isLate = sinks.length === 1 && fact.parent === call.fn && isContinuation(file.function(captured.event.fn));
    const [at] = isLate ? graphOf(callerOf(site)).nodesOf(fact) : [];
    return at && { how: "late", at };
  }
  const takers = sinks.filter((sink) => takesOver(site, sink));
  if (takers.length === 0) return { how: sinks.length === 0 ? "dropped" : "stored" };
  const events = new Set<unknown>(takers.map(({ event }) => event));
  const isMetBy = ({ event }: Node) => events.has(event);
  // One that is stored may be waited for elsewhere on the paths that leave it here.
  const at = unmetAt(callerOf(site), {
    after: call,
    isMetBy,
    holders: sinks.map(({ place }) => place),
    isDueAtAwait: true,
  });
  return at && !sinks.some(({ kind }) => kind === "store") ? { how: "late", at } : undefined;
}

/** As in `pending.push(promise)`, after which the sinks of the function's own list are the promise's too. */
function isIntoOwnList(file: FlowFile, sink: Sink): boolean {
  if ((sink.kind !== "argument" && sink.kind !== "receiver") || !file.hasEffect(sink.event, "stores")) return false;
  const list = file.place(file.place(sink.event.callee).base ?? sink.event.callee);
  return list.kind === "local" && list.owner === sink.event.fn;
}

/** Whether a sink answers for the rejection from there on. */
function takesOver({ file }: CallSite, sink: Sink): boolean {
  if (sink.kind === "store") return false;
  if (sink.kind === "read") return sink.isNested || sink.event.place !== sink.place;
  if (sink.kind !== "argument" || sink.isNested || derivedAt(file, sink)) return true;
  const parameters = parametersGiven({ file, call: sink.event }, sink.place);
  return parameters.length === 0 || parameters.some(({ fn, place }) => sinksOf(fn.file, place).length > 0);
}

/** The code waits for this call's promise, or for the one that the call is made on, or handles that. */
export function isWaitedForBeside({ file, call }: CallSite): boolean {
  const { base } = file.place(call.callee);
  const sinks = base === undefined ? [] : sinksOf(file, originOf(file, base));
  return sinks.some(
    ({ kind, event }) => event !== call && (kind === "await" || kind === "return" || kind === "receiver"),
  );
}

export const isTimer = ({ symbol }: Invocation): boolean => symbol?.model.effect === "schedules";
/** Animation frames and debounces belong to a page, where an error is only logged. */
export const isPlainTimer = (start: Invocation): boolean => isTimer(start) && !start.symbol?.model.logsErrors;

/** A variable that is declared as a promise holds the type too, and is no constructor. */
export const isExecutor = ({ file, call, symbol }: Invocation): boolean =>
  symbol?.model.awaitable === true && ["global", "import"].includes(file.rootKindOf(call.callee));

/** Whether a library does nothing with the promise that its callback gives. A timer does not even where it is waited for. */
export function dropsResult(start: Invocation, program: Program): boolean {
  const { effect, contained, fixedIn, repeats, once, passes, returns, mounts } = start.symbol?.model ?? {};
  if (!start.symbol || !stillHolds(start)) return false;
  if (contained) return predates(program.linksOf(start.file), fixedIn);
  if (isTimer(start) || isExecutor(start)) return true;
  // Of the listeners that are only guessed by a name such as `onSave`, many are awaited.
  if (effect === "registers") return Boolean(repeats || once) || !start.symbol.isGuess;
  if (effect === "continues") return !start.symbol.isGuess;
  return (
    effect === "calls" &&
    (mounts !== undefined || ((!returns || passes !== undefined) && isLeftAlone(start) && !hasHandler(start)))
  );
}

/** It only ever runs on the stack of a timer. */
export function isTimed(fn: FunctionValue): boolean {
  return (
    fn.incoming.some((each) => stillHolds(each) && isPlainTimer(each)) || (reachesFromTimer(fn) && !runsOtherwise(fn))
  );
}

const onSameStack = (each: Invocation) => !each.symbol || each.symbol.model.effect === "calls";

export const reachesFromTimer: (fn: FunctionValue) => boolean = holdsFor(({ incoming }) =>
  incoming.some(
    (each) => stillHolds(each) && (isPlainTimer(each) || (onSameStack(each) && reachesFromTimer(callerOf(each)))),
  ),
);

const runsOtherwise: (fn: FunctionValue) => boolean = holdsFor(
  ({ file, id, incoming }) =>
    incoming.length === 0 ||
    file.unitOf(id)?.exported === true ||
    incoming.some((each) => !isPlainTimer(each) && (!onSameStack(each) || runsOtherwise(callerOf(each)))),
);

/** What a command runs, or the last thing that any script starts, is the program itself, whose failure should end the process. */
export function isProgram({ file, call }: CallSite): boolean {
  if (file.looksLike("scripts", file.path) && callerOf({ file, call }).incoming.every(onSameStack)) return true;
  const isLast = file.facts.statements.slice(-2).some((statement) => isIn(statement, call));
  return call.fn === TOP_LEVEL && (isLast || file.isFunctionLiteral(call.callee));
}
