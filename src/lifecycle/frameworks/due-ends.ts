// When a timer or a listener should stop, where the code around it shows that.
import type { Move, PlaceId, Use } from "../../syntax/flow-facts.js";
import { suspensionBefore } from "../paths/search.js";
import { withCallees } from "../summaries/call-graph.js";
import { awaitedExecutorAround } from "../summaries/timing.js";
import { millisecondsOf } from "../values/constants.js";
import { callBehind, originOf } from "../values/definitions.js";
import {
  calleeName,
  callerOf,
  encloses,
  type FlowFile,
  type FunctionValue,
  isFunction,
  type LibraryCall,
} from "../values/graph.js";
import { isDropped, sinksOfResult } from "../values/sinks.js";
import { type Components, cleanupsOf, entriesOf, isRender, type Owner, returnsSomething } from "./components.js";
import { isLentTo, outlastsHook } from "./emitters.js";
import {
  callbackOf,
  emitterKindOf,
  emitterOf,
  eventKeyOf,
  eventOf,
  isOnce,
  isOnGlobal,
  isTimer,
  listenerArgumentOf,
} from "./listeners.js";
import type { Removals } from "./removals.js";

export const AFTER_EFFECT = "after the effect has ended";
export const AFTER_COMPONENT = "after its component is gone";

/** A shorter timeout only ends an animation or yields to the browser. */
const LEAST_MS = 500;

/** For an interval, or a listener for every event. */
export function dueEndOf(start: LibraryCall, components: Components, removals: Removals): string | undefined {
  const fn = callerOf(start);
  const owner = components.ownerOf(fn);
  const isAwaited = awaitedExecutorAround(fn) !== undefined;
  if (components.mounting.has(fn) && !isAwaited && (isTimer(start) || outlastsHook(start, components.mountHooks)))
    return AFTER_EFFECT;
  const isShared = isTimer(start) || isOnGlobal(start);
  // A component's handler that waits for one event is soon done.
  if (owner?.isComponent && !isRender(fn) && (isAwaited || isOnce(start))) return undefined;
  if (isShared && owner?.isComponent) return AFTER_COMPONENT;
  // A listener that is kept in a member, or has a name, is there to be removed.
  const { place } = listenerArgumentOf(start) ?? {};
  const isMember =
    place !== undefined && start.file.rootKindOf(originOf(start.file, place)) === "self" && eventOf(start) !== "error";
  const isNamed = start.file.unitOf(callbackOf(start)?.id ?? -1)?.category === "symbol" && eventOf(start) !== "error";
  const isOwnersToStop = isShared
    ? owner || (!isTimer(start) && removals.isOddOneOut(start))
    : (owner && isLentTo(start, owner)) || ((isMember || isNamed) && removals.isOddOneOut(start));
  return isOwnersToStop ? "after its owner is disposed of" : undefined;
}

/** A handler adds it beside a listener for the end of a drag, and the two are removed together. */
export function endsWithGesture(start: LibraryCall, components: Components, removals: readonly LibraryCall[]): boolean {
  const fn = callerOf(start);
  if (isTimer(start) || components.mounting.has(fn) || isRender(fn)) return false;
  const namesEnd = ({ file, id }: FunctionValue) =>
    file
      .within(id, "calls")
      .some(
        (call) =>
          file.hasEffect(call, "registers", "cancels") && file.looksLike("gestureEnds", eventKeyOf({ file, call })),
      );
  const isAtEnd = (remover: FunctionValue) =>
    namesEnd(remover) || entriesOf(remover).some((entry) => entry.file.looksLike("gestureEnds", eventKeyOf(entry)));
  return namesEnd(fn) && removals.map(callerOf).some(isAtEnd);
}

/** A timeout matters once it is long, and sets the state of a component that may be gone or calls one of its handlers. */
export function timeoutMatters(start: LibraryCall): boolean {
  const { file, call } = start;
  const callback = callbackOf(start);
  if (!callback || call.arguments.length < 2 || (millisecondsOf(start) ?? LEAST_MS) < LEAST_MS) return false;
  const tellsOwner = ({ kind, place }: Use) => {
    const isHandler =
      file.looksLike("handlers", file.place(place).name) &&
      file.valuesOf(place).length === 0 &&
      file.rootKindOf(place) !== "global";
    return kind === "call" && (isHandler || comesFromState(file, place));
  };
  return (
    file.usesIn(callback.fact).some(tellsOwner) ||
    file.callsIn(callback.fact).some((each) => file.says(each, "setsState"))
  );
}

function comesFromState(file: FlowFile, place: PlaceId): boolean {
  const producer = file.producerOf(file.slotOf(originOf(file, place)));
  return producer !== undefined && file.says(producer, "stateful");
}

/** A connection that only the hook has, or whose component has no cleanup at all. */
export function staysOpen(start: LibraryCall, { cleanups }: Owner): boolean {
  const { file, call, symbol } = start;
  if (!symbol.model.opens || returnsSomething(callerOf(start)) || file.movesOfResult(call).length === 0) return false;
  return (
    cleanups.size === 0 ||
    sinksOfResult(start).every(
      (sink) => sink.kind === "receiver" || (sink.kind === "read" && sink.event.place !== sink.place),
    )
  );
}

/** As in `auth.onChange(listener)`, whose result is the means to end it. A cleanup that does more than clear timers may do so too. */
export function staysSubscribed(start: LibraryCall): boolean {
  const { file, symbol } = start;
  const hook = callerOf(start);
  if (!symbol.model.persists || emitterOf(start) === undefined || !callbackOf(start) || !isDropped(start)) return false;
  const onlyCancels = (fn: FunctionValue) =>
    fn.file === file &&
    file
      .callsIn(fn.fact)
      .every(
        (call) =>
          file.modelled(call).some((each) => each.symbol.model.effect === "cancels" && !each.guessed) ||
          file.looksLike("trivialCalls", file.spell(call.callee)) ||
          file.invocationsAt(call).some(({ target }) => encloses(fn, target)),
      );
  const mayBeEnded = returnsSomething(hook) && !(cleanupsOf(hook).length > 0 && cleanupsOf(hook).every(onlyCancels));
  return (
    !mayBeEnded && ["global", "import"].includes(emitterKindOf(start)) && file.looksLike("handlers", calleeName(start))
  );
}

/** It returns a function that cancels something, and that nothing is known to call. */
export function returnsCleanup(helper: FunctionValue): boolean {
  const cancels = ({ file, id }: FunctionValue) =>
    file.within(id, "calls").some((call) => file.hasEffect(call, "cancels"));
  return helper.fact.results
    .flatMap((result) => helper.file.valuesOf(result).filter(isFunction))
    .some((fn) => encloses(helper, fn) && fn.incoming.length === 0 && [...withCallees([fn])].some(cancels));
}

/** A hook's variable that its cleanup reads is filled only after a suspension, with no check that the cleanup has run. */
export function lateSetupsOf(hook: FunctionValue, { ending }: Owner): Move[] {
  const { file, id } = hook;
  const cleanups = cleanupsOf(hook).filter((fn) => encloses(hook, fn));
  const read = cleanups
    .flatMap((fn) => file.usesIn(fn.fact))
    .flatMap(({ place, kind }) => (kind === "write" ? [] : file.slotOf(place)));
  const holders = [...new Set(read)].filter(
    (slot) => file.place(slot).kind === "local" && file.place(slot).owner === id,
  );
  const late = holders.flatMap((holder) => file.movesInto(holder).find((move) => comesLate(file, move)) ?? []);
  // By a flag, or by a signal or the like that both have, the cleanup can tell the late code that it has run.
  const isShared = ({ place, kind }: Use) =>
    kind === "read" && holders.includes(file.slotOf(place)) && !late.some(({ to }) => to === file.slotOf(place));
  return late.filter((move) => {
    const starter = file.closuresIn(id).find((each) => encloses(each, file.function(move.fn)));
    if (!starter || cleanups.includes(starter)) return false;
    return (
      !file.functionsIn(starter.fact).some((fn) => ending.isCheckedIn(fn)) && !file.usesIn(starter.fact).some(isShared)
    );
  });
}

/** It takes what a call gives once an `await` or a `then` has passed. */
function comesLate(file: FlowFile, move: Move): boolean {
  const home = file.function(move.fn);
  const producer = callBehind(file, move.from);
  const continuation = entriesOf(home).find(
    ({ symbol }) => symbol?.model.effect === "continues" && !symbol.model.catches,
  );
  if (move.kind !== "assign") return false;
  if (!producer)
    return continuation !== undefined && continuation.target.fact.parameters[0]?.place === originOf(file, move.from);
  // A single timeout is soon over.
  if (file.hasEffect(producer, "schedules") && !file.says(producer, "repeats")) return false;
  return continuation !== undefined || suspensionBefore(home, move) !== undefined;
}
