// When a callback runs, relative to the code that handed it over.
import { isLate, type LateEffect } from "../../languages/library-model.js";
import { covers, type Span } from "../../model/lines.js";
import type { CallFact, Use } from "../../syntax/flow-facts.js";
import { numberIn } from "../../syntax/literals.js";
import { callerOf, creatorOf, type FlowFile } from "../values/flow-file.js";
import type { CallSite, FunctionValue, Invocation, LibraryCall } from "../values/graph.js";

/** In functions written inside each other. */
const FARTHEST_EXECUTOR = 16;

/** A call and the calls chained on its result: `load().then(a).catch(b)`. An `await` ends the chain. */
export function chainFrom(file: FlowFile, call: CallFact): CallFact[] {
  const chain = [call];
  for (let link = call; link.usage === "used"; ) {
    const [next] = link.results[0] === undefined ? [] : file.callsOn(link.results[0]);
    if (!next || chain.includes(next)) return chain;
    chain.push(next);
    link = next;
  }
  return chain;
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
  const site = spawnerOf(invocation) ?? invocation;
  const effect = site.symbol?.model.effect;
  if (!isLate(effect)) return undefined;
  if (effect === "continues") return isLeftAlone(site) ? effect : undefined;
  if (effect === "spawns" && isWaitedFor(site, callerOf(site).fact.end)) return undefined;
  if (site.call.usage === "awaited") return undefined;
  const executor = awaitedExecutorAround(callerOf(invocation));
  // A callback that only runs while the promise is pending, such as a progress report, is not what is waited for.
  return executor && settles(invocation.target, executor) ? undefined : effect;
}

/** Where calling an async function only makes its future, the call that starts that as a task: `spawn(work())`. */
export function spawnerOf({ file, call, symbol, target }: Invocation): LibraryCall | undefined {
  if (symbol || !target.fact.async || call.usage !== "used") return undefined;
  const future = file.cell(call.results[0] ?? call.callee);
  return file
    .within(call.fn, "calls")
    .flatMap((outer) => (covers(outer, call) ? file.modelled(outer) : []))
    .find(({ symbol, subjects }) => symbol.model.effect === "spawns" && subjects.includes(future));
}

/** An async function whose promise is dropped, or only put aside, goes on by itself from its first `await`. */
export function isLeftRunning(invocation: Invocation): boolean {
  const { effect = "calls", awaitable } = invocation.symbol?.model ?? {};
  return effect === "calls" && !awaitable && invocation.target.fact.async && isLeftAlone(invocation);
}

/** Nothing in the calling function waits for the promise or catches its error. */
export function isLeftAlone({ file, call: first }: CallSite): boolean {
  const call = chainFrom(file, first).at(-1) ?? first;
  if (call.usage === "discarded") return true;
  const { incoming, fact } = file.function(call.fn);
  if (call.usage !== "used" || file.within(call.fn, "awaits").some(({ end }) => end >= call.end)) return false;
  const holders = new Set(call.results);
  for (const holder of holders) for (const { to } of file.movesOutOf(holder)) holders.add(to);
  const isReturned = fact.results.some((result) => holders.has(result));
  const further = [...holders].flatMap((holder) => file.callsOn(holder)).map((each) => chainFrom(file, each));
  const attends = (link: CallFact) =>
    link.usage === "awaited" || link.usage === "returned" || file.modelsOf(link).some(({ catches }) => catches);
  if ((isReturned && !incoming.every(isDropped)) || further.flat().some(attends)) return false;
  const slots = [...holders].map((holder) => file.slotOf(holder));
  const isHandedOn = (other: CallFact) =>
    other.usage === "discarded" && other.arguments.some(({ place }) => place !== undefined && slots.includes(place));
  return (
    slots.some((slot) => file.place(slot).owner < call.fn) ||
    further.some((chain) => chain.at(-1)?.usage === "discarded") ||
    file.within(call.fn, "calls").some(isHandedOn)
  );
}

/** Whether a callback, or a function that it calls, uses the means by which an executor settles its promise. */
function settles(callback: FunctionValue, { file, fact }: FunctionValue): boolean {
  const near = new Set([callback, ...callback.outgoing.map(({ target }) => target)]);
  return fact.parameters.some(({ place }) => file.usesOf(place).some((use) => near.has(file.function(use.fn))));
}

/** Whether the caller blocks on something after the call and before an offset, which is taken to be for that call. */
export function isWaitedFor({ file, call }: CallSite, before: number): boolean {
  const isBetween = ({ start }: Pick<Span, "start">) => call.end <= start && start < before;
  // A method that only shares its name with a wait, as a string's `join` does, is given something to work on.
  const takesData = (each: CallFact) =>
    each.arguments.some((given) => !given.name && numberIn(file.textOf(given)) === undefined);
  const isWait = (each: CallFact) =>
    file.modelled(each).some(({ symbol, guessed }) => symbol.model.effect === "waits" && !(guessed && takesData(each)));
  return (
    file.within(call.fn, "awaits").some(isBetween) ||
    file
      .within(call.fn, "calls")
      .some((each) => isBetween({ start: each.nameAt }) && isWait(each) && !isForOthers(each, { file, call }))
  );
}

/** The wait is on a local that was there before the task, and that neither the task nor anything else is given. */
function isForOthers(wait: CallFact, { file, call }: CallSite): boolean {
  const { base } = file.place(wait.callee);
  if (base === undefined || file.movesOfResult(call).length > 0) return false;
  const { kind, at } = file.place(base);
  const code = [call, ...file.invocationsAt(call).flatMap(({ target }) => (target.file === file ? target.fact : []))];
  const mayTie = (use: Use) => use.place === base || code.some((span) => covers(span, use));
  const isReachable = ({ fn }: Use) => fn !== call.fn && file.function(fn).incoming.some(({ symbol }) => !symbol);
  return kind === "local" && at < call.start && !file.usesOf(base).some((use) => mayTie(use) || isReachable(use));
}

/** The executor that a function is or lies in, if someone waits for its promise. */
export function awaitedExecutorAround(fn: FunctionValue): FunctionValue | undefined {
  for (let at: FunctionValue | undefined = fn, out = 0; at && out < FARTHEST_EXECUTOR; at = creatorOf(at), out++) {
    const construction = at.incoming.find(({ symbol }) => symbol?.model.awaitable);
    if (construction) return isDropped(construction) ? undefined : at;
  }
  return undefined;
}
