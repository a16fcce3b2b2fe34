import { callerOf, creatorOf } from "../flow-file.js";
import type { FunctionValue, LibraryCall } from "../graph.js";
import { withCallees } from "../teardown.js";
import { awaitedExecutorAround } from "../timing.js";
import { callbackOf, describeStart, isHook, Repeaters } from "./cleanup.js";
import { armedTimeouts, piledUpIntervals } from "./effect-timers.js";
import type { Rule } from "./rule.js";

/** An interval or listener that nothing stops, in code whose owner comes and goes. */
export const missingCleanup: Rule = function* ({ program, teardown }) {
  for (const file of program.subjects) {
    const repeaters = new Repeaters(file, teardown);
    const hooks = file.functions.filter((fn) => isHook(fn, "mounts"));
    for (const hook of hooks) yield* [...armedTimeouts(hook, repeaters), ...piledUpIntervals(hook, teardown)];
    if (repeaters.starts.length === 0) continue;
    const mounting = withCallees(hooks);
    const owners = new Set(file.functions.filter((fn) => isHook(fn, "unmounts")).map(ownerOf));
    for (const start of repeaters.starts) {
      const fn = callerOf(start);
      const isInterval = start.symbol.model.effect === "schedules";
      const isMounted = mounting.has(fn) && !awaitedExecutorAround(fn) && (isInterval || isOnOutsider(start, hooks));
      const owner = ownerOf(fn);
      const hasOwner = (owner !== undefined && owners.has(owner)) || (!isInterval && repeaters.isOddOneOut(start));
      const isOwned = hasOwner && (isInterval || isOnGlobal(start));
      // A removal that misses its listener is a finding of its own.
      if (
        !(isMounted || isOwned || isInterval) ||
        (!isInterval && (repeaters.idleRemovalFor(start) ?? repeaters.strayRemovalFor(start)))
      )
        continue;
      if (!repeaters.isNeverStopped(start)) continue;
      const until = isMounted ? "after the effect has ended" : isOwned ? "after its owner is disposed of" : "for good";
      yield {
        rule: "missing-cleanup",
        severity: isMounted || isOwned ? "warning" : "info",
        file,
        at: start.call.nameAt,
        problem: `${describeStart(start)} is never ${isInterval ? "cleared" : "removed"}, so its callback goes on running ${until}`,
        advice: isInterval
          ? "Keep its handle and clear it in the cleanup."
          : "Name the listener and remove it in the cleanup.",
        subject: callbackOf(start),
      };
    }
  }
};

/** The class whose method a function is, or lies in. */
function ownerOf(fn: FunctionValue): number | undefined {
  for (let at: FunctionValue | undefined = fn; at; at = creatorOf(at)) {
    const unit = at.file.unitOf(at.id);
    if (unit?.role === "method") return unit.parent;
  }
  return undefined;
}

function receiverSlotOf({ file, call }: LibraryCall) {
  return file.place(file.slotOf(call.callee));
}

const isOnGlobal = (start: LibraryCall) => receiverSlotOf(start).kind === "global";

/** What the hook makes itself, or gets from its own view, goes away with it. */
function isOnOutsider(start: LibraryCall, hooks: readonly FunctionValue[]): boolean {
  const { kind, owner } = receiverSlotOf(start);
  if (kind === "global" || kind === "import" || kind === "module") return true;
  return kind === "parameter" && hooks.some(({ fact }) => fact.parent === owner);
}
