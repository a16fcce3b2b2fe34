import { remember } from "../../model/collections.js";
import { detached, TERM_COUNTS, termsOfText } from "./terms.js";

/** Matches every identifier and a little more, and is much faster than the exact Unicode pattern. */
const ROUGH_WORD = /[A-Za-z_\u00aa-\uffff][\w\u00aa-\uffff]*/g;
const REMEMBERED_WORDS = 50_000;
/** For each count up to the highest, its position in `TERM_COUNTS`. */
const GROUP_OF_COUNT = Array.from({ length: Math.max(...TERM_COUNTS) + 1 }, (_, times) =>
  TERM_COUNTS.findLastIndex((least) => least <= times),
);

interface Counter {
  term: string;
  times: number;
}

/** Counts the terms of one unit after another. Files share most of their words, so each is split and stemmed once. */
export class TermTally {
  private readonly ofWord = new Map<string, Counter[]>();
  private readonly ofTerm = new Map<string, Counter>();
  private counted: Counter[] = [];

  /** Gives how many terms the text has. */
  add(text: string, times: number): number {
    let length = 0;
    for (const word of text.match(ROUGH_WORD) ?? []) {
      const counters = this.ofWord.get(word) ?? this.learn(detached(word));
      for (const counter of counters) {
        if (counter.times === 0) this.counted.push(counter);
        counter.times += times;
      }
      length += counters.length;
    }
    return length;
  }

  /** Returns the terms grouped by `TERM_COUNTS`, and resets the counts. */
  take(): string[] {
    const groups = TERM_COUNTS.map((): string[] => []);
    for (const counter of this.counted) {
      groups[GROUP_OF_COUNT[counter.times] ?? TERM_COUNTS.length - 1]?.push(counter.term);
      counter.times = 0;
    }
    this.counted = [];
    if (this.ofWord.size > REMEMBERED_WORDS) this.forget();
    return groups.map((terms) => terms.join(" "));
  }

  private learn(word: string): Counter[] {
    const counters = termsOfText(word).map((term) => remember(this.ofTerm, term, () => ({ term, times: 0 })));
    this.ofWord.set(word, counters);
    return counters;
  }

  private forget(): void {
    this.ofWord.clear();
    this.ofTerm.clear();
  }
}
