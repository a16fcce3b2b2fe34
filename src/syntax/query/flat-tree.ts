import type { Node } from "web-tree-sitter";
import type { Span } from "../../model/lines.js";
import type { Runtime } from "../runtime.js";

/** Nodes are numbered in source order, outer ones first. The root is nobody's child or sibling, so its 0 means none. */
export type NodeId = number;
export const NONE: NodeId = 0;
export const ERROR_TYPE = 0xffff;

const [TYPE, FIELD, START, END, PARENT, PREVIOUS, NEXT, EXTRA] = [0, 1, 2, 3, 4, 5, 6, 7];
const [CHILD_TYPES, CHILD_FIELDS, COLUMNS] = [8, 9, 10];
const CURSOR_WORDS = 4;

/** Sets of types and of fields, each as one word. Ids share bits, so only an absence is certain. */
export interface Traces {
  types: number;
  fields: number;
}

export const traceOf = (id: number): number => 1 << (id % 32);

/** A syntax tree copied out of WASM in one walk, so that reading it costs no further call. */
export class FlatTree {
  readonly size: number;
  private readonly table: Int32Array;

  constructor(
    runtime: Runtime,
    readonly root: Node,
    /** What was parsed. */
    private readonly text: string,
    /** For each type, whether its nodes are named. */
    private readonly namedTypes: readonly boolean[],
  ) {
    this.size = root.descendantCount;
    this.table = new Int32Array((this.size + 1) * COLUMNS);
    copyTree(runtime, root, this.table, namedTypes);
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

  textOf(node: NodeId): string {
    return this.text.slice(this.start(node), this.end(node));
  }

  isNamed(node: NodeId): boolean {
    const type = this.type(node);
    return type === ERROR_TYPE || this.namedTypes[type] === true;
  }

  /** Named, and no comment or the like. */
  isSubstantial(node: NodeId): boolean {
    return this.isNamed(node) && this.cell(node, EXTRA) === 0;
  }

  mayHaveChildren(node: NodeId, { types, fields }: Traces): boolean {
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

function copyTree(runtime: Runtime, root: Node, table: Int32Array, namedTypes: readonly boolean[]): void {
  const tree = (root.tree as unknown as [address: number])[0];
  const cursorAt = runtime._ts_init() / Int32Array.BYTES_PER_ELEMENT;
  const isExtra = () => {
    // The node takes the cursor's place in the buffer, so the cursor waits behind it.
    const aside = cursorAt + 2 * CURSOR_WORDS;
    copyWords(runtime.HEAP32, cursorAt, aside);
    runtime._ts_tree_cursor_current_node_wasm(tree);
    const extra = runtime._ts_node_is_extra_wasm(tree);
    copyWords(runtime.HEAP32, aside, cursorAt);
    return extra;
  };
  // Any property of a node leaves that node in the buffer.
  void root.isExtra;
  runtime._ts_tree_cursor_new_wasm(tree);
  let [parent, previous] = [NONE, NONE];
  for (let node = 0; ; node++) {
    const row = node * COLUMNS;
    const type = runtime._ts_tree_cursor_current_node_type_id_wasm(tree);
    const field = runtime._ts_tree_cursor_current_field_id_wasm(tree);
    table[row + TYPE] = type;
    table[row + FIELD] = field;
    table[row + START] = runtime._ts_tree_cursor_start_index_wasm(tree);
    table[row + END] = runtime._ts_tree_cursor_end_index_wasm(tree);
    table[row + PARENT] = parent;
    table[row + PREVIOUS] = previous;
    const above = parent * COLUMNS;
    table[above + CHILD_TYPES] = (table[above + CHILD_TYPES] ?? 0) | traceOf(type);
    table[above + CHILD_FIELDS] = (table[above + CHILD_FIELDS] ?? 0) | traceOf(field);
    if (field === 0 && (type === ERROR_TYPE || namedTypes[type])) table[row + EXTRA] = isExtra();
    if (previous !== NONE) table[previous * COLUMNS + NEXT] = node;
    if (runtime._ts_tree_cursor_goto_first_child_wasm(tree)) {
      parent = node;
      previous = NONE;
      continue;
    }
    previous = node;
    while (!runtime._ts_tree_cursor_goto_next_sibling_wasm(tree)) {
      if (!runtime._ts_tree_cursor_goto_parent_wasm(tree)) return void runtime._ts_tree_cursor_delete_wasm(tree);
      previous = parent;
      parent = table[parent * COLUMNS + PARENT] ?? NONE;
    }
  }
}

function copyWords(heap: Int32Array, from: number, to: number): void {
  for (let word = 0; word < CURSOR_WORDS; word++) heap[to + word] = heap[from + word] ?? 0;
}
