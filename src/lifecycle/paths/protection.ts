// What keeps a late use from failing: a catch on the way, or a guard before it.
import { covers, holds, type Span } from "../../model/lines.js";
import { clip } from "../../model/text.js";
import type { Guard, Use } from "../../syntax/flow-facts.js";
import { type Frame, pointsSinceAwait, stackOf } from "../retention/late-runs.js";
import { chainFrom } from "../summaries/timing.js";
import type { FlowFile } from "../values/flow-file.js";
import { type CallSite, type FunctionValue, isFunction, type LibraryCall, type Value } from "../values/graph.js";
import { awaitBefore } from "./awaits.js";

const LONGEST_GUARD = 60;

export function isInTry({ file, id }: FunctionValue, offset: number): boolean {
  return file.within(id, "tries").some((body) => holds(body, offset));
}

/** It is all that a `try` holds, so its author counts on the handler, which never sees a promise that is dropped. */
export function seemsCaught({ file, call }: CallSite): boolean {
  const calls = file.within(call.fn, "calls");
  const isAlone = (body: Span) => calls.every((each) => !covers(body, each) || covers(call, each));
  return file.within(call.fn, "tries").some((body) => covers(body, call) && isAlone(body));
}

/** Whether a handler is chained onto what the call gives, other than one that only throws again. */
export function hasChainedCatch({ file, call }: CallSite): boolean {
  const handles = ({ symbol: { model }, subjects }: LibraryCall) =>
    (model.catches || (model.effect === "continues" && subjects.length > 1)) &&
    !subjects.at(-1)?.own?.some((handler) => isFunction(handler) && alwaysThrows(handler));
  return chainFrom(file, call)
    .slice(1)
    .some((link) => file.modelled(link).some(handles));
}

function alwaysThrows(fn: FunctionValue): boolean {
  const { file, id, fact } = fn;
  const isSure = ({ start }: Span) =>
    !isInTry(fn, start) && !file.within(id, "guards").some((each) => holds(each, start));
  return file.within(id, "throws").some(isSure) && !file.flow.exits.some((exit) => covers(fact, exit));
}

/** Whether an error at an offset of the frame's function is caught before it leaves the detached callback. */
export function isCaught(frame: Frame, offset: number): boolean {
  return catcherOf(frame, offset) !== undefined;
}

/** What catches such an error: the code itself, or the library that runs the callback. */
export function catcherOf(frame: Frame, offset: number): "try/catch" | "the library" | undefined {
  if (isInTry(frame.fn, offset)) return "try/catch";
  let isRejection = false;
  for (const { fn, invocation, caller } of stackOf(frame)) {
    isRejection ||= fn.fact.async || invocation.symbol?.model.effect === "continues";
    if (isRejection && hasChainedCatch(invocation)) return "try/catch";
    if (!caller) return invocation.symbol?.model.contained ? "the library" : undefined;
    const { usage } = chainFrom(invocation.file, invocation.call).at(-1) ?? invocation.call;
    // A rejection passes a `try` that does not await it, and leaves for good where it is dropped.
    if (isRejection && usage === "discarded") return undefined;
    if (usage === "awaited") isRejection = false;
    if (!isRejection && isInTry(caller.fn, invocation.call.start)) return "try/catch";
  }
  return undefined;
}

export interface Guarding {
  fn: FunctionValue;
  guard: Guard;
}

/** The conditions that hold at an offset of a function. An `await` ends them. */
export function guardsIn(fn: FunctionValue, offset: number): Guarding[] {
  const since = awaitBefore(fn, offset)?.end ?? 0;
  const holding = fn.file
    .within(fn.id, "guards")
    .filter((each) => holds(each, offset) && each.condition.start >= since);
  return holding.map((guard) => ({ fn, guard }));
}

/** The same for a frame's function, with those of its callers. */
export function guardsOver(frame: Frame, offset: number): Guarding[] {
  return pointsSinceAwait(frame, offset).flatMap(({ fn, at }) => guardsIn(fn, at));
}

export function usesIn({ file, id }: FunctionValue, span: Span): Use[] {
  return file.within(id, "uses").filter((use) => use.kind !== "type" && covers(span, use));
}

/** Whether any step of the use's chain holds the value. */
export function touches(file: FlowFile, { place }: Use, value: Value): boolean {
  for (let at: number | undefined = place; at !== undefined; at = file.place(at).base) {
    if (file.cell(at).holds(value)) return true;
  }
  return false;
}

/** Whether a condition reads something that can change while the callback waits. */
export function readsOutsideState({ fn, guard }: Guarding): boolean {
  return usesIn(fn, guard.condition).some(({ place }) => {
    const { kind, owner } = fn.file.place(fn.file.slotOf(place));
    return owner !== fn.id && kind !== "global";
  });
}

export function conditionText({ fn, guard }: Guarding): string {
  return clip(fn.file.code.spell(guard.condition).replace(/^\((.*)\)$/, "$1"), LONGEST_GUARD);
}

/** Each branch of a condition, without the code after one that leaves. */
export function branchesOf({ start, end, rest = end, otherwise }: Guard): Span[] {
  return [start, ...otherwise].map((from, index) => ({ start: from, end: otherwise[index] ?? Math.min(end, rest) }));
}
