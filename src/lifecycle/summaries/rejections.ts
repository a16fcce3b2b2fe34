// Decides whether a promise can reject, from the code that makes it.
import type { Await, Jump } from "../../syntax/control-facts.js";
import { type CallFact, ELEMENT, type PlaceId } from "../../syntax/flow-facts.js";
import { factOf } from "../paths/conditions.js";
import { conditionsAt } from "../paths/dominators.js";
import { isIn, isSoleCallInTry } from "../paths/regions.js";
import { isCaught } from "../paths/search.js";
import { constantOf } from "../values/constants.js";
import { accessPathOf, isSelf, originOf } from "../values/definitions.js";
import { type CallSite, callerOf, type FlowFile, type FunctionValue, isFunction } from "../values/graph.js";
import { isSettledBy } from "../values/sinks.js";
import { handlersAt, stopsRejection, targetsOf } from "./promises.js";
import { Summary } from "./summary.js";

/**
 * The evidence that a promise can reject, weakest first.
 * `faint`: only a synchronous call outside any `try` can throw. `unknown`: an unresolved call may return a promise.
 * `remote`: only code in a `catch` can fail, or a promise that is kept in a member.
 * `possible`: an unresolved call does return a promise. `shown`: there is a visible failure, such as `throw` or
 * `fetch`.
 */
const EVIDENCE = ["faint", "unknown", "remote", "possible", "shown"] as const;

export interface Rejection {
  /** A `throw`, the first call of the chain that rejects, or an `await` of a promise from elsewhere. */
  cause: CallFact | Jump | Await;
  evidence: (typeof EVIDENCE)[number];
  /** If `cause` is a call, the reason why its callee rejects. */
  inside?: Rejection & { file: FlowFile };
}

const rankOf = ({ evidence }: Rejection) => EVIDENCE.indexOf(evidence);
const strongest = (found: readonly (Rejection | undefined)[]) =>
  found.reduce((best, each) => (each && (!best || rankOf(each) > rankOf(best)) ? each : best), undefined);
/** An unknown result that is awaited or continued is taken to be a promise. */
const asPromise = (found: Rejection | undefined): Rejection | undefined =>
  found?.evidence === "unknown" ? { ...found, evidence: "possible" } : found;

const summary: Summary<Rejection> = new Summary((fn) => {
  const { file, id, fact } = fn;
  const thrown = fact.async ? file.controls("throw", id).find((jump) => !isCaught(fn, jump)) : undefined;
  if (thrown) return { cause: thrown, evidence: "shown" };
  const awaited = file.controls("await", id).filter((each) => !isCaught(fn, each));
  // A `try` does not catch the rejection of a promise that is returned without `await`.
  const returned = asReturned(fn, rejectionIn(fn, fact.results[0]));
  const handlers = file.controls("try", id).flatMap((each) => each.handlers);
  const inAwaits = awaited.map((each): Rejection | undefined => {
    const found = canReject(fn, each);
    return found?.evidence === "possible" && handlers.some((handler) => isIn(handler, each))
      ? { ...found, evidence: "remote" }
      : found;
  });
  const isThrower = (call: CallFact) => file.looksLike("throwers", file.spell(call.callee)) && !isCaught(fn, call);
  const thrower = fact.async ? file.within(id, "calls").find(isThrower) : undefined;
  const found = strongest([...inAwaits, returned, thrower && { cause: thrower, evidence: "possible" }]);
  const isBare = (call: CallFact) =>
    isPlainWork(file, call) && !handlers.some((handler) => isIn(handler, call)) && !isCaught(fn, call);
  const bare = !found && fact.async ? file.within(id, "calls").find(isBare) : undefined;
  return found ?? (bare && { cause: bare, evidence: "faint" });
}, rankOf);

/**
 * A returned result of an unknown call is taken to be a promise if the return type says so, if the function only
 * delegates to a member, or if the call is all the work of a `try`.
 */
function asReturned({ file, id, fact }: FunctionValue, found: Rejection | undefined): Rejection | undefined {
  if (found?.evidence !== "unknown" || !("callee" in found.cause)) return found;
  if (!fact.async) return file.looksLike("pendingResults", file.unitOf(id)?.signature) ? asPromise(found) : found;
  const call = found.cause;
  const { slot, fields } = accessPathOf(file, call.callee);
  const { kind } = file.place(slot);
  const delegates = kind === "self" && fields.length > 1 && file.modelled(call).length === 0;
  if (isSoleCallInTry({ file, call }) || (delegates && file.controls("await", id).length === 0))
    return asPromise(found);
  // A method of a parameter, as in `return response.json(rows)`, is not taken to return a promise.
  return kind === "parameter" && fields.length > 0 ? undefined : found;
}

/** Whether a call is of a method that is not async, not a library's, and not logging. */
function isPlainWork(file: FlowFile, call: CallFact): boolean {
  const isMethod = file.place(call.callee).base !== undefined && file.rootKindOf(call.callee) !== "global";
  const isAsync = targetsOf({ file, call }).some(({ fact }) => fact.async);
  return (
    isMethod && !isAsync && file.modelled(call).length === 0 && !file.looksLike("trivialCalls", file.spell(call.callee))
  );
}

/** The strongest evidence that a function's promise can reject. */
export const rejectionOf = (fn: FunctionValue): Rejection | undefined => summary.of(fn);

export function canReject(fn: FunctionValue, wait: Await): Rejection | undefined {
  return wait.value === undefined ? undefined : waitedFor(fn, wait.value, wait);
}

/**
 * The rejection of an awaited promise. One that the function does not make comes from a caller (`possible`), or from a
 * member, where it is usually a signal that never fails (`remote`).
 */
function waitedFor(
  fn: FunctionValue,
  promise: PlaceId,
  wait: Await | CallFact,
  visited?: Set<CallFact>,
): Rejection | undefined {
  if (callsReaching(fn, promise).length > 0) return asPromise(rejectionIn(fn, promise, visited));
  const { file } = fn;
  const origin = originOf(file, promise);
  if (file.place(origin).kind === "temporary") return undefined;
  return { cause: wait, evidence: isSelf(file, file.slotOf(origin)) ? "remote" : "possible" };
}

/** The strongest rejection among the promises that a function's own calls put into a place. */
function rejectionIn(
  fn: FunctionValue,
  place: PlaceId | undefined,
  visited = new Set<CallFact>(),
): Rejection | undefined {
  const found = callsReaching(fn, place).map((call) => rejectionAt({ file: fn.file, call }, visited));
  // If one of the results is a promise, the others are taken to be promises too.
  return strongest(found.some((each) => each && each.evidence !== "unknown") ? found.map(asPromise) : found);
}

function callsReaching({ file, id }: FunctionValue, place: PlaceId | undefined): CallFact[] {
  const places = new Set(place === undefined ? [] : [place]);
  for (const each of places) {
    for (const move of file.movesInto(each))
      if (move.fn === id && move.kind !== "type" && !isSettledBy(file, move)) places.add(move.from);
  }
  return [...places].flatMap((each) => file.producerOf(each) ?? []).filter(({ fn }) => fn === id);
}

/** `visited` holds the calls already visited, which stops cycles. */
export function rejectionAt(site: CallSite, visited = new Set<CallFact>()): Rejection | undefined {
  const { file, call } = site;
  if (visited.has(call)) return undefined;
  visited.add(call);
  const targets = targetsOf(site);
  if (targets.length > 0) return throughTargets(site, targets);
  const own = (evidence: Rejection["evidence"]): Rejection => ({ cause: call, evidence });
  if (isKnownToReject(site) || usesReject(site)) return own("shown");
  if (file.modelSays(call, "settles") || file.modelSays(call, "awaitable")) return undefined;
  if (file.looksLike("pauses", file.place(call.callee).name)) return undefined;
  if (file.modelSays(call, "joins")) return throughElements(site, visited);
  // A promise looked up in one of the project's collections was made elsewhere, and is judged there.
  const isOwnList = file.valuesOf(file.place(call.callee).base ?? -1).some(({ kind }) => kind === "object");
  if (isOwnList && file.modelsOf(call).some(({ returns }) => returns === "$element")) return undefined;
  if (!file.hasEffect(call, "continues")) return file.isResolved(call) ? undefined : own("unknown");
  // Work that a rejection handler starts, such as a retry, has no handler of its own.
  const handlers = handlersAt(site) ?? [];
  if (stopsRejection(site)) return handlers.map(rejectionOf).some(isShownCall) ? own("shown") : undefined;
  const { base } = file.place(call.callee);
  if (base === undefined || file.modelled(call).some(({ guessed }) => !guessed)) return undefined;
  const fn = callerOf(site);
  const earlier = waitedFor(fn, base, call, visited);
  const callbacks = file.invocationsAt(call).map(({ target }) => rejectionOf(target));
  const isFailing = callbacks.some((each) => each?.evidence === "shown");
  if (isFailing) return { cause: call, ...earlier, evidence: "shown" };
  return strongest([earlier, callbacks.some((each) => each?.evidence === "possible") ? own("possible") : undefined]);
}

export const isKnownToReject = ({ file, call }: CallSite): boolean =>
  file.modelSays(call, "rejects")
    ? !isDeferred(file, call)
    : !file.isResolved(call) && file.looksLike("rejecters", file.spell(call.callee));

/** A variable typed as a promise also holds the `Promise` symbol, but its `reject` is not `Promise.reject`. */
const isDeferred = (file: FlowFile, { callee }: CallFact) =>
  file.place(callee).name === "reject" && file.rootKindOf(callee) !== "global";

const isShownCall = (found: Rejection | undefined) => found?.evidence === "shown" && "callee" in found.cause;

function throughTargets(site: CallSite, targets: readonly FunctionValue[]): Rejection | undefined {
  const found = targets.map((target) => (skipsPromiseBranch(target, site) ? undefined : rejectionOf(target)));
  // Takes the median, so that a helper which runs many functions is not blamed for the few that reject.
  const ranks = found.map((each) => (each ? rankOf(each) : -1)).sort((a, b) => b - a);
  const evidence = EVIDENCE[ranks[(ranks.length - 1) >> 1] ?? -1];
  const index = found.findIndex((each) => each?.evidence === evidence);
  const [reason, target] = [found[index], targets[index]];
  return evidence && { cause: site.call, evidence, inside: reason && target && { ...reason, file: target.file } };
}

/** The rejection of `Promise.all([save(), send()])` or `Promise.all(rows.map(save))`. */
function throughElements(site: CallSite, visited: Set<CallFact>): Rejection | undefined {
  const { file, call } = site;
  const fn = callerOf(site);
  const list = call.arguments[0]?.place;
  const made = callsReaching(fn, list).flatMap((maker) =>
    file.invocationsAt(maker).map(({ target }) => rejectionOf(target)),
  );
  const listed = elementsOf(file, list).map((place) => rejectionIn(fn, place, visited));
  const evidence =
    [...made, ...listed].length === 0 ? "possible" : asPromise(strongest([...made, ...listed]))?.evidence;
  return evidence && { cause: call, evidence };
}

function elementsOf(file: FlowFile, list: PlaceId | undefined): PlaceId[] {
  const moves = list === undefined ? [] : file.within(file.place(list).owner, "moves");
  return moves.flatMap(({ to, from }) => (file.place(to).base === list && file.place(to).name === ELEMENT ? from : []));
}

/** Whether a call constructs a promise whose executor uses its `reject` parameter. */
function usesReject({ file, call }: CallSite): boolean {
  return file.invocationsAt(call).some(({ symbol, target }) => {
    const reject = target.fact.parameters[1]?.place;
    return symbol?.model.awaitable && reject !== undefined && target.file.usesOf(reject).length > 0;
  });
}

/**
 * Whether the callee makes its promise only under a test of a parameter that this call's argument fails, as in `if
 * (!callback) return new Promise(…)`.
 */
function skipsPromiseBranch(target: FunctionValue, { file, call }: CallSite): boolean {
  const found = call.arguments.length > 0 && !target.fact.async ? rejectionOf(target) : undefined;
  const cause = found?.evidence === "unknown" ? undefined : found?.cause;
  const truthAt = (place: PlaceId) => {
    const given = call.arguments[target.fact.parameters.findIndex((each) => each.place === place)];
    const constant = constantOf(file, given);
    return constant === undefined ? file.valuesOf(given?.place ?? -1).some(isFunction) || undefined : Boolean(constant);
  };
  const facts = cause ? conditionsAt(target, cause).flatMap((each) => factOf(target.file, each) ?? []) : [];
  return facts.some(({ place, equals, holds }) => equals === undefined && truthAt(place) === !holds);
}
