// Finds a way for a call, a promise or an effect to end that skips the release of what it started.
import type { Loop } from "../../syntax/control-facts.js";
import type { Use } from "../../syntax/flow-facts.js";
import type { Guess } from "../name-guesses.js";
import { graphOf } from "../paths/builder.js";
import { factOf } from "../paths/conditions.js";
import type { Assumption, Event, Node } from "../paths/control-flow.js";
import { conditionsAt } from "../paths/dominators.js";
import { lineOfExit, unmetAt } from "../paths/obligation.js";
import { isIn, offsetOf } from "../paths/regions.js";
import { comesAfter, reachable } from "../paths/search.js";
import { withCallees, withCallers } from "../summaries/call-graph.js";
import { handlersAt, sinksOfPromise } from "../summaries/promises.js";
import { canReject, EVIDENCE, type Rejection, rejectionAt } from "../summaries/rejections.js";
import { detachment } from "../summaries/timing.js";
import { constantOf } from "../values/constants.js";
import { isSelf, originOf } from "../values/definitions.js";
import { callerOf, encloses, type FunctionValue, type Invocation, type LibraryCall } from "../values/graph.js";
import { sinksOfResult } from "../values/sinks.js";
import { cleanupsOf, entriesOf } from "./components.js";
import { callbackOf, emitterKeyOf, eventKeyOf, isOneShot, isTimer } from "./listeners.js";

type Stops = readonly LibraryCall[];

const lineOf = ({ file }: LibraryCall, event: Event) => file.lineAt(offsetOf(event));
const constructionOf = (executor: FunctionValue) => entriesOf(executor).find(({ symbol }) => symbol?.model.awaitable);
const isLikely = (rejection?: Rejection) => (rejection?.evidence ?? 0) >= EVIDENCE.possible;

/** The successors of a node on paths that have not released yet, whether directly or through a helper. */
function beforeRelease(fn: FunctionValue, stops: Stops, subject: Event): (node: Node) => readonly Node[] {
  const { file } = fn;
  const helpers = withCallers(stops.map(callerOf));
  const isHelper = (each: Invocation) =>
    helpers.has(each.target) && !detachment(each) && each.symbol?.model.effect !== "continues";
  const calls = file
    .within(fn.id, "calls")
    .filter((call) => call !== subject)
    .filter((call) => stops.some((stop) => stop.call === call) || file.invocationsAt(call).some(isHelper));
  // In `if (timer) clearTimeout(timer)` or after `if (isSettled) return`, the other branch has nothing to release.
  const shared = conditionsAt(fn, subject);
  const related = [
    ...calls.flatMap((call) => file.usesIn(call).map(({ place }) => originOf(file, place))),
    ...shared.flatMap((each) => factOf(file, each)?.place ?? []),
  ];
  const mayTell = (assumption: Assumption) => {
    const { place } = factOf(file, assumption) ?? {};
    const isOwn =
      place !== undefined && file.place(file.slotOf(place)).owner === fn.id && !isSelf(file, file.slotOf(place));
    return !isOwn || related.includes(place);
  };
  const checks = calls
    .flatMap((call) => conditionsAt(fn, call).slice(0, 1))
    .filter((each) => !shared.some(({ condition }) => condition === each.condition) && mayTell(each))
    .map(({ condition }) => condition);
  const waitsIn = (loop: Loop) => isIn(loop, subject) || file.controls("await", fn.id).some((each) => isIn(loop, each));
  const releases = ({ kind, event }: Node) =>
    (kind === "call" && calls.includes(event)) ||
    (kind === "assume" && checks.includes(event.condition)) ||
    (kind === "loop" && calls.some((call) => isIn(event, call)) && !waitsIn(event));
  return (node) => (releases(node) ? [] : node.next);
}

/** A wait whose failure skips the release, or a `return` that does, where only the starting function releases. */
export function skipOf(start: LibraryCall, stops: Stops): { kind: "fails" | "leaves"; line: number } | undefined {
  const { file } = start;
  // A promise's executor runs at once, as part of the function around it.
  const isInside = (each: LibraryCall) => encloses(callerOf(start), callerOf(each));
  const site = (stops.some(isInside) ? undefined : constructionOf(callerOf(start))) ?? start;
  const fn = callerOf(site);
  // The callback of a `then` is like the code after an `await`.
  const isUnguarded = (entry: Invocation) =>
    callerOf(entry) === fn && entry.symbol?.model.passes && !handlersAt(entry) && isLikely(rejectionAt(entry));
  const continued = stops.map((stop) => entriesOf(callerOf(stop)).find(isUnguarded));
  if (continued[0] && continued.every(Boolean)) return { kind: "fails", line: lineOf(start, continued[0].call) };
  if (stops.some((stop) => callerOf(stop) !== fn) || !stops.some(({ call }) => comesAfter(fn, site.call, call)))
    return undefined;
  const [graph, onward] = [graphOf(fn), beforeRelease(fn, stops, site.call)];
  const finalizers = file.controls("try", fn.id).flatMap(({ finalizer }) => finalizer ?? []);
  const leaves = (from: Node) =>
    [from, ...reachable([from], onward)].some(({ kind }) => kind === "exit" || kind === "raise");
  for (const node of reachable(graph.nodesOf(site.call), onward)) {
    const { kind, event, onThrow } = node;
    const isEarly = kind === "jump" && event.kind === "return";
    if (isEarly && leaves(node)) return { kind: "leaves", line: lineOf(start, event) };
    if (kind !== "await" || finalizers.some((block) => isIn(block, event))) continue;
    if (onThrow && isLikely(canReject(fn, event)) && leaves(onThrow))
      return { kind: "fails", line: lineOf(start, event) };
  }
  return undefined;
}

/** The line of a listener for the failure or end of some work, if only its other listeners clear the time limit. */
export function unheededEnd(start: LibraryCall, stops: Stops): number | undefined {
  const { file, call } = start;
  const clearers = withCallers(stops.map(callerOf));
  const listeners = file.within(call.fn, "calls").flatMap((each) => file.modelled(each));
  const clearing = listeners.filter((each) => !isTimer(each) && clearers.has(callbackOf(each) as FunctionValue));
  const listensTo = (events: Guess) => (each: LibraryCall) => file.looksLike(events, eventKeyOf(each));
  // A failure is followed by an end, so a release there is enough.
  if (clearing.some(listensTo("endEvents"))) return undefined;
  const unheeded = listeners
    .filter((each) => !clearing.includes(each) && clearing.some((other) => emitterKeyOf(other) === emitterKeyOf(each)))
    .find((each) => listensTo("endEvents")(each) || listensTo("failureEvents")(each));
  return unheeded && lineOf(start, unheeded.call);
}

export interface Settlement {
  /** The line on which the promise settles without a release, or else loses a race. */
  line?: number;
  /** The started callback can settle the promise. */
  settles: boolean;
  /** Only that callback resolves it, and other code can at most cancel the wait. */
  isSleep: boolean;
}

/** How the promise of an executor can be done with while something that it started is still running. */
export function settlementOf(start: LibraryCall, stops: Stops, executor: FunctionValue): Settlement {
  const { file } = start;
  const [callback, construction] = [callbackOf(start), constructionOf(executor)];
  const [resolves = [], rejects = []] = executor.fact.parameters.map(({ place }) => file.usesOf(place));
  const isWritten = (use: Event) => isIn(start.call, use) || (callback?.file === file && isIn(callback.fact, use));
  const firesOnce = isOneShot(start) || file.looksLike("failureEvents", eventKeyOf(start));
  const isSpent = (event: Event) => firesOnce && isWritten(event);
  const mayFail = ({ kind, event }: Node) =>
    kind === "await" || (kind === "call" && event !== start.call && !file.isTrivial(event.callee));
  const isOpen = (fn: FunctionValue, event: Event, isLater: boolean, seen: ReadonlySet<FunctionValue>): boolean => {
    if (isSpent(event) || seen.has(fn)) return false;
    // What the executor hands on runs later, whichever it does first.
    if (fn === callerOf(start) && isLater)
      return isIn(start.call, event) || comesAfter(fn, event, start.call) || comesAfter(fn, start.call, event);
    const [graph, onward] = [graphOf(fn), beforeRelease(fn, stops, event)];
    const orFailing = (node: Node) =>
      node.onThrow && mayFail(node) && onward(node).length > 0 ? [...node.next, node.onThrow] : onward(node);
    const before = reachable(fn === callerOf(start) ? graph.nodesOf(start.call) : [graph.entry], orFailing);
    const nodes = graph.nodesOf(event).filter((node) => before.has(node));
    if (!reachable(nodes, onward).has(graph.exit)) return false;
    // Another file cannot release it, so its call counts as an unknown caller's.
    const opens = (each: Invocation) =>
      each.file !== file || isOpen(callerOf(each), each.call, Boolean(each.symbol), new Set([...seen, fn]));
    return fn === callerOf(start) || fn.incoming.length === 0 || fn.incoming.some(opens);
  };
  // With a release in sight, a `resolve` that is stored may be called together with it.
  const isEnding = (use: Use) =>
    stops.length === 0 ||
    use.kind === "call" ||
    file.hasEffect(file.callTaking(use) ?? start.call, "registers", "continues");
  const uses = [...resolves, ...rejects];
  const open = uses.find((use) => isEnding(use) && isOpen(file.function(use.fn), use, use.kind === "read", new Set()));
  const races = construction ? sinksOfPromise(construction) : [];
  // A promise that can only reject exists to be raced.
  const isRaced =
    resolves.length === 0 || races.some(({ kind, event }) => kind === "argument" && file.modelSays(event, "races"));
  const run = [...withCallees(callback ? [callback] : [])].filter((each) => each.file === file);
  const settles = uses.some((use) => isWritten(use) || run.some(({ id }) => id === use.fn));
  const end = open ?? (isRaced && stops.length === 0 ? construction?.call : undefined);
  return { line: end && lineOf(start, end), settles, isSleep: !isRaced && resolves.every(isWritten) };
}

/** The line on which an effect returns without the cleanup that it has for other paths. */
export function earlyReturn(start: LibraryCall, stops: Stops): number | undefined {
  const [{ file, call }, hook] = [start, callerOf(start)];
  const cleanups = withCallees(cleanupsOf(hook));
  if (stops.length === 0 || !stops.map(callerOf).every((fn) => cleanups.has(fn) && encloses(hook, fn)))
    return undefined;
  const isMetBy = ({ kind, event }: Node) =>
    kind === "move"
      ? event.kind === "return" && constantOf(file, { start: 0, end: 0, place: event.from }) === undefined
      : kind === "call" && file.invocationsAt(event).some(({ symbol, target }) => !symbol && cleanups.has(target));
  const exit = unmetAt(hook, { after: call, isMetBy, holders: sinksOfResult(start).map(({ place }) => place) });
  return exit && lineOfExit(hook, exit);
}
