// Where a detached callback uses a short-lived value that it got before it was detached.
import { holds } from "../model/lines.js";
import { wordsOf } from "../model/text.js";
import { spell } from "../syntax/flow-facts.js";
import type { FlowFile } from "./flow-file.js";
import type { FunctionValue, Value } from "./graph.js";
import { type Frame, isPartOfRun, isRetained, lateRuns, stackOf } from "./late-runs.js";
import {
  conditionText,
  type Guarding,
  guardsOver,
  isCaught,
  isInTry,
  readsOutsideState,
  touches,
  usesIn,
} from "./protection.js";
import type { ShortLivedUse } from "./short-lived.js";
import { type Teardown, withCallees } from "./teardown.js";
import { awaitBefore } from "./timing.js";
import { findWitness, type StepFilter } from "./witness.js";

/** How code says, in a condition, that it checks whether its time is over. */
const LIVENESS_WORDS = /\b(dispos|destroy|shut|stale|generation|epoch|alive|abort|cancel|torn|expired|invalidat)/;

export interface Exposure extends ShortLivedUse {
  /** The function that holds the use. */
  frame: Frame;
  /** The callback that was kept, from which the use is reached. */
  subject: Frame;
  /** What makes it safe: `try/catch`, or a condition. */
  protection?: string;
}

type UsesByFunction = ReadonlyMap<FunctionValue, ShortLivedUse[]>;

export function findExposures(uses: UsesByFunction, teardown: Teardown): Exposure[] {
  const exposures: Exposure[] = [];
  for (const frame of lateRuns(new Set(uses.keys()), ({ symbol }) => !symbol?.model.withinLifetime)) {
    const subject = stackOf(frame).find(isRetained) ?? frame;
    for (const each of uses.get(frame.fn) ?? []) {
      if (!outlives(frame, each) || wasReplaced(frame.fn.file, each)) continue;
      const cell = frame.fn.file.cell(each.holder);
      if (!findWitness(cell, each.value, frame.context, fromBeforeTheRun(frame, each))) continue;
      exposures.push({ ...each, frame, subject, protection: protectionOf(teardown, uses, frame, each) });
    }
  }
  return exposures;
}

function outlives(frame: Frame, { lifetime }: ShortLivedUse): boolean {
  const isRenewed = ({ fn }: Frame) => fn.incoming.some(({ symbol }) => symbol?.model.withinLifetime);
  return lifetime.outlivedBy.includes(frame.effect) && !(lifetime.ambient && stackOf(frame).some(isRenewed));
}

/** The graph ignores order, but `ctx = detached(ctx)` just before the closure does replace the value. */
function wasReplaced(file: FlowFile, { holder, use, value }: ShortLivedUse): boolean {
  const { kind, owner } = file.place(holder);
  const earlier = file.movesInto(holder).filter(({ fn, at }) => fn === owner && at < use.start);
  const last = earlier.toSorted((a, b) => a.at - b.at).findLast((move) => move.kind === "assign");
  if (!last || (kind !== "local" && kind !== "parameter") || file.cell(last.from).holds(value)) return false;
  const isConditional = file.within(owner, "guards").some((guard) => holds(guard, last.at) && !holds(guard, use.start));
  return !isConditional && last.at !== file.place(holder).at;
}

/** Rules out a value that only a type annotation inside the run vouches for, since that may be a fresh one. */
function fromBeforeTheRun(frame: Frame, { lifetime }: ShortLivedUse): StepFilter {
  return (step) => {
    if (step.kind === "argument" && step.invocation.symbol?.model.withinLifetime) {
      return !isPartOfRun(frame, step.invocation.target);
    }
    if (step.kind !== "move" || step.move.kind !== "type") return true;
    const declaredIn = step.file.function(step.file.place(step.move.to).owner);
    // Only the host makes the values that throw, so a run cannot have a fresh one unless it starts with it.
    return lifetime.throws ? declaredIn !== frame.start.target : !isPartOfRun(frame, declaredIn);
  };
}

function protectionOf(teardown: Teardown, uses: UsesByFunction, frame: Frame, each: ShortLivedUse) {
  const { use, value, lifetime } = each;
  if (!lifetime.throws) return undefined;
  if (isCaught(frame, use.start) || followsProbe(uses, frame, each)) return "try/catch";
  const guard = guardsOver(frame, use.start).find((guarding) => checksLiveness(teardown, uses, guarding, value));
  return guard && conditionText(guard);
}

/** An earlier use of the same value, in a `try` whose handler leaves. */
function followsProbe(uses: UsesByFunction, frame: Frame, { use, value }: ShortLivedUse): boolean {
  let at = use.start;
  for (const { fn, invocation } of stackOf(frame)) {
    const since = awaitBefore(fn, at)?.end;
    const probes = fn.file
      .within(fn.id, "tries")
      .filter(({ leaves, start, end }) => leaves && end <= at && start >= (since ?? 0));
    if (
      uses.get(fn)?.some((earlier) => earlier.value === value && probes.some((body) => holds(body, earlier.use.start)))
    )
      return true;
    if (since !== undefined) return false;
    at = invocation.call.start;
  }
  return false;
}

function checksLiveness(teardown: Teardown, uses: UsesByFunction, guarding: Guarding, value: Value): boolean {
  const { fn, guard } = guarding;
  const called = [
    ...withCallees(fn.outgoing.filter(({ call }) => holds(guard.condition, call.start)).map(({ target }) => target)),
  ];
  if (called.some((callee) => uses.get(callee)?.some(({ use }) => isInTry(callee, use.start)))) return true;
  const read = [
    ...usesIn(fn, guard.condition).map((use) => ({ file: fn.file, use })),
    ...called.flatMap((callee) => usesIn(callee, callee.fact).map((use) => ({ file: callee.file, use }))),
  ];
  // A null check of the stored copy passes for a stale one too.
  const flags = read.filter(({ file, use }) => !touches(file, use, value));
  return (
    flags.some(({ file, use }) => teardown.writes(file, use)) ||
    (readsOutsideState(guarding) &&
      flags.some(({ file, use }) => LIVENESS_WORDS.test(wordsOf(spell(file.flow, use.place)).join(" "))))
  );
}
