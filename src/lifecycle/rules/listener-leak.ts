import { TOP_LEVEL } from "../../syntax/flow-facts.js";
import { entriesOf } from "../frameworks/components.js";
import { outlivesCall } from "../frameworks/emitters.js";
import {
  callbackOf,
  describeStart,
  emitterKeyOf,
  emitterPathOf,
  eventOf,
  isOnce,
  isOnGlobal,
  isSamePhase,
  isTimer,
} from "../frameworks/listeners.js";
import { type Releases, releasesIn } from "../frameworks/releases.js";
import { isDeclaredIn, repeatingLoops } from "../paths/regions.js";
import type { Rule } from "../rule.js";
import { awaitedExecutorAround } from "../summaries/timing.js";
import { isReassigned } from "../values/definitions.js";
import { callerOf, encloses, type LibraryCall } from "../values/graph.js";
import { sinksOfResult } from "../values/sinks.js";

export const listenerLeak: Rule = {
  id: "listener-leak",
  severity: "warning",
  isHarmlessInTests: true,
  summary: "A listener is never removed from a long-lived emitter.",
  explanation: `Its removal names the wrong function, emitter, event or phase. Or it stays on an abort signal that
outlives the call, even with \`once\`. Or each promise, event or loop iteration adds another.`,
  example: {
    extension: "js",
    bad: 'export function wait(signal, stop) {\n  signal.addEventListener("abort", () => stop(), { once: true });\n}',
    good: `export function wait(signal, stop) {
  signal.addEventListener("abort", stop, { once: true });
  return () => signal.removeEventListener("abort", stop);\n}`,
  },
  *check(files, analysis) {
    for (const file of files) {
      const releases = releasesIn(file, analysis);
      for (const start of [...releases.repeating.filter((each) => !isTimer(each)), ...releases.waiting]) {
        const [ineffective, misdirected] = [
          releases.removals.ineffectiveFor(start),
          releases.removals.misdirectedFor(start),
        ];
        if (!misdirected && !((ineffective || isOnLongLivedEmitter(start, releases)) && releases.isNeverStopped(start)))
          continue;
        const removal = misdirected ?? ineffective;
        const why = removal
          ? `the removal on line ${file.lineAt(removal.call.nameAt)} names ${misdirected ? "another receiver or event" : mistakeOf(removal, start)}`
          : "its receiver outlives the call, and holds the listener and all that it captures";
        yield {
          file,
          at: start.call.nameAt,
          problem: `the listener of ${describeStart(start)} is never removed: ${why}`,
          advice: "Keep the listener in a variable, and remove that very function when the work is done.",
          subject: callbackOf(start),
        };
      }
    }
  },
};

function mistakeOf(removal: LibraryCall, start: LibraryCall): string {
  if (removal.call.arguments.length === 1) return "no event";
  return isSamePhase(removal, start) ? "another function" : "another phase";
}

function isOnLongLivedEmitter(start: LibraryCall, { repeating, waiting }: Releases): boolean {
  const { once, mustCancel } = start.symbol.model;
  if (once) return losesRace(start, waiting);
  // If only this listener clears an interval, the listener is needed for as long as the interval runs.
  const callback = callbackOf(start);
  const isEndedByIt = (timer: LibraryCall) => {
    const sinks = isTimer(timer) && timer.call.fn === start.call.fn ? sinksOfResult(timer) : [];
    return (
      callback && sinks.length > 0 && sinks.every(({ event }) => encloses(callback, start.file.function(event.fn)))
    );
  };
  return (mustCancel && outlivesCall(start) && !repeating.some(isEndedByIt)) || isAddedEachTime(start);
}

/** Whether each new promise, or each event, adds another listener to a long-lived emitter. */
function isAddedEachTime(start: LibraryCall): boolean {
  const { file } = start;
  const [fn, callback, { slot, fields }] = [callerOf(start), callbackOf(start), emitterPathOf(start)];
  const kind = fields.length === 0 ? file.place(slot).kind : "field";
  const entries = entriesOf(fn);
  if (entries.some(({ symbol }) => symbol?.model.repeats && symbol.model.captureFlag !== undefined))
    return (
      callback !== undefined &&
      encloses(fn, callback) &&
      kind === "global" &&
      !isOnce(start) &&
      !entries.some((each) => isOnGlobal(each) || isOnce(each))
    );
  if (!entries.some(({ symbol, call }) => symbol?.model.awaitable && call.fn !== TOP_LEVEL)) return false;
  if (kind === "import" || kind === "module") return !isReassigned(file, slot);
  return file.looksLike("replyEvents", eventOf(start)) && !isOnce(start) && (kind === "global" || outlivesCall(start));
}

/**
 * Whether each of many promises waits for either an event or `error` on one emitter. Every success then leaks the
 * `error` listener.
 */
function losesRace(start: LibraryCall, waiting: readonly LibraryCall[]): boolean {
  const { file, call } = start;
  const promise = awaitedExecutorAround(callerOf(start))?.incoming.find(({ symbol }) => symbol?.model.awaitable);
  if (promise?.file !== file || eventOf(start) !== "error") return false;
  const isOnSameEmitter = (other: LibraryCall) =>
    other !== start && other.call.fn === call.fn && emitterKeyOf(other) === emitterKeyOf(start);
  const isRepeated = repeatingLoops(callerOf(promise), promise.call).some(
    (loop) => !isDeclaredIn(file, emitterPathOf(start).slot, loop),
  );
  return waiting
    .filter(isOnSameEmitter)
    .some((sibling) => isRepeated || (file.looksLike("replyEvents", eventOf(sibling)) && outlivesCall(start)));
}
