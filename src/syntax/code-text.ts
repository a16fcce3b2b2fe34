// Source text with comments and spacing normalised, so that neither changes the result of a rule that reads it.
import type { Span } from "../model/lines.js";

const LONGEST_WORD = 20;

/** Collapses white space, and removes it inside brackets and before commas. An array's hole keeps its space. */
export const tidy = (code: string): string =>
  code.replace(/\s+/g, " ").replace(/(?<=[([]) | (?=[)\]])|(?<!,) (?=,)/g, "");

export class CodeText {
  /** The source with its comments replaced by spaces, so that offsets stay valid. */
  readonly text: string;

  constructor(source: string, comments: readonly Span[]) {
    let text = "";
    for (const { start, end } of comments.toSorted((a, b) => a.start - b.start)) {
      if (end > text.length) text = (text + source.slice(text.length, start)).padEnd(end);
    }
    this.text = text + source.slice(text.length);
  }

  spell({ start, end }: Span): string {
    return tidy(this.text.slice(start, end));
  }

  /** Ends with the last token before an offset. */
  before(offset: number): string {
    return this.text.slice(0, offset).trimEnd().slice(-LONGEST_WORD);
  }

  from(offset: number): string {
    return this.text.slice(offset);
  }
}
