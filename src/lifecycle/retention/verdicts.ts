// Chooses the exposures to report, and marks the doubtful ones.
import { remember } from "../../model/collections.js";
import type { Analysis } from "../analysis.js";
import { dropsJoinHandle, isJoinable } from "../frameworks/task-joins.js";
import { isIn } from "../paths/regions.js";
import { suspensionBefore } from "../paths/search.js";
import { stringOf } from "../values/constants.js";
import { encloses } from "../values/graph.js";
import type { Exposure } from "./exposures.js";
import { type Frame, hasAwaited } from "./late-runs.js";

/** Enough for a value to pass from a handler to a service and on to its task. */
const MAX_HANDOVERS = 3;
const MAX_USES_PER_FRAME = 3;

export interface Verdict {
  exposure: Exposure;
  /** Shutdown cancels the callback's timer in time. */
  isCancelled: boolean;
  isDoubtful: boolean;
}

const known = new WeakMap<Analysis, Verdict[]>();

/** The fix belongs in the retained callback or at the first use that can throw, so each of those is reported once. */
export function verdictsOn(analysis: Analysis): Verdict[] {
  return remember(known, analysis, () => {
    const { teardown } = analysis;
    const counts = new Map<Frame, number>();
    const leads = ({ frame, event }: Exposure) =>
      teardown.guards.canBeFirst(frame.fn, event) &&
      (counts.set(frame, (counts.get(frame) ?? 0) + 1).get(frame) ?? 0) <= MAX_USES_PER_FRAME;
    const ranked = analysis.exposures
      .filter((exposure) => exposure.protection === undefined && (!exposure.lifetime.throws || leads(exposure)))
      .map((exposure) => ({
        exposure,
        // Cancelling the timer does not stop a run that has already reached an `await`.
        isCancelled: !hasAwaited(exposure.frame, exposure.event) && teardown.cancels(exposure.frame.start),
        isDoubtful: isDoubtful(exposure),
      }))
      .sort((a, b) => Number(a.isCancelled) - Number(b.isCancelled) || a.exposure.frame.depth - b.exposure.frame.depth);
    const named = new Set<unknown>();
    return ranked.filter(({ exposure: { lifetime, subject, frame, use, event }, isDoubtful }) => {
      // Uses inside one callback share a finding. A value that does not throw gets one for each detached call.
      const spot = isWrittenIn(frame, subject) ? (suspensionBefore(frame.fn, event) ?? subject.fn) : use;
      const keys = lifetime.throws ? [subject.fn, spot] : [frame.start.call];
      const isNew = keys.some((key) => !named.has(key)) && !(isDoubtful && named.has(use));
      for (const key of [...keys, use]) named.add(key);
      return isNew;
    });
  });
}

const isWrittenIn = (frame: Frame, outer: Frame) => encloses(outer.fn, frame.fn);

/** Whether a callback is an error listener, or starts under a modal dialog, which keeps the session from ending. */
function isRarelyLate({ start, effect }: Frame): boolean {
  const { file, call } = start;
  if (effect === "registers") return file.looksLike("failureEvents", stringOf(file, call.arguments[0]));
  return effect === "continues" && file.allModelled.some((each) => each.symbol.model.modal && isIn(each.call, call));
}

/** A value that does not throw is doubtful far from its origin, or where the task watches its end or can be joined. */
function isDoubtful({ frame, lifetime, valuePath, holder }: Exposure): boolean {
  if (lifetime.throws) return isRarelyLate(frame);
  const { file } = frame.fn;
  const watchesEnd = file
    .callsOn(holder)
    .some(
      ({ callee, fn }) =>
        lifetime.watchedBy?.includes(file.place(callee).name) && encloses(frame.fn, file.function(fn)),
    );
  const handovers = valuePath.filter(({ kind }) => kind === "argument" || kind === "load" || kind === "stored").length;
  // A use in a callee is doubtful: a task that holds the value has a use of its own, if only to pass it on.
  const isFar = handovers > MAX_HANDOVERS || (!encloses(frame.start.target, frame.fn) && !lifetime.ambient);
  return (
    isFar ||
    watchesEnd ||
    (frame.effect === "spawns" && isJoinable(frame.start) && !dropsJoinHandle(frame.start, valuePath))
  );
}
