// The obligation to release a timer, listener or connection: who owns it, and does each end of that owner release it?
import { remember } from "../../model/collections.js";
import type { Analysis } from "../analysis.js";
import { isDeclaredIn, repeatingLoops } from "../paths/regions.js";
import { comesAfter } from "../paths/search.js";
import { withCallees, withCallers } from "../summaries/call-graph.js";
import { awaitedExecutorAround } from "../summaries/timing.js";
import { callerOf, encloses, type FlowFile, type FunctionValue, type LibraryCall } from "../values/graph.js";
import { Acquisition } from "./acquisition.js";
import { cleanupsOf, entriesOf, isEnteredBy, isRender, runsAgain } from "./components.js";
import { earlyReturn, settlementOf, skipOf, unheededEnd } from "./endings.js";
import { clearsTimers, harmOf } from "./harm.js";
import { emitterPathOf, isOneShot, isOnGlobal, isOnSignal, isTimer } from "./listeners.js";
import { type Owner, Owners } from "./owners.js";
import { type Miss, Releases } from "./releases.js";

type Cause = { isDoubtful?: boolean; line?: number } & (
  | ({ kind: "missed" } & Miss)
  /** An ending of the work that it was started for skips its release. */
  | { kind: "fails" | "leaves" | "ends" | "settles" | "returns" }
  /** `limits`: a time limit is never cleared. `repeated`: it starts again while the earlier one runs. */
  | { kind: "limits" | "repeated" }
  /** Each call, promise or event adds a listener to an emitter that outlives it. */
  | { kind: "piles up" }
  | { kind: "outlives"; owner: Owner["kind"] | "effect"; isNeverReleased: boolean }
);

export type Leak = Cause & { start: LibraryCall };

const known = new WeakMap<FlowFile, Leak[]>();

export function leaksIn(file: FlowFile, { cancellations, program }: Analysis): Leak[] {
  return remember(known, file, () => {
    const releases = new Releases(file, cancellations);
    if (releases.starts.length === 0) return [];
    const owners = new Owners(file);
    return releases.starts.flatMap((start) => {
      const cause =
        !releases.isHandedOn(start) && causeOf(new Acquisition(start, releases, owners, program.linksOf(file)));
      return cause ? { ...cause, start } : [];
    });
  });
}

/** Asks the owners from the inside out: the call, the promise, the effect, and then the component or object. */
function causeOf(it: Acquisition): Cause | undefined {
  if (it.model.persists || it.model.opens) return it.isInHook || isRender(it.fn) ? pastOwner(it) : undefined;
  const miss = it.releases.missOf(it.start);
  if (miss) return { kind: "missed", ...miss };
  return (
    pastCall(it) ??
    pastPromise(it) ??
    pastEffect(it) ??
    pastOwner(it) ??
    (pilesUp(it) ? { kind: "piles up" } : undefined)
  );
}

function pastCall(it: Acquisition): Cause | undefined {
  const { start, file, stops, isTimeout } = it;
  const others = stops.filter((stop) => !it.isOnlyRunByIt(stop));
  // An interval may clear itself, and a timeout may exist to end a process after a failure.
  const takesOver = isTimeout
    ? it.calls("exits") || it.calls("killers")
    : isTimer(start) && others.length < stops.length;
  const isShared = it.holders.some((place) => file.rootKindOf(place) !== "local");
  const skip = takesOver || isShared || it.source === "own" ? undefined : skipOf(start, others);
  if (skip) return { ...skip, isDoubtful: isTimeout && !it.lingers };
  const ending =
    isTimeout && it.calls("enders") && !isEnteredBy(it.fn, "awaitable") ? unheededEnd(start, stops) : undefined;
  if (ending) return { kind: "ends", line: ending, isDoubtful: !it.lingers };
  if (!isTimeout || stops.length > 0 || it.calls("exits")) return undefined;
  const aborts =
    it.fn.fact.async && it.callees.some((place) => file.callsOf(place).some((call) => file.modelSays(call, "aborts")));
  return aborts || it.calls("killers") || ((it.isCalledOffByFlag || it.calls("failers")) && it.holdsProcess)
    ? { kind: "limits", isDoubtful: !it.lingers }
    : undefined;
}

function pastPromise(it: Acquisition): Cause | undefined {
  const { start, stops, fn, isTimeout } = it;
  const executor = isEnteredBy(fn, "awaitable") ? awaitedExecutorAround(fn) : undefined;
  if (!executor || !stops.every((stop) => encloses(fn, callerOf(stop)))) return undefined;
  const { line, settles, isSleep } = settlementOf(start, stops, executor);
  if (!line) return undefined;
  const isDoubtful = isTimeout && !it.lingers;
  if (isTimer(start) && stops.length === 0)
    return isTimeout && settles && !isSleep ? { kind: "limits", isDoubtful } : undefined;
  if (isTimer(start)) return settles ? { kind: "settles", line, isDoubtful } : undefined;
  // An emitter whose end the promise waits for does not outlive it.
  const loops = entriesOf(executor).flatMap((entry) => repeatingLoops(callerOf(entry), entry.call));
  const isReused = loops.some((loop) => !isDeclaredIn(it.file, emitterPathOf(start).slot, loop));
  if (!(it.isOnOutsider || isReused) || it.awaitsEndOfEmitter) return undefined;
  if (stops.length > 0) return settles && !isOneShot(start) ? { kind: "settles", line } : undefined;
  // A `once` is spent by its answer, but each answer leaves its sibling for `error` behind.
  const answers = isOneShot(start) ? (it.listensTo("failureEvents") ? it.releases.siblingsOf(start) : []) : [start];
  const isOfModule = it.source === "shared" && !isOnGlobal(start) && executor.fact.parent > 0;
  return answers.some((each) => isOfModule || isReused || it.listensTo("replyEvents", each))
    ? { kind: "piles up" }
    : undefined;
}

function pastEffect(it: Acquisition): Cause | undefined {
  const { start, stops, fn, owners } = it;
  if (!it.model.repeats || it.owner.kind !== "component" || stops.length === 0) return undefined;
  const line = it.isInHook ? earlyReturn(start, stops) : undefined;
  if (line) return { kind: "returns", line };
  if (!isTimer(start) || it.holders.length === 0) return undefined;
  // The handle is overwritten, unless code that runs with this call looks at the old one.
  const callers = [...withCallers([fn])];
  const recurs = (each: FunctionValue) =>
    owners.mountHooks.includes(each)
      ? runsAgain(each)
      : !isRender(each) && each.incoming.every(({ symbol }) => symbol?.model.effect === "registers");
  const near = withCallees(callers.flatMap((each) => (isRender(each) ? [] : [each, ...cleanupsOf(each)])));
  return callers.some(recurs) && ![...near].some((each) => it.isReadIn(each)) ? { kind: "repeated" } : undefined;
}

function pastOwner(it: Acquisition): Cause | undefined {
  if (isReleasedInTime(it)) return undefined;
  const harm = harmOf(it);
  const owner = it.isMounting ? "effect" : it.owner.kind;
  return harm && { kind: "outlives", owner, isNeverReleased: it.stops.length === 0, isDoubtful: harm === "info" };
}

function isReleasedInTime(it: Acquisition): boolean {
  const { start, fn, owner, stops } = it;
  // A promise's own endings have been asked already.
  if (awaitedExecutorAround(fn) && (isOneShot(start) || stops.length > 0)) return true;
  // A closure that has no known caller is a disposer, unless it is a handler, or goes to a timer or an effect's promise.
  const isLost = (fn.fact.async && it.isMounting) || entriesOf(fn).some(({ symbol }) => symbol?.model.delay);
  const canDispose = !isRender(fn) && !isLost;
  const isDisposer = (each: FunctionValue) =>
    each !== fn && encloses(fn, each) && each.incoming.length === 0 && canDispose;
  const isInTime = (stop: LibraryCall) =>
    owner.cleanups.has(callerOf(stop)) ||
    [...withCallers([callerOf(stop)])].some(isDisposer) ||
    (callerOf(stop) === fn && comesAfter(fn, start.call, stop.call));
  const passesHandleOn = (each: FunctionValue) => it.isReadIn(each) && !clearsTimers(each);
  return stops.some(isInTime) || (isTimer(start) && [...owner.cleanups].some(passesHandleOn));
}

/** Whether each call or event adds the listener again. */
function pilesUp(it: Acquisition): boolean {
  const { start, fn, callback, releases } = it;
  if (isTimer(start) || it.stops.length > 0) return false;
  // A listener that ends something which lasts is needed for as long as that goes on.
  const isEndedByIt = (other: LibraryCall) =>
    !isOneShot(other) && releases.of(other).some((stop) => callerOf(stop) === callback);
  if (isOnSignal(start)) return it.isOnOutsider && !it.calls("closers") && !releases.starts.some(isEndedByIt);
  const entries = entriesOf(fn).flatMap((entry) => entry.file.modelled(entry.call));
  const isPerEvent =
    entries.some(({ symbol }) => symbol.model.captureFlag !== undefined) &&
    !entries.some((each) => isOnGlobal(each) || isOneShot(each));
  return isPerEvent && isOnGlobal(start) && !isOneShot(start) && callback !== undefined && encloses(fn, callback);
}
