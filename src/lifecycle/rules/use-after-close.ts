import { covers, holds, type Span } from "../../model/lines.js";
import type { CallFact, PlaceId } from "../../syntax/flow-facts.js";
import type { Analysis } from "../analysis.js";
import { calleeName } from "../retention/chain.js";
import { chainFrom, isDropped, isWaitedFor } from "../summaries/timing.js";
import type { FlowFile } from "../values/flow-file.js";
import type { Invocation, Value } from "../values/graph.js";
import { capturedUses, closuresOf, kindOfSlot, lateStarts, linksTo, taskHandleOf } from "./escape.js";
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
    const { places } = file.flow;
    if (!places.some(({ closedAt }) => closedAt !== undefined)) continue;
    for (const [place, { name, owner, at, closedAt }] of places.entries()) {
      if (closedAt === undefined) continue;
      const resource = { file, place, name, fn: owner, start: at, end: closedAt };
      const late = [...inLateCallbacks(analysis, resource)];
      yield* late.length > 0 ? late : inResults(resource);
      yield* inOuterObjects(resource);
    }
  }
};

function* inLateCallbacks(analysis: Analysis, resource: Resource): Generator<Hazard> {
  const { file, name, fn } = resource;
  const needed = new Set([...ownedBy(resource)].filter((place) => isWhole(resource, place)));
  for (const closure of closuresOf(file).filter(({ fact }) => fact.parent === fn && holds(resource, fact.start))) {
    const use = capturedUses(closure).find((each) => needed.has(file.slotOf(each.place)));
    if (use && file.movesOutOf(closure.fact.value).some(({ kind }) => kind === "return")) {
      const problem = `uses ${name} in a function that is returned, and ${name} is closed on the way out`;
      const advice = "Open the resource in that function.";
      yield { rule: "use-after-close", severity: "warning", file, at: use.start, problem, advice, subject: closure };
    }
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
  // Closing an executor or a timer ends its work first.
  if (file.place(file.slotOf(call.callee)).closedAt !== undefined) return false;
  if (symbol?.model.effect === "registers") return staysOnLasting(start);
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

/** A listener is put on something that was there before its function, which takes none off. */
function staysOnLasting({ file, call }: Invocation): boolean {
  const isRemoval = (other: CallFact) => covers(file.function(call.fn).fact, other) && file.cancels(other);
  return ["parameter", "self"].includes(kindOfSlot(file, call.callee)) && !file.flow.calls.some(isRemoval);
}

function* inResults(resource: Resource): Generator<Hazard> {
  const { file, place, name, fn } = resource;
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
  const isAdapter = (call: CallFact) => file.follows("adaptingCalls", calleeName({ file, call }));
  const lastName = (call: CallFact) =>
    calleeName({ file, call: chainFrom(file, call).findLast((link) => !isAdapter(link)) ?? call });
  const left = needing.find((call) => startsWork(file, call) && isLeftUnfinished(resource, call));
  if (left) {
    const problem = `does not wait for the task of ${calleeName({ file, call: left })}, and ${name} is closed while it runs`;
    yield hazard(left.nameAt, problem, "Await the task inside the block.");
  }
  const results = needing.filter((call) => call !== left && isReturned(file, call));
  const isTask = (call: CallFact) => !file.function(fn).fact.async && startsWork(file, call);
  // A task that is made finished needs nothing any more.
  const ownTask = results.find(
    (call) => (isPending(resource) || isTask(call)) && !file.modelsOf(call).some(({ settles }) => settles),
  );
  const isPart = (call: CallFact) =>
    call.usage === "returned" && file.modelsOf(call).some(({ ownsResult }) => ownsResult);
  // A scope, a lock or a span is there for the work in its block, though that never names it.
  const isAmbient = file.usesOf(place).length === 0 || file.follows("ambientResources", name);
  const inBlock = (call: CallFact) => holds(resource, call.start) && call.usage === "returned" && isTask(call);
  const task = ownTask ?? (isAmbient ? file.within(fn, "calls").find(inBlock) : undefined);
  const view = results.find(
    (call) => file.follows("viewCalls", lastName(call)) || isPart(call) || wrapsStream(resource, call),
  );
  if (task) {
    const problem = `returns the task of ${lastName(task)} without waiting for it, and ${name} is closed while it runs`;
    yield hazard(task.nameAt, problem, "Await the task inside the block.");
  } else if (view) {
    const problem = `returns the result of ${lastName(view)}, which reads from ${name} after that is closed`;
    yield hazard(view.nameAt, problem, "Read it whole inside the block, or leave closing to the caller.");
  }
}

/** A new object that takes a stream beside other data carries it. One that takes it first mostly reads it at once. */
function wrapsStream({ file, place, name }: Resource, call: CallFact): boolean {
  const isCarried = call.arguments.slice(1).some((given) => given.place === place);
  return isCarried && file.follows("streamNames", name) && file.textOf(call).startsWith("new ");
}

/** The resource becomes part of a local object that is used again after the block. */
function* inOuterObjects(resource: Resource): Generator<Hazard> {
  const { file, place, name, fn, end } = resource;
  for (const call of file.within(fn, "calls").filter((each) => holds(resource, each.start))) {
    const holder = file.slotOf(call.callee);
    const isStored =
      call.arguments.some((given) => given.place === place) &&
      file.modelsOf(call).some(({ effect }) => effect === "stores");
    const isUsedAfter =
      file.place(holder).kind === "local" && file.usesOf(holder).some((use) => use.fn === fn && use.start >= end);
    // Where the variable outlives its block, the language expects it to be used afterwards.
    if (!isStored || !isUsedAfter || file.place(place).block === undefined) continue;
    const problem = `puts ${name} into ${file.place(holder).name}, which is used after ${name} is closed`;
    const advice = "Keep it open for as long as its holder is in use.";
    yield { rule: "use-after-close", severity: "warning", file, at: call.nameAt, problem, advice };
  }
}

/** The function's result is work that is still going on. */
function isPending({ file, fn }: Resource): boolean {
  const { fact, incoming } = file.function(fn);
  const isComposed = incoming.some((each) => file.follows("composingCalls", calleeName(each)));
  return !fact.async && (isComposed || file.follows("pendingResults", file.unitOf(fn)?.signature));
}

/** The task is dropped, or put aside outside the block, and nothing in the block waits. */
function isLeftUnfinished(resource: Resource, call: CallFact): boolean {
  const { file, fn, end } = resource;
  const last = chainFrom(file, call).at(-1) ?? call;
  const isOutside = (place: PlaceId) =>
    !holds(resource, file.place(file.slotOf(place)).at) || file.place(place).name === "_";
  const stores = (each: CallFact) =>
    isOutside(each.callee) &&
    file.modelsOf(each).some(({ effect }) => effect === "stores") &&
    each.arguments.some(({ place }) => place === last.results[0]);
  const isPutAside =
    last === call &&
    call.usage === "used" &&
    (file.movesOfResult(call).some(({ kind, to }) => kind === "assign" && isOutside(to)) ||
      file.within(fn, "calls").some(stores));
  return (isDropped({ file, call }) || isPutAside) && !isWaitedFor({ file, call }, end);
}

/** The calls in the block that are made on the resource, or are given it: itself, in a closure, or in another call's work. */
function callsNeeding(resource: Resource): CallFact[] {
  const { file, fn } = resource;
  const owned = ownedBy(resource);
  const isNeeded = (given: PlaceId) => isOwnedMember(resource, given) || (owned.has(given) && isWhole(resource, given));
  const isUsedIn = (value: Value) =>
    value.kind === "function" &&
    value.file === file &&
    holds(resource, value.fact.start) &&
    capturedUses(value).some(({ place }) => file.slotOf(place) === resource.place);
  const needsIt = (call: CallFact): boolean =>
    owned.has(file.slotOf(call.callee)) || call.arguments.some(({ place }) => place !== undefined && carries(place));
  const carries = (given: PlaceId) => {
    const producer = file.producerOf(given);
    if (producer && (startsWork(file, producer) || isView(file, producer)) && needsIt(producer)) return true;
    return isNeeded(given) || file.valuesOf(given).some(isUsedIn);
  };
  return file.within(fn, "calls").filter((call) => holds(resource, call.start) && needsIt(call));
}

const isView = (file: FlowFile, call: CallFact) => file.follows("viewCalls", calleeName({ file, call }));

function isOwnedMember({ file, place }: Resource, given: PlaceId): boolean {
  return file.place(given).base === place && file.follows("ownedMembers", file.place(given).name);
}

/** What else is read from a resource, such as its name, mostly outlasts it. */
function isWhole(resource: Resource, local: PlaceId): boolean {
  const { file, place } = resource;
  const isRead = (from: PlaceId) => from !== place && file.slotOf(from) === place && !isOwnedMember(resource, from);
  return local === place || !file.movesInto(local).some(({ from }) => isRead(from));
}

function startsWork(file: FlowFile, call: CallFact): boolean {
  const { pendingCalls } = file.language.lifecycle;
  const isAsync = file.invocationsAt(call).some(({ target, symbol }) => !symbol && target.fact.async);
  return pendingCalls !== undefined && (isAsync || file.follows("pendingCalls", calleeName({ file, call })));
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
