import { uniqueBy } from "../../model/collections.js";
import { covers, holds } from "../../model/lines.js";
import { type CallFact, type FunctionId, type PlaceId, spell, type Use } from "../../syntax/flow-facts.js";
import { holdOf } from "../../syntax/outline/captures.js";
import type { Analysis } from "../analysis.js";
import { calleeName } from "../retention/chain.js";
import type { FlowFile } from "../values/flow-file.js";
import type { FunctionValue, LibraryCall } from "../values/graph.js";
import { capturedUses, closuresOf } from "./escape.js";
import { escapeOf, isWait, outlivesCaller } from "./outliving.js";
import { fateOf, loopsAround } from "./rounds.js";
import { filesAskingFor, type Hazard, type Rule } from "./rule.js";

/** A closure or a thread refers to a local of a function that returns first. */
export const danglingCapture: Rule = function* (analysis) {
  for (const file of filesAskingFor(analysis, "dangling-capture")) {
    for (const closure of closuresOf(file)) yield* byReference(analysis, closure);
    for (const start of file.allModelled) yield* byAddress(start);
  }
};

function* byReference(analysis: Analysis, closure: FunctionValue): Generator<Hazard> {
  const { file, fact } = closure;
  const firstUses = uniqueBy(capturedUses(closure), ({ place }) => file.slotOf(place));
  const references = firstUses.filter((use) => holdOf(fact, use) === "reference");
  const ofRound = pastTheRound(closure, references);
  if (ofRound) return yield ofRound;
  const fate = references[0] && escapeOf(analysis, closure);
  const isKeeper = (slot: PlaceId) => file.callsOn(slot).some((call) => covers(call, fact));
  // A constant reference may be to a temporary of the caller's, which no thread or timer can count on.
  const mayEnd = (slot: PlaceId) =>
    endsWith(file, slot, fact.parent) || (fate?.isStarted && isConstantReference(file, slot) && !isKeeper(slot));
  const dangling = references.filter(({ place }) => mayEnd(file.slotOf(place)));
  if (!dangling[0] || !fate) return;
  const names = dangling.map(({ place }) => file.place(file.slotOf(place)).name).join(", ");
  yield {
    rule: "dangling-capture",
    severity: fate.isCertain ? "warning" : "info",
    file,
    at: dangling[0].start,
    problem: `captures ${names} by reference and ${fate.how}, so it can run after its function has returned`,
    advice: "Capture by value, or wait for it before returning.",
    subject: closure,
    links: fate.links,
  };
}

/** A variable of one round is gone or changed in the next, however long the function waits after its loop. */
function pastTheRound(closure: FunctionValue, references: readonly Use[]): Hazard | undefined {
  const { file, fact } = closure;
  const loops = loopsAround(file, fact.parent, fact.start);
  const use = references.find(({ place }) => {
    const { kind, at, outlivesFunction } = file.place(file.slotOf(place));
    return kind === "local" && !outlivesFunction && loops.some((loop) => holds(loop, at));
  });
  const fate = use && fateOf(closure, loops);
  if (!use || !fate?.isLate) return undefined;
  const isInRound = (call: CallFact) => call.start >= fact.end && loops.every((loop) => covers(loop, call));
  if (file.within(fact.parent, "calls").some((call) => isInRound(call) && isWait(file, call))) return undefined;
  return {
    rule: "dangling-capture",
    severity: "warning",
    file,
    at: use.start,
    problem: `captures ${spell(file.flow, file.slotOf(use.place))} by reference and ${fate.how}, so it can run after its round of the loop`,
    advice: "Capture it by value.",
    subject: closure,
  };
}

function* byAddress(start: LibraryCall): Generator<Hazard> {
  const { file, call, symbol } = start;
  const { effect, forwards = Number.POSITIVE_INFINITY, passes = [] } = symbol.model;
  const { addressOf } = file.language.lifecycle;
  if (effect !== "spawns" || !addressOf) return;
  for (const given of call.arguments.filter((_, position) => position >= forwards || passes.includes(`$${position}`))) {
    const name = new RegExp(addressOf).exec(file.code.spell(given))?.groups?.name;
    const use = file
      .within(call.fn, "uses")
      .find((each) => each.start >= given.start && file.place(each.place).name === name);
    if (!use || !endsWith(file, use.place, call.fn) || !outlivesCaller(start)) continue;
    yield {
      rule: "dangling-capture",
      severity: "warning",
      file,
      at: use.start,
      problem: `gives the address of ${name} to ${calleeName(start)}, whose thread can run after this function has returned`,
      advice: "Give the thread memory of its own, or wait for it before returning.",
    };
  }
}

/** Whether a variable is gone once the function returns. The program's own entry is the last to. */
function endsWith(file: FlowFile, slot: PlaceId, fn: FunctionId): boolean {
  const { kind, owner, outlivesFunction } = file.place(slot);
  const isEntry = file.unitOf(fn)?.name === file.language.lifecycle.entryFunction;
  return (kind === "local" || kind === "parameter") && owner === fn && !outlivesFunction && !isEntry;
}

function isConstantReference(file: FlowFile, slot: PlaceId): boolean {
  const { kind, at } = file.place(slot);
  const before = file.code.text.slice(file.source.lines.startOf(file.lineAt(at)), at);
  return kind === "parameter" && file.follows("constantReference", before);
}
