import type { CallFact } from "../../syntax/flow-facts.js";
import type { Analysis } from "../analysis.js";
import {
  closureOf,
  generatorsOf,
  lateStarts,
  linksTo,
  literalsOf,
  outerUses,
  sinksOfClosure,
} from "../frameworks/closures.js";
import { type Resource, resourcesOf } from "../frameworks/resources.js";
import { isIn } from "../paths/regions.js";
import { findAfter } from "../paths/search.js";
import type { Report, Rule } from "../rule.js";
import { calleeName } from "../values/graph.js";

const example = (modifier: string, wait: string) =>
  `class Reports {\n    ${modifier}Task<int> Count() {\n        using var db = Connect();\n        return ${wait}db.Rows.CountAsync();\n    }\n}`;

export const useAfterClose: Rule = {
  id: "use-after-close",
  severity: "warning",
  summary: "A resource is needed after the block that closes it.",
  explanation: `The block is C#'s \`using\`, Java's try-with-resources, Kotlin's \`use\` or Python's \`with\`. The
resource escapes in a task or listener that nothing waits for, a collection, or the return value.`,
  example: { extension: "cs", bad: example("", ""), good: example("async ", "await ") },
  *check(files, analysis) {
    for (const resource of files.flatMap(resourcesOf)) {
      const late = [...inClosures(resource, analysis)];
      yield* late.length > 0 ? late : inResults(resource);
      yield* inCollections(resource);
    }
  },
};

function* inClosures(resource: Resource, analysis: Analysis): Generator<Report> {
  const { file, name, fn, block } = resource;
  for (const closure of [...literalsOf(file).map(closureOf), ...generatorsOf(file)]) {
    if (closure.home !== fn || !isIn(block, closure.event)) continue;
    const use = outerUses({ ...closure, eager: undefined }).find(({ place }) => resource.closes(file.slotOf(place)));
    if (!use) continue;
    const report = { file, at: use.start, subject: closure.fn };
    if (sinksOfClosure(closure).some(({ kind, isNested }) => kind === "return" && !isNested)) {
      const problem = `uses ${name} in a ${closure.fn ? "function" : "generator"} that is returned, and ${name} is closed on the way out`;
      yield { ...report, problem, advice: "Open the resource in that function." };
    }
    const start =
      closure.fn &&
      lateStarts(closure.fn).find(
        (each) => each.file === file && each.call.fn === fn.id && resource.isOutlivedBy(each),
      );
    if (!start) continue;
    const problem = `uses ${name} in a callback of ${calleeName(start)} that nothing waits for, and ${name} is closed when its block ends`;
    const advice = "Wait for the callback inside the block, or open the resource in the callback.";
    yield { ...report, problem, advice, links: linksTo(analysis, start.target, start) };
  }
}

function* inResults(resource: Resource): Generator<Report> {
  const { file, place, name, fn } = resource;
  const returned = file.movesOutOf(place).find((move) => move.kind === "return" && move.fn === fn.id);
  if (returned && resource.endsWithBlock && file.place(place).kind === "local")
    yield {
      file,
      at: returned.at,
      problem: `returns ${name}, which is closed on the way out`,
      advice: "Leave closing it to the caller.",
    };
  const advice = "Await the task inside the block.";
  const needing = resource.calls.filter((call) => resource.isNeededBy(call));
  const left = needing.find((call) => resource.startsWork(call) && resource.isLeftUnfinished(call));
  if (left) {
    const problem = `does not wait for the task of ${calleeName({ file, call: left })}, and ${name} is closed while it runs`;
    yield { file, at: left.nameAt, problem, advice };
  }
  const results = needing.filter((call) => call !== left && resource.isReturned(call));
  const isTask = (call: CallFact) => !fn.fact.async && resource.startsWork(call);
  // An already completed task no longer needs the resource.
  const task =
    results.find((call) => (resource.givesPendingResult || isTask(call)) && !file.modelSays(call, "settles")) ??
    resource.calls.find((call) => resource.isAmbient && call.usage === "returned" && isTask(call));
  const view = results.find((call) => resource.givesView(call));
  if (task) {
    const problem = `returns the task of ${resource.lastNameOf(task)} without waiting for it, and ${name} is closed while it runs`;
    yield { file, at: task.nameAt, problem, advice };
  } else if (view) {
    const problem = `returns the result of ${resource.lastNameOf(view)}, which reads from ${name} after that is closed`;
    yield { file, at: view.nameAt, problem, advice: "Read it whole inside the block, or leave closing to the caller." };
  }
}

/** Finds a resource stored in a local collection that is used after the block. */
function* inCollections({ file, place, name, fn, block, endsWithBlock }: Resource): Generator<Report> {
  for (const call of endsWithBlock ? file.takersOf(place) : []) {
    const holder = file.slotOf(call.callee);
    if (!file.hasEffect(call, "stores") || file.place(holder).kind !== "local") continue;
    if (
      !findAfter(
        fn,
        call,
        (node) => node.kind === "use" && file.slotOf(node.event.place) === holder && !isIn(block, node.event),
      )
    )
      continue;
    const problem = `puts ${name} into ${file.spell(holder)}, which is used after ${name} is closed`;
    yield { file, at: call.nameAt, problem, advice: "Keep it open for as long as its holder is in use." };
  }
}
