// Divides code into statements and their bodies by indentation and braces, for code that the grammar cannot parse.
import type { Span } from "../../model/lines.js";

/** A declaration or statement, from the start of its first line to the end of its last. */
export interface Block extends Span {
  /** Its outermost bodies, without the lines that open and close them. */
  bodies: Span[];
  /** The ends of the bodies that lack their closing brace. */
  unclosed: number[];
}

interface CodeLine extends Span {
  indent: number;
  /** Without indentation and a trailing comment. */
  code: string;
  /** The index of the line after the body that it opens. */
  bodyEnd?: number;
  isClosed?: boolean;
}

const CONTINUES = /^(?:[)\]}>{.?|&=,]|:(?!:)|(?:else|elif|elsif|catch|finally|except|rescue|ensure|end|where)\b)/;
/** Annotations, template headers, and a return type on a line of its own. */
const LEADS_IN = /^(?:(?:@|#?\[|template\b).*[^;,}]|[\w *&]+)$/;

export class Layout {
  private readonly lines: CodeLine[];

  constructor(text: string, within: Span) {
    this.lines = codeLines(text, within);
    pairBraces(this.lines);
    pairByIndentation(this.lines);
  }

  /** The blocks that lie directly in a body, or in the whole text. */
  blocksIn({ start, end }: Span): Block[] {
    const blocks: Block[] = [];
    let [indent, leadsIn] = [0, false];
    for (let at = this.firstFrom(start), line = this.lines[at]; line && line.start < end; line = this.lines[at]) {
      let block = blocks.at(-1);
      if (!block || (line.indent <= indent && !leadsIn && !CONTINUES.test(line.code))) {
        block = { start: line.start, end: line.end, bodies: [], unclosed: [] };
        blocks.push(block);
        indent = line.indent;
      }
      const next = line.bodyEnd ?? at + 1;
      const last = this.lines[next - 1] ?? line;
      if (last !== line) block.bodies.push({ start: line.end, end: last.end });
      if (line.code.endsWith("{") && !line.isClosed) block.unclosed.push(last.end);
      block.end = last.end;
      leadsIn = line.indent <= indent && last === line && line.code !== "end" && LEADS_IN.test(line.code);
      at = next;
    }
    return blocks;
  }

  private firstFrom(offset: number): number {
    let [low, high] = [0, this.lines.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.lines[middle]?.start ?? offset) < offset) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

/** Comments and preprocessor lines stand at any indentation, so they are left out. */
function codeLines(text: string, { start, end }: Span): CodeLine[] {
  const pattern =
    /^[ \t]*(?:\/\*(?:[^*]|\*(?!\/))*(?:\*\/)?|\/\/.*|#(?:[ !].*|(?:if|el|end|def|undef|inc|pragma|region)(?:.*\\\r?\n)*.*))[ \t]*\r?$|^([ \t]*)(\S.*)/gm;
  return [...text.slice(start, end).matchAll(pattern)].flatMap(({ 0: whole, 1: indent = "", 2: code, index }) => {
    if (code === undefined) return [];
    const span = { start: start + index, end: start + index + whole.length };
    return { ...span, indent: indent.length, code: code.replace(/\s(?:\/\/|\/\*|# )[^"']*$/, "").trimEnd() };
  });
}

/** Pairs braces by their lines' indentation, so that a missing brace affects no other pair. */
function pairBraces(lines: readonly CodeLine[]): void {
  // The last line of a long header is indented further than its first, where the closing brace stands.
  const open: { line: CodeLine; headerIndent: number }[] = [];
  let headerIndent = 0;
  lines.forEach((line, at) => {
    const previous = lines[at - 1];
    if (!previous || /[;{}:]$/.test(previous.code) || line.indent < headerIndent) headerIndent = line.indent;
    if (line.code.startsWith("}")) {
      while ((open.at(-1)?.headerIndent ?? 0) > line.indent) open.pop();
      const opener = open.at(-1)?.line;
      if (opener && opener.indent >= line.indent) {
        opener.bodyEnd = at;
        opener.isClosed = true;
        open.pop();
      }
    }
    if (line.code.endsWith("{")) open.push({ line, headerIndent });
  });
}

/** Bodies without a closing brace: those that lost it, those after a colon, and those before an `end`. */
function pairByIndentation(lines: readonly CodeLine[]): void {
  const open: CodeLine[] = [];
  const closeTo = (indent: number, at: number, isEnd: boolean) => {
    for (let line = open.at(-1); line && line.indent >= indent; line = open.at(-1)) {
      if (/[:{]$/.test(line.code) || (isEnd && line.indent === indent)) line.bodyEnd ??= at;
      open.pop();
    }
  };
  lines.forEach((line, at) => {
    closeTo(line.indent, at, /^end\b/.test(line.code));
    open.push(line);
  });
  closeTo(0, lines.length, false);
}
