/** 1-based. Columns count UTF-16 units. */
export interface Position {
  line: number;
  column: number;
}

/** Offsets into a text, in UTF-16 units. `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

export const covers = (outer: Span, inner: Span): boolean => outer.start <= inner.start && inner.end <= outer.end;
export const holds = (span: Span, offset: number): boolean => span.start <= offset && offset < span.end;

/** Converts between offsets and 1-based lines of a text whose lines end in LF. */
export class Lines {
  /** A final newline does not start another line. An empty text has one line. */
  readonly count: number;
  private readonly starts = [0];

  constructor(private readonly text: string) {
    for (let at = text.indexOf("\n"); at !== -1; at = text.indexOf("\n", at + 1)) this.starts.push(at + 1);
    this.count = text.endsWith("\n") ? this.starts.length - 1 : this.starts.length;
  }

  lineAt(offset: number): number {
    let low = 1;
    let high = this.starts.length;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.startOf(middle) <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  positionAt(offset: number): Position {
    const line = this.lineAt(offset);
    return { line, column: offset - this.startOf(line) + 1 };
  }

  offsetAt({ line, column }: Position): number {
    return Math.min(this.startOf(line) + column - 1, this.endOf(line));
  }

  startOf(line: number): number {
    return this.starts[line - 1] ?? this.text.length;
  }

  /** The offset of the line's newline, or of the end of the text. */
  endOf(line: number): number {
    return (this.starts[line] ?? this.text.length + 1) - 1;
  }

  /** Whole lines, without the last newline. */
  slice(first: number, last = first): string {
    return this.text.slice(this.startOf(first), this.endOf(last));
  }
}
