// What shows that a task is meant to end with the value that it was given, or that someone waits for it.
import { covers } from "../../model/lines.js";
import { type PlaceId, spell } from "../../syntax/flow-facts.js";
import { callerOf, type FlowFile } from "../values/flow-file.js";
import type { CallSite, Invocation, Step } from "../values/graph.js";

/** It shares a channel or the like with the code that starts it, or that code returns a means to wait for it. */
export function isTied(start: CallSite): boolean {
  const { file, call } = start;
  const { results } = callerOf(start).fact;
  if (file.language.lifecycle.waitables === undefined) return results.length > 0;
  const returned = new Set(results);
  for (const place of returned) for (const { from } of file.movesInto(place)) returned.add(file.slotOf(from));
  const shared = file
    .usesIn(call)
    .map(({ place }) => file.slotOf(place))
    .filter((slot) => !covers(call, { start: file.place(slot).at, end: file.place(slot).at }));
  return (
    [...returned].some((place) => file.isFunctionLiteral(place) || call.results.includes(place)) ||
    [...returned, ...shared].some((place) => isWaitable(file, place)) ||
    signalsWaiter(start)
  );
}

/** The function that starts the task returns the means to wait for it, and the call that brought the value there drops that. */
export function dropsMeansToWait(start: CallSite, way: readonly Step[]): boolean {
  const starter = callerOf(start);
  const drops = ({ file, call, target }: Invocation) =>
    target === starter &&
    call.results.length > 1 &&
    file.movesOfResult(call).every(({ to }) => file.place(to).name === "_");
  return way.some((step) => step.kind === "argument" && drops(step.invocation));
}

/** It calls a method of something that is waited on: by a function around it, or by a method that exists to wait. */
function signalsWaiter(start: CallSite): boolean {
  const { file, call } = start;
  const bodies = [
    call,
    ...file.invocationsAt(call).flatMap(({ target }) => (target.file === file ? [target.fact] : [])),
  ];
  const receiverOf = (place: PlaceId) => spell(file.flow, file.place(place).base ?? place);
  const signalled = new Set(bodies.flatMap((body) => file.usesIn(body).map(({ place }) => receiverOf(place))));
  return file.allModelled.some(({ call: wait, symbol }) => {
    if (symbol.model.effect !== "waits" || !signalled.has(receiverOf(wait.callee))) return false;
    const isAround = covers(file.function(wait.fn).fact, call) && wait.start > call.end;
    return isAround || file.unitOf(wait.fn)?.name === symbol.name;
  });
}

/** By what it is declared with, or by the type after its name. */
function isWaitable(file: FlowFile, place: PlaceId): boolean {
  const { kind, at, initial } = file.place(place);
  if (kind !== "local" && kind !== "parameter") return false;
  const declaration = initial ? file.textOf(initial) : /^[^,)\n]*/.exec(file.code.from(at))?.[0];
  return file.follows("waitables", declaration);
}
