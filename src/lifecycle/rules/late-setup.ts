// The `missing-cleanup` finding for what a hook sets up only after a pause, when its cleanup may have run.
import { covers } from "../../model/lines.js";
import { type Move, type PlaceId, spell } from "../../syntax/flow-facts.js";
import { awaitBefore } from "../paths/awaits.js";
import type { FlowFile } from "../values/flow-file.js";
import type { FunctionValue } from "../values/graph.js";
import { cleanupsOf } from "./components.js";
import type { Hazard } from "./rule.js";

export function* lateSetups(hook: FunctionValue): Generator<Hazard> {
  const { file, id, fact } = hook;
  const cleanups = cleanupsOf(hook).filter((fn) => fn.file === file && covers(fact, fn.fact));
  const atEnd = cleanups.flatMap((fn) => file.usesIn(fn.fact));
  const isOwnVariable = (place: PlaceId) => file.place(place).kind === "local" && file.place(place).owner === id;
  // By a flag or a signal, the cleanup can tell the late code that it has run.
  const isTold = (slot: PlaceId) =>
    atEnd.some(({ place, kind }) => file.slotOf(place) === slot && (kind === "write" || isOwnVariable(slot))) &&
    !file.movesInto(slot).some((move) => comesLate(file, move));
  const isHeeded = (fn: FunctionValue) =>
    file.usesIn(fn.fact).some(({ place, kind }) => kind === "read" && isTold(file.slotOf(place)));
  const holders = new Set(atEnd.flatMap(({ place, kind }) => (kind === "write" ? [] : file.slotOf(place))));
  for (const holder of [...holders].filter(isOwnVariable)) {
    const move = file.movesInto(holder).find((each) => comesLate(file, each));
    const starter = move && outermostBelow(hook, file.function(move.fn));
    if (!move || !starter || cleanups.includes(starter) || isHeeded(starter)) continue;
    yield {
      rule: "missing-cleanup",
      severity: "warning",
      file,
      at: move.at,
      problem: `${spell(file.flow, holder)} is set only after a pause, so a cleanup that runs first leaves it running`,
      advice: "Raise a flag in the cleanup, and check it after the pause.",
      subject: file.function(move.fn),
    };
  }
}

/** It takes what a call gives once an `await` or a `then` has passed. */
function comesLate(file: FlowFile, { kind, from, fn, at }: Move): boolean {
  const home = file.function(fn);
  const producer = file.producerOf(from);
  const continues = home.incoming.some(({ symbol }) => symbol?.model.effect === "continues" && !symbol.model.catches);
  if (kind !== "assign") return false;
  if (!producer) return continues && home.fact.parameters[0]?.place === from;
  // A single timeout is soon over.
  if (file.modelsOf(producer).some(({ effect, repeats }) => effect === "schedules" && !repeats)) return false;
  return continues || producer.usage === "awaited" || awaitBefore(home, at) !== undefined;
}

function outermostBelow(hook: FunctionValue, fn: FunctionValue): FunctionValue | undefined {
  const { parent } = fn.fact;
  if (parent < hook.id) return undefined;
  return parent === hook.id ? fn : outermostBelow(hook, fn.file.function(parent));
}
