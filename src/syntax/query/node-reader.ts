// Reads a tree where it lies in tree-sitter's memory. A cursor calls into WASM several times for each node, and takes over
// twice as long. The layout is no public API, so the package's version is pinned, and `layout-check.ts` verifies it.
import type { Node } from "web-tree-sitter";
import type { Runtime } from "../runtime.js";

export const ERROR_TYPE = 0xffff;

// Offsets in bytes, of `Subtree` in subtree.h and `TSLanguage` in parser.h. A small token lies in its parent's list.
const SUBTREE_BYTES = 8;
const INLINE = { symbol: 1, padding: 6, size: 7 };
const HEAP = { padding: 4, size: 16, childCount: 36, symbol: 40, flags: 44, production: 66 };
const LANGUAGE = { fieldCount: 32, mostAliases: 36, fieldSlices: 64, fieldEntries: 68, publicTypes: 76, aliases: 84 };
const [VISIBLE, EXTRA] = [1, 4];
const BYTES_PER_CHARACTER = 2;

export interface NodeSink {
  /** Takes the nodes in source order, outer ones first, and gives each a number. */
  add(parent: number, type: number, field: number, start: number, end: number, isExtra: boolean): number;
}

export function readNodes(runtime: Runtime, root: Node, sink: NodeSink): void {
  const top = sink.add(0, root.typeId, 0, root.startIndex, root.endIndex, false);
  if (root.childCount === 0) return;
  const language = (root.tree.language as unknown as [address: number])[0];
  new NodeReader(runtime, language, sink).readChildren(root.id, root.startIndex, top, 0);
}

class NodeReader {
  private readonly bytes: Uint8Array;
  private readonly halves: Uint16Array;
  private readonly words: Uint32Array;

  constructor(
    runtime: Runtime,
    private readonly language: number,
    private readonly sink: NodeSink,
  ) {
    this.bytes = runtime.HEAPU8;
    this.halves = runtime.HEAPU16;
    this.words = runtime.HEAPU32;
  }

  /** The children of a hidden node count as its parent's, and take its field where they have none. */
  readChildren(subtree: number, from: number, parent: number, outerField: number): void {
    const data = this.word(subtree);
    const first = data - this.word(data + HEAP.childCount) * SUBTREE_BYTES;
    const production = this.half(data + HEAP.production);
    let end = from;
    let position = 0;
    for (let child = first; child < data; child += SUBTREE_BYTES) {
      const own = this.word(child);
      const isInline = (own & 1) === 1;
      const flags = isInline ? this.byte(child) >> 1 : this.byte(own + HEAP.flags);
      const padding = isInline ? this.byte(child + INLINE.padding) : this.word(own + HEAP.padding);
      const size = isInline ? this.byte(child + INLINE.size) : this.word(own + HEAP.size);
      const start = child === first ? from : end + padding / BYTES_PER_CHARACTER;
      end = start + size / BYTES_PER_CHARACTER;
      const isExtra = (flags & EXTRA) !== 0;
      const alias = isExtra ? 0 : this.aliasOf(production, position);
      const field = isExtra ? 0 : this.fieldOf(production, position++) || outerField;
      const hasChildren = !isInline && this.word(own + HEAP.childCount) > 0;
      if (alias !== 0 || (flags & VISIBLE) !== 0) {
        const symbol = alias || (isInline ? this.byte(child + INLINE.symbol) : this.half(own + HEAP.symbol));
        const node = this.sink.add(parent, this.typeOf(symbol), field, start, end, isExtra);
        if (hasChildren) this.readChildren(child, start, node, 0);
      } else if (hasChildren) this.readChildren(child, start, parent, field);
    }
  }

  private typeOf(symbol: number): number {
    return symbol === ERROR_TYPE ? symbol : this.half(this.word(this.language + LANGUAGE.publicTypes) + symbol * 2);
  }

  private aliasOf(production: number, position: number): number {
    if (production === 0) return 0;
    const index = production * this.half(this.language + LANGUAGE.mostAliases) + position;
    return this.half(this.word(this.language + LANGUAGE.aliases) + index * 2);
  }

  /** A slice is an index and a length. An entry is a field, a child's position, and whether it lies further down. */
  private fieldOf(production: number, position: number): number {
    if (this.word(this.language + LANGUAGE.fieldCount) === 0) return 0;
    const slice = this.word(this.language + LANGUAGE.fieldSlices) + production * 4;
    let entry = this.word(this.language + LANGUAGE.fieldEntries) + this.half(slice) * 4;
    for (let left = this.half(slice + 2); left > 0; left--, entry += 4) {
      if (this.byte(entry + 2) === position && this.byte(entry + 3) === 0) return this.half(entry);
    }
    return 0;
  }

  private byte(address: number): number {
    return this.bytes[address] ?? 0;
  }

  private half(address: number): number {
    return this.halves[address >>> 1] ?? 0;
  }

  private word(address: number): number {
    return this.words[address >>> 2] ?? 0;
  }
}
