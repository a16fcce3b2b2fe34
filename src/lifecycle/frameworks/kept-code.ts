// Finds the code that a component's hook keeps after the render that created it.
import { callbackArguments } from "../../languages/library-model.js";
import type { Span } from "../../model/lines.js";
import type { Argument, CallFact, PlaceId, Use } from "../../syntax/flow-facts.js";
import { isIn } from "../paths/regions.js";
import { withCallees } from "../summaries/call-graph.js";
import { resolved } from "../values/definitions.js";
import {
  type CallSite,
  encloses,
  type FlowFile,
  type FunctionValue,
  isFunction,
  type LibraryCall,
} from "../values/graph.js";
import { sinksOf, usageOf } from "../values/sinks.js";
import { entriesOf } from "./components.js";
import { isLong, runsRepeatedly } from "./listeners.js";

interface Kept {
  /** The call that keeps the code. */
  keeper: CallSite;
  spans: Span[];
  /** The code runs only once. */
  isBrief?: boolean;
}

/** `listed` are the hook's dependencies. */
export function keptBy(hook: LibraryCall, body: FunctionValue, listed: ReadonlySet<PlaceId>): Kept[] {
  const { file, fact } = body;
  const { mounts, effect } = hook.symbol.model;
  const bodies = file
    .functionsIn(fact)
    .filter((fn) => fn === body || entriesOf(fn).some(({ call }) => call === hook.call));
  if (!mounts)
    return [{ keeper: hook, spans: effect === "calls" && listed.size === 0 ? bodies.flatMap(keptByMemo) : [fact] }];
  // The effect also runs the component's functions that are not among its dependencies.
  const isListed = (fn: FunctionValue) => [...listed].some((slot) => file.cell(slot).holds(fn));
  const run = [...withCallees([body])].filter(
    (fn) => fn.file === file && fn.fact.parent === fact.parent && !isListed(fn),
  );
  return [
    ...run.flatMap((fn) => file.callsIn(fn.fact).flatMap((call) => file.modelled(call).flatMap(keptByLibrary))),
    ...bodies.flatMap((fn) => [...keptByUnknownCalls(fn), { keeper: hook, spans: keptInRefs(fn) }]),
  ];
}

function keptByLibrary(keeper: LibraryCall): Kept[] {
  const { file, call, symbol } = keeper;
  const spans = callbackArguments(symbol.model, call.arguments).flatMap(({ argument, path }) =>
    path.length > 0 ? callbacksIn(file, argument) : argument,
  );
  // A module's collection may also hold other data than callbacks.
  const isHandler = ({ place }: Argument) => place !== undefined && file.looksLike("handlers", file.place(place).name);
  const isStored = symbol.model.effect === "stores" && file.rootKindOf(call.callee) === "module";
  if (runsRepeatedly(keeper) || (isStored && call.arguments.some(isHandler))) return [{ keeper, spans }];
  return isLong(keeper) ? [{ keeper, spans, isBrief: true }] : [];
}

/** An effect that has a cleanup, or constructs an object, has probably left its callbacks with the unknown callee. */
function keptByUnknownCalls({ file, id, fact }: FunctionValue): Kept[] {
  const isOwn = (call: CallFact) =>
    file.invocationsAt(call).some(({ target }) => target.file === file && target.fact.parent > 0);
  const makesObject = (call: CallFact) =>
    call.constructs || file.movesOfResult(call).some(({ to }) => file.place(to).kind === "field");
  return file
    .within(id, "calls")
    .filter(
      (call) => (fact.results.length > 0 || makesObject(call)) && !isOwn(call) && file.modelled(call).length === 0,
    )
    .map((call) => ({ keeper: { file, call }, spans: call.arguments.flatMap((given) => callbacksIn(file, given)) }));
}

/** The handler props that an effect stores in a ref, through which other code calls them. */
function keptInRefs({ file, id }: FunctionValue): Span[] {
  const isCalledRef = (place: PlaceId) => file.place(place).name === "current" && file.callsOf(place).length > 0;
  return file
    .within(id, "uses")
    .filter(({ kind, place }) => kind === "read" && file.place(place).kind === "parameter")
    .filter(({ place }) => file.movesOutOf(place).some(({ fn, to }) => fn === id && isCalledRef(to)));
}

/** A memo's body runs at once. It keeps the functions in its value, and those that an unknown call wraps for it. */
export function keptByMemo({ file, id }: FunctionValue): Span[] {
  const wraps = (call: CallFact, place: PlaceId) =>
    usageOf({ file, call }) === "returned" &&
    !file.isResolved(call) &&
    !file.hasEffect(call, "calls") &&
    call.arguments[0]?.place === place;
  const isKept = ({ fact }: FunctionValue) =>
    sinksOf(file, fact.value).some(
      ({ kind, event, place, isNested }) =>
        kind === "return" || (kind === "argument" && !isNested && wraps(event, place)),
    );
  return file.closuresIn(id).flatMap((fn) => (isKept(fn) ? fn.fact : []));
}

/** The functions in an expression that are not called immediately. */
export function keptIn(file: FlowFile, expression: Span): Span[] {
  const runsNow = ({ incoming }: FunctionValue) =>
    incoming.some(({ call, symbol }) => isIn(expression, call) && (symbol?.model.effect ?? "calls") === "calls");
  return file.functionsIn(expression).flatMap((fn) => (runsNow(fn) ? [] : fn.fact));
}

/** The argument if it is a function, or else the functions defined in it or in its initialiser. */
function callbacksIn(file: FlowFile, given: Argument): Span[] {
  if (given.place !== undefined && file.cell(given.place).values.some(isFunction)) return [given];
  const written = (given.place !== undefined && file.place(given.place).initial) || given;
  return file.functionsIn(written).map(({ fact }) => fact);
}

/** The function that an argument holds, or else the first one defined in it. */
export function functionIn(file: FlowFile, given: Argument): FunctionValue | undefined {
  const held = given.place === undefined ? undefined : file.valuesOf(given.place).find(isFunction);
  return held?.file === file ? held : file.functionsIn(resolved(file, given))[0];
}

/** The uses in a callback, and in the component functions it reaches that are not among the hook's dependencies. */
export function usesOfCallback(
  file: FlowFile,
  code: readonly Span[],
  component: number,
  listed: ReadonlySet<PlaceId>,
): Use[] {
  const spans = new Set(code);
  const uses: Use[] = [];
  const isLocal = (fn: FunctionValue) => fn.id !== component && encloses(file.function(component), fn);
  for (const span of spans) {
    for (const use of file.usesIn(span)) {
      uses.push(use);
      // A function read from a ref is the latest one, and one passed as a parameter belongs to the caller.
      const { base, kind } = file.place(use.place);
      if (listed.has(use.place) || base !== undefined || kind === "parameter") continue;
      for (const value of file.cell(use.place).values) if (isFunction(value) && isLocal(value)) spans.add(value.fact);
    }
  }
  return uses;
}
