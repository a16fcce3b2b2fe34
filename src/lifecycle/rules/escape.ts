// What the rules on closures that outlast their surroundings share.
import { isLate } from "../../languages/library-model.js";
import { type CallFact, type PlaceId, spell, type Use } from "../../syntax/flow-facts.js";
import { CAPTURED_KINDS } from "../../syntax/outline/captures.js";
import type { Analysis } from "../analysis.js";
import { chainOf, type Link } from "../retention/chain.js";
import { stillHolds } from "../summaries/timing.js";
import type { FlowFile } from "../values/flow-file.js";
import type { FunctionValue, Invocation, LibraryCall, Value } from "../values/graph.js";

export const kindOfSlot = (file: FlowFile, place: PlaceId) => file.place(file.slotOf(place)).kind;

/** The function literals, also one that is listed under the name of the property that holds it. */
export function closuresOf(file: FlowFile): FunctionValue[] {
  return file.functions.filter(({ id, fact }) => {
    const unit = file.unitOf(id);
    return unit !== undefined && (unit.category === "callback" || unit.nameAt < fact.start);
  });
}

/** The uses of outer variables in a closure and in those inside it, in source order. */
export function capturedUses({ file, id, fact }: FunctionValue): Use[] {
  const isOuter = ({ place }: Use) => {
    const { kind, owner } = file.place(file.slotOf(place));
    return owner < id && CAPTURED_KINDS.includes(kind);
  };
  return file.usesIn(fact).filter(isOuter);
}

/** The library calls that are given the function, and run it on a stack of its own. */
export function lateStarts({ incoming }: FunctionValue): Invocation[] {
  return incoming.filter((invocation) => isLate(invocation.symbol?.model.effect) && stillHolds(invocation));
}

/** What the call gives, by which its callback can be waited for or cancelled. */
export function taskHandleOf({ file, call }: Invocation): Value | undefined {
  return file.modelled(call).find(({ handle }) => handle)?.handle;
}

export function isCalledOn(file: FlowFile, { callee }: CallFact, value: Value | undefined): boolean {
  const { base } = file.place(callee);
  return base !== undefined && value !== undefined && file.cell(base).holds(value);
}

/** The way from a closure to the call that starts it. */
export function linksTo(analysis: Analysis, closure: FunctionValue, start: Invocation): Link[] | undefined {
  const frame = analysis.retentionOf(closure).find((each) => each.start.call === start.call);
  return frame && chainOf(frame);
}

/** The calls, in the function around a closure, that are given it and by their name or keyword keep it for later. */
export function keepingCalls(closure: FunctionValue): CallFact[] {
  const { file, fact } = closure;
  return file.within(fact.parent, "calls").filter((call) => {
    const given = call.arguments.filter(({ place }) => place !== undefined && file.cell(place).holds(closure));
    return given.some(({ name }) => seemsToKeep(file, call, name)) || (given.length > 0 && registersBy(closure, call));
  });
}

/** A decorator that is a method of an object, as `@app.get("/")` is, and not a module's function. */
function registersBy({ file, fact }: FunctionValue, call: CallFact): boolean {
  const { callee } = file.producerOf(call.callee) ?? call;
  const isMethod = file.place(callee).base !== undefined && kindOfSlot(file, callee) !== "import";
  return call.start === fact.start && call.end === fact.end && isMethod && !file.isResolved(call);
}

export function seemsToKeep(file: FlowFile, call: CallFact, keyword = ""): boolean {
  const runsAtOnce =
    file.modelsOf(call).length > 0 || file.invocationsAt(call).some(({ target }) => callsParameter(target));
  // A decorator with arguments is a call of what another call gave.
  const { callee } = file.producerOf(call.callee) ?? call;
  const names = [keyword, file.place(callee).name, spell(file.flow, callee)];
  return !runsAtOnce && names.some((name) => file.follows("keptArguments", name));
}

function callsParameter({ file, id, fact }: FunctionValue): boolean {
  return file.within(id, "calls").some(({ callee }) => fact.parameters.some(({ place }) => place === callee));
}

/** The calls, in the function around a closure, that put it into a collection. */
export function storingCalls(closure: FunctionValue): CallFact[] {
  const { file, fact } = closure;
  const stores = ({ symbol, subjects }: LibraryCall) =>
    symbol.model.effect === "stores" && subjects.some((cell) => cell.holds(closure));
  return file.within(fact.parent, "calls").filter((call) => file.modelled(call).some(stores));
}
