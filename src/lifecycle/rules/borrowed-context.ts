import type { Effect } from "../../languages/library-model.js";
import { covers } from "../../model/lines.js";
import type { CallFact, PlaceId, Use } from "../../syntax/flow-facts.js";
import type { Analysis } from "../analysis.js";
import { calleeName } from "../retention/chain.js";
import type { Frame } from "../retention/late-runs.js";
import { isWaitedFor } from "../summaries/timing.js";
import { callerOf, type FlowFile } from "../values/flow-file.js";
import { type CallSite, type FunctionValue, type Invocation, isFunction, type Value } from "../values/graph.js";
import { parentContextOf } from "./parent-context.js";
import { filesAskingFor, type Hazard } from "./rule.js";
import { isTied } from "./task-ties.js";

/** A function leaves an errand to a task, with the context that it was lent for its own work. Where that came from need not be known. */
export function* borrowedContexts(analysis: Analysis): Generator<Hazard> {
  for (const task of filesAskingFor(analysis, "borrowed-context").flatMap((file) => tasksIn(analysis, file))) {
    const { file, call } = task;
    const fn = callerOf(task);
    // What a helper is given beside the closure is the helper's own to use.
    const isInTask = (use: Use) => use.fn !== call.fn || file.modelled(call).length > 0;
    const use = file.usesIn(call).find((each) => lentValueAt(fn, each) && isInTask(each) && isHandedToWork(file, each));
    if (!use || !isErrand(task) || isWaitedFor(task, fn.fact.end) || isTied(task)) continue;
    const value = lentValueAt(fn, use);
    yield {
      rule: "stale-value",
      severity: analysis.program.roles.roleOf(file.path) === "test" ? "info" : "warning",
      file,
      at: use.start,
      problem: `gives its caller's ${file.place(use.place).name} to a detached task, and returns without waiting for that`,
      advice: value?.kind === "library" ? value.symbol.model.lent : undefined,
      subject: use.fn === call.fn ? undefined : file.function(use.fn),
    };
  }
}

const startsTask = (effect: Effect | undefined) => effect === "spawns" || effect === "schedules";

function tasksIn(analysis: Analysis, file: FlowFile): CallSite[] {
  const isTask = (site: CallSite) =>
    file.modelsOf(site.call).some(({ effect }) => startsTask(effect)) ||
    closuresGivenAt(site).some((closure) => isStartedBy(analysis, site, closure));
  return file.flow.calls.map((call) => ({ file, call })).filter(isTask);
}

function closuresGivenAt({ file, call }: CallSite): FunctionValue[] {
  const literals = call.arguments.flatMap(({ place }) =>
    place !== undefined && file.isFunctionLiteral(place) ? place : [],
  );
  return literals.flatMap((place) => file.valuesOf(place).filter(isFunction));
}

/** A helper starts the closure itself, or is named as if it did. */
function isStartedBy(analysis: Analysis, site: CallSite, closure: FunctionValue): boolean {
  const { file, call } = site;
  if (!file.isResolved(call)) return file.follows("startingCalls", calleeName(site));
  const helpers = file.invocationsAt(call).map(({ target }) => target);
  const starts = ({ effect, start }: Frame) =>
    startsTask(effect) && helpers.includes(callerOf(start)) && !isTied(start);
  return call.usage !== "returned" && analysis.retentionOf(closure).some(starts);
}

const isLent = (value: Value) => value.kind === "library" && value.symbol.model.lent !== undefined;

function lentValueAt(fn: FunctionValue, { place, start, kind }: Use): Value | undefined {
  const { file, fact, incoming } = fn;
  const source = kind === "read" ? parentContextOf(fn, place, start) : undefined;
  const position = fact.parameters.findIndex((parameter) => parameter.place === source);
  const value = source === undefined ? undefined : file.valuesOf(source).find(isLent);
  if (!value || position === -1) return undefined;
  const isGivenDetached = ({ file: home, call, symbol }: Invocation) => {
    const given = call.arguments[position + (symbol?.model.forwards ?? 0)];
    return given?.place !== undefined && isDetached(home, given.place, given.start);
  };
  const isAlwaysDetached = incoming.length > 0 && incoming.every(isGivenDetached) && !hasUnseenCallers(fn);
  return isAlwaysDetached || isDetached(file, place, start) ? undefined : value;
}

/** It is handed to something that is not known to run it. */
function hasUnseenCallers(fn: FunctionValue): boolean {
  const { file, incoming } = fn;
  const takesIt = (call: CallFact) =>
    call.arguments.some(({ place }) => place !== undefined && file.valuesOf(place).includes(fn));
  return file.flow.calls.some((call) => takesIt(call) && !incoming.some((each) => each.call === call));
}

/** By an offset, the place holds a context that ends with no other. */
function isDetached(file: FlowFile, place: PlaceId, offset: number): boolean {
  const sources = [place, ...file.movesInto(place).flatMap(({ at, from }) => (at < offset ? from : []))];
  const makers = sources.flatMap((source) => file.producerOf(source) ?? []);
  return makers.some((call) => file.follows("detachingCalls", calleeName({ file, call })));
}

function isHandedToWork(file: FlowFile, use: Use): boolean {
  const taker = file.within(use.fn, "calls").find((call) => call.arguments.some(({ start }) => start === use.start));
  const head = taker && file.textOf({ start: taker.start, end: use.start });
  const doesNoWork = (["slightCalls", "contextReaders", "detachingCalls"] as const).some((kind) =>
    file.follows(kind, head),
  );
  return head !== undefined && !doesNoWork;
}

/** It ends by itself. A loop or a server is given a context in order to be stopped by it, and a group is waited for. */
function isErrand(task: CallSite): boolean {
  const { file, call } = task;
  const fn = callerOf(task);
  const called = file.usesIn(call).filter(({ kind, start }) => kind === "call" || start === call.arguments[0]?.start);
  const { name: starter } = file.place(file.place(call.callee).base ?? call.callee);
  const names = [file.unitOf(fn.id)?.name, starter, ...called.map(({ place }) => file.place(place).name)];
  const targets = [
    ...file.invocationsAt(call).map(({ target }) => target),
    ...file.functions.filter(({ fact }) => covers(call, fact)),
  ];
  const near = [fn, ...targets, ...targets.flatMap(({ outgoing }) => outgoing.map(({ target }) => target))];
  const lasts = ({ file: home, id }: FunctionValue) =>
    home.within(id, "loops").some((loop) => home.follows("endlessLoops", home.textOf(loop))) ||
    home.within(id, "calls").some(({ callee }) => isEndSignal(home, callee));
  const goesOn = file.within(fn.id, "loops").some((loop) => loop.end > call.end && !covers(loop, call));
  return !goesOn && !names.some((name) => file.follows("lastingWork", name)) && !near.some(lasts);
}

function isEndSignal(file: FlowFile, callee: PlaceId): boolean {
  const { base, name } = file.place(callee);
  return base !== undefined && file.valuesOf(base).some(isLent) && file.follows("endSignals", name);
}
