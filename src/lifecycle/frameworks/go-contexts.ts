// Finds goroutines that use a context which ends when the function that starts them returns.
import type { CallFact, PlaceId, Use } from "../../syntax/flow-facts.js";
import type { Analysis } from "../analysis.js";
import type { Event, Node } from "../paths/control-flow.js";
import { dominatorsOf } from "../paths/dominators.js";
import { isIn } from "../paths/regions.js";
import { endsIterationOf, findAfter, reachingDefinitions } from "../paths/search.js";
import type { Frame } from "../retention/late-runs.js";
import { holdsFor } from "../summaries/summary.js";
import { isWaitedFor } from "../summaries/timing.js";
import { calleePathOf, definingCall, originOf } from "../values/definitions.js";
import {
  type CallSite,
  calleeName,
  callerOf,
  type FlowFile,
  type FunctionValue,
  type Invocation,
  isFunction,
  type Value,
} from "../values/graph.js";
import { isJoinable } from "./task-joins.js";

/** A task that nothing waits for, and its use of a context that ends when the starting function returns. */
export interface ContextEscape {
  task: CallSite;
  use: Use;
  /** The function cancels the context itself. Otherwise the context is borrowed from the caller. */
  isCancelled: boolean;
  advice?: string;
}

export function tasksOutlivingContext(file: FlowFile, analysis: Analysis): ContextEscape[] {
  const borrows = ({ fact }: FunctionValue) =>
    fact.parameters.some(({ place }) => file.valuesOf(place).some(isBorrowed));
  const borrowers = new Set(file.functions.filter(borrows).map(({ id }) => id));
  return file.flow.calls.flatMap((call): ContextEscape[] => {
    const task = { file, call };
    const goesToStarter = () =>
      borrowers.has(call.fn) && closuresGivenAt(task).some((each) => isStartedBy(analysis, task, each));
    if (!file.hasEffect(call, "spawns", "schedules") && !goesToStarter()) return [];
    const found = cancelledOnReturn(task) ?? withBorrowedContext(task);
    return found && !isWaitedFor(task) && !isJoinable(task) ? [found] : [];
  });
}

function closuresGivenAt({ file, call }: CallSite): FunctionValue[] {
  const literals = call.arguments.flatMap(({ place }) => (place === undefined ? [] : originOf(file, place)));
  const made = literals.flatMap((place) =>
    file.place(place).owner === call.fn && file.isFunctionLiteral(place) ? file.valuesOf(place) : [],
  );
  return made.filter(isFunction);
}

/**
 * The uses in a task. For a project helper only the closures count, since the helper uses its other arguments itself.
 */
function usesIn(task: CallSite): Use[] {
  const { file, call } = task;
  const code = [...(file.modelled(call).length > 0 ? [call] : []), ...closuresGivenAt(task).map(({ fact }) => fact)];
  return code.flatMap((each) => file.usesIn(each));
}

/** Whether a helper starts the closure as a task, or is named as if it did. */
function isStartedBy(analysis: Analysis, site: CallSite, closure: FunctionValue): boolean {
  const { file, call } = site;
  if (!file.isResolved(call)) return file.looksLike("starters", calleeName(site));
  const helpers = file.invocationsAt(call).map(({ target }) => target);
  const starts = ({ effect, start }: Frame) =>
    (effect === "spawns" || effect === "schedules") && helpers.includes(callerOf(start)) && !isJoinable(start);
  return call.usage !== "returned" && analysis.retentionOf(closure).some(starts);
}

/** Finds a task that is the function's last work, while an earlier `defer` cancels its context. */
function cancelledOnReturn(task: CallSite): ContextEscape | undefined {
  const { file, call } = task;
  const fn = callerOf(task);
  const cancelOf = ({ place }: Use) => {
    const maker = file.movesInto(place).flatMap(({ from, fn }) => (fn === call.fn && file.producerOf(from)) || []);
    const [result] = maker.flatMap((each) => (file.modelSays(each, "mustKeep") ? (each.results[1] ?? []) : []));
    return file.movesOutOf(result ?? -1)[0]?.to;
  };
  const isDeferred = (cancel: PlaceId | undefined) =>
    cancel !== undefined &&
    dominatorsOf(fn, call).some(
      (node) =>
        node.kind === "call" && file.hasEffect(node.event, "defers") && node.event.arguments[0]?.place === cancel,
    );
  const uses = file.hasEffect(call, "spawns") ? usesIn(task) : [];
  const use = uses.find((each) => isDeferred(cancelOf(each)));
  // A task that calls the context's methods is watching for the cancellation.
  if (!use || uses.some(({ place }) => place !== use.place && file.slotOf(place) === use.place)) return undefined;
  // The task may exist to accompany later work, as a heartbeat does. Responding and logging are not such work.
  const works = (node: Node) =>
    node.kind === "loop" ||
    (node.kind === "use" && file.slotOf(node.event.place) === use.place) ||
    (node.kind === "call" && !file.looksLike("trivialCalls", calleePathOf(file, node.event)));
  const advice = "Let the task make and cancel its own context.";
  return findAfter(fn, call, works, endsIterationOf(fn, call)) ? undefined : { task, use, isCancelled: true, advice };
}

/** Finds a one-off task that uses the context which the function borrowed from its caller. */
function withBorrowedContext(task: CallSite): ContextEscape | undefined {
  const borrowedAt = (use: Use) =>
    use.kind === "read" && isPassedToWork(task.file, use) ? borrowedValueAt(task, use.place) : undefined;
  const use = usesIn(task).find(borrowedAt);
  const value = use && borrowedAt(use);
  return use && value?.kind === "library" && isOneOffTask(task)
    ? { task, use, isCancelled: false, advice: value.symbol.model.lent }
    : undefined;
}

const isBorrowed = (value: Value) => value.kind === "library" && value.symbol.model.lent !== undefined;

function borrowedValueAt(task: CallSite, place: PlaceId): Value | undefined {
  const fn = callerOf(task);
  const { file, fact, incoming } = fn;
  const source = parentContextOf(fn, place, task.call);
  const position = fact.parameters.findIndex((parameter) => parameter.place === source);
  const isGivenDetached = (each: Invocation) => {
    const given = each.call.arguments[position + (each.symbol?.model.forwards ?? 0)]?.place;
    const sources =
      given === undefined
        ? []
        : reachingDefinitions(callerOf(each), given, each.call).map((move) => move?.from ?? given);
    return sources.some((from) => detaches(each.file, definingCall(each.file, from)));
  };
  if (source === undefined || position === -1) return undefined;
  return incoming.length > 0 && incoming.every(isGivenDetached) && !hasUnseenCallers(fn)
    ? undefined
    : file.valuesOf(source).find(isBorrowed);
}

const detaches = (file: FlowFile, call: CallFact | undefined) =>
  call !== undefined && file.looksLike("detachers", file.spell(call.callee));

/**
 * The variable that a context derives from. `undefined` if some path detaches it, or the function cancels it itself.
 */
function parentContextOf(fn: FunctionValue, place: PlaceId, at: Event, seen = new Set<Event>()): PlaceId | undefined {
  const { file } = fn;
  const maker = file.producerOf(place);
  const parent = maker?.arguments[0]?.place;
  if (maker)
    return parent !== undefined && derivesFromParent(fn, maker) ? parentContextOf(fn, parent, maker, seen) : undefined;
  const { name } = file.place(place);
  const sources = reachingDefinitions(fn, place, at).flatMap((move) => {
    if (!move || seen.has(move)) return move ? [] : [place];
    return [
      !name || file.looksLike("contexts", name) ? parentContextOf(fn, move.from, move, seen.add(move)) : undefined,
    ];
  });
  return sources.includes(undefined) ? undefined : sources[0];
}

function derivesFromParent({ file, id }: FunctionValue, maker: CallFact): boolean {
  const cancels = file.movesOutOf(maker.results[1] ?? -1).flatMap(({ to }) => file.usesOf(to));
  const isEndedHere = file.modelSays(maker, "mustKeep") && cancels.some((use) => use.fn === id && use.kind !== "write");
  return (
    !isEndedHere && !detaches(file, maker) && file.invocationsAt(maker).every(({ target }) => returnsParent(target))
  );
}

/** Whether a function returns a context derived from its first parameter. */
const returnsParent: (fn: FunctionValue) => boolean = holdsFor((fn) => {
  const { results, parameters } = fn.fact;
  const returns = fn.file.movesInto(results[0] ?? -1).filter(({ kind }) => kind === "return");
  return returns.some((move) => parentContextOf(fn, move.from, move) === parameters[0]?.place);
});

/** Whether a function is passed to a call that is not known to run it. */
function hasUnseenCallers(fn: FunctionValue): boolean {
  const { file, incoming } = fn;
  const takesIt = (call: CallFact) => call.arguments.some(({ place = -1 }) => file.valuesOf(place).includes(fn));
  return file.flow.calls.some((call) => takesIt(call) && !incoming.some((each) => each.call === call));
}

function isPassedToWork(file: FlowFile, use: Use): boolean {
  const taker = file.callTaking(use);
  if (!taker) return false;
  const deferred = file.modelsOf(taker).some(({ forwards }) => forwards) ? taker.arguments[0]?.place : undefined;
  const name = deferred === undefined ? calleePathOf(file, taker) : file.spell(deferred);
  // `withValues(context.Background(), ctx)` copies only the values.
  const first = definingCall(file, taker.arguments[0]?.place);
  const isCopied = taker.arguments[0]?.place !== use.place && detaches(file, first);
  return (
    !isCopied &&
    !(["trivialCalls", "contextReaders", "detachers"] as const).some((guess) => file.looksLike(guess, name))
  );
}

/**
 * Whether a task ends by itself. A loop or server takes a context in order to be stopped, and a group is waited for.
 */
function isOneOffTask(task: CallSite): boolean {
  const { file, call } = task;
  const fn = callerOf(task);
  const called = usesIn(task).filter(({ kind, place }) => kind === "call" || place === call.arguments[0]?.place);
  const starter = file.place(file.place(call.callee).base ?? call.callee);
  const names = [file.unitOf(fn.id)?.name, starter.name, ...called.map(({ place }) => file.place(place).name)];
  const targets = [
    ...file.invocationsAt(call).map(({ target }) => target),
    ...closuresGivenAt(task).flatMap(({ fact }) => file.functionsIn(fact)),
  ];
  const near = [fn, ...targets, ...targets.flatMap(({ outgoing }) => outgoing.map(({ target }) => target))];
  const lasts = ({ file: home, id }: FunctionValue) =>
    home.loopsOf(id).some(({ isEndless }) => isEndless) ||
    home.within(id, "calls").some(({ callee }) => isEndSignal(home, callee));
  const loopsAfterwards = findAfter(fn, call, (node) => node.kind === "loop" && !isIn(node.event, call)) !== undefined;
  return !loopsAfterwards && !names.some((name) => file.looksLike("lastingWork", name)) && !near.some(lasts);
}

function isEndSignal(file: FlowFile, callee: PlaceId): boolean {
  const { base, name } = file.place(callee);
  return base !== undefined && file.valuesOf(base).some(isBorrowed) && file.looksLike("endSignals", name);
}
