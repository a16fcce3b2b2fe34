import { covers, holds, type Span } from "../../model/lines.js";
import { type CallFact, type PlaceId, spell, type Use } from "../../syntax/flow-facts.js";
import { calleeName } from "../retention/chain.js";
import { withCallees } from "../summaries/call-graph.js";
import { chainFrom } from "../summaries/timing.js";
import type { FlowFile } from "../values/flow-file.js";
import type { FunctionValue, Invocation } from "../values/graph.js";
import { capturedUses, closuresOf, kindOfSlot, lateStarts, linksTo } from "./escape.js";
import type { Rule } from "./rule.js";

const DEEPEST_ALIAS = 4;

/** A task that nothing cancels holds a part of the user interface, which its framework replaces at will. */
export const unscopedTask: Rule = function* (analysis) {
  for (const file of analysis.program.subjects) {
    if (!file.language.lifecycle.screenTypes) continue;
    for (const closure of closuresOf(file)) {
      const start = lateStarts(closure).find(isLeftToItself);
      const collector = collectorOf(closure);
      const held = (start || collector) && (declaredIn(closure) ?? inheritedIn(closure));
      if (!held) continue;
      yield {
        rule: "unscoped-task",
        severity: "warning",
        file,
        at: holds(closure.fact, held.use.start) ? held.use.start : closure.fact.start,
        problem: `holds ${held.name} (${held.type}) in a task that nothing cancels, so it leaks and runs on after the screen is gone`,
        advice: "Launch it in a scope that ends with the screen.",
        subject: closure,
        links: collector
          ? [{ file, at: collector.nameAt, step: calleeName({ file, call: collector }) }]
          : start && linksTo(analysis, closure, start),
      };
    }
  }
};

/** A part of the user interface that a task holds. */
interface Held {
  use: Use;
  name: string;
  type: string;
}

/** A handle or a scope that is kept is there to be cancelled, unless the file cancels nothing. */
function isLeftToItself(start: Invocation): boolean {
  const { file, call, symbol } = start;
  const isKept = file.movesOfResult(call).some(({ kind }) => kind === "assign");
  if (symbol?.model.unscoped && isOnTheSpot(file, call.callee))
    return !isKept || (!cancelsAny(file) && isKeptByObject(start));
  const isOwnScope = symbol?.model.unscoped ? isMadeByObject(file, file.place(call.callee).base) : isScopeItself(start);
  return !isKept && isOwnScope && !cancelsAny(file);
}

const cancelsAny = (file: FlowFile) =>
  file.flow.calls.some(({ callee }) => file.follows("cancellingCalls", file.place(callee).name));

const isKeptByObject = ({ file, call }: Invocation) =>
  file.movesOfResult(call).every(({ to }) => kindOfSlot(file, to) !== "local");

function declaredIn(closure: FunctionValue): Held | undefined {
  const { file } = closure;
  for (const use of usesOfTask(closure)) {
    for (const place of stepsOf(file, use.place)) {
      const type = typesOf(file, place, DEEPEST_ALIAS).find((name) => file.follows("screenTypes", name));
      if (type !== undefined) return { use, name: spell(file.flow, place), type };
    }
  }
  return undefined;
}

/** The global scope, or one that a library makes for this task alone. */
function isOnTheSpot(file: FlowFile, callee: PlaceId): boolean {
  const maker = file.producerOf(file.slotOf(callee));
  return ["global", "import"].includes(kindOfSlot(file, maker?.callee ?? callee));
}

function isMadeByObject(file: FlowFile, scope: PlaceId | undefined): boolean {
  return scope !== undefined && file.movesInto(scope).some(({ from }) => file.producerOf(from) !== undefined);
}

/** The end of `flow.onEach { … }.launchIn(scope)`, where nothing ends that scope or keeps the job. */
function collectorOf({ file, incoming }: FunctionValue): CallFact | undefined {
  const collector = incoming
    .flatMap((each) => (each.symbol && each.file === file ? chainFrom(file, each.call) : []))
    .find(({ callee }) => file.follows("collectingCalls", file.place(callee).name));
  const scope = collector?.arguments[0]?.place;
  if (!collector || scope === undefined || file.movesOfResult(collector).some(({ kind }) => kind === "assign"))
    return undefined;
  const isMade = file.producerOf(scope) !== undefined || (isMadeByObject(file, scope) && !cancelsAny(file));
  const lasts = (isMade && isUnscoped(file, scope)) || file.follows("lastingScopes", file.place(scope).name);
  return lasts ? collector : undefined;
}

/** It is a scope that no framework ends. */
function isUnscoped(file: FlowFile, scope: PlaceId): boolean {
  const members = file.valuesOf(scope).flatMap((value) => (value.kind === "library" ? [...value.symbol.members] : []));
  return members.some(([, { model }]) => model.unscoped);
}

/** The task starts, with no receiver named, in a method of a class that declares itself a scope. */
function isScopeItself({ file, call, symbol }: Invocation): boolean {
  const isInTask = lateStarts(file.function(call.fn)).some((outer) => outer.symbol?.model.effect === "spawns");
  const isBare = file.textOf(call).startsWith(symbol?.name ?? "");
  return isBare && !isInTask && basesAround(file, call).some((base) => isUnscoped(file, base));
}

function basesAround(file: FlowFile, code: Span): PlaceId[] {
  const owner = file.facts.units.findLast((unit) => unit.role === "type" && covers(unit, code));
  return file.flow.moves.flatMap(({ kind, at, from }) => (kind === "inherit" && owner && holds(owner, at) ? from : []));
}

/** In a screen's own code, a name that the file declares nowhere is a member that it inherits. */
function inheritedIn({ file, fact }: FunctionValue): Held | undefined {
  const bases = basesAround(file, fact).map((base) => file.place(base).name);
  const type = bases.find((name) => file.follows("screenTypes", name));
  const use = file.usesIn(fact).find(({ place }) => {
    const slot = file.slotOf(place);
    return (
      kindOfSlot(file, place) === "global" &&
      /^\p{Ll}/u.test(file.place(slot).name) &&
      file.cell(slot).values.length === 0
    );
  });
  return use && type !== undefined ? { use, name: "this", type } : undefined;
}

/** What it captures, and what the methods that it calls use of their object. */
function usesOfTask(closure: FunctionValue): Use[] {
  const { file } = closure;
  const methods = [...withCallees([closure])].filter((fn) => fn !== closure && fn.file === file);
  const members = methods
    .flatMap(({ fact }) => file.usesIn(fact))
    .filter(({ place }) => kindOfSlot(file, place) === "self");
  return [...capturedUses(closure), ...members];
}

/** `a.b.c`, `a.b` and `a`. */
function stepsOf(file: FlowFile, place: PlaceId): PlaceId[] {
  const { base } = file.place(place);
  return base === undefined ? [place] : [place, ...stepsOf(file, base)];
}

/** The names of the types that a place is declared with or, for an object's own self, that its class extends. */
function typesOf(file: FlowFile, place: PlaceId, depth: number): string[] {
  if (depth === 0) return [];
  return file.movesInto(place).flatMap(({ kind, from }) => {
    if (kind === "type" || kind === "inherit") return [file.place(from).name];
    return kind === "assign" || kind === "pass" ? typesOf(file, from, depth - 1) : [];
  });
}
