import type { Effect } from "../../languages/library-model.js";
import { covers } from "../../model/lines.js";
import type { CallFact, Use } from "../../syntax/flow-facts.js";
import type { Analysis } from "../analysis.js";
import { calleeName } from "../chain.js";
import { wasReplaced } from "../derived.js";
import { callerOf, type FlowFile } from "../flow-file.js";
import { type CallSite, type FunctionValue, isFunction, type Value } from "../graph.js";
import { isWaitedFor } from "../timing.js";
import { filesAskingFor, type Hazard } from "./rule.js";
import { isTied } from "./task-ties.js";

/** A function leaves an errand to a task, with the context that it was lent for its own work. Where that came from need not be known. */
export function* borrowedContexts(analysis: Analysis): Generator<Hazard> {
  for (const task of filesAskingFor(analysis, "borrowed-context").flatMap((file) => tasksIn(analysis, file))) {
    const { file, call } = task;
    const fn = callerOf(task);
    const use = file
      .usesIn(call)
      .find(
        (each) =>
          lentValueAt(fn, each) &&
          (each.fn !== call.fn || file.modelled(call).length > 0) &&
          isHandedToWork(file, each),
      );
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

/** The calls that start a task: by their model, by what they do with a closure, or by their name where that is unknown. */
function tasksIn(analysis: Analysis, file: FlowFile): CallSite[] {
  const isLate = (effect: Effect | undefined) => effect === "spawns" || effect === "schedules";
  const isStarted = (call: CallFact, closure: FunctionValue) =>
    analysis
      .retentionOf(closure)
      .some(
        ({ effect, start }) => isLate(effect) && !isTied(start) && call.usage !== "returned" && isNear(call, start),
      ) ||
    (!file.isResolved(call) && file.follows("startingCalls", calleeName({ file, call })));
  const isNear = (call: CallFact, start: CallSite) =>
    file.invocationsAt(call).some(({ target }) => target === callerOf(start));
  const startsTask = (call: CallFact) =>
    file.modelsOf(call).some(({ effect }) => isLate(effect)) ||
    call.arguments.some(
      ({ place }) =>
        place !== undefined &&
        file.isFunctionLiteral(place) &&
        file
          .valuesOf(place)
          .filter(isFunction)
          .some((closure) => isStarted(call, closure)),
    );
  return file.flow.calls.filter(startsTask).map((call) => ({ file, call }));
}

const isLent = (value: Value) => value.kind === "library" && value.symbol.model.lent !== undefined;

function lentValueAt({ file, fact }: FunctionValue, { place, start, kind }: Use): Value | undefined {
  const value = kind === "read" ? file.valuesOf(place).find(isLent) : undefined;
  const isOwnParameter = fact.parameters.some((parameter) => parameter.place === place);
  const isDetached = file.movesInto(place).some(({ at, from }) => {
    const call = at < start ? file.producerOf(from) : undefined;
    return call !== undefined && file.follows("contextReaders", calleeName({ file, call }));
  });
  return value && isOwnParameter && !isDetached && !wasReplaced(file, place, value, start) ? value : undefined;
}

function isHandedToWork(file: FlowFile, use: Use): boolean {
  const taker = file.within(use.fn, "calls").find((call) => call.arguments.some(({ start }) => start === use.start));
  const head = taker && file.textOf({ start: taker.start, end: use.start });
  return head !== undefined && !file.follows("slightCalls", head) && !file.follows("contextReaders", head);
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

function isEndSignal(file: FlowFile, callee: number): boolean {
  const { base, name } = file.place(callee);
  return base !== undefined && file.valuesOf(base).some(isLent) && file.follows("endSignals", name);
}
