import type { LibraryCall } from "../graph.js";
import { callbackOf, describeStart, Repeaters } from "./cleanup.js";
import type { Rule } from "./rule.js";

/** A listener that stays: its removal names another function, or it sits on something of the caller's. */
export const listenerLeak: Rule = function* ({ program, teardown }) {
  for (const file of program.subjects) {
    const repeaters = new Repeaters(file, teardown);
    for (const start of repeaters.starts.filter(({ symbol }) => symbol.model.effect === "registers")) {
      const idle = repeaters.idleRemovalFor(start);
      const stray = repeaters.strayRemovalFor(start);
      if (!stray && !((idle || isOnCallersOwn(start)) && repeaters.isNeverStopped(start))) continue;
      const removal = stray ?? idle;
      const why = removal
        ? `the removal on line ${file.lineAt(removal.call.nameAt)} names another ${stray ? "receiver or event" : "function"}`
        : "its receiver belongs to the caller, and holds the listener and all that it captures if the event never comes";
      yield {
        rule: "listener-leak",
        severity: "warning",
        file,
        at: start.call.nameAt,
        problem: `the listener of ${describeStart(start)} is never removed: ${why}`,
        advice: "Keep the listener in a variable, and remove that very function when the work is done.",
        subject: callbackOf(start),
      };
    }
  }
};

function isOnCallersOwn({ file, call, symbol }: LibraryCall): boolean {
  if (!symbol.model.mustCancel) return false;
  const isGiven = (slot: number, depth: number): boolean =>
    file.place(slot).kind === "parameter" ||
    (depth > 0 &&
      file.movesInto(slot).some(({ kind, from }) => kind !== "type" && isGiven(file.slotOf(from), depth - 1)));
  return isGiven(file.slotOf(call.callee), 2);
}
