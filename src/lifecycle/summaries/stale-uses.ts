// Summarises, for a function's callers, its uses of values that throw once their scope has ended.
import type { CallFact } from "../../syntax/flow-facts.js";
import type { Event } from "../paths/control-flow.js";
import { comesAfter, isCaught, suspensionBefore } from "../paths/search.js";
import type { TeardownGuards } from "../paths/teardown-guards.js";
import { stringOf } from "../values/constants.js";
import { definingCall } from "../values/definitions.js";
import { type CallSite, callerOf, type FunctionValue, type Invocation } from "../values/graph.js";
import type { ShortLivedUse, UsesByFunction } from "../values/short-lived.js";
import type { Context } from "../values/witness.js";
import { withCallers } from "./call-graph.js";
import { awaitsFor, hasHandler, isReturned, isUnawaited, targetsOf } from "./promises.js";
import { holdsFor, Summary } from "./summary.js";
import { detachment, modelApplies } from "./timing.js";

/** A point where a function needs such a value: its own use, or a call that reaches one before any `await`. */
export interface Need {
  event: Event;
  used: ShortLivedUse;
  /** The function that contains the use. */
  user: FunctionValue;
  /** The calls that lead to the use, outermost first. */
  calls: Invocation[];
}

export class StaleUses {
  /** The functions that use a short-lived value, and their transitive callers. */
  readonly functions: Set<FunctionValue>;
  private readonly atOnce: Summary<Need> = new Summary((fn) =>
    this.needsOf(fn).find(({ event }) => !suspensionBefore(fn, event) && this.isExposed(fn, event)),
  );

  constructor(
    private readonly uses: UsesByFunction,
    private readonly guards: TeardownGuards,
  ) {
    this.functions = withCallers(uses.keys());
  }

  needsOf(fn: FunctionValue): Need[] {
    const own = this.uses.get(fn)?.filter(({ lifetime }) => lifetime.throws) ?? [];
    const below = fn.outgoing.flatMap((each): Need[] => {
      const isAtOnce = each.symbol?.model.effect !== "continues" && !each.symbol?.model.replaces && !detachment(each);
      const isFollowed = this.functions.has(each.target) && isAtOnce && modelApplies(each) && !hasHandler(each);
      const need = isFollowed ? this.atOnce.of(each.target) : undefined;
      return need ? [{ ...need, event: each.call, calls: [each, ...need.calls] }] : [];
    });
    return [...own.map((used) => ({ event: used.event, used, user: fn, calls: [] })), ...below];
  }

  /** Whether neither a `catch` nor a teardown check in the function protects an event. */
  isExposed(fn: FunctionValue, event: Event): boolean {
    return !isCaught(fn, event) && this.guards.guardOf(fn, event) === undefined;
  }
}

export const contextOf = ({ calls }: Need): Context | undefined =>
  calls.reduce<Context | undefined>((outer, invocation) => ({ invocation, outer }), undefined);

/** Whether a call ends the scope: its model says so, or it runs a project function that waits for such a call. */
export function replacesScope(site: CallSite): boolean {
  return site.file.modelSays(site.call, "replaces") || targetsOf(site).some(replaces);
}

const waitedCallsOf = ({ file, id }: FunctionValue): CallSite[] =>
  file
    .within(id, "calls")
    .map((call) => ({ file, call }))
    .filter((site) => isReturned(site) || awaitsFor(site).length > 0);

const replaces: (fn: FunctionValue) => boolean = holdsFor((fn) => waitedCallsOf(fn).some(replacesScope));

/** Whether a call takes long enough for a user to end the session meanwhile. A modal dialog leaves no way to. */
function isSlow({ file, call }: CallSite): boolean {
  const isNamedSo = (each: CallFact) => file.looksLike("slowCalls", file.spell(each.callee));
  const targets = targetsOf({ file, call });
  return targets.length > 0
    ? targets.some(waitsLong)
    : !file.modelSays(call, "modal") && file.callsIn(call).some(isNamedSo);
}

const waitsLong: (fn: FunctionValue) => boolean = holdsFor((fn) => waitedCallsOf(fn).some(isSlow));

/** A slow call that a function waits for before an event, with no check of the session in between. */
export function slowWaitBefore(fn: FunctionValue, event: Event): CallSite | undefined {
  const isBefore = (site: CallSite) => awaitsFor(site).some((wait) => comesAfter(fn, wait, event));
  const chained = fn.incoming.flatMap((each) => continuedBy(each) ?? []);
  return [...waitedCallsOf(fn).filter(isBefore), ...chained].find(isSlow);
}

/** The call whose promise a `then` continues. */
export function continuedBy({ file, call, symbol }: Invocation): CallSite | undefined {
  const isThen = symbol?.model.passes && symbol.model.effect === "continues";
  const before = isThen ? definingCall(file, file.place(call.callee).base) : undefined;
  return before && { file, call: before };
}

/** Whether a function runs in the handler of a host's event, other than those that the end of the scope waits for. */
export const runsInEvent: (fn: FunctionValue) => boolean = holdsFor(({ incoming }) =>
  incoming.some((each) => {
    const { withinLifetime, ends } = each.symbol?.model ?? {};
    if (!withinLifetime) return !detachment(each) && runsInEvent(callerOf(each));
    return ends?.includes(stringOf(each.file, each.call.arguments[0]) ?? "") === false;
  }),
);

/** Whether an error from a function can escape all of its callers. True if it has none. */
export const mayEscapeCallers: (fn: FunctionValue) => boolean = holdsFor(
  ({ incoming }) =>
    incoming.length === 0 ||
    incoming.some((each) => {
      if (hasHandler(each)) return false;
      if ((each.symbol && each.symbol.model.effect !== "continues") || isUnawaited(each)) return true;
      const [point = each.call] = awaitsFor(each);
      return !isCaught(callerOf(each), point) && mayEscapeCallers(callerOf(each));
    }),
);
