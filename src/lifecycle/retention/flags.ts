// Computes the lifecycle flags of a function's entry. Flags only describe, so they stay when a finding is silenced.
import type { LateEffect } from "../../languages/library-model.js";
import { wordsOf } from "../../model/text.js";
import type { CallFact, Use } from "../../syntax/flow-facts.js";
import type { Analysis } from "../analysis.js";
import { WORD_GUESSES } from "../name-guesses.js";
import { graphOf } from "../paths/builder.js";
import { placesTestedBy } from "../paths/conditions.js";
import type { Assumption } from "../paths/control-flow.js";
import { conditionsAt } from "../paths/dominators.js";
import { isIn } from "../paths/regions.js";
import { suspensionBefore } from "../paths/search.js";
import { conditionText, THE_LIBRARY, TRY_CATCH } from "../paths/teardown-guards.js";
import { hasHandler, stopsRejection } from "../summaries/promises.js";
import type { FunctionValue } from "../values/graph.js";
import { catcherOf, type Frame, isCaughtInRun, pointsSinceAwait } from "./late-runs.js";

export const DETACHED_AS: Record<LateEffect, string> = {
  schedules: "detached timer",
  spawns: "detached task",
  continues: "dropped promise",
  registers: "listener",
};

/** The calls in a frame's function whose errors nothing catches. Calls inside an error handler are left out. */
function uncaughtCalls(frame: Frame): CallFact[] {
  const { file, id } = frame.fn;
  const handlers = file.controls("try", id).flatMap((each) => each.handlers);
  return file
    .within(id, "calls")
    .filter((call) => !isCaughtInRun(frame, call) && !hasHandler({ file, call }) && !stopsRejection({ file, call }))
    .filter((call) => !handlers.some((handler) => isIn(handler, call)));
}

export function flagsOf(analysis: Analysis, fn: FunctionValue, runs: readonly Frame[]): string[] {
  const detached = runs.filter(({ effect }) => effect === "schedules" || effect === "spawns");
  const exposed = runs.flatMap((frame) => analysis.exposuresIn(frame));
  const isUnprotected = exposed.some(({ protection }) => protection === undefined);
  const hasNoBoundary =
    exposed.some(({ protection, lifetime }) => lifetime.throws && protection === undefined) ||
    detached.some((frame) => frame.effect === "schedules" && uncaughtCalls(frame).length > 0);
  const guards = exposed.length > 0 ? exposed.map(({ protection }) => protection) : detached.map((run) => guardOf(run));
  const isGuarded = !isUnprotected && guards.every((guard) => guard !== undefined);
  return [
    ...new Set([
      ...fn.incoming.flatMap(({ symbol }) => symbol?.model.flags ?? []),
      ...(exposed.length > 0 ? ["lifecycle"] : []),
      ...detached.map(({ effect }) => DETACHED_AS[effect]),
      ...exposed.map(({ lifetime }) => `may outlive ${lifetime.scope}`),
      ...(detached.length > 0 ? changingIdentities(fn).map((name) => `reads mutable ${name}`) : []),
      ...(hasNoBoundary ? ["no error boundary"] : []),
      ...(isGuarded ? guards.map((guard) => `guarded by ${guard}`) : []),
    ]),
  ];
}

/** A condition on outer state that guards all calls of a frame's function, or else a catch that covers them all. */
function guardOf(frame: Frame): string | undefined {
  const calls = frame.fn.file.within(frame.fn.id, "calls");
  const last = calls.at(-1);
  if (!last) return undefined;
  for (const { fn, event } of pointsSinceAwait(frame, last)) {
    const isOverAll = (guard: Assumption) =>
      fn !== frame.fn || calls.every((call) => isIn(guard.condition, call) || conditionsAt(fn, call).includes(guard));
    const isFresh = (guard: Assumption) => suspensionBefore(fn, guard) === suspensionBefore(fn, event);
    const guard = conditionsAt(fn, event).findLast(
      (each) => readsOutside(fn, each) && isFresh(each) && isOverAll(each),
    );
    if (guard) return conditionText(fn.file, guard);
  }
  if (uncaughtCalls(frame).length > 0) return undefined;
  const catchers = calls.map((call) => catcherOf(frame, call));
  return catchers.includes(THE_LIBRARY) && !catchers.includes(TRY_CATCH) ? THE_LIBRARY : TRY_CATCH;
}

/** Whether a condition reads something that can change while the callback waits. */
function readsOutside({ file, id }: FunctionValue, guard: Assumption): boolean {
  return placesTestedBy(file, guard).some(
    (place) => file.place(place).owner !== id && file.rootKindOf(place) !== "global",
  );
}

/** The outer variables that identify a session, that other code writes, and that the function reads untested. */
function changingIdentities(fn: FunctionValue): string[] {
  const { file, id } = fn;
  const isTested = (use: Use) =>
    graphOf(fn).nodes.some((node) => node.kind === "assume" && isIn(node.event.condition, use));
  const isChanging = ({ kind, place }: Use) =>
    kind === "read" &&
    file.place(file.slotOf(place)).owner !== id &&
    WORD_GUESSES.identities.test(wordsOf(file.place(place).name).join(" ")) &&
    file.usesOf(file.slotOf(place)).some((other) => other.kind === "write" && other.place === place && other.fn !== id);
  return file.within(id, "uses").flatMap((use) => (isChanging(use) && !isTested(use) ? file.spell(use.place) : []));
}
