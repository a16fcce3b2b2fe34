// The `missing-cleanup` findings for the timers that an effect starts in its own body.
import { selectArguments } from "../../languages/library-model.js";
import { covers, holds } from "../../model/lines.js";
import type { PlaceId } from "../../syntax/flow-facts.js";
import { numberIn } from "../../syntax/literals.js";
import { callerOf, type FlowFile } from "../flow-file.js";
import type { FunctionValue } from "../graph.js";
import { touches } from "../protection.js";
import { type Teardown, withCallees } from "../teardown.js";
import { callbackOf, describeStart, type Repeaters } from "./cleanup.js";
import type { Hazard } from "./rule.js";

/** A timeout that an effect leaves armed matters once its callback sets the state of a component that may be gone. */
export function* armedTimeouts({ file, id }: FunctionValue, repeaters: Repeaters): Generator<Hazard> {
  for (const start of file.within(id, "calls").flatMap((call) => file.modelled(call))) {
    const { effect, repeats, delay } = start.symbol.model;
    const callback = effect === "schedules" && !repeats && delay !== undefined ? callbackOf(start) : undefined;
    if (callback?.file !== file || !repeaters.isNeverStopped(start)) continue;
    const setsState = file
      .usesIn(callback.fact)
      .some(({ kind, place }) => kind === "call" && comesFromState(file, place));
    const [, wait] = start.call.arguments;
    yield {
      rule: "missing-cleanup",
      severity: setsState && wait && numberIn(file.textOf(wait)) !== 0 ? "warning" : "info",
      file,
      at: start.call.nameAt,
      problem: `${describeStart(start)} is never cleared, so its callback can run after the effect has ended`,
      advice: "Keep its handle and clear it in the cleanup.",
      subject: callback,
    };
  }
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
  const runsAgain = effect.incoming.some(({ call, symbol }) =>
    selectArguments(symbol?.model.dependencies, call.arguments).some(
      ({ argument }) => file.usesIn(argument).length > 0,
    ),
  );
  if (!runsAgain || fact.results.length > 0) return;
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
