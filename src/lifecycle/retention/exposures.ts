// Where a detached callback uses a short-lived value that it got before it was detached.

import type { Move, PlaceId } from "../../syntax/flow-facts.js";
import type { Event } from "../paths/control-flow.js";
import type { Ending } from "../paths/ending.js";
import { reachingDefinitions } from "../paths/search.js";
import { detachment } from "../summaries/timing.js";
import { isReassigned } from "../values/definitions.js";
import { derives } from "../values/derived.js";
import { creatorOf, type FunctionValue, type Invocation, type Step } from "../values/graph.js";
import type { ShortLivedUse, UsesByFunction } from "../values/short-lived.js";
import { findWitness, type StepFilter } from "../values/witness.js";
import {
  catcherOf,
  type Frame,
  hasAwaited,
  isPartOfRun,
  isRetained,
  lateRuns,
  pointsSinceAwait,
  stackOf,
} from "./late-runs.js";

export interface Exposure extends ShortLivedUse {
  /** The function that holds the use. */
  frame: Frame;
  /** The callback that was kept, from which the use is reached. */
  subject: Frame;
  /** How the value came there. */
  way: Step[];
  /** What makes it safe: `try/catch`, `the library`, or a condition. */
  protection?: string;
}

export function findExposures(uses: UsesByFunction, ending: Ending): Exposure[] {
  const exposures: Exposure[] = [];
  const mayBeLate = ({ symbol }: Invocation) => !symbol?.model.withinLifetime;
  for (const frame of lateRuns(new Set(uses.keys()), mayBeLate)) {
    const subject = stackOf(frame).find(isRetained) ?? frame;
    for (const each of uses.get(frame.fn) ?? []) {
      if (!outlives(frame, each) || wasReplaced(frame.fn, each)) continue;
      const cell = frame.fn.file.cell(each.holder);
      const witness = findWitness(cell, each.value, frame.context, fromBeforeTheRun(frame, each));
      if (!witness) continue;
      exposures.push({ ...each, frame, subject, way: witness.steps, protection: protectionOf(ending, frame, each) });
    }
  }
  return exposures;
}

function outlives(frame: Frame, { event, lifetime }: ShortLivedUse): boolean {
  // An async function that is left running starts on its caller's stack.
  if (!detachment(frame.start) && !hasAwaited(frame, event)) return false;
  const isRenewed = ({ fn }: Frame) => fn.incoming.some(({ symbol }) => symbol?.model.withinLifetime);
  return lifetime.outlivedBy.includes(frame.effect) && !(lifetime.ambient && stackOf(frame).some(isRenewed));
}

/** Rules out a value that only a type annotation inside the run vouches for, since that may be a fresh one. */
function fromBeforeTheRun(frame: Frame, { lifetime }: ShortLivedUse): StepFilter {
  return (step) => {
    if (step.kind === "argument") {
      const { withinLifetime, replaces } = step.invocation.symbol?.model ?? {};
      return !((withinLifetime || replaces) && isPartOfRun(frame, step.invocation.target));
    }
    if (step.kind === "served") return !isPartOfRun(frame, step.target);
    if (step.kind !== "move" || step.move.kind !== "type") return true;
    const declaredIn = step.file.function(step.file.place(step.move.to).owner);
    // Only the host makes the values that throw, so a run cannot have a fresh one unless it starts with it.
    if (!detachment(frame.start) && declaredIn === frame.start.target) return true;
    return lifetime.throws ? declaredIn !== frame.start.target : !isPartOfRun(frame, declaredIn);
  };
}

function protectionOf(ending: Ending, frame: Frame, { event, lifetime }: ShortLivedUse): string | undefined {
  if (!lifetime.throws) return undefined;
  const catcher = catcherOf(frame, event);
  if (catcher) return catcher;
  return pointsSinceAwait(frame, event)
    .map((point) => ending.guardOf(point.fn, point.event))
    .find((guard) => guard !== undefined);
}

/** The graph of values ignores order, but a variable that is given something else on every path has lost the value. */
function wasReplaced(fn: FunctionValue, { holder, value, event }: ShortLivedUse): boolean {
  const { file } = fn;
  const { kind, owner } = file.place(holder);
  if ((kind !== "local" && kind !== "parameter") || !isReassigned(file, holder)) return false;
  const losesIt = (move: Move | undefined) => {
    if (!move || file.cell(move.from).holds(value)) return false;
    const producer = file.producerOf(move.from);
    const isUnknown = producer && !file.isResolved(producer) && file.modelled(producer).length === 0;
    return !(isUnknown && producer.arguments[0]?.place === holder && derives(file, producer, value));
  };
  return definitionsSeenBy(fn, event, holder, file.function(owner)).every(losesIt);
}

/** A closure sees a variable as it is where the closure is made, unless it gives that a value itself. */
function definitionsSeenBy(
  fn: FunctionValue,
  event: Event,
  variable: PlaceId,
  owner: FunctionValue,
): (Move | undefined)[] {
  const own = reachingDefinitions(fn, variable, event);
  const creator = fn === owner ? undefined : creatorOf(fn);
  return creator ? own.flatMap((move) => move ?? definitionsSeenBy(creator, fn.fact, variable, owner)) : own;
}
