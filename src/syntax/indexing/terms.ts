// The words by which search finds a unit.
import { stemmer } from "stemmer";
import { itemAt, remember } from "../../model/collections.js";
import { wordsOf } from "../../model/text.js";
import type { Unit } from "../facts.js";

/** A term is stored once a unit, under the highest of these that its count reaches. */
export const TERM_COUNTS = [1, 2, 3, 5, 8, 13, 21] as const;

const IDENTIFIER = /[\p{L}_][\p{L}\p{M}\p{N}_]*/gu;
const LONGEST_IDENTIFIER = 64;
/** How many times a word counts that stands in the unit's name, and in the name of its type. */
const NAME_COUNT = 4;
const OWNER_COUNT = 2;

export interface UnitTerms {
  position: number;
  /** How many terms its text has. */
  length: number;
  /** For each of `TERM_COUNTS`, the terms that occur so often. */
  byCount: string[];
}

export function identifiersIn(text: string): string[] {
  return text.match(IDENTIFIER) ?? [];
}

/** A name without its case and punctuation, which every tokenizer takes as one word. */
export function keyOfName(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "") || "0";
}

/** The stems of an identifier's words, and the whole of it where it has several. */
export function termsOfIdentifier(identifier: string): string[] {
  if (identifier.length > LONGEST_IDENTIFIER) return [];
  const words = wordsOf(identifier);
  const stems = words.filter((word) => word.length > 1).map((word) => stemmer(word));
  return words.length > 1 ? [...stems, words.join("")] : stems;
}

export function termsOfText(text: string): string[] {
  return identifiersIn(text).flatMap(termsOfIdentifier);
}

/** Text belongs to the innermost unit around it, and to the outermost named function as well. */
export function termsOfUnits(units: readonly Unit[], text: string, startOfLine: (line: number) => number): UnitTerms[] {
  const known = new Map<string, string[]>();
  const add = (counts: Map<string, number>, part: string, times: number) => {
    let length = 0;
    for (const identifier of identifiersIn(part)) {
      for (const term of remember(known, identifier, () => termsOfIdentifier(identifier))) {
        counts.set(term, (counts.get(term) ?? 0) + times);
        length++;
      }
    }
    return length;
  };
  const startOf = (unit: Unit) => (unit.readLine < unit.startLine ? startOfLine(unit.readLine) : unit.start);
  return [...holesByUnit(units)].map(([position, holes]) => {
    const unit = itemAt(units, position);
    const counts = new Map<string, number>();
    let [length, from] = [0, startOf(unit)];
    for (const hole of holes) {
      length += add(counts, text.slice(from, startOf(hole)), 1) + add(counts, hole.name, 1);
      from = Math.max(from, hole.end);
    }
    length += add(counts, text.slice(from, unit.end), 1);
    add(counts, unit.name, NAME_COUNT);
    add(counts, unit.owner ?? units[unit.parent ?? -1]?.name ?? "", OWNER_COUNT);
    return { position, length, byCount: groupByCount(counts) };
  });
}

/** For each unit that search lists, the units inside it whose text is not its own. */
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

function groupByCount(counts: ReadonlyMap<string, number>): string[] {
  const groups = TERM_COUNTS.map((): string[] => []);
  for (const [term, times] of counts) groups[TERM_COUNTS.findLastIndex((least) => least <= times)]?.push(term);
  return groups.map((terms) => terms.join(" "));
}
