// What the analysis adds to a function's entry. Flags describe; they stay when a finding goes quiet.
import type { LateEffect } from "../../languages/library-model.js";
import { covers, holds } from "../../model/lines.js";
import { wordsOf } from "../../model/text.js";
import { spell, type Use } from "../../syntax/flow-facts.js";
import type { Analysis } from "../analysis.js";
import {
  catcherOf,
  conditionText,
  type Guarding,
  guardsOver,
  hasChainedCatch,
  isCaught,
  readsOutsideState,
} from "../paths/protection.js";
import type { FunctionValue } from "../values/graph.js";
import type { Frame } from "./late-runs.js";

const IDENTITY_WORDS = new Set(["session", "runtime", "generation", "epoch"]);

export const DETACHED_AS: Record<LateEffect, string> = {
  schedules: "detached timer",
  spawns: "detached task",
  continues: "dropped promise",
  registers: "listener",
};

/** The calls of a frame's function whose errors nothing catches. */
function uncaughtCalls(frame: Frame) {
  const { file, id } = frame.fn;
  return file
    .within(id, "calls")
    .filter((call) => !isCaught(frame, call.start) && !hasChainedCatch({ file, call }))
    .filter((call) => !file.modelsOf(call).some(({ catches }) => catches))
    .filter((call) => !file.within(id, "tries").some(({ handler }) => covers(handler, call)));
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

/** A condition on outside state that stands before all of its other calls; else a catch around them all. */
function guardOf(frame: Frame): string | undefined {
  const calls = frame.fn.file.within(frame.fn.id, "calls");
  const last = calls.at(-1);
  const isOverAll = ({ fn, guard }: Guarding) =>
    fn !== frame.fn || calls.every((call) => covers(guard, call) || covers(guard.condition, call));
  const guarding = last && guardsOver(frame, last.start).find((each) => readsOutsideState(each) && isOverAll(each));
  if (guarding) return conditionText(guarding);
  if (!last || uncaughtCalls(frame).length > 0) return undefined;
  return calls.some(({ start }) => catcherOf(frame, start) === "try/catch") || !catcherOf(frame, last.start)
    ? "try/catch"
    : "the library";
}

/** Outside variables that tell which session this is, and that may have changed by the time it runs. */
function changingIdentities({ file, id }: FunctionValue): string[] {
  const conditions = file.within(id, "guards").map(({ condition }) => condition);
  const isChanging = ({ kind, place, start }: Use) =>
    kind === "read" &&
    file.place(file.slotOf(place)).owner !== id &&
    wordsOf(file.place(place).name).some((word) => IDENTITY_WORDS.has(word)) &&
    !conditions.some((condition) => holds(condition, start)) &&
    file.usesOf(file.slotOf(place)).some((other) => other.kind === "write" && other.place === place && other.fn !== id);
  return file
    .within(id, "uses")
    .filter(isChanging)
    .map(({ place }) => spell(file.flow, place));
}
