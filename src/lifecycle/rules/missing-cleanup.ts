import { uniqueBy } from "../../model/collections.js";
import { clip } from "../../model/text.js";
import type { Link } from "../retention/chain.js";
import { callerOf, type FlowFile } from "../values/flow-file.js";
import type { LibraryCall } from "../values/graph.js";
import { DueEnds } from "./due-end.js";
import { armedTimeouts, endlessTimers, piledUpIntervals } from "./effect-timers.js";
import { lateSetups } from "./late-setup.js";
import { droppedCleanups, leftAssigned, leftOpen } from "./left-open.js";
import { Owners } from "./owners.js";
import { Repeaters } from "./repeaters.js";
import type { Hazard, Rule } from "./rule.js";
import { skippedCleanups } from "./skipped-cleanup.js";
import { callbackOf, describeStart, isInterval } from "./starts.js";

/** An interval or listener that nothing stops, in code whose owner comes and goes. */
export const missingCleanup: Rule = function* ({ program, teardown }) {
  for (const file of program.subjects.filter(startsAnything)) {
    const repeaters = new Repeaters(file, teardown);
    const owners = new Owners(file);
    const ofHooks = owners.mountHooks.flatMap((hook) => [
      ...armedTimeouts(hook, owners.of(hook), repeaters),
      ...endlessTimers(hook, repeaters),
      ...piledUpIntervals(hook, teardown),
      ...leftOpen(hook, owners.of(hook)),
      ...droppedCleanups(hook),
      ...lateSetups(hook),
      ...skippedCleanups(hook, repeaters, teardown),
    ]);
    const others = repeaters.starts.length > 0 ? leftRunning(file, owners, repeaters) : [];
    yield* uniqueBy([...ofHooks, ...others, ...leftAssigned(file, owners)], ({ at }) => at);
  }
};

const startsAnything = ({ allModelled }: FlowFile) =>
  allModelled.some(
    ({ symbol: { model } }) =>
      model.effect === "schedules" || model.effect === "registers" || model.opens || model.mounts,
  );

function* leftRunning(file: FlowFile, owners: Owners, repeaters: Repeaters): Generator<Hazard> {
  const ends = new DueEnds(file, owners, repeaters);
  for (const start of repeaters.starts) {
    const owner = owners.of(callerOf(start));
    const end = ends.of(start);
    // A removal that misses its listener is a finding of its own.
    const isReportable =
      isInterval(start) ||
      (end && !repeaters.removals.idleRemovalFor(start) && !repeaters.removals.strayRemovalFor(start));
    if (!isReportable) continue;
    const isNever = repeaters.isNeverStopped(start);
    if (!isNever && !(end && isInterval(start) && owner?.isComponent && repeaters.outlasts(start, owner))) continue;
    const how = isNever ? `is never ${isInterval(start) ? "cleared" : "removed"}` : "is cleared by no cleanup";
    yield {
      rule: "missing-cleanup",
      severity: end ? "warning" : "info",
      file,
      at: start.call.nameAt,
      problem: `${describeStart(start)} ${how}, so its callback goes on running ${end ?? "for good"}`,
      advice: isInterval(start)
        ? "Keep its handle and clear it in the cleanup."
        : "Name the listener and remove it in the cleanup.",
      subject: callbackOf(start),
      links: observationsOf(start),
    };
  }
}

/** An observer runs only for what it is told to observe. */
function observationsOf({ file, call }: LibraryCall): Link[] | undefined {
  const calls = file.movesOfResult(call).flatMap(({ to }) => file.callsOn(to));
  const links = calls
    .filter(({ callee }) => file.place(callee).name === "observe")
    .map(({ nameAt, arguments: [target] }) => ({
      file,
      at: nameAt,
      step: `observes ${target ? clip(file.code.spell(target), 60) : ""}`,
    }));
  return links.length > 0 ? links : undefined;
}
