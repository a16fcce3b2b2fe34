import { uniqueBy } from "../../model/collections.js";
import type { CallFact } from "../../syntax/flow-facts.js";
import type { Analysis } from "../analysis.js";
import { factOf, feasibleAfter, placesTestedBy } from "../paths/conditions.js";
import type { Assumption } from "../paths/control-flow.js";
import { handlerOf, suspensionBefore } from "../paths/search.js";
import { verdictsOn } from "../retention/verdicts.js";
import type { Report, Rule } from "../rule.js";
import { awaitsFor } from "../summaries/promises.js";
import {
  contextOf,
  continuedBy,
  mayEscapeCallers,
  type Need,
  replacesScope,
  runsInEvent,
  slowWaitBefore,
} from "../summaries/stale-uses.js";
import { detachment } from "../summaries/timing.js";
import { isReassigned, originOf } from "../values/definitions.js";
import { type CallSite, calleeName, type FunctionValue, type Invocation } from "../values/graph.js";
import { enteredBy, findWitness, type StepFilter } from "../values/witness.js";

const example = (first: string, second: string) =>
  `import type { ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
export async function restart(ctx: ExtensionCommandContext) {\n  ${first}\n  ${second}\n}`;

export const useAfterAwait: Rule = {
  id: "use-after-await",
  severity: "warning",
  summary: "A value that throws once its session ends is used after an `await`.",
  explanation: `It is a warning where the awaited call replaces the session, and for an old value in a \`withSession\` callback. So it is
after an event handler waits for a network, a process or a delay. After any other \`await\` it is \`info\`.`,
  example: {
    extension: "ts",
    bad: example("await ctx.reload();", 'ctx.ui.notify("reloaded");'),
    good: example('ctx.ui.notify("reloading");', "await ctx.reload();"),
  },
  *check(_, analysis) {
    const safe = analysis.exposures.filter(({ protection }) => protection !== undefined);
    const known = new Set([...verdictsOn(analysis).map(({ exposure }) => exposure), ...safe].map(({ use }) => use));
    const { staleUses, teardown } = analysis;
    for (const fn of staleUses.functions) {
      const needs = staleUses.needsOf(fn);
      const certain = usesAfterReplacement(analysis, fn, needs);
      yield* certain;
      const isContinuation = fn.incoming.some((each) => each.symbol?.model.effect === "continues" && !detachment(each));
      if (certain.length > 0 || !(fn.fact.async || isContinuation) || !mayEscapeCallers(fn)) continue;
      let mayWarn = runsInEvent(fn);
      for (const need of uniqueBy(needs, ({ event }) => event)) {
        const isLate = (isContinuation || suspensionBefore(fn, need.event)) && staleUses.isExposed(fn, need.event);
        if (!isLate || known.has(need.used.use) || !teardown.guards.canBeFirst(fn, need.event)) continue;
        const slow: CallSite | undefined = mayWarn ? slowWaitBefore(fn, need.event) : undefined;
        mayWarn &&= !slow;
        const when = `after ${slow ? `awaiting ${calleeName(slow)}` : "an await"}, during which the ${need.used.lifetime.scope} can end`;
        yield { ...reportOf(fn, need, when), advice: "Read what it needs before the await.", isDoubtful: !slow };
      }
    }
  },
};

function reportOf({ file }: FunctionValue, { used: { use }, user, calls: [first] }: Need, when: string): Report {
  const step = `uses ${user.file.spell(use.place)}`;
  if (!first) return { file, at: use.start, problem: `${step} ${when}` };
  const links = [{ file: user.file, at: use.start, step }];
  return { file, at: first.call.nameAt, problem: `calls ${calleeName(first)}, which ${step}, ${when}`, links };
}

/** Reports the first direct use, and the first call leading to a use, that must fail as the session was replaced. */
function usesAfterReplacement(analysis: Analysis, fn: FunctionValue, needs: readonly Need[]): Report[] {
  const { file, id, incoming } = fn;
  const follows = (each: Invocation) => [continuedBy(each) ?? []].flat().some(replacesScope);
  const opener = incoming.find((each) => each.symbol?.model.replaces || follows(each));
  const replacements = file
    .within(id, "calls")
    .filter((call) => replacesScope({ file, call }))
    .map((call) => ({ call, after: eventsAfter(analysis, fn, call) }));
  const reportsOf = (need: Need): Report[] => {
    if (isRenewed(fn, need)) return [];
    // A use with its own `try` is expected to throw.
    const replacement = replacements.find(
      ({ call, after }) =>
        after.has(need.event) && [undefined, handlerOf(fn, call)].includes(handlerOf(fn, need.event)),
    );
    const cause = replacement
      ? `after awaiting ${calleeName({ file, call: replacement.call })}, which ends`
      : opener && isFromOutside(fn, need) && `in a callback that runs once ${calleeName(opener)} has ended`;
    const advice = "Do this before the call, or with the new context that the call hands to a callback.";
    return cause ? [{ ...reportOf(fn, need, `${cause} the ${need.used.lifetime.scope}`), advice }] : [];
  };
  return [false, true].flatMap((isBelow) =>
    needs
      .filter(({ calls }) => calls.length > 0 === isBelow)
      .flatMap(reportsOf)
      .slice(0, 1),
  );
}

/** The events that can follow a call which replaced the session and was not declined. */
function eventsAfter({ teardown }: Analysis, fn: FunctionValue, call: CallFact): Set<unknown> {
  const { file } = fn;
  const declinedBy = file.modelsOf(call).find(({ replaces }) => replaces)?.declinedBy;
  const isOutcome = (place: number) => file.slotOf(originOf(file, file.slotOf(place))) === call.results[0];
  const isRuledOut = (assumption: Assumption) => {
    const fact = factOf(file, assumption);
    if (fact && file.place(fact.place).name === declinedBy) return fact.holds;
    // A helper's result may say whether it replaced the session.
    return placesTestedBy(file, assumption).some(isOutcome)
      ? declinedBy === undefined
      : teardown.guards.rulesOut(fn, assumption);
  };
  const nodes = awaitsFor({ file, call }).flatMap((each) => [
    ...feasibleAfter(fn, each, (node) => node.kind === "assume" && isRuledOut(node.event)),
  ]);
  return new Set(nodes.map(({ event }) => event));
}

/** Whether the variable is reassigned, possibly with the new context. */
function isRenewed(fn: FunctionValue, { used: { holder }, user: { file } }: Need): boolean {
  if (file.place(holder).kind === "module") return isReassigned(file, holder);
  return file === fn.file && file.usesIn(fn.fact).some(({ kind, place }) => kind === "write" && place === holder);
}

/** Whether the value comes from before the callback, and is not the new one that the callback receives. */
function isFromOutside(callback: FunctionValue, need: Need): boolean {
  const context = contextOf(need);
  const isOld: StepFilter = (step) => {
    if (step.kind === "argument") return step.invocation.target !== callback;
    if (step.kind !== "move" || step.move.kind !== "type") return true;
    const declaredIn = step.file.function(step.file.place(step.move.to).owner);
    return declaredIn !== callback && !enteredBy(context, declaredIn);
  };
  return findWitness(need.user.file.cell(need.used.holder), need.used.value, context, isOld) !== undefined;
}
