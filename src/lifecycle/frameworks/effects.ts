// Cleanups that a mount hook has, and that come too early or are lost.
import type { Move, Use } from "../../syntax/flow-facts.js";
import { suspensionBefore } from "../paths/search.js";
import { TeardownGuards } from "../paths/teardown-guards.js";
import { withCallees } from "../summaries/call-graph.js";
import { definingCall, originOf } from "../values/definitions.js";
import { calleeName, encloses, type FlowFile, type FunctionValue, type Invocation } from "../values/graph.js";
import { usageOf } from "../values/sinks.js";
import { cleanupsOf, entriesOf, isEnteredBy } from "./components.js";
import { isTimer, runsRepeatedly } from "./listeners.js";

/** The calls in an effect with no cleanup that drop one: a function that cancels something and has no known caller. */
export function droppedCleanupsOf(hook: FunctionValue): Invocation[] {
  const cancels = ({ file, id }: FunctionValue) =>
    file.within(id, "calls").some((call) => file.hasEffect(call, "cancels"));
  const returnsCleanup = (helper: FunctionValue) =>
    cleanupsOf(helper).some(
      (fn) => encloses(helper, fn) && fn.incoming.length === 0 && [...withCallees([fn])].some(cancels),
    );
  // Only a hook that takes dependencies treats its return value as a cleanup.
  const calls = hook.fact.results.length > 0 || !isEnteredBy(hook, "dependencies") ? [] : hook.outgoing;
  return calls.filter(
    (each) =>
      !each.symbol && calleeName(each) !== "current" && usageOf(each) === "discarded" && returnsCleanup(each.target),
  );
}

/**
 * The assignments that set a variable of a hook's cleanup only after an `await`, with no check that the cleanup has
 * already run.
 */
export function lateSetupsOf(hook: FunctionValue): Move[] {
  const { file, id } = hook;
  const cleanups = cleanupsOf(hook).filter((fn) => encloses(hook, fn));
  const read = cleanups
    .flatMap((fn) => file.usesIn(fn.fact))
    .flatMap(({ place, kind }) => (kind === "write" ? [] : file.slotOf(place)));
  const holders = [...new Set(read)].filter(
    (slot) => file.place(slot).kind === "local" && file.place(slot).owner === id,
  );
  const late = holders.flatMap((holder) => file.movesInto(holder).find((move) => comesLate(file, move)) ?? []);
  // The cleanup can also warn the late code through a variable that both read, such as an abort controller.
  const isShared = ({ place, kind }: Use) =>
    kind === "read" && holders.includes(file.slotOf(place)) && !late.some(({ to }) => to === file.slotOf(place));
  const guards = new TeardownGuards({ functions: withCallees(cleanups) });
  return late.filter((move) => {
    const starter = file.closuresIn(id).find((each) => encloses(each, file.function(move.fn)));
    if (!starter || cleanups.includes(starter)) return false;
    return (
      !file.functionsIn(starter.fact).some((fn) => guards.isCheckedIn(fn)) && !file.usesIn(starter.fact).some(isShared)
    );
  });
}

/** Whether a move assigns a call's result after an `await`, or inside a `then` callback. */
function comesLate(file: FlowFile, move: Move): boolean {
  const home = file.function(move.fn);
  const producer = definingCall(file, move.from);
  const continuation = entriesOf(home).find(
    ({ symbol }) => symbol?.model.effect === "continues" && !symbol.model.catches,
  );
  if (move.kind !== "assign") return false;
  if (!producer)
    return continuation !== undefined && continuation.target.fact.parameters[0]?.place === originOf(file, move.from);
  // A single timeout soon expires by itself.
  if (file.modelled(producer).some((start) => isTimer(start) && !runsRepeatedly(start))) return false;
  return continuation !== undefined || suspensionBefore(home, move) !== undefined;
}
