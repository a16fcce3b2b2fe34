// Decides whether a timer or listener is expected to be cleaned up, and by when.
import type { SymbolModel } from "../../languages/library-model.js";
import type { Span } from "../../model/lines.js";
import type { Move, Use } from "../../syntax/flow-facts.js";
import { suspensionBefore } from "../paths/search.js";
import { withCallees } from "../summaries/call-graph.js";
import { awaitedExecutorAround } from "../summaries/timing.js";
import { millisecondsOf } from "../values/constants.js";
import { definingCall, isSelf, originOf } from "../values/definitions.js";
import {
  calleeName,
  callerOf,
  encloses,
  type FlowFile,
  type FunctionValue,
  isFunction,
  type LibraryCall,
  subjectValuesOf,
} from "../values/graph.js";
import { isDropped, sinksOfResult } from "../values/sinks.js";
import {
  type Components,
  cleanupsOf,
  entriesOf,
  isRender,
  type Owner,
  returnsSomething,
  runsAgain,
} from "./components.js";
import { outlivesOwner, sourceOf } from "./emitters.js";
import {
  callbackOf,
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
export const AFTER_OWNER = "after its owner is disposed of";

/** A shorter timeout usually only ends an animation or yields to the browser. */
const MIN_MS = 500;

/** The point after which an interval or repeating listener should not run, worded for the message. */
export function cleanupDeadlineOf(start: LibraryCall, components: Components, removals: Removals): string | undefined {
  const { file } = start;
  const fn = callerOf(start);
  const [owner, isMounting] = [components.ownerOf(fn), components.mounting.has(fn)];
  const end = isMounting ? AFTER_EFFECT : owner?.isComponent ? AFTER_COMPONENT : AFTER_OWNER;
  // A handler's listener that waits for one event soon ends by itself.
  if (owner?.isComponent && !isRender(fn) && (awaitedExecutorAround(fn) || (!isMounting && isOnce(start))))
    return undefined;
  if (owner && !owner.isComponent && !isTimer(start) && emitterOf(start) !== undefined && !holdsOwner(start))
    return undefined;
  const isShared = isTimer(start) || isOnGlobal(start);
  if (isShared && (owner || isMounting)) return end;
  if (isTimer(start)) return undefined;
  if (owner && outlivesOwner(start, owner, components.mountHooks.includes(fn)) && !isOnlyPaused(start, owner))
    return end;
  // On a component's own element, each rerun of the effect adds another listener.
  if (
    components.mountHooks.includes(fn) &&
    runsAgain(fn) &&
    sourceOf(file, emitterOf(start) ?? start.call.callee) === "view"
  )
    return end;
  // A named listener, or one kept in a member, was probably meant to be removed like its siblings.
  const { place } = listenerArgumentOf(start) ?? {};
  const isMember = place !== undefined && isSelf(file, file.slotOf(originOf(file, place)));
  const isNamed =
    (isMember || file.unitOf(callbackOf(start)?.id ?? -1)?.category === "symbol") && eventOf(start) !== "error";
  return (isShared || isNamed) && removals.isOddOneOut(start) ? end : undefined;
}

/** False for a method's listener that never uses `this`, since that may be meant to outlive the object. */
function holdsOwner(start: LibraryCall): boolean {
  const { file, call } = start;
  const usesSelf = (code: Span) => file.usesIn(code).some(({ place }) => isSelf(file, file.slotOf(place)));
  const listeners = [
    ...call.arguments,
    ...subjectValuesOf(start)
      .filter(isFunction)
      .map(({ fact }) => fact),
  ];
  return file.unitOf(call.fn)?.role !== "method" || listeners.some(usesSelf);
}

/** An object that can `start` again after `stop` keeps its constructor's listeners on purpose. */
function isOnlyPaused({ file, call }: LibraryCall, { cleanups: [cleanup] }: Owner): boolean {
  const canRestart = () => file.facts.units.some(({ name, role }) => role === "method" && name === "start");
  return (
    file.unitOf(call.fn)?.isConstructor === true && cleanup?.file.unitOf(cleanup.id)?.name === "stop" && canRestart()
  );
}

/** Whether a handler adds the listener beside one for the end of a drag, which removes both. */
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

export const isBrief = (start: LibraryCall): boolean =>
  !start.call.arguments[Number(start.symbol.model.delay)] || (millisecondsOf(start) ?? MIN_MS) < MIN_MS;

/** Whether a timeout has an effect outside its owner, or restarts the owner's work. */
export function hasOutsideEffect(start: LibraryCall): boolean {
  const { file, call } = start;
  const code = callbackOf(start)?.file === file ? callbackOf(start)?.fact : undefined;
  const called = code ? file.callsIn(code).map(({ callee }) => callee) : [];
  return [call.arguments[0]?.place ?? call.callee, ...called].some((place) => {
    const name = file.spell(place);
    return (
      file.looksLike("restarters", name) ||
      (file.looksLike("outwardCalls", name) && !file.valuesOf(place).some(isFunction))
    );
  });
}

/** The model of the state setter that a timeout's callback calls, if there is one. */
export function stateSetBy(start: LibraryCall): SymbolModel | undefined {
  const { file } = start;
  const callback = callbackOf(start);
  const calls = callback?.file === file ? file.callsIn(callback.fact) : [];
  const makers = calls.map((call) => file.producerOf(file.slotOf(originOf(file, call.callee))) ?? call);
  return makers.flatMap((call) => file.modelsOf(call)).find(({ stateful, setsState }) => stateful || setsState);
}

/** Whether a connection is never closed: it never leaves the hook, or the component has no cleanup at all. */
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

/**
 * Whether a hook drops the unsubscribe function of a call like `auth.onChange(listener)`. A cleanup that does more than
 * cancel timers and listeners may unsubscribe in another way.
 */
export function staysSubscribed(start: LibraryCall): boolean {
  const { file, symbol } = start;
  const hook = callerOf(start);
  const emitter = emitterOf(start);
  if (!symbol.model.persists || emitter === undefined || !callbackOf(start) || !isDropped(start)) return false;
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
  return !mayBeEnded && sourceOf(file, emitter) === "borrowed" && file.looksLike("handlers", calleeName(start));
}

export const cancelsAny = ({ file, id }: FunctionValue): boolean =>
  file.within(id, "calls").some((call) => file.hasEffect(call, "cancels"));

/** Whether a helper returns a function that cancels something and has no known caller. */
export function returnsCleanup(helper: FunctionValue): boolean {
  return helper.fact.results
    .flatMap((result) => helper.file.valuesOf(result).filter(isFunction))
    .some((fn) => encloses(helper, fn) && fn.incoming.length === 0 && [...withCallees([fn])].some(cancelsAny));
}

/**
 * The assignments that set a variable of a hook's cleanup only after an `await`, with no check that the cleanup has
 * already run.
 */
export function lateSetupsOf(hook: FunctionValue, { guards }: Owner): Move[] {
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
  if (file.hasEffect(producer, "schedules") && !file.modelSays(producer, "repeats")) return false;
  return continuation !== undefined || suspensionBefore(home, move) !== undefined;
}
