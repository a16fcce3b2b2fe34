import { covers, holds } from "../../model/lines.js";
import { type CallFact, ELEMENT, type Loop, type PlaceId, type Use } from "../../syntax/flow-facts.js";
import type { FlowFile } from "../values/flow-file.js";
import { keepsArguments, loopsAround } from "./rounds.js";
import { filesAskingFor, type Rule } from "./rule.js";

/** A deferred call waits for the function's end, not the round's. */
export const deferInLoop: Rule = function* (analysis) {
  for (const file of filesAskingFor(analysis, "defer-in-loop")) {
    for (const { call, symbol } of file.allModelled) {
      const isKeyword = symbol.model.effect === "defers" && file.place(call.callee).base === undefined;
      const loop = isKeyword ? loopsAround(file, call.fn, call.start).at(-1) : undefined;
      if (!loop) continue;
      yield {
        rule: "defer-in-loop",
        severity:
          file.follows("releasingCalls", file.textOf(call)) &&
          releasesRound(file, call, loop) &&
          !undoesOnFailure(file, call)
            ? "warning"
            : "info",
        file,
        at: call.start,
        problem: "defers a call in a loop, so what each round opens stays open until the function returns",
        advice: "Move the body of the loop into a function.",
      };
    }
  }
};

/** Whether it releases something that the round took, and that only the round needs. */
function releasesRound(file: FlowFile, deferred: CallFact, loop: Loop): boolean {
  const needed = file.usesIn(deferred).filter(({ place }) => file.place(file.slotOf(place)).owner <= deferred.fn);
  const taken = needed.map(({ place }) => file.slotOf(place)).filter((slot) => isFilledIn(file, slot, loop));
  const receiver = file.place(deferred.arguments[0]?.place ?? deferred.callee).base;
  const isRetaken =
    receiver !== undefined &&
    deferred.arguments.length === 1 &&
    !holds(loop, file.place(file.slotOf(receiver)).at) &&
    file.callsOn(receiver).some(({ start }) => holds(loop.body, start) && start < deferred.start);
  return (
    isRetaken ||
    (taken.length > 0 &&
      !taken.flatMap((slot) => withFellowResults(file, slot)).some((slot) => outlastsRound(file, slot, deferred, loop)))
  );
}

/** A cancel function ends the context that came with it. */
function withFellowResults(file: FlowFile, slot: PlaceId): PlaceId[] {
  const makers = file.movesInto(slot).flatMap(({ from }) => file.producerOf(from) ?? []);
  const results = makers
    .filter((call) => file.modelsOf(call).some(({ mustKeep }) => mustKeep))
    .flatMap(({ results }) => results);
  return [slot, ...results.flatMap((result) => file.movesOutOf(result).map(({ to }) => to))];
}

/** Its closure asks how the function ended, which only the end can tell. */
function undoesOnFailure(file: FlowFile, deferred: CallFact): boolean {
  const isOutcome = ({ place }: Use) => {
    const { owner, at } = file.place(file.slotOf(place));
    const isOwnResult = file.usesIn(deferred).find((use) => use.place === place)?.kind === "write";
    return !isOwnResult && owner <= deferred.fn && !file.within(deferred.fn, "loops").some((loop) => holds(loop, at));
  };
  const [guard] = file.flow.guards.filter((each) => covers(deferred, each.condition));
  const tested = guard ? file.usesIn(guard.condition) : [];
  return tested.some(
    (use) => use.place === file.slotOf(use.place) && file.place(use.place).kind !== "global" && isOutcome(use),
  );
}

function isFilledIn(file: FlowFile, slot: PlaceId, { body }: Loop): boolean {
  const { kind, at } = file.place(slot);
  const isWritten = file
    .usesOf(slot)
    .some((use) => use.kind === "write" && use.place === slot && holds(body, use.start));
  // What a round only receives or looks up was opened elsewhere.
  const isOpened = file.movesInto(slot).some(({ from }) => file.place(file.slotOf(from)).kind === "temporary");
  return kind === "local" && isOpened && (holds(body, at) || isWritten);
}

/** The round hands it to a task or a collection, so it is meant to stay open. */
function outlastsRound(file: FlowFile, slot: PlaceId, deferred: CallFact, loop: Loop): boolean {
  const uses = file
    .usesOf(slot)
    .filter((use) => use.place === slot && holds(loop.body, use.start) && !covers(deferred, use));
  const calls = file.within(deferred.fn, "calls").filter((call) => uses.some((use) => covers(call, use)));
  const isGivenWhole = (call: CallFact) =>
    call.arguments.some(({ place }) => place === slot) || file.modelsOf(call).some(({ effect }) => effect === "spawns");
  const isInOuterCollection = (from: PlaceId | undefined) =>
    file
      .movesOutOf(from ?? -1)
      .some(({ to }) => file.place(to).name === ELEMENT && !holds(loop, file.place(file.slotOf(to)).at));
  return (
    isInOuterCollection(slot) ||
    calls
      .filter(isGivenWhole)
      .some((call) => keepsArguments({ file, call }, [loop]) || isInOuterCollection(call.results[0]))
  );
}
