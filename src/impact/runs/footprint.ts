// Which functions of one file a test ran.
import { groupBy } from "../../model/collections.js";
import type { Unit } from "../../syntax/facts.js";
import { splitHandle } from "../../syntax/handles.js";
import type { FileTrace, NamedFunction } from "./tracers.js";

export const RAN = "+";
export const IDLE = "-";
export const UNKNOWN = "?";
export type State = typeof RAN | typeof IDLE | typeof UNKNOWN;

export interface Footprint {
  path: string;
  /** The place of each function in `states`, by `keyOfFunction`. */
  functions: ReadonlyMap<string, number>;
  states: string;
}

/** Functions with the same path share a state, since the hash that tells them apart changes with their text. */
export const keyOfFunction = ({ handle }: Pick<Unit, "handle">): string => splitHandle(handle).path;

export function stateIn(footprint: Footprint | undefined, unit: Unit): State {
  const state = footprint?.states[footprint.functions.get(keyOfFunction(unit)) ?? -1];
  return state === RAN || state === IDLE ? state : UNKNOWN;
}

export function footprintOf(path: string, units: readonly Unit[], traces: readonly FileTrace[]): Footprint {
  const byTrace = traces.map((trace) => {
    const states = "lines" in trace ? byLines(units, trace.lines) : byNames(units, trace.functions);
    // V8 does not list the functions inside one that never ran.
    for (const unit of units) {
      const parent = units[unit.parent ?? -1];
      const isInIdle = parent && states.get(parent) === IDLE && unit.start > parent.nameAt;
      if (isInIdle && states.get(unit) !== RAN) states.set(unit, IDLE);
    }
    return states;
  });
  const twins = groupBy(units.filter(isFunction), keyOfFunction);
  const states = [...twins.values()].map((alike) =>
    combined(alike.flatMap((unit) => byTrace.map((each) => each.get(unit) ?? UNKNOWN))),
  );
  return { path, functions: new Map([...twins.keys()].map((key, at) => [key, at])), states: states.join("") };
}

const isFunction = ({ fn }: Unit) => fn !== undefined;

const combined = (states: readonly State[]): State =>
  states.includes(RAN) ? RAN : states.includes(UNKNOWN) ? UNKNOWN : IDLE;

function byLines(units: readonly Unit[], lines: readonly number[]): Map<Unit, State> {
  const ran = ({ startLine, endLine }: Unit) => lines.some((line) => startLine <= line && line <= endLine);
  return new Map(units.filter(isFunction).map((unit) => [unit, ran(unit) ? RAN : IDLE]));
}

/** Functions of one name pair in order if both sides have as many. A callback has no name that V8 knows. */
function byNames(units: readonly Unit[], functions: readonly NamedFunction[]): Map<Unit, State> {
  const reported = groupBy(functions, ({ name }) => plainName(name));
  const nameOf = (unit: Unit) => plainName((unit.isConstructor ? units[unit.parent ?? -1] : unit)?.name ?? "");
  const named = units.filter((unit) => isFunction(unit) && (unit.category === "symbol" || isStored(unit)));
  const states = new Map<Unit, State>();
  for (const [name, alike] of groupBy(named, nameOf)) {
    const runs = (name === "" ? undefined : reported.get(name))?.map(({ ran }) => ran) ?? [];
    const isNoneRun = runs.length > alike.length && !runs.includes(true);
    for (const [at, unit] of alike.entries()) {
      if (runs.length === alike.length) states.set(unit, runs[at] ? RAN : IDLE);
      else if (isNoneRun) states.set(unit, IDLE);
    }
  }
  return states;
}

const isStored = ({ kind }: Unit) => kind === "object_property_callback" || kind === "assigned_closure";

/** Without `get `, an owner, or the underscores and digits that compilers add to keep names apart. */
const plainName = (name: string) => name.replace(/^.*[ .]/s, "").replace(/^[_#]+|\d+$/g, "");
