// Which units hold a line. A file can have a finding in each of thousands of units, so no question scans them all.
import { remember } from "../model/collections.js";
import type { Unit } from "../syntax/facts.js";

const UNITS_A_LEAF = 16;

/** The units at positions `from` up to `to`, and the lines that they reach over. */
interface Run {
  from: number;
  to: number;
  first: number;
  last: number;
  halves?: [Run, Run];
}

const runs = new WeakMap<readonly Unit[], Run>();

/** In their own order. A unit's lines start at its doc comment. */
export function unitsOnLine<U extends Unit>(units: readonly U[], line: number): U[] {
  const found: U[] = [];
  const visit = ({ from, to, first, last, halves }: Run) => {
    if (line < first || last < line) return;
    if (halves) halves.forEach(visit);
    else found.push(...units.slice(from, to).filter(({ readLine, endLine }) => readLine <= line && line <= endLine));
  };
  visit(remember(runs, units, () => runOf(units, 0, units.length)));
  return found;
}

function runOf(units: readonly Unit[], from: number, to: number): Run {
  if (to - from <= UNITS_A_LEAF) {
    const some = units.slice(from, to);
    const first = Math.min(...some.map(({ readLine }) => readLine));
    return { from, to, first, last: Math.max(...some.map(({ endLine }) => endLine)) };
  }
  const middle = (from + to) >> 1;
  const [a, b] = [runOf(units, from, middle), runOf(units, middle, to)];
  return { from, to, first: Math.min(a.first, b.first), last: Math.max(a.last, b.last), halves: [a, b] };
}
