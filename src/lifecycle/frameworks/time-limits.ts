// Timers and listeners that a function starts for its own work, and must stop whether that succeeds or fails.
import type { Loop } from "../../syntax/control-facts.js";
import { graphOf } from "../paths/builder.js";
import type { Event, Node } from "../paths/control-flow.js";
import { conditionsAt } from "../paths/dominators.js";
import { isIn } from "../paths/regions.js";
import { reachable } from "../paths/search.js";
import { withCallees } from "../summaries/call-graph.js";
import { handlersAt, sinksOfPromise } from "../summaries/promises.js";
import { canReject, type Rejection, rejectionAt } from "../summaries/rejections.js";
import { awaitedExecutorAround } from "../summaries/timing.js";
import { definingCall } from "../values/definitions.js";
import {
  type CallSite,
  calleeName,
  callerOf,
  encloses,
  type FunctionValue,
  type LibraryCall,
} from "../values/graph.js";
import { isDropped, sinksOfResult } from "../values/sinks.js";
import { entriesOf } from "./components.js";
import { callbackOf, emitterOf, isTimer } from "./listeners.js";

/** Whether a timeout limits some work: it aborts the work, or settles a promise that the work can settle first. */
export function isTimeLimit(start: LibraryCall): boolean {
  const { file } = start;
  const [fn, callback] = [callerOf(start), callbackOf(start)];
  const run = [...withCallees(callback?.file === file ? [callback] : [])].filter((each) => each.file === file);
  const aborts = ({ id }: FunctionValue) => file.within(id, "calls").some((call) => file.modelSays(call, "aborts"));
  const executor = awaitedExecutorAround(fn);
  const construction = executor?.incoming.find(({ symbol }) => symbol?.model.awaitable);
  if (!executor || !construction)
    return fn.fact.async && isDropped(start) && file.functionsIn(callback?.fact ?? start.call).some(aborts);
  const [resolves = [], rejects = []] = executor.fact.parameters.map(({ place }) => file.usesOf(place));
  const isOwn = (use: Event) => isIn(start.call, use) || run.some(({ fact }) => isIn(fact, use));
  const isWritten = (use: Event) => isIn(start.call, use) || (callback !== undefined && isIn(callback.fact, use));
  const uses = [...resolves, ...rejects];
  if (!uses.some(isOwn) || run.includes(fn)) return false;
  // If nothing else settles the promise, and it is raced or can only reject, it exists to time out other work.
  const isAlone = uses.every(isWritten);
  // A promise that only the timeout resolves, and that other code can reject, is a cancellable sleep.
  if (!isAlone && resolves.every(isWritten)) return false;
  const armsAtOnce = fn === executor || entriesOf(fn).some(({ call }) => call === construction.call);
  return isAlone
    ? isRaced(construction) || resolves.length === 0
    : armsAtOnce && (rejects.some(isWritten) || waitsForEvents(start, executor));
}

const isRaced = (site: CallSite) =>
  sinksOfPromise(site).some(({ kind, event }) => kind === "argument" && site.file.modelSays(event, "races"));

/** Whether the executor also waits for an event or a promise. */
function waitsForEvents({ file }: LibraryCall, executor: FunctionValue): boolean {
  return file.callsIn(executor.fact).some((call) => file.hasEffect(call, "registers", "continues"));
}

const isLikely = (rejection?: Rejection) => rejection?.evidence === "possible" || rejection?.evidence === "shown";

/** The `await` or `then` whose rejection skips every stop, where only the starting function has any stops. */
export function failureSkippingStop(start: LibraryCall, stops: readonly LibraryCall[]): Event | undefined {
  const { file } = start;
  const fn = callerOf(start);
  const callback = callbackOf(start);
  const others = stops.filter((stop) => !callback || !encloses(callback, callerOf(stop)));
  if (others.length === 0) return undefined;
  const isKept = sinksOfResult(start).some(
    ({ kind, event }) => kind === "store" && file.rootKindOf(event.to) !== "local",
  );
  // The callback of a `then` is treated like the code after an `await`.
  const waitOf = (stop: LibraryCall) =>
    entriesOf(callerOf(stop)).find(
      (entry) =>
        callerOf(entry) === fn && entry.symbol?.model.passes && !handlersAt(entry) && isLikely(rejectionAt(entry)),
    )?.call;
  // An interval may clear itself, and a timeout may exist to kill the process after a failure.
  const takesOver =
    callback?.file === file &&
    (start.symbol.model.repeats
      ? isTimer(start) && stops.length > others.length
      : file.callsIn(callback.fact).some((call) => file.looksLike("killers", calleeName({ file, call }))));
  const isOnOwn = definingCall(file, emitterOf(start))?.constructs;
  if (isKept || takesOver || isOnOwn || !others.every((stop) => callerOf(stop) === fn || waitOf(stop)))
    return undefined;
  const graph = graphOf(fn);
  const waitsIn = (loop: Loop) => file.controls("await", fn.id).some((each) => isIn(loop, each));
  const isStop = (node: Node) =>
    others.some(
      ({ call }) =>
        call === node.event ||
        (node.kind === "loop" && isIn(node.event, call) && !isIn(node.event, start.call) && !waitsIn(node.event)),
    );
  const open = [...reachable(graph.nodesOf(start.call), (node) => (isStop(node) ? [] : node.next))];
  const continued = others.map(waitOf).find((call) => open.some(({ event }) => event === call));
  if (continued) return others.some((stop) => callerOf(stop) === fn) ? undefined : continued;
  // In `if (timer) clearTimeout(timer)`, the other branch has nothing to stop.
  const guards = others.flatMap(({ call }) => conditionsAt(fn, call).map(({ condition }) => condition));
  const onward = (node: Node) =>
    isStop(node) || (node.kind === "assume" && guards.includes(node.event.condition)) ? [] : node.next;
  const cleanups = file.controls("try", fn.id).flatMap(({ finalizer }) => finalizer ?? []);
  const escapes = (node: Node) => {
    if (cleanups.some((block) => node.event && isIn(block, node.event))) return false;
    const after = node.onThrow ? [node.onThrow, ...reachable([node.onThrow], onward)] : [];
    return after.includes(graph.exit) || after.includes(graph.raise);
  };
  return open.find((node) => node.kind === "await" && isLikely(canReject(fn, node.event)) && escapes(node))?.event;
}
