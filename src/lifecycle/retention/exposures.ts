// Finds exposures: uses, in a detached callback, of a short-lived value obtained before it was detached.

import type { Move, PlaceId } from "../../syntax/flow-facts.js";
import type { Event } from "../paths/control-flow.js";
import { reachingDefinitions } from "../paths/search.js";
import type { TeardownGuards } from "../paths/teardown-guards.js";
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
  /** The frame of the function that contains the use. */
  frame: Frame;
  /** The frame of the retained callback from which the use is reached. */
  subject: Frame;
  /** The value's path from its origin to the use. */
  valuePath: Step[];
  /** The reason why the use is safe: `try/catch`, `the library`, or a condition's text. */
  protection?: string;
}

export function findExposures(uses: UsesByFunction, guards: TeardownGuards): Exposure[] {
  const exposures: Exposure[] = [];
  const mayBeLate = ({ symbol }: Invocation) => !symbol?.model.withinLifetime;
  for (const frame of lateRuns(new Set(uses.keys()), mayBeLate)) {
    const subject = stackOf(frame).find(isRetained) ?? frame;
    for (const each of uses.get(frame.fn) ?? []) {
      if (!outlives(frame, each) || wasReplaced(frame.fn, each)) continue;
      const cell = frame.fn.file.cell(each.holder);
      const witness = findWitness(cell, each.value, frame.context, fromBeforeTheRun(frame, each));
      if (!witness) continue;
      exposures.push({
        ...each,
        frame,
        subject,
        valuePath: witness.steps,
        protection: protectionOf(guards, frame, each),
      });
    }
  }
  return exposures;
}

function outlives(frame: Frame, { event, lifetime }: ShortLivedUse): boolean {
  // An async function that is left running stays on its caller's stack until its first `await`.
  if (!detachment(frame.start) && !hasAwaited(frame, event)) return false;
  const isRenewed = ({ fn }: Frame) => fn.incoming.some(({ symbol }) => symbol?.model.withinLifetime);
  return lifetime.outlivedBy.includes(frame.effect) && !(lifetime.ambient && stackOf(frame).some(isRenewed));
}

/** Rejects a value that enters during the detached run, from the host or by a type annotation, as it may be fresh. */
function fromBeforeTheRun(frame: Frame, { lifetime }: ShortLivedUse): StepFilter {
  return (step) => {
    if (step.kind === "argument") {
      const { withinLifetime, replaces } = step.invocation.symbol?.model ?? {};
      return !((withinLifetime || replaces) && isPartOfRun(frame, step.invocation.target));
    }
    if (step.kind === "injected") return !isPartOfRun(frame, step.target);
    if (step.kind !== "move" || step.move.kind !== "type") return true;
    const declaredIn = step.file.function(step.file.place(step.move.to).owner);
    // Only the host makes values that throw, so a run has a fresh one only if its first function receives it.
    if (!detachment(frame.start) && declaredIn === frame.start.target) return true;
    return lifetime.throws ? declaredIn !== frame.start.target : !isPartOfRun(frame, declaredIn);
  };
}

function protectionOf(guards: TeardownGuards, frame: Frame, { event, lifetime }: ShortLivedUse): string | undefined {
  if (!lifetime.throws) return undefined;
  const catcher = catcherOf(frame, event);
  if (catcher) return catcher;
  return pointsSinceAwait(frame, event)
    .map((point) => guards.guardOf(point.fn, point.event))
    .find((guard) => guard !== undefined);
}

/** Whether every reaching definition has replaced the value. The value graph ignores order, and cannot tell. */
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

/** The definitions that reach an event. A closure inherits those that reach its creation, unless it assigns its own. */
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
