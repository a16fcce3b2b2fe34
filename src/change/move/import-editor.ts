// Adds and removes the bindings of one file's import statements.

import { covers } from "../../model/lines.js";
import type { Outline } from "../../outline/outline.js";
import type { Splice } from "../plan.js";
import { type Binding, type ImportStatement, WHOLE_MODULE } from "./statements.js";

const isNamed = ({ name }: Binding) => name !== WHOLE_MODULE;

export class ImportEditor {
  private readonly changed = new Map<ImportStatement, Binding[]>();
  /** `after` is the statement that it was split from. */
  private readonly added: { statement: ImportStatement; after?: ImportStatement }[] = [];
  private readonly blocks: string[] = [];

  constructor(
    private readonly outline: Outline,
    readonly statements: readonly ImportStatement[],
    private readonly print: (statement: ImportStatement) => string,
  ) {}

  remove(statement: ImportStatement, binding: Binding): void {
    this.changed.set(
      statement,
      this.bindingsOf(statement).filter((each) => each !== binding),
    );
  }

  /** Merges into an existing import of the same module if there is one. */
  add(statement: ImportStatement, after?: ImportStatement): void {
    const joins = (other: ImportStatement) =>
      other.module === statement.module &&
      Boolean(other.isReexport) === Boolean(statement.isReexport) &&
      Boolean(other.isRequire) === Boolean(statement.isRequire) &&
      other.indent === "" &&
      statement.indent === "" &&
      other.bindings.length > 0 &&
      [...other.bindings, ...statement.bindings].every(isNamed) &&
      other.bindings.every(({ isType }) => isType) === statement.bindings.every(({ isType }) => isType);
    const existing = this.statements.find(joins);
    const pending = this.added.find((each) => joins(each.statement));
    if (pending?.statement.bindings.some(({ local }) => local === statement.bindings[0]?.local)) return;
    if (existing) this.changed.set(existing, [...this.bindingsOf(existing), ...statement.bindings]);
    else if (pending)
      pending.statement = { ...pending.statement, bindings: [...pending.statement.bindings, ...statement.bindings] };
    else this.added.push({ statement, after });
  }

  /** Code that belongs below the imports. */
  addBlock(text: string): void {
    this.blocks.push(text);
  }

  splices(): Splice[] {
    const touched = new Set([...this.changed.keys(), ...this.added.flatMap(({ after }) => after ?? [])]);
    // `import a, b` is several statements in one span.
    const firsts = this.statements.filter(
      (each, index) =>
        each.start !== this.statements[index - 1]?.start && [...touched].some(({ start }) => start === each.start),
    );
    return [...firsts.map((first) => this.rewritten(first)), ...this.insertions()];
  }

  private bindingsOf(statement: ImportStatement): Binding[] {
    return this.changed.get(statement) ?? statement.bindings;
  }

  private rewritten({ start, end, indent }: ImportStatement): Splice {
    const { text, lines } = this.outline.file;
    const printed = this.statements
      .filter((each) => each.start === start)
      .flatMap((statement) => {
        const bindings = this.changed.get(statement);
        const isAlone = !this.statements.some((other) => other !== statement && other.start === start);
        const own =
          !bindings && isAlone ? statement.text : this.print({ ...statement, bindings: this.bindingsOf(statement) });
        const split = this.added.filter(({ after }) => after === statement).map((each) => this.print(each.statement));
        return bindings?.length === 0 ? split : [own, ...split];
      });
    if (printed.length > 0) return { start, end, text: printed.join(`\n${indent}`) };
    const [first, next] = [lines.startOf(lines.lineAt(start)), lines.startOf(lines.lineAt(end) + 1)];
    if (text.slice(first, start).trim() !== "") return { start, end, text: "" };
    const leavesGap = first === 0 && this.statements.every((other) => other.start === start) && this.added.length === 0;
    return { start: first, end: next + (leavesGap ? (/^\n*/.exec(text.slice(next))?.[0].length ?? 0) : 0), text: "" };
  }

  private insertions(): Splice[] {
    const { lines } = this.outline.file;
    const fresh = this.added.filter(({ after }) => !after).map(({ statement }) => statement);
    // Python requires `__future__` imports to come first.
    const first = fresh.filter(({ module }) => module === "__future__");
    const leading = this.leadingImports();
    const printed = (statements: ImportStatement[]) => statements.map((each) => `${this.print(each)}\n`).join("");
    const rest =
      printed(fresh.filter((each) => !first.includes(each))) + this.blocks.map((block) => `\n${block}\n`).join("");
    const at = (offset: number, text: string) => (text ? [{ start: offset, end: offset, text }] : []);
    const [top, last] = [leading[0], leading.at(-1)];
    if (top && last) {
      const lineEnd = lines.endOf(lines.lineAt(last.end));
      const below =
        lineEnd === this.outline.file.text.length ? at(lineEnd, rest && `\n${rest}`) : at(lineEnd + 1, rest);
      return [...at(lines.startOf(lines.lineAt(top.start)), printed(first)), ...below];
    }
    const all = printed(first) + rest;
    const start = this.startOfCode();
    return at(start, all && (start < this.outline.file.text.length ? `${all}\n` : all));
  }

  /** The top-level statements that are neither comments nor strings, such as a doc string or "use strict". */
  private code() {
    const { facts, file } = this.outline;
    return (facts?.statements ?? []).filter(
      (statement) =>
        !facts?.comments.some((comment) => covers(comment, statement)) &&
        !/^(#!|["'])/.test(file.text.slice(statement.start, statement.start + 2)),
    );
  }

  private leadingImports(): ImportStatement[] {
    const leading: ImportStatement[] = [];
    for (const { start } of this.code()) {
      const statement = this.statements.find((each) => each.start === start);
      if (!statement) break;
      if (!statement.isReexport) leading.push(statement);
    }
    return leading;
  }

  private startOfCode(): number {
    const { file, units } = this.outline;
    const [first] = this.code();
    if (!first) return file.text.length;
    const unit = units.find((each) => covers(first, each));
    return file.lines.startOf(Math.min(file.lines.lineAt(first.start), unit?.readLine ?? Number.POSITIVE_INFINITY));
  }
}
