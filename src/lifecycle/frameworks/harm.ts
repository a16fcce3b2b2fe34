// How much harm a timer or listener does once its owner has ended without releasing it.
import type { PlaceId } from "../../syntax/flow-facts.js";
import { conditionsAt } from "../paths/dominators.js";
import { awaitedExecutorAround } from "../summaries/timing.js";
import { originOf } from "../values/definitions.js";
import { callerOf, encloses, type FunctionValue, isFunction, type LibraryCall } from "../values/graph.js";
import type { Acquisition } from "./acquisition.js";
import { entriesOf, isRender, runsAgain } from "./components.js";
import { endsWithOwner } from "./emitters.js";
import { emitterOf, eventKeyOf, isOneShot, isOnSignal, isTimer, reschedulesItself } from "./listeners.js";
import { predates } from "./packages.js";

type Harm = "warning" | "info" | undefined;

export const harmOf = (it: Acquisition): Harm => (isTimer(it.start) ? harmOfTimer(it) : harmOfListener(it));

export const clearsTimers = ({ file, id }: FunctionValue) =>
  file
    .within(id, "calls")
    .some((call) => file.modelsOf(call).some(({ effect, callback }) => effect === "cancels" && !callback));

function harmOfTimer(it: Acquisition): Harm {
  const { start, stops, fn, owner, isTimeout } = it;
  const isEndless = !isTimeout || (reschedulesItself(start) && conditionsAt(fn, start.call).length === 0);
  if (!owner.ends) {
    if (!isEndless || stops.length > 0) return undefined;
    return owner.isOneOfMany && it.lingers ? "warning" : isTimeout ? undefined : "info";
  }
  if (owner.cleanups.has(fn) && !it.isMounting && isTimeout) return undefined;
  // A flag that the callback checks stops its work, but not an interval or a process's wait for it.
  const isKept = it.holders.length > 0;
  if (it.isGuarded && !(isTimeout ? (isKept || reschedulesItself(start)) && it.holdsProcess : stops.length === 0))
    return undefined;
  if (!isEndless) return harmOfTimeout(it);
  // An object's user may call the method that stops it, and a fast poll that stops itself is soon over.
  const isPublic = (stop: LibraryCall) => owner.kind === "object" && callerOf(stop).incoming.length === 0;
  const isBriefPoll = stops.length > 0 && !it.isLong && stops.every((stop) => it.isOnlyRunByIt(stop));
  return stops.some(isPublic) || isBriefPoll ? "info" : "warning";
}

/** A timeout expires by itself. It matters if its owner is seen to track it, or if it does more than update a view. */
function harmOfTimeout(it: Acquisition): Harm {
  const { file, fn, owner, owners, callees, isLong } = it;
  const modelsOf = (place: PlaceId) => {
    const call = file.producerOf(file.slotOf(originOf(file, place))) ?? file.callsOf(place)[0];
    return call ? file.modelsOf(call) : [];
  };
  const setter = callees.flatMap(modelsOf).find(({ stateful, setsState }) => stateful || setsState);
  const isHabit = [...owner.cleanups].some(clearsTimers);
  const isOfEffect = it.isMounting || owners.mountHooks.some((hook) => encloses(hook, fn));
  const updatesOnly = callees.every((place) =>
    modelsOf(place).some((each) => each === setter || each.effect === "cancels"),
  );
  // Before React 18, a late update is logged as an error.
  const isLogged = setter && predates(it.project, setter.fixedIn);
  if (it.holders.length > 0)
    return isLong || isHabit || isOfEffect || isLogged || !updatesOnly || owner.kind !== "component"
      ? "warning"
      : "info";
  if (it.stops.length > 0 || it.model.delay === undefined) return undefined;
  if (callees.flatMap(modelsOf).some(({ effect, repeats }) => effect === "schedules" && repeats)) return "warning";
  if (!isLong) return isLogged && it.isMounting ? "warning" : it.isMounting ? "info" : undefined;
  const isForeign = (place: PlaceId) =>
    file.looksLike("outwardCalls", file.spell(place)) && !file.valuesOf(place).some(isFunction);
  const acts =
    it.calls("restarters") || reschedulesItself(it.start) || callees.some(isForeign) || (isHabit && it.holdsProcess);
  return acts || isLogged || (setter && isOfEffect) ? "warning" : setter || it.isMounting ? "info" : undefined;
}

function harmOfListener(it: Acquisition): Harm {
  const { start, stops, fn, owner, source, file } = it;
  if (it.model.once || isOnSignal(start) || (owner.kind === "connection" && it.listensTo("endEvents")))
    return undefined;
  // On a component's own element, each rerun of an effect adds another listener.
  const isAddedAgain = source === "fetched" || (source === "view" && it.model.repeats && runsAgain(fn));
  const outlives = source === "shared" || source === "lent" || (it.isInHook && isAddedAgain);
  if (!owner.ends || !outlives || endsWithOwner(start, owner, source ?? "own"))
    return isOddOneOut(it) ? "warning" : undefined;
  if (owner.kind !== "component") {
    // An object that can `start` again after `stop` keeps its constructor's listeners on purpose.
    const isPaused = file.unitOf(fn.id)?.isConstructor && owner.canRestart;
    const isForOwner = emitterOf(start) === undefined || file.unitOf(fn.id)?.role !== "method" || it.usesSelf;
    const endsOwner = it.listensTo("endEvents") && it.calls("closers");
    return stops.length === 0 && isForOwner && !isPaused && !endsOwner ? "warning" : undefined;
  }
  if (it.isMounting || isRender(fn)) return "warning";
  // What a handler adds for one event, one promise or one drag soon ends by itself.
  if (isOneShot(start) || awaitedExecutorAround(fn) || (stops.length > 0 && it.isGuarded)) return undefined;
  const isAtEnd = (remover: FunctionValue) =>
    [
      ...entriesOf(remover),
      ...remover.file.within(remover.id, "calls").map((call) => ({ file: remover.file, call })),
    ].some((site) => site.file.looksLike("gestureEnds", eventKeyOf(site)));
  return stops.map(callerOf).some(isAtEnd) ? "info" : "warning";
}

/** Whether a listener is never removed, while most that its function adds to the same emitter are. */
function isOddOneOut(it: Acquisition): boolean {
  if (it.stops.length > 0 || isOneShot(it.start) || it.listensTo("failureEvents") || it.source === "own") return false;
  const siblings = it.releases.siblingsOf(it.start);
  const removed = siblings.filter((each) => it.releases.of(each).length > 0).length;
  return removed >= 2 && removed * 2 > siblings.length;
}
