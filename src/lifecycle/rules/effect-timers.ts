// The `missing-cleanup` findings for the timers that an effect starts in its own body.
import { covers, holds } from "../../model/lines.js";
import type { CallFact, FunctionId, PlaceId, Use } from "../../syntax/flow-facts.js";
import { touches } from "../paths/protection.js";
import { withCallees } from "../summaries/call-graph.js";
import type { Teardown } from "../summaries/teardown.js";
import { millisecondsOf } from "../values/delays.js";
import { callerOf, type FlowFile } from "../values/flow-file.js";
import type { FunctionValue } from "../values/graph.js";
import { runsAgain } from "./components.js";
import type { Owner } from "./owners.js";
import type { Repeaters } from "./repeaters.js";
import type { Hazard } from "./rule.js";
import { armsItself, callbackOf, describeStart } from "./starts.js";

/** A shorter one only ends an animation or yields to the browser. */
const LEAST_MS = 500;

/** A timeout that an effect leaves armed matters once its callback sets the state of a component that may be gone. */
export function* armedTimeouts(hook: FunctionValue, owner: Owner | undefined, repeaters: Repeaters): Generator<Hazard> {
  const { file, id, fact } = hook;
  const helpers = new Set([...withCallees([hook])].filter((fn) => fn.file === file && fn.fact.parent === fact.parent));
  // One that a callback arms may be stopped by whatever the cleanup does.
  const isOwn = (call: CallFact) =>
    call.fn === id || (fact.results.length === 0 && (covers(fact, call) || helpers.has(file.function(call.fn))));
  for (const start of file.allModelled.filter(({ call }) => isOwn(call))) {
    const { effect, repeats, delay } = start.symbol.model;
    const callback = effect === "schedules" && !repeats && delay !== undefined ? callbackOf(start) : undefined;
    if (callback?.file !== file || armsItself(start)) continue;
    const isNever = repeaters.isNeverStopped(start);
    if (!isNever && !(owner && repeaters.outlasts(start, owner))) continue;
    const tellsOwner = ({ kind, place }: Use) =>
      kind === "call" && (comesFromState(file, place) || isHandlerOf(file, place, fact.parent));
    const setsState =
      file.usesIn(callback.fact).some(tellsOwner) ||
      file.within(callback.id, "calls").some((call) => file.modelsOf(call).some((model) => model.setsState));
    const isLong = start.call.arguments.length > 1 && (millisecondsOf(start) ?? LEAST_MS) >= LEAST_MS;
    yield {
      rule: "missing-cleanup",
      severity: setsState && isLong ? "warning" : "info",
      file,
      at: start.call.nameAt,
      problem: `${describeStart(start)} ${isNever ? "is never cleared" : "is cleared by no cleanup"}, so its callback can run after the effect has ended`,
      advice: "Keep its handle and clear it in the cleanup.",
      subject: callback,
    };
  }
}

/** A timer that arms itself again is an interval, which no cleanup can stop without its handle or a condition. */
export function* endlessTimers(effect: FunctionValue, repeaters: Repeaters): Generator<Hazard> {
  const { file, id, fact } = effect;
  for (const start of file.allModelled.filter(({ call }) => call.fn !== id && covers(fact, call))) {
    if (start.symbol.model.repeats || !armsItself(start) || !repeaters.isNeverStopped(start)) continue;
    // Under a condition it may be a retry or an animation, which ends by itself.
    if (file.within(start.call.fn, "guards").some((guard) => holds(guard, start.call.start))) continue;
    yield {
      rule: "missing-cleanup",
      severity: "warning",
      file,
      at: start.call.nameAt,
      problem: `${describeStart(start)} arms itself again and again, and goes on after the effect has ended`,
      advice: "Keep its handle and cancel it in the cleanup.",
      subject: callbackOf(start),
    };
  }
}

function isHandlerOf(file: FlowFile, place: PlaceId, component: FunctionId): boolean {
  const { name, owner } = file.place(place);
  return owner === component && file.follows("handlerNames", name) && file.valuesOf(place).length === 0;
}

function comesFromState(file: FlowFile, place: PlaceId): boolean {
  return file.movesInto(place).some(({ from }) => {
    const producer = file.producerOf(file.slotOf(from));
    return producer !== undefined && file.modelsOf(producer).some(({ stateful }) => stateful);
  });
}

/** An effect that runs again starts another interval, though something else clears the latest one. */
export function* piledUpIntervals(effect: FunctionValue, teardown: Teardown): Generator<Hazard> {
  const { file, id, fact } = effect;
  if (!runsAgain(effect) || fact.results.length > 0) return;
  const own = withCallees(file.functions.filter((fn) => covers(fact, fn.fact)));
  for (const start of file.within(id, "calls").flatMap((call) => file.modelled(call))) {
    const { handle, call, symbol } = start;
    const cancellations =
      symbol.model.effect === "schedules" && symbol.model.repeats ? teardown.cancellationsOf(start) : [];
    if (!handle || cancellations.length === 0 || cancellations.some((each) => own.has(callerOf(each)))) continue;
    const conditions = file.within(id, "guards").filter((guard) => holds(guard, call.start));
    if (conditions.some(({ condition }) => file.usesIn(condition).some((use) => touches(file, use, handle)))) continue;
    yield {
      rule: "missing-cleanup",
      severity: "warning",
      file,
      at: call.nameAt,
      problem: `each run of the effect starts another ${describeStart(start)} and leaves the earlier one running`,
      advice: "Clear it in the effect's own cleanup.",
      subject: callbackOf(start),
    };
  }
}
