// Decides which of a function's branches one call can take, given its arguments.
import type { PlaceId } from "../../syntax/flow-facts.js";
import { constantOf, optionOf } from "../values/constants.js";
import { accessPathOf, isReassigned } from "../values/definitions.js";
import { type CallSite, type FunctionValue, isFunction } from "../values/graph.js";
import { factOf } from "./conditions.js";
import type { Event } from "./control-flow.js";
import { conditionsAt } from "./dominators.js";

/** Whether a call's flags, options and callbacks lead to an event or exclude it. `undefined` if they leave it open. */
export function isReachedBy(site: CallSite, target: FunctionValue, event: Event): boolean | undefined {
  const conditions = target.fact.parameters.length === 0 ? [] : conditionsAt(target, event);
  const truths = conditions.map((each) => {
    const fact = factOf(target.file, each);
    const truth = fact && fact.equals === undefined ? truthAt(site, target, fact.place) : undefined;
    return truth === undefined ? undefined : truth === fact?.holds;
  });
  return truths.includes(false) ? false : truths.includes(undefined) ? undefined : truths[0];
}

/** The truth of a parameter, or of one of its members, if the call decides it. */
function truthAt({ file, call }: CallSite, { file: home, fact }: FunctionValue, place: PlaceId): boolean | undefined {
  const { slot, fields } = accessPathOf(home, place);
  const [option, deeper] = fields;
  const position = fact.parameters.findIndex((each) => each.place === slot);
  if (position < 0 || deeper || isReassigned(home, slot) || call.arguments.some(({ spread }) => spread))
    return undefined;
  const given = call.arguments[position];
  if (option) {
    const value = given ? optionOf(file, given, option) : "absent";
    return value === "unknown" ? undefined : value === true;
  }
  const { initial } = home.place(slot);
  const constant = given ? constantOf(file, given) : initial ? constantOf(home, initial) : null;
  return constant === undefined ? file.valuesOf(given?.place ?? -1).some(isFunction) || undefined : Boolean(constant);
}
