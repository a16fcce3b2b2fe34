// Decides whether a closure or lazy value escapes the loop iteration that creates it.
import { isLate } from "../../languages/library-model.js";
import type { Loop } from "../../syntax/control-facts.js";
import type { CallFact, Move, PlaceId } from "../../syntax/flow-facts.js";
import { isIn, leaves, precedesLoop } from "../paths/regions.js";
import { findAfter } from "../paths/search.js";
import { isWaitedFor, modelApplies } from "../summaries/timing.js";
import {
  type CallSite,
  type Cell,
  calleeName,
  callerOf,
  type FlowFile,
  type FunctionValue,
  type Invocation,
} from "../values/graph.js";
import { sinksOf, sinksOfResult } from "../values/sinks.js";
import { type Closure, keepingCalls, seemsToKeep } from "./closures.js";
import { holdersOf } from "./holders.js";

export interface IterationEscape {
  /** The closure is known to run after its iteration. If false, it only may. */
  isLate: boolean;
  how: string;
  /** The suspending call after which the rest of the closure runs late. */
  after?: CallFact;
}

/** Whether a library call keeps its arguments beyond the innermost loop's iteration. */
export function keepsArguments(site: CallSite, [loop]: readonly Loop[]): boolean {
  const { file, call } = site;
  if (file.hasEffect(call, "stores") || file.modelsOf(call).some(({ returns }) => returns === "$list")) return true;
  return file.hasEffect(call, "spawns") && !isWaitedFor(site, loop);
}

/** How a closure escapes its iteration. `undefined` if it finishes before the next one. */
export function iterationEscapeOf(closure: Closure, loops: readonly Loop[]): IterationEscape | undefined {
  const { file, fn, value } = closure;
  const { event } = closure;
  if (!fn)
    return "kind" in event && outlivesIteration(file, value, event, loops)
      ? { isLate: true, how: "is consumed later" }
      : undefined;
  const invocations = fn.incoming.filter(modelApplies);
  const late = invocations.find(({ symbol }) => isLate(symbol?.model.effect) || symbol?.model.effect === "defers");
  if (late) {
    const iteration = callerOf(late) === closure.home ? loops[0] : undefined;
    const isWaited = late.symbol?.model.effect === "spawns" && isWaitedFor(late, iteration);
    return late.call.usage === "awaited" || isWaited ? undefined : runsLater(late);
  }
  const pending = invocations.find((each) => isLeftPending(each, loops));
  if (pending) return pending.symbol ? runsLater(pending) : { isLate: true, how: "is not awaited in its round" };
  const after = file
    .within(fn.id, "calls")
    .find((call) => file.modelSays(call, "suspends") && file.rootKindOf(call.callee) === "parameter");
  if (after) return { isLate: true, how: `goes on later, after ${calleeName({ file, call: after })}`, after };
  if (isKept(closure, fn, loops)) return { isLate: true, how: "is kept for later" };
  return invocations.length > 0 ? undefined : { isLate: false, how: "may be kept for later" };
}

const runsLater = (site: CallSite): IterationEscape => ({
  isLate: true,
  how: `runs later, through ${calleeName(site)}`,
});

/** Whether a call only creates a coroutine or lazy sequence, and that outlives the iteration. */
function isLeftPending({ file, call, symbol, target }: Invocation, loops: readonly Loop[]): boolean {
  const isPending = symbol ? symbol.model.lazy : target.fact.async;
  if (!isPending || call.usage !== "used" || !loops.some((loop) => isIn(loop, call))) return false;
  return outlivesIteration(file, call.results[0], call, loops);
}

/**
 * Whether a lazy value goes into a task, collection or field, or the next iteration wraps it: `rows = filter(f, rows)`.
 */
function outlivesIteration(
  file: FlowFile,
  value: PlaceId | undefined,
  maker: CallFact | Loop,
  loops: readonly Loop[],
): boolean {
  const inputs = "callee" in maker ? file.usesIn(maker) : file.usesIn(maker.lazy?.eager ?? maker);
  if (
    file
      .movesOutOf(value ?? -1)
      .some(({ to }) => inputs.some(({ place }) => place === to || file.place(place).base === to))
  )
    return true;
  return sinksOf(file, value).some((sink) => {
    if (sink.isSettled) return false;
    if (sink.kind === "store") return isStoredOutside(file, sink.event, loops);
    if (sink.kind !== "argument" || sink.isNested || sink.event.usage === "awaited") return false;
    const site = { file, call: sink.event };
    // `extend` and `update` consume their argument at once.
    if (file.modelSays(sink.event, "consumes")) return false;
    const isTaskKept = () =>
      sinksOfResult(site).some((each) => each.kind === "argument" && file.hasEffect(each.event, "stores"));
    return keepsArguments(site, loops) || (file.hasEffect(sink.event, "spawns") && isTaskKept());
  });
}

function isKept(closure: Closure, fn: FunctionValue, loops: readonly Loop[]): boolean {
  const { file, home, value } = closure;
  // A function of the project may store the closure, or return it inside an object.
  const seeds = file
    .within(home.id, "calls")
    .filter((call) => isIn(call, fn.fact))
    .flatMap(({ results }) => results);
  const holders = holdersOf(home, [value, ...seeds.filter((place) => containsClosure(file.cell(place), fn))]);
  const carriers = holders.filter(({ by }) => !by).map(({ place }) => place);
  const takers = carriers.flatMap((place) => file.takersOf(place)).filter((call) => call.fn === home.id);
  // An iteration that awaits after passing the closure on has probably finished with it.
  const isLeftThere = (call: CallFact) =>
    !findAfter(home, call, ({ kind }) => kind === "await", loops[0] && leaves(loops[0]));
  const keepers = [...keepingCalls(closure), ...takers.filter((call) => seemsToKeep(file, call))];
  const isCarried = ({ from }: Move) => carriers.includes(from) || file.valuesOf(from).includes(fn);
  return (
    takers.some((call) => keepsArguments({ file, call }, loops)) ||
    keepers.some((call) => isLeftThere(call) && !wrapsLocally(file, call)) ||
    file.flow.moves.some((move) => isCarried(move) && isStoredOutside(file, move, loops))
  );
}

/** Whether a call only wraps the closure in an object that stays in the iteration: `test = Condition(closure)`. */
function wrapsLocally(file: FlowFile, call: CallFact): boolean {
  const [given, other] = call.arguments;
  if (other || given?.name || file.place(call.callee).base !== undefined || file.movesOfResult(call).length !== 1)
    return false;
  return sinksOfResult({ file, call }).every(({ kind }) => kind === "read" || kind === "callee");
}

/** Whether a cell holds the closure, directly or in a field at any depth. */
function containsClosure(outer: Cell, closure: FunctionValue): boolean {
  const cells = new Set([outer]);
  for (const { values } of cells)
    for (const value of values)
      if (value.kind === "object") for (const field of value.fields.values()) cells.add(field);
  return [...cells].some((cell) => cell.holds(closure));
}

/** Whether a move stores into a field or element of something that outlives the iteration. */
export function isStoredOutside(file: FlowFile, { to, kind, fn }: Move, loops: readonly Loop[]): boolean {
  if (file.place(to).base === undefined || kind === "export") return false;
  if (fn !== loops[0]?.fn) return kind === "assign" && file.rootKindOf(to) !== "local";
  return file.rootKindOf(to) === "global" || loops.some((loop) => precedesLoop(file, to, loop));
}
