// Follows a promise through the value graph, to the code that awaits it or handles its rejection.
import { remember } from "../../model/collections.js";
import type { Await } from "../../syntax/control-facts.js";
import type { CallFact, PlaceId } from "../../syntax/flow-facts.js";
import { graphOf } from "../paths/builder.js";
import type { Node } from "../paths/control-flow.js";
import { isSoleCallInTry } from "../paths/regions.js";
import { allSuccessors, isCaught, reachable } from "../paths/search.js";
import { constantOf } from "../values/constants.js";
import { type CallSite, callerOf, encloses, type FlowFile, type FunctionValue, isFunction } from "../values/graph.js";
import { chainFrom, type Sink, sinksOf, sinksOfResult } from "../values/sinks.js";
import { holdsFor } from "./summary.js";

/** The sinks of the promise itself, and not of the value that it resolves to. */
export const sinksOfPromise = (site: CallSite): Sink[] => sinksOfResult(site).filter(({ isSettled }) => !isSettled);

/** The project functions that a call runs. Debounced ones are left out, as their callers never get their promise. */
export function targetsOf({ file, call }: CallSite): FunctionValue[] {
  const isWrapped = ({ incoming }: FunctionValue) => incoming.some(({ symbol }) => symbol?.model.fresh);
  return file.invocationsAt(call).flatMap(({ symbol, target }) => (symbol || isWrapped(target) ? [] : [target]));
}

/** The rejection handlers of a `catch`, or of a `then` with two arguments. `undefined` for any other call. */
export function handlersAt({ file, call }: CallSite): FunctionValue[] | undefined {
  const handling = file
    .modelled(call)
    .find(
      ({ symbol: { model } }) =>
        model.catches || (model.effect === "continues" && model.passes && call.arguments.length > 1),
    );
  const last = call.arguments.at(-1);
  // `catch()` and `catch(null)` pass the rejection on.
  if (!handling || !last || constantOf(file, last) !== undefined) return undefined;
  return handling.subjects.at(-1)?.values.filter(isFunction) ?? [];
}

/** Whether no path through a function returns normally. */
const alwaysThrows: (fn: FunctionValue) => boolean = holdsFor((fn) => {
  const { entry, exit } = graphOf(fn);
  const throws = (node: Node) => {
    const targets = node.kind === "call" ? targetsOf({ file: fn.file, call: node.event }) : [];
    return targets.length > 0 && targets.every((target) => !target.fact.async && alwaysThrows(target));
  };
  return !reachable([entry], (node) => (node.onThrow && throws(node) ? [node.onThrow] : allSuccessors(node))).has(exit);
});

/** Whether a call handles a rejection. A handler that always throws only passes the error on. */
export function stopsRejection(site: CallSite): boolean {
  const handlers = handlersAt(site);
  return handlers !== undefined && !(handlers.length > 0 && handlers.every((handler) => alwaysThrows(handler)));
}

/** The call that derives a new promise from the one in a sink: a `then` on it, or a `Promise.all` of it. */
export function derivedAt(file: FlowFile, sink: Sink): CallFact | undefined {
  if (sink.kind === "receiver")
    return !sink.isNested && file.hasEffect(sink.event, "continues") ? sink.event : undefined;
  return sink.kind === "argument" && file.modelSays(sink.event, "joins") ? sink.event : undefined;
}

/** The callees' parameters that receive a place as an argument. */
export function parametersGiven({ file, call }: CallSite, place: PlaceId): { fn: FunctionValue; place: PlaceId }[] {
  const position = call.arguments.findIndex((given) => given.place === place);
  return targetsOf({ file, call }).flatMap((fn) =>
    [fn.fact.parameters[position] ?? []].flat().map(({ place }) => ({ fn, place })),
  );
}

/** Whether a promise, or one derived from it, gets a rejection handler here or in a helper that receives it. */
export function hasHandler({ file, call }: CallSite): boolean {
  const holders = [{ file, place: call.results[0] }];
  const seen = new Set<Sink>();
  for (const { file: home, place } of holders) {
    for (const sink of sinksOf(home, place).filter((each) => !each.isSettled && !seen.has(each))) {
      seen.add(sink);
      const isInHelper = home !== file || sink.event.fn !== call.fn;
      if (sink.kind === "await" && isInHelper && isCaught(home.function(sink.event.fn), sink.event)) return true;
      if (sink.kind !== "receiver" && sink.kind !== "argument") continue;
      const site = { file: home, call: sink.event };
      if (
        sink.kind === "receiver"
          ? stopsRejection(site)
          : home.modelSays(sink.event, "joins") && home.modelSays(sink.event, "settles")
      )
        return true;
      if (derivedAt(home, sink)) holders.push({ file: home, place: sink.event.results[0] });
      if (sink.kind === "argument")
        for (const { fn, place: parameter } of parametersGiven(site, sink.place))
          holders.push({ file: fn.file, place: parameter });
    }
  }
  return false;
}

const unawaited = new WeakMap<CallFact, WeakMap<FlowFile, boolean>>();

/** Whether the caller neither awaits nor returns the promise, or any promise derived from it. */
export function isUnawaited({ file, call: first }: CallSite): boolean {
  if (first.usage !== "used") return first.usage === "discarded";
  const byFile = remember(unawaited, first, () => new WeakMap<FlowFile, boolean>());
  return remember(byFile, file, () => {
    const calls = new Set([first]);
    for (const call of calls) {
      const sinks = call.usage === "discarded" ? [] : sinksOfPromise({ file, call });
      const isUnknown = call.usage === "used" && sinks.length === 0 && file.movesOfResult(call).length === 0;
      if (
        isUnknown ||
        sinks.some(({ kind, event }) => (kind === "await" || kind === "return") && event.fn === first.fn)
      )
        return false;
      for (const { kind, event } of sinks)
        if ((kind === "receiver" || kind === "argument") && event.fn === first.fn) calls.add(event);
    }
    return true;
  });
}

/** Whether a function can return before its work is done: it is async, or returns the promise of such work. */
export const returnsPendingWork: (fn: FunctionValue) => boolean = holdsFor(
  (fn) =>
    fn.fact.async ||
    fn.outgoing.some(({ file, call, symbol, target }) => {
      const isPending = symbol ? symbol.model.effect === "continues" : returnsPendingWork(target);
      return isPending && isReturned({ file, call });
    }),
);

/** The sinks of a promise and of those derived from it, within the function that makes it. */
function sinksOfChain({ file, call: first }: CallSite): Sink[] {
  const calls = new Set([first]);
  const sinks: Sink[] = [];
  for (const call of calls) {
    for (const sink of sinksOfPromise({ file, call }).filter(({ event }) => event.fn === first.fn)) {
      const derived = derivedAt(file, sink);
      if (derived) calls.add(derived);
      else sinks.push(sink);
    }
  }
  return sinks;
}

export function isReturned(site: CallSite): boolean {
  if (site.call.usage !== "used") return site.call.usage === "returned";
  return sinksOfChain(site).some(({ kind, isNested }) => kind === "return" && !isNested);
}

export function awaitsFor(site: CallSite): Await[] {
  return sinksOfChain(site).flatMap((sink) => (sink.kind === "await" ? sink.event : []));
}

/** Whether some caller catches the function's rejection, which shows that the project expects it to fail. */
export const isHandledSomewhere = ({ incoming }: FunctionValue): boolean =>
  incoming.some(
    (each) =>
      !each.symbol &&
      (chainFrom(each).some((call) => stopsRejection({ file: each.file, call })) ||
        (isSoleCallInTry(each) && awaitsFor(each).length > 0)),
  );

/** Whether a function is a link of a chain that has a rejection handler. That covers only what the link returns. */
export const isInHandledChain: (fn: FunctionValue) => boolean = holdsFor((fn) =>
  fn.incoming.some((each) =>
    each.symbol
      ? each.symbol.model.effect === "continues" && !handlersAt(each) && hasHandler(each)
      : encloses(callerOf(each), fn) && isInHandledChain(callerOf(each)),
  ),
);

/** Whether a function is the callback of a `then` or the like, so that all of it runs after a suspension. */
export const isContinuation = ({ incoming }: FunctionValue): boolean =>
  incoming.some(({ symbol }) => symbol?.model.effect === "continues");
