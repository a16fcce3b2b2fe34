// The parts of a function that a closure or task may outlive: a loop iteration, or a resource's block.
import { holds, type Span } from "../../model/lines.js";
import type { Loop, Try } from "../../syntax/control-facts.js";
import type { CallFact, PlaceId } from "../../syntax/flow-facts.js";
import type { CallSite, FlowFile, FunctionValue } from "../values/graph.js";
import { graphOf } from "./builder.js";
import type { Event, Node } from "./control-flow.js";
import { findAfter, type NodeTest } from "./search.js";

/** A loop, a loop's body, or the code in which a resource is open. */
export type Region = Span;

export function offsetOf(event: Event): number {
  if ("operand" in event) return event.operand.start;
  return "at" in event ? event.at : event.start;
}

export const isIn = (region: Region, event: Event): boolean => holds(region, offsetOf(event));

export const isDeclaredIn = (file: FlowFile, place: PlaceId, region: Region): boolean =>
  holds(region, file.place(file.slotOf(place)).at);

/** Whether a variable is declared in the loop's header, and not in its body. */
export const isLoopVariable = (file: FlowFile, slot: PlaceId, loop: Loop): boolean =>
  file.place(slot).block === loop.start;

/** Whether a variable is scoped to a block inside the loop, so that each iteration has its own. */
export const isPerIteration = (file: FlowFile, slot: PlaceId, loop: Loop): boolean =>
  (file.place(slot).block ?? -1) > loop.start;

/** Whether a variable exists before the loop. A comprehension's result counts: it starts where its loop does. */
export const precedesLoop = (file: FlowFile, place: PlaceId, loop: Loop): boolean =>
  file.place(file.slotOf(place)).at <= loop.start;

/** Matches the nodes outside a region and, if the region is a loop, the end of its iteration. */
export function leaves(region: Region): NodeTest {
  return ({ kind, event }) =>
    event !== undefined && ((kind === "iteration" && event === region) || !isIn(region, event));
}

/** The loops around an event that can iterate again after it, innermost first. */
export function repeatingLoops(fn: FunctionValue, event: Event): Loop[] {
  if (!fn.file.loopsOf(fn.id).some((loop) => loop !== event && isIn(loop, event))) return [];
  const loops: Loop[] = [];
  for (let scope = graphOf(fn).nodesOf(event)[0]?.scope; scope; scope = scope.outer) {
    const { loop, iteration } = scope;
    const isLeft = (node: Node) => node !== iteration && leaves(loop)(node);
    if (findAfter(fn, event, (node) => node === iteration, isLeft)) loops.push(loop);
  }
  return loops;
}

/** Whether a call is the only real work in a `try`, which shows that its author relies on the `catch`. */
export function isSoleCallInTry({ file, call }: CallSite): boolean {
  const isOther = (each: CallFact) => !isIn(call, each) && !file.isTrivial(each.callee);
  const holdsOnlyIt = ({ body, handlers }: Try) =>
    handlers.length > 0 && isIn(body, call) && !file.callsIn(body).some((each) => each.fn === call.fn && isOther(each));
  return file.controls("try", call.fn).some(holdsOnlyIt);
}
