// The `use-after-await` findings for code that has itself ended the scope of a value.
import { covers, holds } from "../../model/lines.js";
import { type CallFact, type Guard, spell } from "../../syntax/flow-facts.js";
import type { Analysis } from "../analysis.js";
import { branchesOf } from "../paths/protection.js";
import { calleeName } from "../retention/chain.js";
import type { FunctionValue } from "../values/graph.js";
import type { ShortLivedUse } from "../values/short-lived.js";
import { enteredBy, findWitness, type StepFilter } from "../values/witness.js";
import type { Hazard } from "./rule.js";
import { throwingUses, type UseBelow, usesBelow } from "./throwing-uses.js";

const DEEPEST_CALL = 3;

/** A use in a function, or a call in it that leads to one. */
interface Need {
  at: number;
  call?: CallFact;
  used: ShortLivedUse | UseBelow;
}

/** The first use, and the first call with a use below it, that can never succeed. A catch would only hide the lost work. */
export function afterTheEnd(analysis: Analysis, fn: FunctionValue): Hazard[] {
  const opener = fn.incoming.find(({ symbol }) => symbol?.model.replaces);
  const endings = fn.file
    .within(fn.id, "calls")
    .filter((call) => call.usage === "awaited" && ends(fn, call, DEEPEST_CALL));
  if (!opener && endings.length === 0) return [];
  const own = throwingUses(analysis, fn).map((used): Need => ({ at: used.use.start, used }));
  const below = fn.outgoing
    .filter(({ symbol }) => !symbol?.model.replaces)
    .flatMap((invocation) =>
      usesBelow(analysis, { invocation }).map(
        (used): Need => ({ at: invocation.call.start, call: invocation.call, used }),
      ),
    );
  const hazardOf = (need: Need): Hazard[] => {
    const ending = endings.find((call) => leadsTo(fn, call, need.at));
    if (ending && !isRenewed(fn, need) && !analysis.liveness.checkBefore(fn, need.at, need.used.value))
      return [hazard(fn, need, `after awaiting ${calleeName({ file: fn.file, call: ending })}, which ends`)];
    return opener && isFromOutside(fn, need)
      ? [hazard(fn, need, `in a callback that runs once ${calleeName(opener)} has ended`)]
      : [];
  };
  return [own, below.sort((a, b) => a.at - b.at)].flatMap((needs) => needs.flatMap(hazardOf).slice(0, 1));
}

function hazard(fn: FunctionValue, { at, call, used }: Need, when: string): Hazard {
  const { file } = "user" in used ? used.user : fn;
  const step = `uses ${spell(file.flow, used.use.place)}`;
  return {
    rule: "use-after-await",
    file: fn.file,
    at: call?.nameAt ?? at,
    severity: "warning",
    problem: `${call ? `calls ${calleeName({ file: fn.file, call })}, which ${step},` : step} ${when} the ${used.lifetime.scope}`,
    advice: "Do this before the call, or with the new context that the call hands to a callback.",
    links: call && [{ file, at: used.use.start, step }],
  };
}

/** Whether a call ends the scope: by its model, or as a function of the project's that waits for such a call. */
function ends({ file }: FunctionValue, call: CallFact, depth: number): boolean {
  if (file.modelsOf(call).some(({ replaces }) => replaces)) return true;
  const passesOn = (target: FunctionValue) => (inner: CallFact) =>
    (inner.usage === "awaited" || inner.usage === "returned") && ends(target, inner, depth - 1);
  return (
    depth > 0 &&
    file
      .invocationsAt(call)
      .some(({ symbol, target }) => !symbol && target.file.within(target.id, "calls").some(passesOn(target)))
  );
}

/** Whether the code can get from the call to an offset where the call has done its work. */
function leadsTo(fn: FunctionValue, call: CallFact, offset: number): boolean {
  const { file, id } = fn;
  if (offset < call.end || file.flow.exits.some((block) => holds(block, call.start) && !holds(block, offset)))
    return false;
  const tries = file.within(id, "tries");
  // A handler may run because the call failed, and a `try` of the use's own expects it to throw.
  if (tries.some((body) => holds(body.handler, offset) || (holds(body, offset) && !holds(body, call.start))))
    return false;
  return file.within(id, "guards").every((guard) => !separates(fn, guard, call, offset));
}

function separates({ file }: FunctionValue, guard: Guard, call: CallFact, offset: number): boolean {
  const { condition, rest, start, end } = guard;
  const branches = { start, end: Math.min(end, rest ?? end) };
  if (holds(branches, call.start))
    return holds(branches, offset)
      ? !branchesOf(guard).some((branch) => holds(branch, call.start) && holds(branch, offset))
      : rest !== undefined;
  if (!holds({ start, end }, offset) || condition.end <= call.start) return false;
  const isPastIt = offset >= branches.end;
  const { declinedBy } = file.modelsOf(call).find(({ replaces }) => replaces) ?? {};
  const text = file.code.spell(condition);
  // The call may be declined, and the code goes on in the old scope only where it was.
  if (declinedBy && text.includes(declinedBy)) return /^\(?!/.test(text) === isPastIt;
  const tellsOutcome = file.usesIn(condition).some(({ place }) => {
    const slot = file.slotOf(place);
    return (
      file.usesOf(slot).some(({ kind }) => kind === "write") ||
      file.movesInto(slot).some(({ from }) => file.slotOf(from) === call.results[0])
    );
  });
  return !isPastIt || tellsOutcome || covers(condition, call);
}

/** The function gives the variable another value, which may be the new context. */
function isRenewed({ file, fact }: FunctionValue, { used }: Need): boolean {
  const home = "user" in used ? used.user.file : file;
  const writes = home
    .usesOf(home.slotOf(used.holder))
    .filter(({ kind, place }) => kind === "write" && place === used.holder);
  return writes.some((write) => home.place(used.holder).kind === "module" || (home === file && covers(fact, write)));
}

/** Whether the value is one from before the callback, and not the new one that it is given. */
function isFromOutside(callback: FunctionValue, need: Need): boolean {
  const { used } = need;
  const [{ file }, context] = "user" in used ? [used.user, used.context] : [callback, undefined];
  const isOld: StepFilter = (step) => {
    if (step.kind === "argument") return step.invocation.target !== callback;
    if (step.kind !== "move" || step.move.kind !== "type") return true;
    const declaredIn = step.file.function(step.file.place(step.move.to).owner);
    return declaredIn !== callback && !enteredBy(context, declaredIn);
  };
  return !isRenewed(callback, need) && findWitness(file.cell(used.holder), used.value, context, isOld) !== undefined;
}
