import { covers } from "../../model/lines.js";
import type { CallFact, PlaceId } from "../../syntax/flow-facts.js";
import { isWaitedFor } from "../summaries/timing.js";
import type { FlowFile } from "../values/flow-file.js";
import type { LibraryCall } from "../values/graph.js";
import { filesAskingFor, type Rule } from "./rule.js";
import { isTied } from "./task-ties.js";

/** A function starts a task as its last work, with a context that it cancels on its way out. */
export const cancelledOnReturn: Rule = function* (analysis) {
  for (const file of filesAskingFor(analysis, "cancelled-on-return")) {
    for (const { call, symbol } of file.allModelled) {
      const { result } = symbol.model.mustKeep ?? {};
      if (!result) continue;
      const [context, cancel] = [0, result].map((index) => file.movesOutOf(call.results[index] ?? -1)[0]?.to);
      const others = file
        .within(call.fn, "calls")
        .flatMap((each) => (each.start > call.end ? file.modelled(each) : []));
      const isDeferred = others.some(
        (each) => each.symbol.model.effect === "defers" && each.call.arguments[0]?.place === cancel,
      );
      if (context === undefined || cancel === undefined || !isDeferred) continue;
      for (const task of others.filter((each) => each.symbol.model.effect === "spawns")) {
        const use = file.usesIn(task.call).find(({ place }) => place === context);
        if (!use || !isLastWork(file, task, context)) continue;
        yield {
          rule: "stale-value",
          severity: "warning",
          file,
          at: use.start,
          problem: `gives ${file.place(context).name} to a detached task, and cancels it on return without waiting for that`,
          advice: "Let the task make and cancel its own context.",
        };
      }
    }
  }
};

/** What follows may be what the task is there for, as a heartbeat is, unless it only answers or logs. */
function isLastWork(file: FlowFile, task: LibraryCall, context: PlaceId): boolean {
  const { call } = task;
  const { fact } = file.function(call.fn);
  const later = ({ start }: CallFact) => start >= call.end;
  const isStillUsed = file
    .usesOf(context)
    .some((use) => use.start >= call.end || (use.place !== context && covers(call, use)));
  const works = (each: CallFact) =>
    later(each) &&
    !file.follows("slightCalls", file.textOf({ start: each.start, end: each.arguments[0]?.start ?? each.end }));
  const loops = file.within(call.fn, "loops").some(({ start }) => start >= call.end);
  return (
    !isStillUsed &&
    !loops &&
    !file.within(call.fn, "calls").some(works) &&
    !isWaitedFor(task, fact.end) &&
    !isTied(task)
  );
}
