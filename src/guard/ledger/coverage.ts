// Locates what an agent has read in the current text of a file. Whitespace and punctuation are ignored, so a passage is
// still found after lines shift or a formatter runs, but not where its text has changed.
import { itemAt } from "../../model/collections.js";
import type { SourceFile } from "../../workspace/source-file.js";
import { type Finder, type Fingerprint, type Hasher, withoutLayout } from "./fingerprint.js";
import type { HashedPassage } from "./records.js";

/** A match this long is accepted anywhere in the file. */
const DISTINCT_CHARACTERS = 40;
/** A shorter match is accepted just after the previous one. */
const NEARBY = { characters: 16, lines: 10, reach: 600 };

/** Lines `first` to before `next` of a passage, found from `start` to before `end` in the file. */
interface Run {
  first: number;
  next: number;
  start: number;
  end: number;
}

const lengthOf = ({ start, end }: Run) => end - start;

/** Which lines of a file were seen. */
export class Coverage {
  private readonly text: string;
  /** Where each line starts in `text`, and where the last one ends. */
  private readonly starts = [0];
  private readonly seen: Uint8Array;
  private readonly finder: Finder;

  constructor(file: SourceFile, passages: readonly HashedPassage[], hasher: Hasher) {
    const lines = file.text.split("\n").map(withoutLayout);
    for (const [index, line] of lines.entries()) this.starts.push(itemAt(this.starts, index) + line.length);
    this.text = lines.join("");
    this.seen = new Uint8Array(this.text.length);
    this.finder = hasher.finderIn(this.text);
    for (const passage of passages) this.place(passage);
  }

  has(line: number): boolean {
    const [start, end] = [this.startOf(line), this.startOf(line + 1)];
    if (start < end) return !this.seen.subarray(start, end).includes(0);
    // A blank or punctuation-only line counts as read if the text beside it was.
    return this.text === "" || this.seen[start - 1] === 1 || this.seen[start] === 1;
  }

  private startOf(line: number): number {
    return this.starts[line - 1] ?? this.text.length;
  }

  private place({ lines, line }: HashedPassage): void {
    const expected = line === undefined ? undefined : this.startOf(line);
    let last: Run | undefined;
    for (let first = 0; first < lines.length; first++) {
      // Prefer to continue nearby. Otherwise a changed line could match an unchanged copy elsewhere.
      const resumed = last?.next === first ? this.nearby(lines, last) : undefined;
      const run = resumed ?? this.anywhere(lines, first, last?.end ?? expected);
      if (!run) continue;
      this.seen.fill(1, run.start, run.end);
      this.placeSkipped(lines.slice(last?.next ?? 0, run.first), run.start, last?.end ?? 0);
      last = run;
      first = run.next - 1;
    }
  }

  private runAt(lines: readonly Fingerprint[], first: number, start: number): Run {
    let [next, end] = [first, start];
    while (next < lines.length && this.finder.occursAt(itemAt(lines, next), end)) end += itemAt(lines, next++)[0];
    return { first, next, start, end };
  }

  private runsFrom(lines: readonly Fingerprint[], first: number, from = 0, to = this.text.length): Run[] {
    return this.finder.offsetsOf(itemAt(lines, first), from, to).map((at) => this.runAt(lines, first, at));
  }

  private nearby(lines: readonly Fingerprint[], { next, end }: Run): Run | undefined {
    const endsPassage = (run: Run) => run.next === lines.length && run.first <= next + 1;
    return lines
      .slice(next, next + NEARBY.lines)
      .flatMap((_, skipped) => this.runsFrom(lines, next + skipped, end, end + NEARBY.reach))
      .filter((run) => lengthOf(run) >= NEARBY.characters || endsPassage(run))
      .sort((a, b) => a.start - b.start)[0];
  }

  private anywhere(lines: readonly Fingerprint[], first: number, expected: number | undefined): Run | undefined {
    const runs = this.runsFrom(lines, first);
    const distance = ({ start }: Run) => Math.abs(start - (expected ?? 0));
    const [best, second] = runs.sort((a, b) => b.next - a.next || distance(a) - distance(b));
    if (!best || (expected === undefined && second?.next === best.next)) return undefined;
    const opensPassage = first === 0 && (best.next === lines.length || !second);
    return opensPassage || lengthOf(best) >= DISTINCT_CHARACTERS ? best : undefined;
  }

  /** Marks lines that were too short to match alone, if they appear in order just before a match. */
  private placeSkipped(lines: readonly Fingerprint[], before: number, after: number): void {
    const from = Math.max(after, before - NEARBY.reach);
    let to = before;
    for (const line of lines.toReversed()) {
      const at = this.finder.offsetsOf(line, from, to).at(-1);
      if (at === undefined) continue;
      to = at;
      this.seen.fill(1, to, to + line[0]);
    }
  }
}
