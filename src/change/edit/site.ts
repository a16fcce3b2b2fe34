// A unit's place in its file, with helpers for trying out edits there.
import type { Call } from "../../engine/call.js";
import type { Span } from "../../model/lines.js";
import type { Located } from "../../outline/lookup/in-workspace.js";
import type { Outline } from "../../outline/outline.js";
import { syntaxOutline } from "../../outline/outline-of.js";
import type { Unit } from "../../syntax/facts.js";
import type { SourceFile } from "../../workspace/source-file.js";
import { type Splice, withSplices } from "../plan.js";
import { indentOf, reindented } from "./indent.js";

export class EditSite {
  readonly file: SourceFile;
  readonly outline: Outline;
  readonly unit: Unit;
  /** What `read_symbol` shows, without surrounding whitespace. */
  readonly body: Span;
  readonly indent: string;
  /** Other code on its first and last lines, such as the call around a callback. */
  readonly prefix: string;
  readonly suffix: string;

  constructor(
    readonly call: Call,
    { outline, unit }: Located,
  ) {
    this.outline = outline;
    this.unit = unit;
    this.file = outline.file;
    const { lines, text } = this.file;
    this.indent = indentOf(lines.slice(unit.readLine));
    const start = lines.startOf(unit.readLine) + this.indent.length;
    this.body = { start, end: start + text.slice(start, lines.endOf(unit.endLine)).trimEnd().length };
    const before = text.slice(lines.startOf(unit.startLine), unit.start).trim();
    const isComment = outline.facts?.comments.some(
      ({ start, end }) => end <= unit.start && text.slice(start, end).trim() === before,
    );
    this.prefix = isComment ? "" : before;
    this.suffix = text.slice(unit.end, this.body.end).trim();
  }

  get name(): string {
    return `${this.unit.handle} in ${this.file.path}`;
  }

  textOf({ start, end }: Span): string {
    return this.file.text.slice(start, end);
  }

  /** Replaces a span with `text`, re-indented to the span's first line or to `indent`. */
  async splice({ start, end }: Span, text: string, indent?: string): Promise<Splice> {
    const { lines } = this.file;
    const surroundings = lines.slice(this.unit.readLine, this.unit.endLine);
    const place = { start, end, surroundings, indent: indent ?? indentOf(lines.slice(lines.lineAt(start))) };
    return { start, end, text: await reindented(this.call, this.file, place, text) };
  }

  outlineAfter(splices: readonly Splice[]): Promise<Outline> {
    return syntaxOutline(this.call, withSplices(this.file, splices));
  }

  addsNoErrors({ facts }: Outline): boolean {
    return (facts?.errors.length ?? 0) <= (this.outline.facts?.errors.length ?? 0);
  }

  /** The first variant of an edit that adds no parse error. If all do, returns the first, for the gate to reject. */
  async firstThatParses(first: Splice[], ...others: Splice[][]): Promise<Splice[]> {
    for (const splices of others.length > 0 ? [first, ...others] : []) {
      if (this.addsNoErrors(await this.outlineAfter(splices))) return splices;
    }
    return first;
  }

  /** The blank lines above and below its body. */
  get gaps(): { above: string; below: string } {
    const { text, lines } = this.file;
    const above = text.slice(text.slice(0, this.body.start).trimEnd().length, lines.startOf(this.unit.readLine));
    const below = /^[ \t]*\n((?:[ \t]*\n)*)/.exec(text.slice(this.body.end))?.[1] ?? "";
    return { above: above.length === lines.startOf(this.unit.readLine) ? above : above.replace(/^.*\n/, ""), below };
  }
}

/** Without the blank lines around it. Its first line keeps its indentation. */
export const trimmedLines = (text: string): string => text.replace(/^(?:[ \t]*\n)+/, "").trimEnd();
