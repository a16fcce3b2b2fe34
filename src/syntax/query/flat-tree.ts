import type { Node } from "web-tree-sitter";
import type { Span } from "../../model/lines.js";
import type { Runtime } from "../runtime.js";
import { readCheckedNodes } from "./layout-check.js";
import { ERROR_TYPE, type NodeSink } from "./node-reader.js";

/** Nodes are numbered in source order, outer ones first. The root is nobody's child or sibling, so its 0 means none. */
export type NodeId = number;
export const NONE: NodeId = 0;

const [TYPE, FIELD, START, END, PARENT, PREVIOUS, NEXT, EXTRA] = [0, 1, 2, 3, 4, 5, 6, 7];
const [LAST_CHILD, CHILD_TYPES, CHILD_FIELDS, COLUMNS] = [8, 9, 10, 11];

/** Bit masks of node types and fields. Several ids share each bit, so only an absence is certain. */
export interface ChildMasks {
  types: number;
  fields: number;
}

export const bitOf = (id: number): number => 1 << (id % 32);

/** A syntax tree copied out of WASM in one walk, so that reading it costs no further call. */
export class FlatTree {
  readonly size: number;
  private readonly table: Int32Array;

  constructor(
    runtime: Runtime,
    readonly root: Node,
    /** What was parsed. */
    readonly text: string,
    /** For each type, whether its nodes are named. */
    private readonly namedTypes: readonly boolean[],
  ) {
    this.size = root.descendantCount;
    this.table = new Int32Array((this.size + 1) * COLUMNS);
    readCheckedNodes(runtime, root, new TableWriter(this.table));
  }

  type(node: NodeId): number {
    return this.cell(node, TYPE);
  }

  typeName(node: NodeId): string {
    return this.root.tree.language.types[this.type(node)] ?? "ERROR";
  }

  /** The field of its parent that it fills, or 0. */
  field(node: NodeId): number {
    return this.cell(node, FIELD);
  }

  start(node: NodeId): number {
    return this.cell(node, START);
  }

  end(node: NodeId): number {
    return this.cell(node, END);
  }

  span(node: NodeId): Span {
    return { start: this.start(node), end: this.end(node) };
  }

  /** Its text, with a space in place of each node of the `skipped` types. */
  textWithout(node: NodeId, skipped: ReadonlySet<number>): string {
    const end = this.end(node);
    let [text, from] = ["", this.start(node)];
    for (let inner = node + 1; inner < this.size && this.start(inner) < end; inner++) {
      if (!skipped.has(this.type(inner)) || this.start(inner) < from) continue;
      text += `${this.text.slice(from, this.start(inner))} `;
      from = this.end(inner);
    }
    return text + this.text.slice(from, end);
  }

  isNamed(node: NodeId): boolean {
    const type = this.type(node);
    return type === ERROR_TYPE || this.namedTypes[type] === true;
  }

  /** Named, and not an extra such as a comment. */
  isSubstantial(node: NodeId): boolean {
    return this.isNamed(node) && this.cell(node, EXTRA) === 0;
  }

  mayHaveChildren(node: NodeId, { types, fields }: ChildMasks): boolean {
    return (types & ~this.cell(node, CHILD_TYPES)) === 0 && (fields & ~this.cell(node, CHILD_FIELDS)) === 0;
  }

  parent(node: NodeId): NodeId {
    return this.cell(node, PARENT);
  }

  firstChild(node: NodeId): NodeId {
    return node + 1 < this.size && this.parent(node + 1) === node ? node + 1 : NONE;
  }

  next(node: NodeId): NodeId {
    return this.cell(node, NEXT);
  }

  previous(node: NodeId): NodeId {
    return this.cell(node, PREVIOUS);
  }

  private cell(node: NodeId, column: number): number {
    return this.table[node * COLUMNS + column] ?? 0;
  }
}

class TableWriter implements NodeSink {
  private count = 0;

  constructor(private readonly table: Int32Array) {}

  add(parent: NodeId, type: number, field: number, start: number, end: number, isExtra: boolean): NodeId {
    const { table } = this;
    const node = this.count++;
    const row = node * COLUMNS;
    const above = parent * COLUMNS;
    const previous = table[above + LAST_CHILD] ?? NONE;
    table[row + TYPE] = type;
    table[row + FIELD] = field;
    table[row + START] = start;
    table[row + END] = end;
    table[row + PARENT] = parent;
    table[row + PREVIOUS] = previous;
    table[row + EXTRA] = isExtra ? 1 : 0;
    if (previous !== NONE) table[previous * COLUMNS + NEXT] = node;
    table[above + LAST_CHILD] = node;
    table[above + CHILD_TYPES] = (table[above + CHILD_TYPES] ?? 0) | bitOf(type);
    table[above + CHILD_FIELDS] = (table[above + CHILD_FIELDS] ?? 0) | bitOf(field);
    return node;
  }
}
