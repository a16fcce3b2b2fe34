// Looks for signs that some code can wait for a task, or stop it.
import type { PlaceId } from "../../syntax/flow-facts.js";
import { comesAfter } from "../paths/search.js";
import { usesOfTask } from "../summaries/timing.js";
import { declarationOf } from "../values/definitions.js";
import { type CallSite, callerOf, encloses, type FlowFile, type Invocation, type Step } from "../values/graph.js";

/** Whether a task shares a channel or the like with its starter, or the starter returns a way to wait for it. */
export function isJoinable(start: CallSite): boolean {
  const { file, call } = start;
  const { results } = callerOf(start).fact;
  if (file.language.lifecycle.dialect !== "go" && file.language.lifecycle.dialect !== "python")
    return results.length > 0;
  const returned = new Set(results);
  for (const place of returned) for (const { from } of file.movesInto(place)) returned.add(file.slotOf(from));
  const shared = usesOfTask(start)
    .map(({ place }) => file.slotOf(place))
    .filter((slot) => encloses(file.function(file.place(slot).owner), callerOf(start)));
  return (
    [...returned].some((place) => file.isFunctionLiteral(place) || call.results.includes(place)) ||
    [...returned, ...shared].some((place) => isWaitable(file, place)) ||
    signalsWaiter(start)
  );
}

/** Whether the starter returns a way to wait for the task, and the caller that passed the value discards it. */
export function dropsJoinHandle(start: CallSite, valuePath: readonly Step[]): boolean {
  const drops = ({ file, call, target }: Invocation) =>
    target === callerOf(start) &&
    call.results.length > 1 &&
    file.movesOfResult(call).every(({ to }) => file.place(to).name === "_");
  return valuePath.some((step) => step.kind === "argument" && drops(step.invocation));
}

/**
 * Whether a task signals an object that is waited on: later in an enclosing function, or in a method such as `Wait`.
 */
function signalsWaiter(start: CallSite): boolean {
  const { file, call } = start;
  const receiverOf = (place: PlaceId) => file.spell(file.place(place).base ?? place);
  const signalled = new Set(usesOfTask(start).map(({ place }) => receiverOf(place)));
  return file.allModelled.some((wait) => {
    if (wait.symbol.model.effect !== "waits" || !signalled.has(receiverOf(wait.call.callee))) return false;
    const waiter = callerOf(wait);
    const point = file.closuresIn(waiter.id).find((each) => encloses(each, callerOf(start)))?.fact ?? call;
    return file.unitOf(waiter.id)?.name === wait.symbol.name || comesAfter(waiter, point, wait.call);
  });
}

function isWaitable(file: FlowFile, place: PlaceId): boolean {
  const { kind } = file.place(place);
  return (kind === "local" || kind === "parameter") && file.looksLike("waitables", declarationOf(file, place));
}
