// Decides when a callback runs, relative to the code that passed it.
import { isLate, type LateEffect } from "../../languages/library-model.js";
import { remember } from "../../model/collections.js";
import type { CallFact, Use } from "../../syntax/flow-facts.js";
import type { Node } from "../paths/control-flow.js";
import { isDeclaredIn, leaves, type Region } from "../paths/regions.js";
import { findAfter } from "../paths/search.js";
import { constantOf } from "../values/constants.js";
import {
  type CallSite,
  callerOf,
  creatorOf,
  type FlowFile,
  type FunctionValue,
  type Invocation,
  type LibraryCall,
} from "../values/graph.js";
import { isDropped, sinksOfResult } from "../values/sinks.js";
import { isUnawaited, returnsPendingWork } from "./promises.js";
import { Summary } from "./summary.js";

/** False for an invocation that came from a guessed model, once its callee has been resolved. */
export function modelApplies({ file, call, symbol }: Invocation): boolean {
  return !symbol || file.modelled(call).some((each) => each.symbol === symbol);
}

const detachments = new WeakMap<Invocation, { effect?: LateEffect }>();

/** The effect by which an invocation runs on a separate stack. `undefined` if it runs inline or is waited for. */
export function detachment(invocation: Invocation): LateEffect | undefined {
  if (!invocation.symbol && !invocation.target.fact.async) return undefined;
  return remember(detachments, invocation, () => ({ effect: findDetachment(invocation) })).effect;
}

function findDetachment(invocation: Invocation): LateEffect | undefined {
  const site = spawnerOf(invocation) ?? invocation;
  const effect = site.symbol?.model.effect;
  if (!isLate(effect)) return undefined;
  if (effect === "continues") return isUnawaited(site) ? effect : undefined;
  if (site.call.usage === "awaited" || (effect === "spawns" && isWaitedFor(site))) return undefined;
  const executor = awaitedExecutorAround(callerOf(invocation));
  // An awaited promise waits only for the callback that settles it, and not for others such as a progress report.
  return executor && settles(invocation.target, executor) ? undefined : effect;
}

/** The call that starts a coroutine or future as a task: `spawn` in `spawn(work())`. */
export function spawnerOf(invocation: Invocation): LibraryCall | undefined {
  const { file, call, symbol, target } = invocation;
  if (symbol || !target.fact.async || call.usage !== "used") return undefined;
  return sinksOfResult(invocation)
    .flatMap((sink) =>
      sink.kind === "argument" && !sink.isSettled ? file.modelled(sink.event).map((each) => ({ each, sink })) : [],
    )
    .find(({ each, sink }) => each.symbol.model.effect === "spawns" && each.subjects.includes(file.cell(sink.place)))
    ?.each;
}

/** Whether an async function's promise is dropped or only stored, so that it runs detached from its first `await`. */
export function isLeftRunning(invocation: Invocation): boolean {
  const { effect = "calls", awaitable } = invocation.symbol?.model ?? {};
  return effect === "calls" && !awaitable && returnsPendingWork(invocation.target) && isUnawaited(invocation);
}

/** Whether a callback, or a function that it calls directly, uses an executor's `resolve` or `reject`. */
function settles(callback: FunctionValue, { file, fact }: FunctionValue): boolean {
  const near = new Set([callback, ...callback.outgoing.map(({ target }) => target)]);
  return fact.parameters.some(({ place }) => file.usesOf(place).some((use) => near.has(file.function(use.fn))));
}

/**
 * Whether the caller can block after a call, before it leaves `region` or returns. Such a wait is assumed to be for
 * that call.
 */
export function isWaitedFor(site: CallSite, region?: Region): boolean {
  const { file, call } = site;
  const waits = (node: Node) =>
    node.kind === "await" || (node.kind === "call" && isWait(file, node.event) && !waitsForOtherWork(node.event, site));
  return findAfter(callerOf(site), call, waits, region && leaves(region)) !== undefined;
}

export function isWait(file: FlowFile, call: CallFact): boolean {
  // A method that only shares its name with a wait, such as a string's `join`, takes data as an argument.
  const takesData = () => call.arguments.some((given) => !given.name && typeof constantOf(file, given) !== "number");
  return file
    .modelled(call)
    .some(({ symbol, guessed }) => symbol.model.effect === "waits" && !(guessed && takesData()));
}

/** Whether a wait is on an older local that the task cannot reach, and so must be for other work. */
function waitsForOtherWork(wait: CallFact, site: CallSite): boolean {
  const { file, call } = site;
  const { base } = file.place(wait.callee);
  if (base === undefined || file.place(base).kind !== "local" || file.movesOfResult(call).length > 0) return false;
  const inTask = new Set(usesOfTask(site));
  const isReachable = ({ fn }: Use) => fn !== call.fn && file.function(fn).incoming.some(({ symbol }) => !symbol);
  const mayReachTask = (use: Use) => use.place === base || inTask.has(use) || isReachable(use);
  const isOlder = isDeclaredIn(file, base, { start: 0, end: call.start });
  return isOlder && !file.usesOf(base).some(mayReachTask);
}

/** The uses in a call that starts a task: in its arguments, and in the functions of the same file that it runs. */
export function usesOfTask({ file, call }: CallSite): Use[] {
  const targets = file.invocationsAt(call).filter(({ target }) => target.file === file);
  return [...new Set([call, ...targets.map(({ target }) => target.fact)].flatMap((code) => file.usesIn(code)))];
}

const executors: Summary<{ executor?: FunctionValue }> = new Summary((fn) => {
  const construction = fn.incoming.find(({ symbol }) => symbol?.model.awaitable);
  if (construction) return { executor: isDropped(construction) ? undefined : fn };
  const creator = creatorOf(fn);
  return creator && executors.of(creator);
});

/** The promise executor that is or encloses a function, unless its promise is dropped. */
export const awaitedExecutorAround = (fn: FunctionValue): FunctionValue | undefined => executors.of(fn)?.executor;
