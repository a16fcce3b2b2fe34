// How much harm a timer or listener does once its owner has ended without releasing it.
import type { PlaceId } from "../../syntax/flow-facts.js";
import { conditionsAt } from "../paths/dominators.js";
import { awaitedExecutorAround } from "../summaries/timing.js";
import { originOf } from "../values/definitions.js";
import { callerOf, encloses, type FunctionValue, isFunction, type LibraryCall } from "../values/graph.js";
import { sinksOfResult } from "../values/sinks.js";
import type { Acquisition } from "./acquisition.js";
import { entriesOf, isRender, runsAgain } from "./components.js";
import { endsWithOwner } from "./emitters.js";
import {
  emitterOf,
  emitterPathOf,
  eventKeyOf,
  isLong,
  isOneShot,
  isOnGlobal,
  isOnSignal,
  isTimer,
  reschedulesItself,
} from "./listeners.js";
import { predates } from "./packages.js";
import { holderAt } from "./releases.js";

type Harm = "warning" | "info" | undefined;

export function harmOf(it: Acquisition): Harm {
  const { start, fn } = it;
  if (!isTimer(start)) return harmOfListener(it) ?? (isOddOneOut(it) ? "warning" : undefined);
  const isEndless = !it.isTimeout || (reschedulesItself(start) && conditionsAt(fn, start.call).length === 0);
  return isEndless ? harmOfInterval(it) : harmOfTimeout(it);
}

export const clearsTimers = ({ file, id }: FunctionValue) =>
  file
    .within(id, "calls")
    .some((call) => file.modelsOf(call).some(({ effect, callback }) => effect === "cancels" && !callback));

/** A timeout that always sets itself again counts as an interval. */
function harmOfInterval(it: Acquisition): Harm {
  const { stops, owner, isTimeout } = it;
  if (!owner.ends) {
    if (isTimeout || !stops.every((stop) => it.isReplacedAt(stop))) return undefined;
    if (owner.isPlainClass && !owner.isSingleton) return it.lingers ? "warning" : "info";
    // A function that returns something, but not the handle, is taken for a factory.
    const isFactory = it.fn.fact.results.length > 0 && !sinksOfResult(it.start).some(({ kind }) => kind === "return");
    return (owner.isPlainClass || isFactory) && it.holdsProcess ? "warning" : "info";
  }
  // A flag that the callback checks stops its work, but not the timer or a process's wait for it.
  if (it.isGuarded && !(isTimeout ? it.holdsProcess : stops.length === 0)) return undefined;
  // An object's user may call the method that stops it, and a fast poll that stops itself is soon over.
  const isPublic = (stop: LibraryCall) => owner.kind === "object" && callerOf(stop).incoming.length === 0;
  const stopsItself = stops.length > 0 && stops.every((stop) => it.isOnlyRunByIt(stop));
  const isBrief = owner.isRequest ? stops.length > 0 : stopsItself && !isLong(it.start);
  return stops.some(isPublic) || isBrief ? "info" : "warning";
}

/** A timeout expires by itself. It matters if it does more than update a view, or its owner clears other timers. */
function harmOfTimeout(it: Acquisition): Harm {
  const { file, fn, owner, callees, start } = it;
  const [isKept, polls] = [it.holders.length > 0, reschedulesItself(it.start)];
  if (!owner.ends) return it.holdsProcess && isOddOneOut(it) ? "warning" : undefined;
  if ((owner.cleanups.has(fn) && !it.isMounting) || owner.isRequest) return undefined;
  if (it.isGuarded && !((isKept || polls) && it.holdsProcess)) return undefined;
  if (!isKept && (it.stops.length > 0 || it.model.delay === undefined)) return undefined;
  const modelsOf = (place: PlaceId) => {
    const call = file.producerOf(file.slotOf(originOf(file, place))) ?? file.callsOf(place)[0];
    return call ? file.modelsOf(call) : [];
  };
  const models = callees.flatMap(modelsOf);
  const setter = models.find(({ stateful, setsState }) => stateful || setsState);
  const isOfEffect = it.isMounting || it.owners.mountHooks.some((hook) => encloses(hook, fn));
  // Before React 18, a late update is logged as an error.
  if (setter && predates(it.project, setter.fixedIn) && (isKept || isLong(start))) return "warning";
  if (isKept) {
    const onlyUpdates = (place: PlaceId) => modelsOf(place).some((each) => each.stateful || each.effect === "cancels");
    const acts = owner.kind !== "component" || !callees.every(onlyUpdates);
    return acts || isOfEffect || [...owner.cleanups].some(clearsTimers) ? "warning" : "info";
  }
  if (polls || (setter && isOfEffect) || models.some(({ effect, repeats }) => effect === "schedules" && repeats))
    return "warning";
  const isForeign = (place: PlaceId) =>
    file.looksLike("outwardCalls", file.spell(place)) && !file.valuesOf(place).some(isFunction);
  if (isLong(start) && (it.calls("restarters") || callees.some(isForeign))) return "warning";
  return it.isMounting || (isLong(start) && setter) ? "info" : undefined;
}

function harmOfListener(it: Acquisition): Harm {
  const { start, stops, fn, owner, source = "own" } = it;
  // A global's one event, such as a signal to the process, usually never comes.
  if (
    (it.model.once && !isOnGlobal(start)) ||
    isOnSignal(start) ||
    (owner.kind === "connection" && it.listensTo("endEvents"))
  )
    return undefined;
  // On a component's own element, each rerun of an effect adds another listener.
  const isAddedAgain =
    source === "fetched" || (source === "view" && it.model.repeats && runsAgain(fn) && stops.length === 0);
  // A subscription is only kept in order to end it.
  const isKept = stops.length === 0 && sinksOfResult(start).some((sink) => holderAt(it.file, sink) !== undefined);
  const outlives = source === "shared" || source === "lent" || isKept || (it.isInHook && isAddedAgain);
  if (!outlives || endsWithOwner(start, owner, source)) return undefined;
  if (owner.kind !== "component") return stops.length === 0 ? harmToObject(it) : undefined;
  if (!owner.ends) return undefined;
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

/** A listener that is never removed keeps its object for as long as the emitter lives. */
function harmToObject(it: Acquisition): Harm {
  const { start, fn, owner, file } = it;
  const unit = file.unitOf(fn.id);
  // An object that can `start` again after `stop` keeps its constructor's listeners on purpose.
  const isPaused = unit?.isConstructor && owner.canRestart;
  const isForOwner = emitterOf(start) === undefined || unit?.role !== "method" || it.usesSelf;
  if (!isForOwner || isPaused || (it.listensTo("endEvents") && it.calls("closers"))) return undefined;
  // An object that follows the end of what it was given probably ends with it.
  if (owner.ends) return owner.isSingleton || (it.source === "lent" && it.awaitsEndOfEmitter) ? "info" : "warning";
  const isOnPlatform = isOnGlobal(start) && emitterPathOf(start).fields.length === 0;
  return owner.isPlainClass && !owner.isSingleton && isOnPlatform && it.usesSelf ? "warning" : undefined;
}

/** Whether nothing releases it, while other code undoes at least half of what its function starts. */
function isOddOneOut(it: Acquisition): boolean {
  const { start, fn, releases } = it;
  const isLast = !isTimer(start) && (isOneShot(start) || it.listensTo("failureEvents") || it.listensTo("endEvents"));
  if (it.stops.length > 0 || isLast || it.source === "own" || it.source === "view") return false;
  // What lives as long as the program outlives anything else that the function starts.
  const peers = isTimer(start) || it.source === "shared" ? releases.startedBy(fn) : releases.siblingsOf(start);
  const others = peers.filter((each) => each !== start && !isOneShot(each));
  const undone = others.filter((each) => releases.of(each).length > 0).length;
  return undone > 0 && undone * 2 >= others.length;
}
