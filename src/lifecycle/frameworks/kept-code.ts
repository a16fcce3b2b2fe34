// Finds the code that a component's hook keeps after the render that created it.
import { selectArguments } from "../../languages/library-model.js";
import type { Span } from "../../model/lines.js";
import type { Argument, CallFact, PlaceId, Use } from "../../syntax/flow-facts.js";
import { isIn } from "../paths/regions.js";
import { withCallees } from "../summaries/call-graph.js";
import { millisecondsOf } from "../values/constants.js";
import { resolved } from "../values/definitions.js";
import {
  type CallSite,
  type Cell,
  encloses,
  type FlowFile,
  type FunctionValue,
  isFunction,
  type LibraryCall,
} from "../values/graph.js";
import { sinksOf, usageOf } from "../values/sinks.js";
import { entriesOf } from "./components.js";
import { reschedulesItself } from "./listeners.js";

interface Kept {
  /** The call that keeps the code. */
  keeper: CallSite;
  spans: Span[];
  /** The code runs once and soon, so only a stale handler prop is worth reporting. */
  isBrief?: boolean;
}

/** `listed` are the hook's dependencies. */
export function keptBy(hook: LibraryCall, body: FunctionValue, listed: ReadonlySet<PlaceId>): Kept[] {
  const { mounts, effect } = hook.symbol.model;
  const bodies = body.file
    .functionsIn(body.fact)
    .filter((fn) => fn === body || entriesOf(fn).some(({ call }) => call === hook.call));
  if (mounts)
    return [
      ...keptByLibraries(body, listed),
      ...bodies.flatMap((fn) => [...keptByUnknownCalls(fn), ...keptInRefs(hook, fn)]),
    ];
  return [{ keeper: hook, spans: effect === "calls" && listed.size === 0 ? bodies.flatMap(keptByMemo) : [body.fact] }];
}

/** The handler props that an effect stores in a ref, through which other code calls them. */
function keptInRefs(hook: LibraryCall, { file, id }: FunctionValue): Kept[] {
  const isCalledRef = (place: PlaceId) =>
    file.place(place).name === "current" &&
    file.usesOf(file.slotOf(place)).some((use) => use.kind === "call" && use.place === place);
  const spans = file
    .within(id, "uses")
    .filter(({ kind, place }) => kind === "read" && file.place(place).kind === "parameter")
    .filter(({ place }) => file.movesOutOf(place).some(({ fn, to }) => fn === id && isCalledRef(to)));
  return [{ keeper: hook, spans }];
}

/** A memo's body runs at once, so only the functions that it creates are kept. */
export function keptByMemo({ file, id }: FunctionValue): Span[] {
  return file.closuresIn(id).flatMap((fn) => (isKeptByMemo(fn) ? fn.fact : []));
}

/** The functions in an expression that are not called immediately. */
export function keptIn(file: FlowFile, expression: Span): Span[] {
  const runsNow = ({ incoming }: FunctionValue) =>
    incoming.some(({ call, symbol }) => isIn(expression, call) && (symbol?.model.effect ?? "calls") === "calls");
  return file.functionsIn(expression).flatMap((fn) => (runsNow(fn) ? [] : fn.fact));
}

/** The callbacks that an effect registers, directly or through component functions that are not its dependencies. */
function keptByLibraries(effect: FunctionValue, listed: ReadonlySet<PlaceId>): Kept[] {
  const { file, fact } = effect;
  const isListed = (fn: FunctionValue) => [...listed].some((slot) => file.cell(slot).holds(fn));
  const run = [...withCallees([effect])].filter(
    (fn) => fn.file === file && fn.fact.parent === fact.parent && !isListed(fn),
  );
  return run
    .flatMap((fn) => file.callsIn(fn.fact).flatMap((call) => file.modelled(call)))
    .filter((start) => runsRepeatedly(start) || keepsInModule(start) || isDelayed(start))
    .map((start) => ({
      keeper: start,
      spans: start.subjects.flatMap((cell) => spansOf(start, cell)),
      isBrief: isDelayed(start) && !runsRepeatedly(start),
    }));
}

/** An effect that has a cleanup, or constructs an object, has probably left its callbacks with the unknown callee. */
function keptByUnknownCalls({ file, id, fact }: FunctionValue): Kept[] {
  const hasCleanup = fact.results.length > 0;
  const isOwn = (call: CallFact) =>
    file.invocationsAt(call).some(({ target }) => target.file === file && target.fact.parent > 0);
  const makesObject = (call: CallFact) =>
    call.constructs || file.movesOfResult(call).some(({ to }) => file.place(to).kind === "field");
  return file
    .within(id, "calls")
    .filter((call) => (hasCleanup || makesObject(call)) && !isOwn(call) && file.modelled(call).length === 0)
    .map((call) => ({
      keeper: { file, call },
      spans: call.arguments.flatMap((given) => callbacksIn(file, given)),
    }));
}

/** Whether a function is the memo's value or part of it, or is wrapped by the unknown call that makes that value. */
function isKeptByMemo({ file, fact }: FunctionValue): boolean {
  const wraps = (call: CallFact, place: PlaceId) =>
    usageOf({ file, call }) === "returned" &&
    !file.isResolved(call) &&
    !file.hasEffect(call, "calls") &&
    call.arguments[0]?.place === place;
  return sinksOf(file, fact.value).some(
    (sink) => sink.kind === "return" || (sink.kind === "argument" && !sink.isNested && wraps(sink.event, sink.place)),
  );
}

/** The argument that a cell belongs to, or else the functions of this file that the cell holds. */
function spansOf({ file, call }: LibraryCall, cell: Cell): Span[] {
  const given = call.arguments.filter(({ place }) => place !== undefined && file.cell(place) === cell);
  return given.length > 0
    ? given
    : cell.values.flatMap((value) => (isFunction(value) && value.file === file ? value.fact : []));
}

/** Whether a call adds a handler to a module-level collection. Other data stored there is not a callback. */
function keepsInModule({ file, call, symbol }: LibraryCall): boolean {
  const isHandler = ({ place }: Argument) => place !== undefined && file.looksLike("handlers", file.place(place).name);
  return (
    symbol.model.effect === "stores" &&
    file.place(file.slotOf(call.callee)).kind === "module" &&
    call.arguments.some(isHandler)
  );
}

/** Whether a timeout's delay is not a constant, and so may be long. */
function isDelayed(start: LibraryCall): boolean {
  const { call, symbol } = start;
  return selectArguments(symbol.model.delay, call.arguments).length > 0 && millisecondsOf(start) === undefined;
}

function runsRepeatedly(start: LibraryCall): boolean {
  const { repeats, persists } = start.symbol.model;
  return Boolean(repeats || persists) || reschedulesItself(start);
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
