import { covers, holds, type Span } from "../../model/lines.js";
import type { Guard } from "../../syntax/flow-facts.js";
import { branchesOf } from "../paths/protection.js";
import type { Teardown } from "../summaries/teardown.js";
import { callerOf } from "../values/flow-file.js";
import type { FunctionValue, LibraryCall } from "../values/graph.js";
import { cleanupsOf } from "./components.js";
import type { Repeaters } from "./repeaters.js";
import type { Hazard } from "./rule.js";
import { callbackOf, describeStart } from "./starts.js";

/** A hook starts something that only its cleanup ends, and can then return without that cleanup. */
export function* skippedCleanups(hook: FunctionValue, { starts }: Repeaters, teardown: Teardown): Generator<Hazard> {
  const { file, id } = hook;
  const cleanups = cleanupsOf(hook);
  const guards = file.within(id, "guards");
  for (const start of starts.filter(({ call }) => call.fn === id)) {
    const cancellations = teardown.cancellationsOf(start);
    const isInBranch = guards.flatMap(branchesOf).some((branch) => covers(branch, start.call));
    if (isInBranch || cancellations.length === 0) continue;
    if (!cancellations.every((each) => cleanups.includes(callerOf(each)))) continue;
    const exit = guards.find((guard) => leavesEmptyHanded(guard, start));
    if (!exit) continue;
    yield {
      rule: "missing-cleanup",
      severity: "warning",
      file,
      at: start.call.nameAt,
      problem: `${describeStart(start)} is left running where the effect returns early, on line ${file.lineAt(exit.start)}, with no cleanup`,
      advice: "Test the condition first.",
      subject: callbackOf(start),
    };
  }
}

/** After the start, a branch does nothing but return, and not because the start failed. */
function leavesEmptyHanded({ condition, start, rest, otherwise }: Guard, { file, call }: LibraryCall): boolean {
  if (rest === undefined || otherwise.length > 0 || condition.start < call.end) return false;
  const branch: Span = { start, end: rest };
  const handles = file.movesOfResult(call).map(({ to }) => to);
  return (
    !file.usesIn(condition).some(({ place }) => handles.includes(place)) &&
    !file.flow.functions.some((fn) => holds(branch, fn.start)) &&
    file.usesIn(branch).every(({ kind, place }) => kind === "read" && file.place(place).kind === "global")
  );
}
