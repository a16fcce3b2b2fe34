// When a callback runs, relative to the code that handed it over.
import { isLate, type LateEffect } from "../languages/library-model.js";
import type { Span } from "../model/lines.js";
import type { CallFact } from "../syntax/flow-facts.js";
import { numberIn } from "../syntax/literals.js";
import { callerOf, creatorOf, type FlowFile } from "./flow-file.js";
import type { CallSite, FunctionValue, Invocation } from "./graph.js";

/** In functions written inside each other. */
const FARTHEST_EXECUTOR = 16;

/** A call and the calls chained on its result: `load().then(a).catch(b)`. */
export function chainFrom(file: FlowFile, call: CallFact): CallFact[] {
  const chain = [call];
  for (let link = call; ; ) {
    const [next] = link.results[0] === undefined ? [] : file.callsOn(link.results[0]);
    if (!next || chain.includes(next)) return chain;
    chain.push(next);
    link = next;
  }
}

/** Whether the code goes on without waiting for what the call gives. */
export function isDropped({ file, call }: CallSite): boolean {
  return chainFrom(file, call).at(-1)?.usage === "discarded";
}

/** A guessed model lapses when the callee turns out to be known. */
export function stillHolds(invocation: Invocation): boolean {
  return (
    !invocation.symbol || invocation.file.modelled(invocation.call).some(({ symbol }) => symbol === invocation.symbol)
  );
}

/** How an invocation runs on a stack of its own, unless the code waits for it. */
export function detachment(invocation: Invocation): LateEffect | undefined {
  const effect = invocation.symbol?.model.effect;
  if (!isLate(effect)) return undefined;
  if (effect === "continues") return isDropped(invocation) ? effect : undefined;
  if (effect === "spawns" && isWaitedFor(invocation, callerOf(invocation).fact.end)) return undefined;
  return invocation.call.usage === "awaited" || isAwaitedAround(callerOf(invocation)) ? undefined : effect;
}

/** Whether the caller blocks on something after the call and before an offset, which is taken to be for that call. */
export function isWaitedFor({ file, call }: CallSite, before: number): boolean {
  const isBetween = ({ start }: Span) => call.end <= start && start < before;
  // A method that only shares its name with a wait, as a string's `join` does, is given something to work on.
  const takesData = (each: CallFact) =>
    each.arguments.some((given) => !given.name && numberIn(file.textOf(given)) === undefined);
  const isWait = (each: CallFact) =>
    file.modelled(each).some(({ symbol, guessed }) => symbol.model.effect === "waits" && !(guessed && takesData(each)));
  return (
    file.within(call.fn, "awaits").some(isBetween) ||
    file.within(call.fn, "calls").some((each) => isBetween(each) && isWait(each))
  );
}

/** Whether the function is, or lies in, the executor of a promise that someone waits for. */
export function isAwaitedAround(fn: FunctionValue): boolean {
  for (
    let at: FunctionValue | undefined = fn, depth = 0;
    at && depth < FARTHEST_EXECUTOR;
    at = creatorOf(at), depth++
  ) {
    const executor = at.incoming.find(({ symbol }) => symbol?.model.awaitable);
    if (executor) return !isDropped(executor);
  }
  return false;
}

/** The last `await` that a function passes before an offset. */
export function awaitBefore({ file, id }: FunctionValue, offset: number) {
  return file
    .within(id, "awaits")
    .reduce<{ start: number; end: number } | undefined>(
      (last, each) => (each.end <= offset && each.end > (last?.end ?? 0) ? each : last),
      undefined,
    );
}
