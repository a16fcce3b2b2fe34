// Walks the call graph from each detached callback to the target functions. A run is one such callback's execution.

import type { LateEffect } from "../../languages/library-model.js";
import { TOP_LEVEL } from "../../syntax/flow-facts.js";
import type { Event } from "../paths/control-flow.js";
import { isCaught, suspensionBefore } from "../paths/search.js";
import { THE_LIBRARY, TRY_CATCH } from "../paths/teardown-guards.js";
import { awaitsFor, hasHandler, isUnawaited } from "../summaries/promises.js";
import { detachment, isLeftRunning, modelApplies } from "../summaries/timing.js";
import { callerOf, creatorOf, type FunctionValue, type Invocation, type Step } from "../values/graph.js";
import { type Context, enteredBy, findWitness } from "../values/witness.js";

const MAX_FRAMES_PER_RUN = 400;

/** A function on the stack of a detached callback. */
export interface Frame {
  fn: FunctionValue;
  invocation: Invocation;
  caller?: Frame;
  /** The invocation at the bottom of the stack. `effect` says how it was detached. */
  start: Invocation;
  effect: LateEffect;
  /** The function's path to the call that runs it. */
  steps: Step[];
  context: Context;
  depth: number;
}

/** The frames from this one down to the detached callback. */
export function stackOf(frame: Frame): Frame[] {
  const stack: Frame[] = [];
  for (let at: Frame | undefined = frame; at; at = at.caller) stack.push(at);
  return stack;
}

/** Whether a function is entered only after its caller has suspended, as the callback of a `then` is. */
const isContinuation = ({ caller, invocation }: Frame) => caller && invocation.symbol?.model.effect === "continues";

/** An event in the frame's function, and the calls that led to it, back to the run's last suspension. */
export function pointsSinceAwait(
  frame: Frame,
  event: Event,
): { fn: FunctionValue; event: Event; isAfterAwait: boolean }[] {
  const points = [];
  for (
    let [at, point]: [Frame | undefined, Event] = [frame, event];
    at;
    [at, point] = [at.caller, at.invocation.call]
  ) {
    const isAfterAwait = suspensionBefore(at.fn, point) !== undefined || isContinuation(at) === true;
    points.push({ fn: at.fn, event: point, isAfterAwait });
    if (isAfterAwait) break;
  }
  return points;
}

/** Whether the run may have been suspended on its way to an event in the frame's function. */
export const hasAwaited = (frame: Frame, event: Event): boolean =>
  pointsSinceAwait(frame, event).some(({ isAfterAwait }) => isAfterAwait);

/** Whether a function runs, or has run, as part of the frame's run. */
export function isPartOfRun(frame: Frame, fn: FunctionValue | undefined): boolean {
  const callers = new Set(fn ? [fn] : []);
  for (const each of callers) {
    const entered = enteredBy(frame.context, each);
    if (entered) callers.add(callerOf(entered));
  }
  return stackOf(frame).some((each) => callers.has(each.fn));
}

/** Whether an error at an event in the frame's function is caught before it leaves the detached callback. */
export const isCaughtInRun = (frame: Frame, event: Event): boolean => catcherOf(frame, event) !== undefined;

/** The catcher of such an error: the code's own `try/catch`, or the library that runs the callback. */
export function catcherOf(frame: Frame, event: Event): typeof TRY_CATCH | typeof THE_LIBRARY | undefined {
  if (isCaught(frame.fn, event)) return TRY_CATCH;
  let isRejection = false;
  for (const { fn, invocation, caller } of stackOf(frame)) {
    isRejection ||= fn.fact.async || invocation.symbol?.model.effect === "continues";
    if (isRejection && hasHandler(invocation)) return TRY_CATCH;
    if (!caller) return invocation.symbol?.model.contained ? THE_LIBRARY : undefined;
    // A rejection bypasses a `try` that does not await it, and nothing can catch it once the promise is dropped.
    if (isRejection && isUnawaited(invocation)) return undefined;
    const awaits: Event[] = isRejection ? awaitsFor(invocation) : [invocation.call];
    if (awaits.length > 0 && awaits.every((each) => isCaught(caller.fn, each))) return TRY_CATCH;
    isRejection &&= awaits.length === 0;
  }
  return undefined;
}

/** Whether the frame's function was stored before the run, and not simply called by name. */
export function isRetained(frame: Frame): boolean {
  if (!frame.caller) return true;
  const isClosure = frame.fn.file.unitOf(frame.fn.id)?.category === "callback";
  const wasHandedOn = frame.steps.some((step) => isHandover(step, frame.fn, isClosure));
  return wasHandedOn && !isPartOfRun({ ...frame.caller, context: frame.context }, creatorOf(frame.fn));
}

function isHandover(step: Step, fn: FunctionValue, isClosure: boolean): boolean {
  // A method travels with its object, which does not count as passing the method on.
  if (fn.file.unitOf(fn.id)?.role === "method") return false;
  if (step.kind === "move" && step.move.kind === "assign") {
    // A named function also counts if a function stores it in a field, as with a callback pointer.
    const isStored = step.move.fn !== TOP_LEVEL && step.file.place(step.move.to).kind === "field";
    return isStored || (isClosure && step.move.fn !== fn.fact.parent);
  }
  return step.kind === "argument" || step.kind === "result" || step.kind === "stored";
}

/**
 * Yields the stacks, up to a limit, on which a detached callback runs a target. Each callback's shortest come first.
 */
export function* lateRuns(
  targets: ReadonlySet<FunctionValue>,
  wanted: (start: Invocation) => boolean,
): Generator<Frame> {
  const leading = new Set(targets);
  const starts: [Invocation, LateEffect][] = [];
  for (const fn of leading) {
    for (const invocation of fn.incoming.filter((each) => modelApplies(each))) {
      const detached = detachment(invocation);
      if (!detached) leading.add(callerOf(invocation));
      const effect = detached ?? (isLeftRunning(invocation) ? "continues" : undefined);
      if (effect && wanted(invocation)) starts.push([invocation, effect]);
    }
  }
  for (const [start, effect] of starts) {
    const first = enter(start, { start, effect, depth: 0 });
    const queue = first ? [first] : [];
    const entered = new Set<Invocation>();
    for (const frame of queue) {
      if (targets.has(frame.fn)) yield frame;
      // The callees of a host's own handler run within the value's lifetime, so they are not followed.
      if (start.symbol?.model.withinLifetime) continue;
      if (queue.length > MAX_FRAMES_PER_RUN) continue;
      for (const invocation of frame.fn.outgoing) {
        if (!leading.has(invocation.target) || entered.has(invocation)) continue;
        if (detachment(invocation) || !modelApplies(invocation)) continue;
        const callee = enter(invocation, { start, effect, caller: frame, depth: frame.depth + 1 });
        if (!callee) continue;
        // A helper that runs its argument has a different callee for each caller, so it may be entered again.
        if (!wasPassedAsArgument(callee)) entered.add(invocation);
        if (!stackOf(frame).some((each) => each.invocation === invocation)) queue.push(callee);
      }
    }
  }
}

const wasPassedAsArgument = ({ steps }: Frame) => steps.some(({ kind }) => kind === "argument");

function enter(invocation: Invocation, run: Pick<Frame, "start" | "effect" | "caller" | "depth">): Frame | undefined {
  const witness = findWitness(invocation.through, invocation.target, run.caller?.context);
  if (!witness) return undefined;
  return {
    ...run,
    fn: invocation.target,
    invocation,
    steps: witness.steps,
    context: { invocation, outer: joined(witness.context, run.caller?.context) },
  };
}

/** Concatenates contexts: the calls that made a closure, then those that run it. */
function joined(inner: Context | undefined, outer: Context | undefined): Context | undefined {
  if (!inner || inner === outer) return outer;
  return { invocation: inner.invocation, outer: joined(inner.outer, outer) };
}
