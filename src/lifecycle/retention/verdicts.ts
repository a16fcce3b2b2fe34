// Which exposures are worth a finding, and how sure each is.
import { remember } from "../../model/collections.js";
import type { Analysis } from "../analysis.js";
import { dropsMeansToWait, isTied } from "../frameworks/task-ties.js";
import { isIn } from "../paths/regions.js";
import { suspensionBefore } from "../paths/search.js";
import { stringOf } from "../values/constants.js";
import { encloses } from "../values/graph.js";
import type { Exposure } from "./exposures.js";
import { type Frame, hasAwaited } from "./late-runs.js";

/** From a handler to a service and on to its task. */
const MOST_HANDOVERS = 3;
const MOST_USES_A_FRAME = 3;

export interface Verdict {
  exposure: Exposure;
  /** Shutdown cancels its timer in time. */
  isCancelled: boolean;
  isDoubtful: boolean;
}

const known = new WeakMap<Analysis, Verdict[]>();

/** The fix belongs in the kept callback or at a use that can be the first to throw, so each of either is named once. */
export function verdictsOn(analysis: Analysis): Verdict[] {
  return remember(known, analysis, () => {
    const { teardown } = analysis;
    const counts = new Map<Frame, number>();
    const leads = ({ frame, event }: Exposure) =>
      teardown.ending.canBeFirst(frame.fn, event) &&
      (counts.set(frame, (counts.get(frame) ?? 0) + 1).get(frame) ?? 0) <= MOST_USES_A_FRAME;
    const ranked = analysis.exposures
      .filter((exposure) => exposure.protection === undefined && (!exposure.lifetime.throws || leads(exposure)))
      .map((exposure) => ({
        exposure,
        // A run that has been suspended goes on, whatever becomes of its timer.
        isCancelled: !hasAwaited(exposure.frame, exposure.event) && teardown.cancels(exposure.frame.start),
        isDoubtful: isDoubtful(exposure),
      }))
      .sort((a, b) => Number(a.isCancelled) - Number(b.isCancelled) || a.exposure.frame.depth - b.exposure.frame.depth);
    const named = new Set<unknown>();
    return ranked.filter(({ exposure: { lifetime, subject, frame, use, event }, isDoubtful }) => {
      // The findings in a callback all point at it. A value that does not throw is wrong from where it is handed over.
      const spot = isWrittenIn(frame, subject) ? (suspensionBefore(frame.fn, event) ?? subject.fn) : use;
      const parties = lifetime.throws ? [subject.fn, spot] : [frame.start.call];
      const isNew = parties.some((party) => !named.has(party)) && !(isDoubtful && named.has(use));
      for (const party of [...parties, use]) named.add(party);
      return isNew;
    });
  });
}

const isWrittenIn = (frame: Frame, outer: Frame) => encloses(outer.fn, frame.fn);

/** It waits for an error, or is dropped while a dialog keeps the user from ending the session. */
function isHardlyLate({ start, effect }: Frame): boolean {
  const { file, call } = start;
  if (effect === "registers") return file.looksLike("failureEvents", stringOf(file, call.arguments[0]));
  return effect === "continues" && file.allModelled.some((each) => each.symbol.model.modal && isIn(each.call, call));
}

/** Far from where it is made, a value is the helper's to use as long as its caller likes: that is what it is passed for. */
function isDoubtful({ frame, lifetime, way, holder }: Exposure): boolean {
  if (lifetime.throws) return isHardlyLate(frame);
  const { file } = frame.fn;
  const watchesEnd = file
    .callsOn(holder)
    .some(
      ({ callee, fn }) =>
        lifetime.watchedBy?.includes(file.place(callee).name) && encloses(frame.fn, file.function(fn)),
    );
  const handovers = way.filter(({ kind }) => kind === "argument" || kind === "load" || kind === "stored").length;
  // A task that is handed the value uses it itself, if only to pass it on.
  const isFar = handovers > MOST_HANDOVERS || (!encloses(frame.start.target, frame.fn) && !lifetime.ambient);
  return (
    isFar || watchesEnd || (frame.effect === "spawns" && isTied(frame.start) && !dropsMeansToWait(frame.start, way))
  );
}
