import { uniqueBy } from "../../model/collections.js";
import { covers, holds } from "../../model/lines.js";
import { ELEMENT, type Loop, type Move, type PlaceId, spell, type Use } from "../../syntax/flow-facts.js";
import { calleeName } from "../retention/chain.js";
import type { FlowFile } from "../values/flow-file.js";
import type { FunctionValue } from "../values/graph.js";
import { fateOf, isStoredOutside, keepsArguments, loopsAround } from "./rounds.js";
import { filesAskingFor, type Hazard, type Rule } from "./rule.js";

const RULE = "loop-capture";

/** A closure made in a loop reads a variable that later rounds change. */
export const loopCapture: Rule = function* (analysis) {
  for (const file of filesAskingFor(analysis, RULE)) {
    const sharesOwn = sharesLoopVariables(file, analysis.program.linksOf(file).version);
    for (const closure of file.functions) {
      const { fact, id } = closure;
      const loops = id === fact.parent ? [] : loopsAround(file, fact.parent, fact.start);
      if (loops.length === 0) continue;
      const shared = file
        .usesIn(fact)
        .filter(({ kind, fn }) => kind !== "write" && fn >= id)
        .filter(({ place }) => loops.some((loop) => changesIn(closure, loop, file.slotOf(place), sharesOwn)));
      if (shared.length > 0) yield* hazardsOf(closure, loops, shared);
    }
  }
};

function sharesLoopVariables({ language: { lifecycle } }: FlowFile, version: string | undefined): boolean {
  const { sharedLoopVariables = false, freshLoopVariablesFrom: from } = lifecycle;
  return sharedLoopVariables && !(from && version && !isBefore(version, from));
}

/** For versions of the form `1.22`. */
function isBefore(version: string, other: string): boolean {
  const [[major = 0, minor = 0] = [], [otherMajor = 0, otherMinor = 0] = []] = [version, other].map((each) =>
    each.split(".").map(Number),
  );
  return (major - otherMajor || minor - otherMinor) < 0;
}

function changesIn(closure: FunctionValue, loop: Loop, slot: PlaceId, sharesOwn: boolean): boolean {
  const { file } = closure;
  const { kind, at, block = -1, owner } = file.place(slot);
  if (kind === "import" || kind === "self" || block > loop.start) return false;
  if (block === loop.start) return sharesOwn;
  const { assignmentDeclares } = file.language.lifecycle;
  const isChange = ({ kind, place, start }: Use) =>
    kind === "write" &&
    place === slot &&
    holds(loop, start) &&
    (assignmentDeclares || !holds(loop.body, start) || isFilledFor(closure, loop, slot));
  const isDeclaredInside = kind !== "global" && owner === loop.fn && holds(loop, at);
  // A function that is defined in the loop is the same code in every round.
  const isFunction = (file.symbolNamedAt(at)?.role ?? "value") !== "value";
  return !isFunction && (isDeclaredInside || file.usesOf(slot).some((use) => use.fn === loop.fn && isChange(use)));
}

/** An outer variable is mostly shared on purpose, but not one that each round fills and then leaves to a task. */
function isFilledFor({ file, fact, incoming }: FunctionValue, loop: Loop, slot: PlaceId): boolean {
  const start = incoming.find(({ symbol }) => symbol?.model.effect === "spawns");
  const endsRound = start !== undefined && /^\s*\}$/.test(file.textOf({ start: start.call.end, end: loop.body.end }));
  const isWrittenInside = file.usesOf(slot).some((use) => use.kind === "write" && covers(fact, use));
  return endsRound && !isWrittenInside && file.movesInto(slot).some(({ at }) => holds(loop.body, at));
}

function* hazardsOf(closure: FunctionValue, loops: readonly Loop[], shared: readonly Use[]): Generator<Hazard> {
  const { file } = closure;
  const fate = fateOf(closure, loops);
  if (!fate) return;
  const late = shared.filter(({ start }) => start >= (fate.from ?? 0));
  for (const use of uniqueBy(late, ({ place }) => file.slotOf(place))) {
    const { name } = file.place(file.slotOf(use.place));
    yield {
      rule: RULE,
      severity: fate.isLate ? "warning" : "info",
      file,
      at: use.start,
      problem: `captures ${name}, which the loop goes on changing, and ${fate.how}, so it can see a later round's value`,
      advice: "Pass the value as an argument, or bind a copy in each round.",
      subject: closure,
    };
  }
}

/** The address of a loop's own variable is kept, or given to a task, so that all rounds share one value. */
export const loopAddress: Rule = function* (analysis) {
  for (const file of filesAskingFor(analysis, RULE)) {
    const { addressOf } = file.language.lifecycle;
    if (!addressOf || !sharesLoopVariables(file, analysis.program.linksOf(file).version)) continue;
    for (const use of file.flow.uses.filter(({ start }) => file.source.text[start] === "&")) {
      const loops = loopsAround(file, use.fn, use.start);
      const address = file.textOf(use);
      if (!loops.some(({ start }) => file.place(use.place).block === start)) continue;
      const keeper = file.follows("addressOf", address) ? keeperOf(file, use, loops) : undefined;
      if (keeper === undefined) continue;
      yield {
        rule: RULE,
        severity: "warning",
        file,
        at: use.start,
        problem: `gives ${address} to ${keeper}, and the loop goes on changing what it points to`,
        advice: "Take the address of a copy that each round makes.",
      };
    }
  }
};

/** The call or the outer variable that gets the value, itself or in a literal. */
function keeperOf(file: FlowFile, use: Use, loops: readonly Loop[]): string | undefined {
  const takers = file.within(use.fn, "calls").filter((call) => call.arguments.some((given) => covers(given, use)));
  const [nearest] = takers.sort((a, b) => b.start - a.start || a.end - b.end);
  if (nearest) return keepsArguments({ file, call: nearest }, loops) ? calleeName({ file, call: nearest }) : undefined;
  const isHere = ({ at }: Move) => file.lineAt(at) === file.lineAt(use.start);
  const stored = file
    .movesOutOf(use.place)
    .find((move) => isHere(move) && file.place(move.to).name === ELEMENT && isStoredOutside(file, move, loops));
  return stored && spell(file.flow, file.place(stored.to).base ?? stored.to);
}
