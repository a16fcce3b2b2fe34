// What is over by the end of a loop's round, and what goes on into the next.
import { isLate } from "../../languages/library-model.js";
import { covers, holds, type Span } from "../../model/lines.js";
import type { CallFact, FunctionId, Loop, Move, PlaceId } from "../../syntax/flow-facts.js";
import { calleeName } from "../retention/chain.js";
import { isWaitedFor, stillHolds } from "../summaries/timing.js";
import type { FlowFile } from "../values/flow-file.js";
import type { CallSite, Cell, FunctionValue, Invocation } from "../values/graph.js";
import { keepingCalls, seemsToKeep } from "./escape.js";

const DEEPEST_FIELD = 2;

export interface Fate {
  isLate: boolean;
  how: string;
  /** Where the closure's late part starts, if not at its own start. */
  from?: number;
}

/** The loops of a function that can go round again after an offset in their body. */
export function loopsAround(file: FlowFile, fn: FunctionId, offset: number): Loop[] {
  const goesRound = ({ end }: Span) => file.flow.continues.some((each) => covers({ start: offset, end }, each));
  const isLeft = (loop: Loop) =>
    file.flow.exits.some((block) => holds(block, offset) && covers(loop, block) && !goesRound(block));
  return file.within(fn, "loops").filter((loop) => holds(loop.body, offset) && !isLeft(loop));
}

const roundEndOf = (loops: readonly Loop[]) => Math.min(...loops.map(({ end }) => end));

/** Whether a library call holds on to what it is given past the round. */
export function keepsArguments(site: CallSite, loops: readonly Loop[]): boolean {
  return site.file
    .modelsOf(site.call)
    .some(
      ({ effect, returns }) =>
        effect === "stores" || returns === "$list" || (effect === "spawns" && !isWaitedFor(site, roundEndOf(loops))),
    );
}

/** What becomes of a closure, unless it is over before the next round. */
export function fateOf(closure: FunctionValue, loops: readonly Loop[]): Fate | undefined {
  const invocations = closure.incoming.filter(stillHolds);
  const late = invocations.find(({ symbol }) => isLate(symbol?.model.effect) || symbol?.model.effect === "defers");
  if (late) {
    const isWaited = late.symbol?.model.effect === "spawns" && isWaitedFor(late, roundEndOf(loops));
    return late.call.usage === "awaited" || isWaited ? undefined : runsLater(late);
  }
  const pending = invocations.find((each) => isLeftPending(each, loops));
  if (pending) return pending.symbol ? runsLater(pending) : { isLate: true, how: "is not awaited in its round" };
  const suspension = suspensionIn(closure);
  if (suspension)
    return { isLate: true, how: `goes on later, after ${calleeName(suspension)}`, from: suspension.call.end };
  if (isKept(closure, loops)) return { isLate: true, how: "is kept for later" };
  return invocations.length > 0 ? undefined : { isLate: false, how: "may be kept for later" };
}

const runsLater = (site: CallSite): Fate => ({ isLate: true, how: `runs later, through ${calleeName(site)}` });

/** The call only makes a coroutine or a lazy sequence, and that outlasts the round. */
function isLeftPending({ file, call, symbol, target }: Invocation, loops: readonly Loop[]): boolean {
  const isPending = symbol ? symbol.model.lazy : target.fact.async;
  if (!isPending || call.usage !== "used" || !loops.some((loop) => covers(loop, call))) return false;
  const takers = file.within(call.fn, "calls").filter((outer) => outer !== call && covers(outer, call));
  const passesOn = (taker: CallFact) =>
    file.modelsOf(taker).some(({ effect }) => effect === "spawns") || keepsArguments({ file, call: taker }, loops);
  if (takers.length > 0)
    return takers.every(passesOn) && takers.some((taker) => keepsArguments({ file, call: taker }, loops));
  return file.movesOfResult(call).some((move) => isStoredOutside(file, move, loops) || feedsOnItself(file, call, move));
}

/** As in `rows = filter(test, rows)`, where each round wraps what the last one left. */
function feedsOnItself(file: FlowFile, call: CallFact, { to }: Move): boolean {
  return file.place(call.callee).base === to || call.arguments.some(({ place }) => place === to);
}

function suspensionIn({ file, id }: FunctionValue): CallSite | undefined {
  const suspends = (call: CallFact) =>
    file.modelsOf(call).some((model) => model.suspends) && file.place(file.slotOf(call.callee)).kind === "parameter";
  const call = file.within(id, "calls").find(suspends);
  return call && { file, call };
}

function isKept(closure: FunctionValue, loops: readonly Loop[]): boolean {
  const { file, fact } = closure;
  const isEntryOf = (given: Span) =>
    covers(given, fact) && file.movesOutOf(fact.value).some(({ kind }) => kind === "property");
  const wholes = wholesWith(closure, loops);
  const carries = (place: PlaceId) => file.cell(place).holds(closure) || wholes.has(place);
  const takers = file
    .within(fact.parent, "calls")
    .filter((call) =>
      call.arguments.some((given) => given.place !== undefined && (carries(given.place) || isEntryOf(given))),
    );
  const isInside = ({ arguments: given }: CallFact) =>
    given.some(({ place }) => place !== undefined && liesIn(file.cell(place), closure, DEEPEST_FIELD));
  const senders = file.within(fact.parent, "calls").filter((call) => covers(call, fact) && isInside(call));
  // A round that waits after handing it over may well be done with it by its end.
  const isLeftThere = ({ end }: CallFact) =>
    !file.within(fact.parent, "awaits").some((each) => covers({ start: end, end: roundEndOf(loops) }, each));
  return (
    [...takers, ...senders].some((call) => keepsArguments({ file, call }, loops)) ||
    [...keepingCalls(closure), ...takers.filter((call) => seemsToKeep(file, call))].some(
      (call) => isLeftThere(call) && !wrapsForRound(file, call),
    ) ||
    file.flow.moves.some((move) => isStoredOutside(file, move, loops) && carries(move.from))
  );
}

/** As in `test = Condition(closure)`, where only the new object has the closure, and the round does nothing to keep that. */
function wrapsForRound(file: FlowFile, { callee, arguments: given, results, fn }: CallFact): boolean {
  const [move, other] = file.movesOutOf(results[0] ?? -1);
  if (!move || other || given.length > 1 || given[0]?.name || file.place(callee).base !== undefined) return false;
  const { to } = move;
  const isHandedOn = file.within(fn, "calls").some((call) => call.arguments.some(({ place }) => place === to));
  return (
    file.place(to).kind === "local" && !isHandedOn && file.movesOutOf(to).length === 0 && file.callsOn(to).length === 0
  );
}

function liesIn(cell: Cell, closure: FunctionValue, depth: number): boolean {
  if (cell.holds(closure)) return true;
  const fields =
    depth === 0 ? [] : cell.values.flatMap((value) => (value.kind === "object" ? [...value.fields.values()] : []));
  return fields.some((field) => liesIn(field, closure, depth - 1));
}

/** The objects that a round makes and puts the closure into. */
function wholesWith({ file, fact }: FunctionValue, loops: readonly Loop[]): Set<PlaceId> {
  const holders = new Set([fact.value]);
  for (const holder of holders) {
    for (const slot of file.movesOutOf(holder).map(({ to }) => file.slotOf(to))) {
      const { owner, at } = file.place(slot);
      if (owner === fact.parent && loops.some(({ body }) => holds(body, at))) holders.add(slot);
    }
  }
  return holders;
}

/** Into a field or an element of something that outlasts the round. */
export function isStoredOutside(file: FlowFile, { to, kind, fn }: Move, loops: readonly Loop[]): boolean {
  const { at, kind: slotKind } = file.place(file.slotOf(to));
  if (file.place(to).base === undefined || kind === "export") return false;
  if (fn !== loops[0]?.fn) return kind === "assign" && slotKind !== "local";
  // A comprehension's own list starts where its loop does.
  return slotKind === "global" || loops.some((loop) => at <= loop.start);
}
