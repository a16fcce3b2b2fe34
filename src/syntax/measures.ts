// What the shape of a function says about it: how much it branches, and whether it only forwards a call.
import type { Language } from "../languages/language.js";
import { groupBy, itemAt } from "../model/collections.js";
import { covers } from "../model/lines.js";
import type { Unit } from "./facts.js";
import { type FlowFacts, type FunctionId, pathOf, slotOf } from "./flow-facts.js";
import type { Tag } from "./tags.js";

/** Nothing but closing marks, or a word such as `end`. */
const ENDING = /^[\s;)}]*(\p{Ll}+\s*)?$/u;

/** Without `@branch` tags every function would seem to have one path. */
export function measuresComplexity({ query, guests }: Language): boolean {
  return query.includes("@branch") || guests.some(measuresComplexity);
}

/** Cyclomatic complexity: one, plus one for each branch. A nested function's branches count for that function only. */
export function measureComplexity(units: readonly Unit[], tags: readonly Tag[]): void {
  for (const unit of units) if (unit.fn !== undefined) unit.complexity = 1;
  let last = -1;
  for (const branch of tags.filter(({ kind }) => kind === "branch")) {
    while ((units[last + 1]?.start ?? Number.POSITIVE_INFINITY) <= branch.start) last++;
    let unit = units[last];
    while (unit && !(unit.complexity && covers(unit, branch))) unit = units[unit.parent ?? -1];
    if (unit?.complexity) unit.complexity++;
  }
}

/** Marks the methods whose whole body is one call of a method on one of their object's members. */
export function markForwarding(units: readonly Unit[], flow: FlowFacts, text: string): void {
  const methods = units.filter(({ role, complexity = 1 }) => role === "method" && complexity === 1);
  if (methods.length === 0) return;
  const callsOf = groupBy(flow.calls, ({ fn }) => fn);
  const usesOf = groupBy(flow.uses, ({ fn }) => fn);
  for (const unit of methods) {
    const [call, ...others] = callsOf.get(unit.fn ?? -1) ?? [];
    if (!call || others.length > 0) continue;
    const { parameters, end } = itemAt(flow.functions, call.fn);
    const isAlone = usesOf.get(call.fn)?.every((use) => use.kind === "type" || covers(call, use));
    const { slot, fields } = pathOf(flow, call.callee);
    const [member, method] = [fields.slice(0, -1).join("."), fields.at(-1)];
    if (!isAlone || !member || !method || !isReceiver(flow, slot, call.fn) || !ENDING.test(text.slice(call.end, end)))
      continue;
    const given = call.arguments.map(({ place }) => place !== undefined && slotOf(flow, place));
    const isVerbatim = given.length === parameters.length && parameters.every(({ place }, at) => place === given[at]);
    unit.forwards = { member, isVerbatim: isVerbatim && method === unit.name };
  }
}

function isReceiver({ places, functions }: FlowFacts, slot: number, fn: FunctionId): boolean {
  const { kind, owner } = itemAt(places, slot);
  const isUnlisted = owner === fn && !itemAt(functions, fn).parameters.some(({ place }) => place === slot);
  return kind === "self" || (kind === "parameter" && isUnlisted);
}
