import { holds, type Span } from "../../model/lines.js";
import type { CallFact, PlaceId } from "../../syntax/flow-facts.js";
import type { Analysis } from "../analysis.js";
import { calleeName } from "../chain.js";
import type { FlowFile } from "../flow-file.js";
import type { Invocation } from "../graph.js";
import { chainFrom, isDropped, isWaitedFor } from "../timing.js";
import { capturedUses, closuresOf, lateStarts, linksTo, taskHandleOf } from "./escape.js";
import type { Hazard, Rule } from "./rule.js";

/** A variable that the language closes where its block ends. */
interface Resource extends Span {
  file: FlowFile;
  place: PlaceId;
  name: string;
  fn: number;
}

/** A value that is closed at the end of its block is still needed after it. */
export const useAfterClose: Rule = function* (analysis) {
  for (const file of analysis.program.subjects) {
    for (const [place, { name, owner, at, closedAt }] of file.flow.places.entries()) {
      if (closedAt === undefined) continue;
      const resource = { file, place, name, fn: owner, start: at, end: closedAt };
      yield* inLateCallbacks(analysis, resource);
      yield* inResults(resource);
    }
  }
};

function* inLateCallbacks(analysis: Analysis, resource: Resource): Generator<Hazard> {
  const { file, place, name, fn } = resource;
  for (const closure of closuresOf(file).filter(({ fact }) => fact.parent === fn && holds(resource, fact.start))) {
    const use = capturedUses(closure).find((each) => file.slotOf(each.place) === place);
    const start =
      use && lateStarts(closure).find((each) => each.file === file && each.call.fn === fn && outlasts(each, resource));
    if (!use || !start) continue;
    yield {
      rule: "use-after-close",
      severity: "warning",
      file,
      at: use.start,
      problem: `uses ${name} in a callback of ${calleeName(start)} that nothing waits for, and ${name} is closed when its block ends`,
      advice: "Wait for the callback inside the block, or open the resource in the callback.",
      subject: closure,
      links: linksTo(analysis, closure, start),
    };
  }
}

function outlasts(start: Invocation, { file, fn, end }: Resource): boolean {
  const { call, symbol } = start;
  // A listener is mostly the resource's own, and closing an executor or a timer ends its work first.
  if (symbol?.model.effect === "registers" || file.place(file.slotOf(call.callee)).closedAt !== undefined) return false;
  if (chainFrom(file, call).some(({ usage }) => usage === "awaited") || isWaitedFor(start, end)) return false;
  const handle = taskHandleOf(start);
  const holdsHandle = (place: PlaceId | undefined) =>
    place !== undefined && handle !== undefined && file.cell(place).holds(handle);
  const isClosedToo = file.flow.places.some(({ closedAt }, place) => closedAt !== undefined && holdsHandle(place));
  const isAskedForResult = file.within(fn, "uses").some((use) => {
    const { base, name } = file.place(use.place);
    return use.end >= call.end && use.start < end && holdsHandle(base) && !/^start$/i.test(name);
  });
  return !isClosedToo && !isAskedForResult;
}

function* inResults(resource: Resource): Generator<Hazard> {
  const { file, place, name, fn } = resource;
  const { pendingResults } = file.language.lifecycle;
  const { fact } = file.function(fn);
  const isPending = !fact.async && pendingResults && new RegExp(pendingResults).test(file.unitOf(fn)?.signature ?? "");
  const hazard = (at: number, problem: string, advice: string): Hazard => {
    return { rule: "use-after-close", severity: "warning", file, at, problem, advice };
  };
  const returned = file.flow.moves.find(
    ({ kind, from, fn: within }) => kind === "return" && within === fn && from === place,
  );
  // Where the variable outlives its block, the language expects it to be used afterwards.
  if (returned && file.place(place).kind === "local" && file.place(place).block !== undefined) {
    yield hazard(returned.at, `returns ${name}, which is closed on the way out`, "Leave closing it to the caller.");
  }
  const needing = callsNeeding(resource);
  const dropped = needing.find(
    (each) =>
      startsWork(file, each) && isDropped({ file, call: each }) && !isWaitedFor({ file, call: each }, resource.end),
  );
  if (dropped) {
    const problem = `drops the task of ${calleeName({ file, call: dropped })}, and ${name} is closed while it runs`;
    yield hazard(dropped.nameAt, problem, "Await the task inside the block.");
  }
  const call = isPending && needing.find((each) => isReturned(file, each));
  if (!call) return;
  const problem = `returns the task of ${calleeName({ file, call: chainFrom(file, call).at(-1) ?? call })} without waiting for it, and ${name} is closed while it runs`;
  yield hazard(call.nameAt, problem, "Await the task inside the block.");
}

function callsNeeding(resource: Resource): CallFact[] {
  const { file, fn, place } = resource;
  const owned = ownedBy(resource);
  const isOwnedMember = (given: PlaceId) =>
    file.place(given).base === place &&
    new RegExp(file.language.lifecycle.ownedMembers ?? "$^").test(file.place(given).name);
  // What else is read from a resource, such as its name, mostly outlasts it.
  const isWhole = (given: PlaceId) =>
    given === place || isOwnedMember(given) || (owned.has(given) && !isReadFrom(resource, given));
  const needsIt = (call: CallFact) =>
    owned.has(file.slotOf(call.callee)) ||
    call.arguments.some((given) => given.place !== undefined && isWhole(given.place));
  return file.within(fn, "calls").filter((call) => holds(resource, call.start) && needsIt(call));
}

function isReadFrom({ file, place }: Resource, local: PlaceId): boolean {
  return file.movesInto(local).some(({ from }) => from !== place && file.slotOf(from) === place);
}

function startsWork(file: FlowFile, call: CallFact): boolean {
  const { pendingCalls } = file.language.lifecycle;
  const isAsync = file.invocationsAt(call).some(({ target, symbol }) => !symbol && target.fact.async);
  return pendingCalls !== undefined && (isAsync || new RegExp(pendingCalls).test(calleeName({ file, call })));
}

/** The resource, and the variables for its members, for objects made around it and for what a model says it owns. */
function ownedBy({ file, place, fn }: Resource): Set<PlaceId> {
  const owned = new Set([place]);
  for (const holder of owned) {
    for (const { from, to, kind } of file.flow.moves) {
      const slot = file.slotOf(to);
      const isLocal = file.place(slot).kind === "local" || file.place(slot).kind === "temporary";
      if (kind !== "return" && isLocal && file.slotOf(from) === holder) owned.add(slot);
    }
    for (const call of file.within(fn, "calls")) {
      const [result] = call.results;
      const isOwned = file.slotOf(call.callee) === holder && file.modelsOf(call).some(({ ownsResult }) => ownsResult);
      const wraps = file.textOf(call).startsWith("new ") && call.arguments.some((given) => given.place === holder);
      if ((isOwned || wraps) && result !== undefined) owned.add(result);
    }
  }
  return owned;
}

/** Whether the result of the call, or of the calls chained on it, is what the function returns. */
function isReturned(file: FlowFile, call: CallFact): boolean {
  const chain = chainFrom(file, call);
  const reached = new Set(chain.at(-1)?.results.slice(0, 1));
  for (const place of reached) for (const { from, to } of file.flow.moves) if (from === place) reached.add(to);
  return file.function(call.fn).fact.results.some((result) => reached.has(result));
}
