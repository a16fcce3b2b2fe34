// Assigns the words of a file to its units, for search.
import { itemAt } from "../../model/collections.js";
import type { Unit } from "../facts.js";
import type { TermTally } from "./term-tally.js";

/** The weight of a word in the unit's name, and in the name of its type. */
const NAME_COUNT = 4;
const OWNER_COUNT = 2;

export interface UnitTerms {
  position: number;
  /** How many terms its text has. */
  length: number;
  /** For each of `TERM_COUNTS`, the terms that occur so often. */
  byCount: string[];
}

/** Text belongs to the innermost unit around it, and to the outermost named function as well. */
export function termsOfUnits(
  units: readonly Unit[],
  text: string,
  startOfLine: (line: number) => number,
  tally: TermTally,
): UnitTerms[] {
  const startOf = (unit: Unit) => (unit.readLine < unit.startLine ? startOfLine(unit.readLine) : unit.start);
  return [...holesByUnit(units)].map(([position, holes]) => {
    const unit = itemAt(units, position);
    let [length, from] = [0, startOf(unit)];
    for (const hole of holes) {
      length += tally.add(text.slice(from, startOf(hole)), 1) + tally.add(hole.name, 1);
      from = Math.max(from, hole.end);
    }
    length += tally.add(text.slice(from, unit.end), 1);
    tally.add(unit.name, NAME_COUNT);
    tally.add(unit.owner ?? units[unit.parent ?? -1]?.name ?? "", OWNER_COUNT);
    return { position, length, byCount: tally.take() };
  });
}

/** For each searchable unit, the nested units whose text is left out of its own. */
function holesByUnit(units: readonly Unit[]): Map<number, Unit[]> {
  const holes = new Map<number, Unit[]>();
  const listedAround: (number | undefined)[] = [];
  const isInFunction: boolean[] = [];
  const keepsAll = new Set<number>();
  units.forEach((unit, position) => {
    const outer = unit.parent === undefined ? undefined : listedAround[unit.parent];
    const isNested = isInFunction[unit.parent ?? -1] ?? false;
    const isFunction = unit.category === "symbol" && (unit.role === "function" || unit.role === "method");
    isInFunction[position] = isNested || isFunction;
    listedAround[position] = unit.minor ? outer : position;
    if (unit.minor) return;
    holes.set(position, []);
    if (isFunction && !isNested) keepsAll.add(position);
    if (outer !== undefined && !keepsAll.has(outer)) holes.get(outer)?.push(unit);
  });
  return holes;
}
