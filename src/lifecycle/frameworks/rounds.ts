// What is over by the end of a loop's round, and what goes on into the next.
import { isLate } from "../../languages/library-model.js";
import type { Loop } from "../../syntax/control-facts.js";
import type { CallFact, Move, PlaceId } from "../../syntax/flow-facts.js";
import { isDeclaredIn, isIn, leaves, precedesLoop } from "../paths/regions.js";
import { findAfter } from "../paths/search.js";
import { isWaitedFor, stillHolds } from "../summaries/timing.js";
import {
  type CallSite,
  type Cell,
  calleeName,
  callerOf,
  type FlowFile,
  type FunctionValue,
  type Invocation,
} from "../values/graph.js";
import { sinksOf, sinksOfResult } from "../values/sinks.js";
import { type Closure, keepingCalls, seemsToKeep, sinksOfClosure } from "./closures.js";

export interface Fate {
  /** Else it is unknown. */
  isLate: boolean;
  how: string;
  /** The call after which the closure's late part starts. */
  after?: CallFact;
}

/** Whether a library call holds on to what it is given past the round of the innermost loop. */
export function keepsArguments(site: CallSite, [loop]: readonly Loop[]): boolean {
  const { file, call } = site;
  if (file.hasEffect(call, "stores") || file.modelsOf(call).some(({ returns }) => returns === "$list")) return true;
  return file.hasEffect(call, "spawns") && !isWaitedFor(site, loop);
}

/** What becomes of a closure, unless it is over before the next round. */
export function fateOf(closure: Closure, loops: readonly Loop[]): Fate | undefined {
  const { file, fn, value } = closure;
  const { event } = closure;
  if (!fn)
    return "kind" in event && outlastsRound(file, value, event, loops)
      ? { isLate: true, how: "is consumed later" }
      : undefined;
  const invocations = fn.incoming.filter(stillHolds);
  const late = invocations.find(({ symbol }) => isLate(symbol?.model.effect) || symbol?.model.effect === "defers");
  if (late) {
    const round = callerOf(late) === closure.home ? loops[0] : undefined;
    const isWaited = late.symbol?.model.effect === "spawns" && isWaitedFor(late, round);
    return late.call.usage === "awaited" || isWaited ? undefined : runsLater(late);
  }
  const pending = invocations.find((each) => isLeftPending(each, loops));
  if (pending) return pending.symbol ? runsLater(pending) : { isLate: true, how: "is not awaited in its round" };
  const after = file
    .within(fn.id, "calls")
    .find((call) => file.says(call, "suspends") && file.rootKindOf(call.callee) === "parameter");
  if (after) return { isLate: true, how: `goes on later, after ${calleeName({ file, call: after })}`, after };
  if (isKept(closure, fn, loops)) return { isLate: true, how: "is kept for later" };
  return invocations.length > 0 ? undefined : { isLate: false, how: "may be kept for later" };
}

const runsLater = (site: CallSite): Fate => ({ isLate: true, how: `runs later, through ${calleeName(site)}` });

/** The call only makes a coroutine or a lazy sequence, and that outlasts the round. */
function isLeftPending({ file, call, symbol, target }: Invocation, loops: readonly Loop[]): boolean {
  const isPending = symbol ? symbol.model.lazy : target.fact.async;
  if (!isPending || call.usage !== "used" || !loops.some((loop) => isIn(loop, call))) return false;
  return outlastsRound(file, call.results[0], call, loops);
}

/** A lazy value goes into a task, a collection or a field, or the next round wraps it: `rows = filter(test, rows)`. */
function outlastsRound(
  file: FlowFile,
  value: PlaceId | undefined,
  maker: CallFact | Loop,
  loops: readonly Loop[],
): boolean {
  const inputs = "callee" in maker ? file.usesIn(maker) : file.usesIn(maker.lazy?.eager ?? maker);
  if (
    file
      .movesOutOf(value ?? -1)
      .some(({ to }) => inputs.some(({ place }) => place === to || file.place(place).base === to))
  )
    return true;
  return sinksOf(file, value).some((sink) => {
    if (sink.isSettled) return false;
    if (sink.kind === "store") return isStoredOutside(file, sink.event, loops);
    if (sink.kind !== "argument" || sink.isNested || sink.event.usage === "awaited") return false;
    const site = { file, call: sink.event };
    // `extend` and `update` go through what they are given.
    if (file.says(sink.event, "consumes")) return false;
    const isTaskKept = () =>
      sinksOfResult(site).some((each) => each.kind === "argument" && file.hasEffect(each.event, "stores"));
    return keepsArguments(site, loops) || (file.hasEffect(sink.event, "spawns") && isTaskKept());
  });
}

function isKept(closure: Closure, fn: FunctionValue, loops: readonly Loop[]): boolean {
  const { file, home } = closure;
  const wholes = wholesWith(closure, loops);
  const carries = (place: PlaceId | undefined) =>
    place !== undefined && (file.cell(place).holds(fn) || wholes.has(place));
  const calls = file.within(home.id, "calls");
  const given = sinksOfClosure(closure).flatMap((sink) => (sink.kind === "argument" ? sink.event : []));
  const takers = [...given, ...calls.filter((call) => call.arguments.some(({ place }) => carries(place)))];
  const senders = calls.filter(
    (call) =>
      isIn(call, fn.fact) && call.arguments.some(({ place }) => place !== undefined && liesIn(file.cell(place), fn)),
  );
  // A round that waits after handing it over may well be done with it by its end.
  const isLeftThere = (call: CallFact) =>
    !findAfter(home, call, ({ kind }) => kind === "await", loops[0] && leaves(loops[0]));
  const keepers = [...keepingCalls(closure), ...takers.filter((call) => seemsToKeep(file, call))];
  return (
    [...takers, ...senders].some((call) => keepsArguments({ file, call }, loops)) ||
    keepers.some((call) => isLeftThere(call) && !wrapsForRound(file, call)) ||
    file.flow.moves.some(
      (move) => file.place(move.to).base !== undefined && carries(move.from) && isStoredOutside(file, move, loops),
    )
  );
}

/** As in `test = Condition(closure)`, where only the new object has the closure, and the round does nothing to keep that. */
function wrapsForRound(file: FlowFile, call: CallFact): boolean {
  const [given, other] = call.arguments;
  if (other || given?.name || file.place(call.callee).base !== undefined || file.movesOfResult(call).length !== 1)
    return false;
  return sinksOfResult({ file, call }).every(({ kind }) => kind === "read" || kind === "callee");
}

/** Itself, or in a field of an object there. */
function liesIn(outer: Cell, closure: FunctionValue): boolean {
  const cells = new Set([outer]);
  for (const { values } of cells)
    for (const value of values)
      if (value.kind === "object") for (const field of value.fields.values()) cells.add(field);
  return [...cells].some((cell) => cell.holds(closure));
}

/** The objects that a round makes and puts the closure into. */
function wholesWith({ file, value, home }: Closure, loops: readonly Loop[]): Set<PlaceId> {
  const holders = new Set([value]);
  for (const holder of holders) {
    for (const slot of file.movesOutOf(holder).map(({ to }) => file.slotOf(to)))
      if (file.place(slot).owner === home.id && loops.some(({ body }) => isDeclaredIn(file, slot, body)))
        holders.add(slot);
  }
  return holders;
}

/** Into a field or an element of something that outlasts the round. */
export function isStoredOutside(file: FlowFile, { to, kind, fn }: Move, loops: readonly Loop[]): boolean {
  if (file.place(to).base === undefined || kind === "export") return false;
  if (fn !== loops[0]?.fn) return kind === "assign" && file.rootKindOf(to) !== "local";
  return file.rootKindOf(to) === "global" || loops.some((loop) => precedesLoop(file, to, loop));
}
