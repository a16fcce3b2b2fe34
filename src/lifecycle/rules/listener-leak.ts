import { covers, holds } from "../../model/lines.js";
import { type Move, type PlaceId, pathOf, TOP_LEVEL } from "../../syntax/flow-facts.js";
import { callerOf } from "../values/flow-file.js";
import type { LibraryCall } from "../values/graph.js";
import { emitterOf, emitterSlotOf, eventOf, isOnce, isOnGlobal, isSamePhase } from "./listeners.js";
import { Repeaters } from "./repeaters.js";
import { loopsAround } from "./rounds.js";
import type { Rule } from "./rule.js";
import { callbackOf, describeStart, isInterval } from "./starts.js";

/** A listener that stays: its removal names another function, or it sits on something of the caller's. */
export const listenerLeak: Rule = function* ({ program, teardown }) {
  for (const file of program.subjects) {
    const repeaters = new Repeaters(file, teardown);
    for (const start of [
      ...repeaters.starts.filter(({ symbol }) => symbol.model.effect === "registers"),
      ...repeaters.waiting,
    ]) {
      const idle = repeaters.removals.idleRemovalFor(start);
      const stray = repeaters.removals.strayRemovalFor(start);
      if (!stray && !((idle || isOnLasting(start, repeaters)) && repeaters.isNeverStopped(start))) continue;
      const removal = stray ?? idle;
      const why = removal
        ? `the removal on line ${file.lineAt(removal.call.nameAt)} names ${stray ? "another receiver or event" : mistakeOf(removal, start)}`
        : "its receiver outlives the call, and holds the listener and all that it captures";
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

function mistakeOf(removal: LibraryCall, start: LibraryCall): string {
  if (removal.call.arguments.length === 1) return "no event";
  return isSamePhase(removal, start) ? "another function" : "another phase";
}

function isOnLasting(start: LibraryCall, { starts, waiting }: Repeaters): boolean {
  const { once, mustCancel } = start.symbol.model;
  if (once) return losesRace(start, waiting);
  return (mustCancel && isCallersOwn(start) && !endsInterval(start, starts)) || isAddedEachTime(start);
}

/** Its function starts an interval that only this listener clears, so the listener is needed for as long as that runs. */
function endsInterval(start: LibraryCall, starts: readonly LibraryCall[]): boolean {
  const { file, call } = start;
  const isOnlyUsedHere = (holder: PlaceId) =>
    file.usesOf(holder).length > 0 && file.usesOf(holder).every((use) => covers(call, use));
  const intervals = starts.filter((each) => isInterval(each) && each.call.fn === call.fn);
  return intervals.some((each) => file.movesOfResult(each.call).some(({ to }) => isOnlyUsedHere(to)));
}

function isCallersOwn({ file, call }: LibraryCall): boolean {
  const isGiven = (slot: number, depth: number): boolean =>
    file.place(slot).kind === "parameter" ||
    (depth > 0 &&
      file.movesInto(slot).some(({ kind, from }) => kind !== "type" && isGiven(file.slotOf(from), depth - 1)));
  // A member is the caller's too, unless this function makes it or runs only once.
  const { slot, fields } = pathOf(file.flow, call.callee);
  const member = file.place(slot).kind === "self" && fields.length > 1 ? fields[0] : undefined;
  const makes = ({ fn, to }: Move) => fn === call.fn && file.place(to).name === member;
  return member === undefined ? isGiven(slot, 2) : !file.flow.moves.some(makes) && !file.unitOf(call.fn)?.isConstructor;
}

/** Each new promise, or each event, puts one more listener on something that lasts. */
function isAddedEachTime(start: LibraryCall): boolean {
  const { file } = start;
  const { kind } = file.place(emitterOf(start) ?? start.call.callee);
  const fn = callerOf(start);
  const isNew = callbackOf(start) !== undefined && covers(fn.fact, callbackOf(start)?.fact ?? fn.fact);
  if (fn.incoming.some(({ symbol }) => symbol?.model.repeats && symbol.model.captureFlag !== undefined))
    return (
      isNew && kind === "global" && !isOnce(start) && !fn.incoming.some((each) => isOnGlobal(each) || isOnce(each))
    );
  if (!fn.incoming.some(({ symbol }) => symbol?.model.awaitable) || fn.fact.parent === TOP_LEVEL) return false;
  const isAnswer = file.follows("replyEvents", eventOf(start)) && !isOnce(start);
  if (kind === "import" || kind === "module")
    return file.usesOf(emitterSlotOf(start)).every((use) => use.kind !== "write");
  return isAnswer && (kind === "global" || isCallersOwn(start));
}

/** A promise in a loop waits for one of two events of the same emitter, and the failure that did not come leaves its listener. */
function losesRace(start: LibraryCall, waiting: readonly LibraryCall[]): boolean {
  const { file, call } = start;
  const { incoming, fact } = callerOf(start);
  const rejects = file.cell(fact.parameters[1]?.place ?? call.callee) === start.subjects[0];
  const { at } = file.place(emitterSlotOf(start));
  const isRepeated = loopsAround(file, fact.parent, fact.start).some((loop) => !holds(loop, at));
  const hasRival = waiting.some(
    (other) => other !== start && other.call.fn === call.fn && emitterOf(other) === emitterOf(start),
  );
  return incoming.some(({ symbol }) => symbol?.model.awaitable) && rejects && isRepeated && hasRival;
}
