// Decides whether a promise is left without a rejection handler, and whether that happens in a timer.

import { covers } from "../../model/lines.js";
import { type PlaceId, TOP_LEVEL } from "../../syntax/flow-facts.js";
import { graphOf } from "../paths/builder.js";
import type { Node } from "../paths/control-flow.js";
import { unmetAt } from "../paths/obligation.js";
import { isIn } from "../paths/regions.js";
import { findAfter } from "../paths/search.js";
import type { Program } from "../program.js";
import {
  derivedAt,
  hasHandler,
  isContinuation,
  isUnawaited,
  parametersGiven,
  sinksOfPromise,
} from "../summaries/promises.js";
import { holdsFor } from "../summaries/summary.js";
import { modelApplies } from "../summaries/timing.js";
import { stringOf } from "../values/constants.js";
import { isElement, originOf } from "../values/definitions.js";
import { type CallSite, callerOf, type FlowFile, type FunctionValue, type Invocation } from "../values/graph.js";
import { type Sink, sinksOf } from "../values/sinks.js";
import { predates } from "./packages.js";

/** `stored`: only saved where other code may await it. `late`: an `await` or `return` can precede its handler. */
export type Loss = { how: "dropped" | "stored" } | { how: "late"; at: Node };

export function lossOf(site: CallSite): Loss | undefined {
  const { file, call } = site;
  const fn = callerOf(site);
  if (call.usage !== "used") return call.usage === "discarded" ? { how: "dropped" } : undefined;
  if (sinksOfPromise(site).length + file.movesOfResult(call).length === 0) return undefined;
  // What the call itself contains, such as the head of a queue that it extends, cannot handle its result.
  const sinks = sinksOfPromise(site).filter(
    (sink) => !isIntoOwnList(file, sink) && !("start" in sink.event && covers(call, sink.event)),
  );
  const [captured] = sinks.filter(({ event }) => event.fn !== call.fn);
  if (captured) {
    // The callback of another promise's `then` runs too late to attach the handler.
    const closure = file.function(captured.event.fn);
    const isLate = sinks.length === 1 && closure.fact.parent === call.fn && isContinuation(closure);
    const [at] = isLate ? graphOf(fn).nodesOf(closure.fact) : [];
    return at && { how: "late", at };
  }
  const takers = new Set<unknown>(sinks.filter((sink) => takesOver(site, sink)).map(({ event }) => event));
  const isMetBy = ({ event }: Node) => takers.has(event);
  const homes = sinks.flatMap((sink) => homeOf(file, sink) ?? []);
  // A stored promise may be awaited elsewhere, so a path that skips the handler here is not reported.
  if (homes.length > 0) {
    const isLasting = homes.every((home) => ["self", "module"].includes(file.rootKindOf(home)));
    return findAfter(fn, call, isMetBy) || !(isLasting || isTimed(fn)) ? undefined : { how: "stored" };
  }
  if (takers.size === 0) return { how: "dropped" };
  const at = unmetAt(fn, { after: call, isMetBy, holders: sinks.map(({ place }) => place), isDueAtAwait: true });
  return at && { how: "late", at };
}

/** The variable, member or collection in which a sink keeps its value. */
function homeOf(file: FlowFile, { kind, event }: Sink): PlaceId | undefined {
  if (kind === "store") return event.to;
  return kind === "argument" && file.hasEffect(event, "stores") ? file.place(event.callee).base : undefined;
}

/** After `pending.push(promise)` on a local list, the list's sinks stand for the promise's. */
function isIntoOwnList(file: FlowFile, sink: Sink): boolean {
  if ((sink.kind !== "argument" && sink.kind !== "receiver") || !file.hasEffect(sink.event, "stores")) return false;
  const list = file.place(file.place(sink.event.callee).base ?? sink.event.callee);
  return list.kind === "local" && list.owner === sink.event.fn;
}

/** Whether a sink takes over responsibility for the rejection. */
function takesOver({ file }: CallSite, sink: Sink): boolean {
  if (
    homeOf(file, sink) !== undefined ||
    (sink.isNested && sink.kind === "receiver" && file.hasEffect(sink.event, "stores"))
  )
    return false;
  if (sink.kind === "read") return sink.isNested || sink.event.place !== sink.place;
  if (sink.kind !== "argument" || sink.isNested || derivedAt(file, sink)) return true;
  const parameters = parametersGiven({ file, call: sink.event }, sink.place);
  return parameters.length === 0 || parameters.some(({ fn, place }) => sinksOf(fn.file, place).length > 0);
}

/** Whether the promise that this call is chained on is also awaited, returned or chained elsewhere. */
export function isReceiverUsedElsewhere({ file, call }: CallSite): boolean {
  const { base } = file.place(call.callee);
  const sinks = base === undefined || !file.hasEffect(call, "continues") ? [] : sinksOf(file, originOf(file, base));
  return sinks.some(({ kind, event }) => event !== call && ["await", "return", "receiver"].includes(kind));
}

export const isTimer = ({ symbol }: Invocation): boolean => symbol?.model.effect === "schedules";
/** Excludes animation frames and debounces, which belong to a page, where an error is only logged. */
export const isPlainTimer = (start: Invocation): boolean => isTimer(start) && !start.symbol?.model.logsErrors;

/** A variable typed as a promise also holds the `Promise` symbol, so the callee must be a global or an import. */
export const isExecutor = ({ file, call, symbol }: Invocation): boolean =>
  symbol?.model.awaitable === true && ["global", "import"].includes(file.rootKindOf(call.callee));

/** Whether a library ignores the promise that its callback returns. A timer does so even when it is awaited. */
export function dropsResult(start: Invocation, program: Program): boolean {
  const { effect, contained, fixedIn, repeats, once, passes, returns, mounts } = start.symbol?.model ?? {};
  if (!start.symbol || !modelApplies(start)) return false;
  if (contained) return predates(program.linksOf(start.file), fixedIn);
  if (isTimer(start) || isExecutor(start)) return true;
  // Many listeners that are only guessed from a name such as `onSave` are in fact awaited.
  if (effect === "registers") return Boolean(repeats || once) || !start.symbol.isGuess || isElement(start.call);
  if (effect === "continues") return !start.symbol.isGuess;
  return (
    effect === "calls" &&
    (mounts !== undefined || ((!returns || passes !== undefined) && isUnawaited(start) && !hasHandler(start)))
  );
}

/** Whether a function is a timer's callback, or is only ever called from one. */
export function isTimed(fn: FunctionValue): boolean {
  return (
    fn.incoming.some((each) => modelApplies(each) && isPlainTimer(each)) || (reachesFromTimer(fn) && !runsOtherwise(fn))
  );
}

const onSameStack = (each: Invocation) => !each.symbol || each.symbol.model.effect === "calls";

export const reachesFromTimer: (fn: FunctionValue) => boolean = holdsFor(({ incoming }) =>
  incoming.some(
    (each) => modelApplies(each) && (isPlainTimer(each) || (onSameStack(each) && reachesFromTimer(callerOf(each)))),
  ),
);

const runsOtherwise: (fn: FunctionValue) => boolean = holdsFor(
  ({ file, id, incoming }) =>
    incoming.length === 0 ||
    file.unitOf(id)?.exported === true ||
    incoming.some((each) => !isPlainTimer(each) && (!onSameStack(each) || runsOtherwise(callerOf(each)))),
);

/**
 * Whether a call is the program itself, whose failure should end the process: a call in a script's main flow, in a
 * file's last two top-level statements, or of a top-level function literal.
 */
export function isProgram({ file, call }: CallSite): boolean {
  if (file.looksLike("scripts", file.path) && callerOf({ file, call }).incoming.every(onSameStack)) return true;
  const isLast =
    call.usage === "discarded" && file.facts.statements.slice(-2).some((statement) => isIn(statement, call));
  return call.fn === TOP_LEVEL && (isLast || file.isFunctionLiteral(call.callee));
}

/** Whether a function only runs when its process is about to end. */
export const runsAtExit = (fn: FunctionValue): boolean =>
  fn.incoming.length > 0 &&
  fn.incoming.every(({ file, call }) => file.looksLike("lastEvents", stringOf(file, call.arguments[0])));
