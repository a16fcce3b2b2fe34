import { isLate } from "../../languages/library-model.js";
import { uniqueBy } from "../../model/collections.js";
import { covers, holds, type Span } from "../../model/lines.js";
import type { CallFact, Loop, Move, PlaceId, Use } from "../../syntax/flow-facts.js";
import { calleeName } from "../chain.js";
import type { FlowFile } from "../flow-file.js";
import type { FunctionValue } from "../graph.js";
import { isWaitedFor, stillHolds } from "../timing.js";
import { capturedUses, keepingCalls } from "./escape.js";
import { filesAskingFor, type Hazard, type Rule } from "./rule.js";

/** A closure made in a loop reads a variable that later rounds change. */
export const loopCapture: Rule = function* (analysis) {
  for (const file of filesAskingFor(analysis, "loop-capture")) {
    const sharesOwn = sharesLoopVariables(file, analysis.program.linksOf(file).version);
    for (const closure of file.functions) {
      const { fact, id } = closure;
      const loops =
        id === fact.parent ? [] : file.within(fact.parent, "loops").filter((loop) => repeats(file, loop, fact.start));
      if (loops.length === 0) continue;
      const shared = file
        .usesIn(fact)
        .filter(({ kind, fn }) => kind !== "write" && fn >= id)
        .filter(({ place }) => loops.some((loop) => changesIn(file, loop, file.slotOf(place), sharesOwn)));
      if (shared.length > 0) yield* hazardsOf(closure, loops, shared);
    }
  }
};

function sharesLoopVariables({ language: { lifecycle } }: FlowFile, version: string | undefined): boolean {
  const { sharedLoopVariables = false, freshLoopVariablesFrom: from } = lifecycle;
  return sharedLoopVariables && !(from && version && version.localeCompare(from, "en", { numeric: true }) >= 0);
}

/** Whether the loop can go round again after an offset in its body. */
function repeats(file: FlowFile, loop: Loop, offset: number): boolean {
  return holds(loop.body, offset) && !file.flow.exits.some((block) => holds(block, offset) && covers(loop, block));
}

function changesIn(file: FlowFile, loop: Loop, slot: PlaceId, sharesOwn: boolean): boolean {
  const { kind, at, block = -1, owner } = file.place(slot);
  if (kind === "import" || kind === "self" || block > loop.start) return false;
  if (block === loop.start) return sharesOwn;
  const { assignmentDeclares } = file.language.lifecycle;
  const isChange = ({ kind, place, start }: Use) =>
    kind === "write" && place === slot && holds(loop, start) && (assignmentDeclares || !holds(loop.body, start));
  const isDeclaredInside = kind !== "global" && owner === loop.fn && holds(loop, at);
  // A function that is defined in the loop is the same code in every round.
  const isFunction = (file.symbolNamedAt(at)?.role ?? "value") !== "value";
  return !isFunction && (isDeclaredInside || file.usesOf(slot).some((use) => use.fn === loop.fn && isChange(use)));
}

function* hazardsOf(closure: FunctionValue, loops: readonly Loop[], shared: readonly Use[]): Generator<Hazard> {
  const { file } = closure;
  const fate = fateOf(closure, loops);
  if (!fate) return;
  const late = shared.filter(({ start }) => start >= (fate.from ?? 0));
  for (const use of uniqueBy(late, ({ place }) => file.slotOf(place))) {
    const { name } = file.place(file.slotOf(use.place));
    yield {
      rule: "loop-capture",
      severity: fate.isLate ? "warning" : "info",
      file,
      at: use.start,
      problem: `captures ${name}, which the loop goes on changing, and ${fate.how}, so it can see a later round's value`,
      advice: "Pass the value as an argument, or bind a copy in each round.",
      subject: closure,
    };
  }
}

/** What becomes of a closure, unless it is over before the next round. `from` is where its late part starts. */
function fateOf(
  closure: FunctionValue,
  loops: readonly Loop[],
): { isLate: boolean; how: string; from?: number } | undefined {
  const { file, id, fact } = closure;
  const roundEnd = Math.min(...loops.map(({ end }) => end));
  const invocations = closure.incoming.filter(stillHolds);
  const late = invocations.find(({ symbol }) => isLate(symbol?.model.effect) || symbol?.model.effect === "defers");
  if (late) {
    const isOverInTime =
      late.call.usage === "awaited" || (late.symbol?.model.effect === "spawns" && isWaitedFor(late, roundEnd));
    return isOverInTime ? undefined : { isLate: true, how: `runs later, through ${calleeName(late)}` };
  }
  const suspension = file
    .within(id, "calls")
    .find(
      (call) =>
        file.modelsOf(call).some(({ suspends }) => suspends) &&
        file.place(file.slotOf(call.callee)).kind === "parameter",
    );
  if (suspension)
    return {
      isLate: true,
      how: `goes on later, after ${calleeName({ file, call: suspension })}`,
      from: suspension.end,
    };

  // As an entry of a literal.
  const isIn = (given: Span) =>
    covers(given, fact) && file.movesOutOf(fact.value).some(({ kind }) => kind === "property");
  const isStored = (call: CallFact) =>
    file
      .modelsOf(call)
      .some(
        ({ effect, returns }) =>
          effect === "stores" || (effect === "spawns" && !isWaitedFor({ file, call }, roundEnd)) || returns === "$list",
      ) &&
    call.arguments.some((given) => given.place !== undefined && (file.cell(given.place).holds(closure) || isIn(given)));
  const awaitsBetween = (from: number) =>
    file.within(fact.parent, "awaits").some((each) => covers({ start: from, end: roundEnd }, each));
  const isKept =
    file.within(fact.parent, "calls").some(isStored) ||
    // A round that waits after handing it over may well be done with it by its end.
    keepingCalls(closure).some((call) => !awaitsBetween(call.end)) ||
    file.flow.moves.some((move) => isStoredOutside(file, move, loops) && file.cell(move.from).holds(closure));
  if (isKept) return { isLate: true, how: "is kept for later" };
  return invocations.length > 0 ? undefined : { isLate: false, how: "may be kept for later" };
}

/** Into a field or an element of something that outlasts the round. */
function isStoredOutside(file: FlowFile, { to, kind, fn }: Move, loops: readonly Loop[]): boolean {
  const { at, kind: slotKind } = file.place(file.slotOf(to));
  if (file.place(to).base === undefined || kind === "export") return false;
  if (fn !== loops[0]?.fn) return kind === "assign" && slotKind !== "local";
  // A comprehension's own list starts where its loop does.
  return slotKind === "global" || loops.some((loop) => at <= loop.start);
}

/** A deferred call waits for the function's end, not the round's. */
export const deferInLoop: Rule = function* (analysis) {
  const { roles } = analysis.program;
  for (const file of filesAskingFor(analysis, "defer-in-loop")) {
    for (const { call, symbol } of file.allModelled) {
      const isKeyword = symbol.model.effect === "defers" && file.place(call.callee).base === undefined;
      const loop = isKeyword
        ? file.within(call.fn, "loops").find((each) => repeats(file, each, call.start))
        : undefined;
      const deferred = call.arguments[0]?.place;
      if (!loop || deferred === undefined) continue;
      const closure = file.functions.find(({ fact }) => fact.value === deferred);
      const needed = closure ? capturedUses(closure).map(({ place }) => place) : [deferred];
      const isOfRound = (place: PlaceId) => {
        const { kind, at } = file.place(file.slotOf(place));
        return kind === "local" && holds(loop.body, at);
      };
      yield {
        rule: "defer-in-loop",
        // A test holds all of its fixtures to the end on purpose.
        severity: needed.some(isOfRound) && roles.roleOf(file.path) !== "test" ? "warning" : "info",
        file,
        at: call.start,
        problem: "defers a call in a loop, so what each round opens stays open until the function returns",
        advice: "Move the body of the loop into a function.",
      };
    }
  }
};
