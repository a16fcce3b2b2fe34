import { type Language, Query } from "web-tree-sitter";
import type { FlatTree, NodeId } from "./flat-tree.js";

/** Finds the nodes of a supertype, such as `expression`. The flat tree lacks that, so this runs a tree-sitter query. */
export class Supertype {
  private readonly query: Query;
  private members?: { tree: FlatTree; keys: Set<string> };

  constructor(language: Language, name: string) {
    this.query = new Query(language, `(${name}) @member`);
  }

  has(tree: FlatTree, node: NodeId): boolean {
    if (this.members?.tree !== tree) {
      const found = this.query
        .captures(tree.root)
        .map(({ node }) => keyOf(node.typeId, node.startIndex, node.endIndex));
      this.members = { tree, keys: new Set(found) };
    }
    return this.members.keys.has(keyOf(tree.type(node), tree.start(node), tree.end(node)));
  }
}

const keyOf = (type: number, start: number, end: number) => `${type} ${start} ${end}`;
