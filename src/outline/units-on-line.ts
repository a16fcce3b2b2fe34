// Finds the units that contain a line. Uses an interval tree, since a file can have thousands of units and findings.
import { remember } from "../model/collections.js";
import type { Unit } from "../syntax/facts.js";

const UNITS_PER_LEAF = 16;

/** A tree node: the units from index `from` up to `to`, and the lines that they span. */
interface IntervalNode {
  from: number;
  to: number;
  first: number;
  last: number;
  halves?: [IntervalNode, IntervalNode];
}

const trees = new WeakMap<readonly Unit[], IntervalNode>();

/** In source order. A unit's lines include its doc comment. */
export function unitsOnLine<U extends Unit>(units: readonly U[], line: number): U[] {
  const found: U[] = [];
  const visit = ({ from, to, first, last, halves }: IntervalNode) => {
    if (line < first || last < line) return;
    if (halves) halves.forEach(visit);
    else found.push(...units.slice(from, to).filter(({ readLine, endLine }) => readLine <= line && line <= endLine));
  };
  visit(remember(trees, units, () => buildTree(units, 0, units.length)));
  return found;
}

function buildTree(units: readonly Unit[], from: number, to: number): IntervalNode {
  if (to - from <= UNITS_PER_LEAF) {
    const some = units.slice(from, to);
    const first = Math.min(...some.map(({ readLine }) => readLine));
    return { from, to, first, last: Math.max(...some.map(({ endLine }) => endLine)) };
  }
  const middle = (from + to) >> 1;
  const [a, b] = [buildTree(units, from, middle), buildTree(units, middle, to)];
  return { from, to, first: Math.min(a.first, b.first), last: Math.max(a.last, b.last), halves: [a, b] };
}
