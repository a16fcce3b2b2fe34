// Escape analysis for closures: what they capture, where they go, and which calls keep them.
import { isLate } from "../../languages/library-model.js";
import { covers, type Span } from "../../model/lines.js";
import type { Loop } from "../../syntax/control-facts.js";
import type { CallFact, FunctionFact, PlaceId, Use } from "../../syntax/flow-facts.js";
import { CAPTURED_KINDS } from "../../syntax/outline/captures.js";
import type { Analysis } from "../analysis.js";
import { isDeclaredIn, isIn } from "../paths/regions.js";
import { chainOf, type Link } from "../retention/chain.js";
import { modelApplies } from "../summaries/timing.js";
import { decorates } from "../values/definitions.js";
import type { FlowFile, FunctionValue, Invocation } from "../values/graph.js";
import { type Sink, sinksOf } from "../values/sinks.js";

/** Code whose evaluation is deferred: a function, or a generator expression. */
export interface Closure {
  file: FlowFile;
  /** The function that creates the closure. */
  home: FunctionValue;
  event: FunctionFact | Loop;
  value: PlaceId;
  fn?: FunctionValue;
  /** The part that is evaluated at once, such as a generator's first iterable. */
  eager?: Span;
}

export function closureOf(fn: FunctionValue): Closure {
  const { file, fact } = fn;
  return { file, home: file.function(fact.parent), event: fact, value: fact.value, fn };
}

/** A file's function literals, including those that take their name from the property that holds them. */
export function literalsOf(file: FlowFile): FunctionValue[] {
  return file.functions.filter(({ id, fact }) => {
    const unit = file.unitOf(id);
    return unit !== undefined && (unit.category === "callback" || !isIn(fact, { ...fact, start: unit.nameAt }));
  });
}

export function generatorsOf(file: FlowFile): Closure[] {
  return file
    .controls("loop")
    .flatMap((event) => (event.lazy ? { file, home: file.function(event.fn), event, ...event.lazy } : []));
}

/** A closure's uses of variables declared outside it, including uses in nested closures, in source order. */
export function outerUses({ file, event, eager }: Closure): Use[] {
  const isOuter = ({ place }: Use) => file.rootKindOf(place) === "global" || !isDeclaredIn(file, place, event);
  return file.usesIn(event).filter((use) => isOuter(use) && !(eager && (isIn(eager, use) || covers(use, eager))));
}

/** A closure's uses that capture a variable of an enclosing function. */
export function capturedUses({ file, id, fact }: FunctionValue): Use[] {
  return file
    .usesIn(fact)
    .filter(({ place }) => file.place(place).owner < id && CAPTURED_KINDS.includes(file.rootKindOf(place)));
}

/** A closure's sinks in the function that creates it, directly or inside a literal. */
export const sinksOfClosure = ({ file, value, home }: Closure): Sink[] =>
  sinksOf(file, value).filter(({ event }) => event.fn === home.id);

/** The calls that receive the closure as an argument. */
export const takersOf = (closure: Closure): CallFact[] =>
  sinksOfClosure(closure).flatMap((sink) => (sink.kind === "argument" && !sink.isNested ? sink.event : []));

/** The library calls that run a function on a separate stack. */
export function lateStarts({ incoming }: FunctionValue): Invocation[] {
  return incoming.filter((invocation) => isLate(invocation.symbol?.model.effect) && modelApplies(invocation));
}

/** The retention chain from a closure to the call that starts it. */
export function linksTo(analysis: Analysis, closure: FunctionValue, start: Invocation): Link[] | undefined {
  const frame = analysis.retentionOf(closure).find((each) => each.start.call === start.call);
  return frame && chainOf(frame);
}

/** The calls that receive a closure and, judging by their name or keyword, keep it for later. */
export function keepingCalls(closure: Closure): CallFact[] {
  const { file, home, fn } = closure;
  const holdsIt = (place: PlaceId | undefined) => fn !== undefined && file.valuesOf(place ?? -1).includes(fn);
  return file.within(home.id, "calls").filter((call) => {
    const given = call.arguments.filter(({ place }) => holdsIt(place));
    return given.some(({ name }) => seemsToKeep(file, call, name)) || (given.length > 0 && registersBy(closure, call));
  });
}

/** Whether a call is a decorator that is an object's method, like `@app.get("/")`, and not a module's function. */
function registersBy({ file, event }: Closure, call: CallFact): boolean {
  const { callee } = file.producerOf(call.callee) ?? call;
  const isMethod = file.place(callee).base !== undefined && file.rootKindOf(callee) !== "import";
  return decorates(call, event) && isMethod && !file.isResolved(call);
}

export function seemsToKeep(file: FlowFile, call: CallFact, keyword = ""): boolean {
  const runsAtOnce =
    file.modelled(call).length > 0 || file.invocationsAt(call).some(({ target }) => callsParameter(target));
  // A decorator with arguments calls the result of another call, which has the name.
  const { callee } = file.producerOf(call.callee) ?? call;
  return (
    !runsAtOnce &&
    [keyword, file.place(callee).name, file.spell(callee)].some((name) => file.looksLike("keepers", name))
  );
}

function callsParameter({ file, id, fact }: FunctionValue): boolean {
  return fact.parameters.some(({ place }) => file.callsOf(place).some(({ fn }) => fn === id));
}
