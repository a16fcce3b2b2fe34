// Facts as bytes, for another thread or the disk. Cloning the flow facts object by object costs as much as making them.
import { deserialize, serialize } from "node:v8";
import { itemAt } from "../model/collections.js";
import type { FileFacts } from "./facts.js";
import type { Argument, CallFact, FlowFacts, Move, Place, Use } from "./flow-facts.js";

type LongTable = "places" | "moves" | "uses" | "calls";

interface PackedFacts extends Omit<FileFacts, "flow"> {
  flow: Omit<FlowFacts, LongTable | "controls">;
  /** As JSON, which is read faster than small objects are cloned. */
  controls: string;
  /** The large tables, row by row. A string is stored as its index in `words`. */
  numbers: Int32Array;
  words: string[];
}

const ABSENT = -1;

export function pack({ flow: { places, moves, uses, calls, controls, ...flow }, ...rest }: FileFacts): Uint8Array {
  const writer = new Writer();
  writer.rows(places, writePlace);
  writer.rows(moves, writeMove);
  writer.rows(uses, writeUse);
  writer.rows(calls, writeCall);
  const [numbers, words] = [new Int32Array(writer.numbers), [...writer.positions.keys()]];
  return serialize({ ...rest, flow, controls: JSON.stringify(controls), numbers, words } satisfies PackedFacts);
}

export function unpack(bytes: Uint8Array): FileFacts {
  const { numbers, words, flow, controls, ...rest }: PackedFacts = deserialize(bytes);
  const reader = new Reader(numbers, words);
  const places = reader.rows(readPlace);
  const moves = reader.rows(readMove);
  const uses = reader.rows(readUse);
  const calls = reader.rows(readCall);
  return { ...rest, flow: { ...flow, places, moves, uses, calls, controls: JSON.parse(controls) } };
}

class Writer {
  readonly numbers: number[] = [];
  readonly positions = new Map<string, number>();

  word(text: string | undefined): number {
    if (text === undefined) return ABSENT;
    return this.positions.get(text) ?? this.positions.set(text, this.positions.size).size - 1;
  }

  rows<Row>(rows: readonly Row[], write: (row: Row, writer: Writer) => void): void {
    this.numbers.push(rows.length);
    for (const row of rows) write(row, this);
  }
}

function writePlace(place: Place, writer: Writer): void {
  const { kind, name, base = ABSENT, owner, at, block = ABSENT, initial, closedAt = ABSENT, outlivesFunction } = place;
  writer.numbers.push(writer.word(kind), writer.word(name), base, owner, at, block, initial ? 1 : 0);
  if (initial) writer.numbers.push(initial.start, initial.end);
  writer.numbers.push(closedAt, outlivesFunction ? 1 : 0, writer.word(place.reference));
  writer.numbers.push(place.isPointer ? 1 : 0, place.isFirstElement ? 1 : 0);
}

function writeMove({ kind, from, to, fn, at, end }: Move, writer: Writer): void {
  writer.numbers.push(writer.word(kind), from, to, fn, at, end);
}

function writeUse({ kind, place, fn, start, end, isAddress }: Use, writer: Writer): void {
  writer.numbers.push(writer.word(kind), place, fn, start, end, isAddress ? 1 : 0);
}

function writeArgument({ start, end, place = ABSENT, name, trailing, spread }: Argument, writer: Writer): void {
  writer.numbers.push(start, end, place, writer.word(name), trailing ? 1 : 0, spread ? 1 : 0);
}

function writeCall(
  { start, end, fn, callee, nameAt, arguments: given, results, usage, constructs, isVoided }: CallFact,
  writer: Writer,
): void {
  writer.numbers.push(start, end, fn, callee, nameAt);
  writer.rows(given, writeArgument);
  writer.numbers.push(results.length, ...results, writer.word(usage), constructs ? 1 : 0, isVoided ? 1 : 0);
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

  optionalWord<Word extends string>(): Word | undefined {
    const position = this.optional();
    return position === undefined ? undefined : (this.words[position] as Word);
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
  reference: reader.optionalWord(),
  isPointer: reader.flag(),
  isFirstElement: reader.flag(),
});

const readMove = (reader: Reader): Move => ({
  kind: reader.word(),
  from: reader.number(),
  to: reader.number(),
  fn: reader.number(),
  at: reader.number(),
  end: reader.number(),
});

const readUse = (reader: Reader): Use => ({
  kind: reader.word(),
  place: reader.number(),
  fn: reader.number(),
  start: reader.number(),
  end: reader.number(),
  isAddress: reader.flag(),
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
  constructs: reader.flag(),
  isVoided: reader.flag(),
});
