// Where a detached callback uses a short-lived value that it got before it was detached.

import { catcherOf } from "../paths/protection.js";
import type { Liveness } from "../summaries/liveness.js";
import { detachment } from "../summaries/timing.js";
import { wasReplaced } from "../values/derived.js";
import type { Invocation, Step } from "../values/graph.js";
import type { ShortLivedUse, UsesByFunction } from "../values/short-lived.js";
import { findWitness, type StepFilter } from "../values/witness.js";
import { type Frame, hasAwaited, isPartOfRun, isRetained, lateRuns, pointsSinceAwait, stackOf } from "./late-runs.js";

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

export function findExposures(uses: UsesByFunction, liveness: Liveness): Exposure[] {
  const exposures: Exposure[] = [];
  const mayBeLate = ({ symbol }: Invocation) => !symbol?.model.withinLifetime;
  for (const frame of lateRuns(new Set(uses.keys()), mayBeLate)) {
    const subject = stackOf(frame).find(isRetained) ?? frame;
    for (const each of uses.get(frame.fn) ?? []) {
      if (!outlives(frame, each) || wasReplaced(frame.fn.file, each.holder, each.value, each.use.start)) continue;
      const cell = frame.fn.file.cell(each.holder);
      const witness = findWitness(cell, each.value, frame.context, fromBeforeTheRun(frame, each));
      if (!witness) continue;
      exposures.push({ ...each, frame, subject, way: witness.steps, protection: protectionOf(liveness, frame, each) });
    }
  }
  return exposures;
}

function outlives(frame: Frame, { use, lifetime }: ShortLivedUse): boolean {
  // An async function that is left running starts on its caller's stack.
  if (!detachment(frame.start) && !hasAwaited(frame, use.start)) return false;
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

function protectionOf(liveness: Liveness, frame: Frame, { use, value, lifetime }: ShortLivedUse): string | undefined {
  if (!lifetime.throws) return undefined;
  const catcher = catcherOf(frame, use.start);
  if (catcher) return catcher;
  return pointsSinceAwait(frame, use.start)
    .map(({ fn, at }) => liveness.checkBefore(fn, at, value))
    .find((check) => check !== undefined);
}
