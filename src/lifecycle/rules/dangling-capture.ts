import { uniqueBy } from "../../model/collections.js";
import type { FunctionId, PlaceId, Use } from "../../syntax/flow-facts.js";
import { holdOf } from "../../syntax/outline/captures.js";
import type { Analysis } from "../analysis.js";
import { capturedUses, closureOf, literalsOf } from "../frameworks/closures.js";
import { escapeOf, outlivesCaller } from "../frameworks/cpp.js";
import { iterationEscapeOf } from "../frameworks/iterations.js";
import { isDeclaredIn, isIn, leaves, repeatingLoops } from "../paths/regions.js";
import { findAfter } from "../paths/search.js";
import type { Report, Rule } from "../rule.js";
import { isWait } from "../summaries/timing.js";
import { calleeName, type FlowFile, type FunctionValue, type LibraryCall } from "../values/graph.js";

const example = (captures: string) =>
  `void Worker::start(int rate) {\n  thread_ = std::thread([${captures}] { run(rate); });\n}`;

export const danglingCapture: Rule = {
  id: "dangling-capture",
  severity: "warning",
  languages: ["c", "cpp"],
  summary: "A lambda or a thread refers to a local of a function that returns first.",
  explanation: `The lambda is returned, stored, or given to a thread, pool, signal or future; or a thread gets a
local's address. It is \`info\` if a later call may run the lambda before the function returns.`,
  example: { extension: "cpp", bad: example("&"), good: example("this, rate") },
  *check(files, analysis) {
    for (const file of files) {
      for (const closure of literalsOf(file)) {
        const firstUses = uniqueBy(capturedUses(closure), ({ place }) => file.slotOf(place));
        const references = firstUses.filter((use) => holdOf(closure.fact, use) === "reference");
        const report =
          references[0] && (afterIteration(closure, references) ?? afterReturn(closure, references, analysis));
        if (report) yield report;
      }
      yield* file.allModelled.flatMap(byAddress);
    }
  },
};

function afterReturn(closure: FunctionValue, references: readonly Use[], analysis: Analysis): Report | undefined {
  const { file, fact } = closure;
  const escapeRoute = escapeOf(analysis, closure);
  // A const reference may be bound to a caller's temporary, which a thread or timer outlives.
  const isTemporary = (slot: PlaceId) =>
    escapeRoute?.isStarted &&
    file.place(slot).reference === "constant" &&
    !file.callsOn(slot).some((call) => isIn(call, fact));
  const dangling = references.filter(
    ({ place }) => endsWith(file, file.slotOf(place), fact.parent) || isTemporary(file.slotOf(place)),
  );
  if (!dangling[0] || !escapeRoute) return undefined;
  const names = dangling.map(({ place }) => file.spell(file.slotOf(place))).join(", ");
  const problem = `captures ${names} by reference and ${escapeRoute.how}, so it can run after its function has returned`;
  const advice = "Capture by value, or wait for it before returning.";
  return {
    file,
    at: dangling[0].start,
    problem,
    advice,
    isDoubtful: !escapeRoute.isCertain,
    subject: closure,
    links: escapeRoute.links,
  };
}

/** A variable of one iteration is gone or changed in the next, even if the function waits after the loop. */
function afterIteration(fn: FunctionValue, references: readonly Use[]): Report | undefined {
  const closure = closureOf(fn);
  const { file, home, event } = closure;
  const loops = repeatingLoops(home, event);
  const use = references.find(({ place }) => {
    const { kind, outlivesFunction } = file.place(file.slotOf(place));
    return kind === "local" && !outlivesFunction && loops.some((loop) => isDeclaredIn(file, place, loop));
  });
  const escapeRoute = use && iterationEscapeOf(closure, loops);
  if (!use || !loops[0] || !escapeRoute?.isLate) return undefined;
  if (findAfter(home, event, (node) => node.kind === "call" && isWait(file, node.event), leaves(loops[0])))
    return undefined;
  const problem = `captures ${file.spell(file.slotOf(use.place))} by reference and ${escapeRoute.how}, so it can run after its round of the loop`;
  return { file, at: use.start, problem, advice: "Capture it by value.", subject: fn };
}

function byAddress(start: LibraryCall): Report[] {
  const { file, call, symbol } = start;
  const { effect, forwards = Number.POSITIVE_INFINITY, passes = [] } = symbol.model;
  const given = call.arguments.filter(
    (_, position) => effect === "spawns" && (position >= forwards || passes.includes(`$${position}`)),
  );
  const isReferredTo = (use: Use) =>
    use.isAddress || file.looksLike("references", file.spell(file.callTaking(use)?.callee ?? call.callee));
  return given
    .flatMap((each) => file.usesIn(each))
    .filter(
      (use) => use.fn === call.fn && isReferredTo(use) && endsWith(file, use.place, call.fn) && outlivesCaller(start),
    )
    .map((use) => ({
      file,
      at: use.start,
      problem: `gives the address of ${file.spell(use.place)} to ${calleeName(start)}, whose thread can run after this function has returned`,
      advice: "Give the thread memory of its own, or wait for it before returning.",
    }));
}

/** Whether a variable dies when the function returns. The locals of `main` are taken to last. */
function endsWith(file: FlowFile, slot: PlaceId, fn: FunctionId): boolean {
  const { kind, owner, outlivesFunction } = file.place(slot);
  const isEntry = file.unitOf(fn)?.name === file.language.lifecycle.entryFunction;
  return (kind === "local" || kind === "parameter") && owner === fn && !outlivesFunction && !isEntry;
}
