// What shows that a task is meant to end with the value that it was given, or that someone waits for it.
import type { PlaceId } from "../../syntax/flow-facts.js";
import { comesAfter } from "../paths/search.js";
import { usesOfTask } from "../summaries/timing.js";
import { declarationOf } from "../values/definitions.js";
import { type CallSite, callerOf, encloses, type FlowFile, type Invocation, type Step } from "../values/graph.js";

/** It shares a channel or the like with the code that starts it, or that code returns a means to wait for it. */
export function isTied(start: CallSite): boolean {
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

/** The function that starts the task returns the means to wait for it, and the call that brought the value there drops that. */
export function dropsMeansToWait(start: CallSite, way: readonly Step[]): boolean {
  const drops = ({ file, call, target }: Invocation) =>
    target === callerOf(start) &&
    call.results.length > 1 &&
    file.movesOfResult(call).every(({ to }) => file.place(to).name === "_");
  return way.some((step) => step.kind === "argument" && drops(step.invocation));
}

/** It calls a method of something that is waited on: later by a function around it, or by a method that exists to wait. */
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
