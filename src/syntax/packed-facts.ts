// Flow facts on their way between threads. Cloning them object by object costs as much as making them.
import { itemAt, remember } from "../model/collections.js";
import type { FileFacts } from "./facts.js";
import type { Argument, CallFact, FlowFacts, Move, Place, Use } from "./flow-facts.js";

type LongTable = "places" | "moves" | "uses" | "calls";

export interface PackedFacts extends Omit<FileFacts, "flow"> {
  flow: Omit<FlowFacts, LongTable>;
  /** The long tables, row by row. A word stands as its position in `words`. */
  numbers: Int32Array;
  words: string[];
}

const ABSENT = -1;

export function pack({ flow: { places, moves, uses, calls, ...flow }, ...rest }: FileFacts): PackedFacts {
  const numbers: number[] = [];
  const positions = new Map<string, number>();
  const word = (text: string | undefined) =>
    text === undefined ? ABSENT : remember(positions, text, () => positions.size);
  numbers.push(places.length);
  for (const { kind, name, base, owner, at, block, initial, closedAt, outlivesFunction } of places) {
    numbers.push(word(kind), word(name), base ?? ABSENT, owner, at, block ?? ABSENT, initial ? 1 : 0);
    if (initial) numbers.push(initial.start, initial.end);
    numbers.push(closedAt ?? ABSENT, outlivesFunction ? 1 : 0);
  }
  numbers.push(moves.length);
  for (const { kind, from, to, fn, at } of moves) numbers.push(word(kind), from, to, fn, at);
  numbers.push(uses.length);
  for (const { kind, place, fn, start, end } of uses) numbers.push(word(kind), place, fn, start, end);
  numbers.push(calls.length);
  for (const { start, end, fn, callee, nameAt, arguments: given, results, usage } of calls) {
    numbers.push(start, end, fn, callee, nameAt, given.length);
    for (const each of given)
      numbers.push(
        each.start,
        each.end,
        each.place ?? ABSENT,
        word(each.name),
        each.trailing ? 1 : 0,
        each.spread ? 1 : 0,
      );
    numbers.push(results.length, ...results, word(usage));
  }
  return { ...rest, flow, numbers: Int32Array.from(numbers), words: [...positions.keys()] };
}

export function unpack({ numbers, words, flow, ...rest }: PackedFacts): FileFacts {
  const reader = new Reader(numbers, words);
  const places = reader.rows(readPlace);
  const moves = reader.rows(readMove);
  const uses = reader.rows(readUse);
  const calls = reader.rows(readCall);
  return { ...rest, flow: { ...flow, places, moves, uses, calls } };
}

class Reader {
  private at = 0;

  constructor(
    private readonly numbers: Int32Array,
    private readonly words: readonly string[],
  ) {}

  number(): number {
    return this.numbers[this.at++] ?? ABSENT;
  }

  optional(): number | undefined {
    const number = this.number();
    return number === ABSENT ? undefined : number;
  }

  flag(): true | undefined {
    return this.number() === 1 || undefined;
  }

  word<Word extends string>(): Word {
    return itemAt(this.words, this.number()) as Word;
  }

  optionalWord(): string | undefined {
    const position = this.optional();
    return position === undefined ? undefined : this.words[position];
  }

  rows<Row>(read: (reader: Reader) => Row): Row[] {
    const rows = new Array<Row>(this.number());
    for (let index = 0; index < rows.length; index++) rows[index] = read(this);
    return rows;
  }
}

const readPlace = (reader: Reader): Place => ({
  kind: reader.word(),
  name: reader.word(),
  base: reader.optional(),
  owner: reader.number(),
  at: reader.number(),
  block: reader.optional(),
  initial: reader.flag() && { start: reader.number(), end: reader.number() },
  closedAt: reader.optional(),
  outlivesFunction: reader.flag(),
});

const readMove = (reader: Reader): Move => ({
  kind: reader.word(),
  from: reader.number(),
  to: reader.number(),
  fn: reader.number(),
  at: reader.number(),
});

const readUse = (reader: Reader): Use => ({
  kind: reader.word(),
  place: reader.number(),
  fn: reader.number(),
  start: reader.number(),
  end: reader.number(),
});

const readArgument = (reader: Reader): Argument => ({
  start: reader.number(),
  end: reader.number(),
  place: reader.optional(),
  name: reader.optionalWord(),
  trailing: reader.flag(),
  spread: reader.flag(),
});

const readResult = (reader: Reader) => reader.number();

const readCall = (reader: Reader): CallFact => ({
  start: reader.number(),
  end: reader.number(),
  fn: reader.number(),
  callee: reader.number(),
  nameAt: reader.number(),
  arguments: reader.rows(readArgument),
  results: reader.rows(readResult),
  usage: reader.word(),
});
