// Decides whether a promise can reject, from the code that makes it.
import type { Await, Jump } from "../../syntax/control-facts.js";
import { type CallFact, ELEMENT, type PlaceId } from "../../syntax/flow-facts.js";
import { isReachedBy } from "../paths/arguments.js";
import { conditionsAt } from "../paths/dominators.js";
import { isIn } from "../paths/regions.js";
import { isCaught, suspensionBefore } from "../paths/search.js";
import { calleePathOf, originOf } from "../values/definitions.js";
import {
  type CallSite,
  calleeName,
  encloses,
  type FlowFile,
  type FunctionValue,
  type Invocation,
  isFunction,
  isObject,
} from "../values/graph.js";
import { hasLifetime } from "../values/short-lived.js";
import { isSettledBy, usageOf } from "../values/sinks.js";
import { returnsPromise } from "./promise-inference.js";
import { handlersAt, stopsRejection, targetsOf } from "./promises.js";
import { holdsFor, Summary } from "./summary.js";

/** The evidence that a promise can reject, weakest first. */
export const EVIDENCE = {
  /** Only a synchronous call outside any `try` can throw. */
  faint: 1,
  /** An unresolved call may return a promise. */
  unknown: 2,
  /** A precondition can fail, or code in a `catch`, or a promise whose maker is out of sight. */
  remote: 3,
  /** It depends on code that cannot be followed, such as a dependency or a callback. */
  possible: 4,
  /** It depends on several such things, on parsing, on a `reject`, or on a call whose name suggests I/O. */
  likely: 5,
  /** It depends on I/O, or the code itself reports a failure. */
  shown: 6,
};
const { faint, unknown, remote, possible, likely, shown } = EVIDENCE;

export interface Rejection {
  /** A `throw`, the first call of the chain that rejects, or an `await` of a promise from elsewhere. */
  cause: CallFact | Jump | Await;
  evidence: number;
  /** If `cause` is a call, the reason why its callee rejects. */
  inside?: Rejection & { file: FlowFile };
  /** The functions that a helper on the way may run. A caller that passes one of them depends on that one alone. */
  among?: readonly FunctionValue[];
}

const strongest = (found: readonly (Rejection | undefined)[]) =>
  found.reduce((best, each) => (each && each.evidence > (best?.evidence ?? 0) ? each : best), undefined);

/** The strongest of several ways to fail. Two that are possible make a failure likely. */
function combined(found: readonly (Rejection | undefined)[]): Rejection | undefined {
  const best = strongest(found);
  const ways = new Set(found.flatMap((each) => (each?.evidence === possible ? each.cause : [])));
  return best?.evidence === possible && ways.size > 1 ? { ...best, evidence: likely } : best;
}

const isChained = ({ symbol }: Invocation) =>
  symbol?.model.effect === "continues" && symbol.model.returns !== undefined;

/** Every way in which a function's promise can reject. A call may rule some out by its arguments. */
const causes: Summary<Rejection[]> = new Summary(
  (fn) => {
    const { file, id, fact } = fn;
    const handlers = file.controls("try", id).flatMap((each) => each.handlers);
    const isInHandler = (event: Rejection["cause"]) => handlers.some((handler) => isIn(handler, event));
    const escaping = <Event extends Rejection["cause"]>(events: readonly Event[]) =>
      fact.async || fn.incoming.some(isChained) ? events.filter((each) => !isCaught(fn, each)) : [];
    const thrown = escaping(file.controls("throw", id)).map((cause) => {
      // A rethrow adds nothing to what its `try` awaits, and a precondition fails less often than the check of a result.
      if (isInHandler(cause) || isAbstract(fn, cause)) return { cause, evidence: remote };
      if (conditionsAt(fn, cause).length === 0) return { cause, evidence: shown };
      return { cause, evidence: !fact.async || suspensionBefore(fn, cause) ? possible : remote };
    });
    const awaited = escaping(file.controls("await", id)).flatMap((wait) => {
      const found = canReject(fn, wait);
      return found && found.evidence <= likely && found.evidence > remote && isInHandler(wait)
        ? { ...found, evidence: remote }
        : (found ?? []);
    });
    const called = escaping(file.within(id, "calls")).flatMap((cause) => {
      if (file.looksLike("throwers", file.spell(cause.callee))) return { cause, evidence: likely };
      return fact.async && !isInHandler(cause) && isPlainWork(file, cause) ? { cause, evidence: faint } : [];
    });
    // A `try` does not catch the rejection of a promise that is returned without `await`.
    const isPending = !fact.async && file.looksLike("pendingResults", file.unitOf(id)?.signature);
    const returned = rejectionsIn(file, fact.results[0], isPending).filter(
      (each) => !fact.async || each.evidence !== unknown,
    );
    return [...thrown, ...awaited, ...returned, ...called];
  },
  (found) => found.reduce((sum, { evidence }) => sum + evidence, 0),
);

/** Whether a method only throws, to make its subclasses override it. */
const isAbstract = ({ file, id }: FunctionValue, jump: Jump) =>
  file.unitOf(id)?.role === "method" &&
  file.within(id, "calls").every((call) => isIn(jump, call) || file.isTrivial(call.callee));

/** Whether a call is of a method that is not async, not a library's, and not logging. */
function isPlainWork(file: FlowFile, call: CallFact): boolean {
  const isMethod = file.place(call.callee).base !== undefined && file.rootKindOf(call.callee) !== "global";
  const isAsync = targetsOf({ file, call }).some(({ fact }) => fact.async);
  const isOfLibrary = file.modelled(call).length > 0 || file.valuesOf(file.slotOf(call.callee)).some(hasLifetime);
  return isMethod && !isAsync && !isOfLibrary && !file.isTrivial(call.callee);
}

/** The strongest evidence that a function's promise can reject. */
export const rejectionOf = (fn: FunctionValue): Rejection | undefined => combined(causes.of(fn) ?? []);

export function canReject(fn: FunctionValue, wait: Await): Rejection | undefined {
  if (wait.value === undefined) return undefined;
  // The grammar ends the `await` of `await load<Row>().catch(show)` before the `catch`.
  const [next] = fn.file.producerOf(wait.value) ? fn.file.callsOn(wait.value) : [];
  const promise = next && fn.file.hasEffect(next, "continues") ? next.results[0] : undefined;
  return waitedFor(fn.file, promise ?? wait.value, wait, new Set());
}

/** The rejection of a promise that is awaited or continued. */
function waitedFor(file: FlowFile, promise: PlaceId, wait: Await | CallFact, visited: Set<CallFact>) {
  if (callsReaching(file, promise).length > 0) return strongest(rejectionsIn(file, promise, true, visited));
  const origin = originOf(file, promise);
  const { kind, base = origin } = file.place(origin);
  if (kind === "temporary") return undefined;
  // A deferred promise, as in `ready.promise`, fails by `ready.reject`. Others that are kept are mostly mere signals.
  const rejects = ({ callee }: CallFact) => file.place(callee).name === "reject";
  if ([origin, base].some((place) => file.callsOn(place).some(rejects))) return { cause: wait, evidence: shown };
  const isSignal = file.rootKindOf(origin) === "self" || file.valuesOf(base).some(isObject);
  return { cause: wait, evidence: isSignal ? remote : possible };
}

/** The rejections of the calls whose results reach a place. `isPromise`: the place is known to hold a promise. */
function rejectionsIn(file: FlowFile, place: PlaceId | undefined, isPromise: boolean, visited = new Set<CallFact>()) {
  const found = callsReaching(file, place).flatMap((call) => rejectionAt({ file, call }, visited) ?? []);
  // If one of the results is a promise, the others are taken to be promises too.
  return isPromise || found.some(({ evidence }) => evidence > unknown)
    ? found.map((each) => asPromise(file, each))
    : found;
}

/** Weighs an unknown result that has turned out to be a promise. */
function asPromise(file: FlowFile, found: Rejection): Rejection {
  const { cause, evidence, inside } = found;
  if (evidence !== unknown || !("callee" in cause)) return found;
  const inner = inside && { ...inside, ...asPromise(inside.file, inside) };
  if (inner) return { ...found, evidence: inner.evidence, inside: inner };
  return { cause, evidence: possible + outwardness(file, cause) };
}

/** How many of a call's method and receiver are named after I/O: both in `db.insert`. */
function outwardness(file: FlowFile, call: CallFact): number {
  const path = calleePathOf(file, call);
  return Number(file.looksLike("inputOutput", path)) + Number(file.looksLike("services", path));
}

const functionsPassed = ({ file, call }: CallSite) =>
  call.arguments.flatMap(({ place = -1 }) => file.valuesOf(place).filter(isFunction));

/** A function's rejection, as seen from a call that runs it. */
const below = (cause: CallFact, { file }: FunctionValue, found: Rejection | undefined): Rejection | undefined =>
  found && { cause, evidence: found.evidence, inside: { ...found, file }, among: found.among };

/** The calls whose results are moved to a place. Those of other functions count for a variable or field they share. */
function callsReaching(file: FlowFile, place: PlaceId | undefined): CallFact[] {
  const places = new Set(place === undefined ? [] : [place]);
  for (const each of places)
    for (const move of file.movesInto(each))
      if (move.kind !== "type" && !isSettledBy(file, move)) places.add(move.from);
  return [...places].flatMap((each) => file.producerOf(each) ?? []);
}

/** `visited` holds the calls already visited, which stops cycles. */
export function rejectionAt(site: CallSite, visited = new Set<CallFact>()): Rejection | undefined {
  const { file, call } = site;
  if (visited.has(call)) return undefined;
  visited.add(call);
  const targets = targetsOf(site);
  // A project's own promise class has a `catch` too.
  if (targets.length > 0) return calleeName(site) === "catch" ? undefined : throughTargets(site, targets);
  // A variable typed as a promise also holds the `Promise` symbol, but its `reject` is not `Promise.reject`.
  const isStatic = calleeName(site) === "reject" || file.modelSays(call, "joins");
  if (isStatic && file.rootKindOf(call.callee) !== "global") return undefined;
  if (isKnownToReject(site)) return { cause: call, evidence: shown };
  if (usesReject(site)) return { cause: call, evidence: likely };
  if (file.modelsOf(call).some(({ settles, returns }) => settles && returns === "$0"))
    return strongest(rejectionsIn(file, call.arguments[0]?.place, true, visited));
  if (file.modelSays(call, "joins") && !file.modelSays(call, "settles")) return throughElements(site, visited);
  if (file.hasEffect(call, "continues")) return throughContinuation(site, visited);
  if (file.isResolved(call) || cannotReject(site)) return undefined;
  // A lock, a queue or a span that is given async work fails when the work does.
  const work = functionsPassed(site).filter(({ fact }) => fact.async);
  if (work.length > 0 && isResultAwaited(site) && file.modelled(call).length === 0 && outwardness(file, call) === 0)
    return strongest(work.map((fn) => below(call, fn, rejectionOf(fn))));
  const found = { cause: call, evidence: unknown };
  const sign = returnsPromise(site);
  if (!sign && !call.isVoided) return found;
  const { evidence } = asPromise(file, found);
  // Any code may stand behind an interface. `void` shows a promise too, but also that its author expects no trouble.
  return { cause: call, evidence: sign === "declared" ? Math.max(evidence, likely) : sign ? evidence : evidence - 1 };
}

/** Whether a call's result is awaited, returned or continued. */
function isResultAwaited(site: CallSite): boolean {
  const { file, call } = site;
  const isContinued = file.callsOn(call.results[0] ?? -1).some((next) => file.hasEffect(next, "continues"));
  return isContinued || ["awaited", "returned"].includes(usageOf(site));
}

function cannotReject({ file, call }: CallSite): boolean {
  const { base = -1, name } = file.place(call.callee);
  const isOwnList = file.valuesOf(base).some(({ kind }) => kind === "object");
  // A promise looked up in one of the project's collections was made elsewhere, and is judged there.
  return (
    file.looksLike("pauses", name) ||
    file.looksLike("pureCalls", file.spell(call.callee)) ||
    file
      .modelsOf(call)
      .some(({ settles, awaitable, returns }) => settles || awaitable || (isOwnList && returns === "$element"))
  );
}

function isKnownToReject(site: CallSite): boolean {
  const { file, call } = site;
  if (file.modelSays(call, "rejects")) return true;
  const isNamedSo = file.looksLike("rejecters", file.spell(call.callee));
  return isNamedSo && !file.isResolved(call) && functionsPassed(site).length === 0;
}

/** Whether a call constructs a promise whose executor uses its `reject` parameter. */
function usesReject({ file, call }: CallSite): boolean {
  return file.invocationsAt(call).some(({ symbol, target }) => {
    const reject = target.fact.parameters[1]?.place;
    return symbol?.model.awaitable && reject !== undefined && target.file.usesOf(reject).length > 0;
  });
}

function throughTargets(site: CallSite, targets: readonly FunctionValue[]): Rejection | undefined {
  const { call } = site;
  const passed = functionsPassed(site);
  const seenHere = (target: FunctionValue, found: Rejection): Rejection | undefined => {
    const isReached = found.evidence > unknown ? isReachedBy(site, target, found.cause) : undefined;
    if (isReached === false) return undefined;
    if (isReached && "kind" in found.cause && found.cause.kind === "throw") return { ...found, evidence: shown };
    const own = passed.filter((fn) => found.among?.includes(fn));
    const evidence = own.length > 0 ? strongest(own.map(rejectionOf))?.evidence : found.evidence;
    return own.length === 0 ? found : evidence ? { cause: found.cause, evidence } : undefined;
  };
  const found = targets
    .map((target) => below(call, target, combined(causes.of(target)?.map((each) => seenHere(target, each)) ?? [])))
    .sort((a, b) => (b?.evidence ?? 0) - (a?.evidence ?? 0));
  // Takes the median, so that a helper which runs many functions is not blamed for the few that reject.
  const median = found[(found.length - 1) >> 1];
  if (targets.length === 1) return median;
  return found[0] && { cause: call, evidence: Math.min(found[0].evidence, remote), ...median, among: targets };
}

/** Whether a `throw` that is written inside a function can leave it. */
const throwsItself: (fn: FunctionValue) => boolean = holdsFor(
  (fn) =>
    fn.file.controls("throw", fn.id).some((jump) => !isCaught(fn, jump)) ||
    fn.outgoing.some(
      ({ symbol, call, target }) => !symbol && encloses(fn, target) && !isCaught(fn, call) && throwsItself(target),
    ),
);

/** The rejection of a `then`, `catch` or `finally`. */
function throughContinuation(site: CallSite, visited: Set<CallFact>): Rejection | undefined {
  const { file, call } = site;
  const failures = (functions: FunctionValue[]) => functions.flatMap((fn) => rejectionOf(fn) ?? []);
  // Work that a rejection handler starts, such as a retry, has no handler of its own.
  if (stopsRejection(site)) {
    const handlers = handlersAt(site) ?? [];
    const fails = failures(handlers).some(({ cause, evidence }) => evidence === shown && "callee" in cause);
    // To throw at the end of a chain is to ask for an unhandled rejection. Elsewhere it is meant for the caller.
    const passesOn = call.usage !== "discarded" && handlers.some(throwsItself);
    return fails || passesOn ? { cause: call, evidence: fails ? shown : likely } : undefined;
  }
  const { base } = file.place(call.callee);
  if (base === undefined || file.modelled(call).some(({ guessed }) => !guessed)) return undefined;
  const earlier = waitedFor(file, base, call, visited);
  const later = strongest(failures(file.invocationsAt(call).map(({ target }) => target)));
  if (!later || later.evidence === unknown || file.modelSays(call, "catches")) return earlier;
  const evidence = combined([earlier, later])?.evidence ?? later.evidence;
  return { ...(earlier ?? { cause: call }), evidence };
}

/** The rejection of `Promise.all([save(), send()])` or `Promise.all(rows.map(save))`. */
function throughElements(site: CallSite, visited: Set<CallFact>): Rejection | undefined {
  const { file, call } = site;
  const list = call.arguments[0]?.place;
  const made = callsReaching(file, list)
    .flatMap((maker) => file.invocationsAt(maker))
    .map(({ target }) => [rejectionOf(target) ?? []].flat().map((each) => asPromise(target.file, each)));
  const listed = elementsOf(file, list).map((place) => rejectionsIn(file, place, true, visited));
  const evidence = made.length + listed.length === 0 ? possible : strongest([...made, ...listed].flat())?.evidence;
  return evidence === undefined ? undefined : { cause: call, evidence };
}

function elementsOf(file: FlowFile, list: PlaceId | undefined): PlaceId[] {
  if (list === undefined) return [];
  const written = file
    .within(file.place(list).owner, "moves")
    .flatMap(({ to, from }) => (file.place(to).base === list && file.place(to).name === ELEMENT ? from : []));
  const pushes = file.callsOn(list).filter((call) => file.hasEffect(call, "stores"));
  return [...written, ...pushes.flatMap((call) => call.arguments.flatMap(({ place }) => place ?? []))];
}
