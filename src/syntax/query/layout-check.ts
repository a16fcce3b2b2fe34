// Checks the nodes that are read from WASM memory against tree-sitter's own cursor.
import type { Node } from "web-tree-sitter";
import type { Runtime } from "../runtime.js";
import { type NodeSink, readNodes } from "./node-reader.js";

/** Each language's first nodes are checked. This many cover fields, aliases, and inline and heap tokens. */
const CHECKED_NODES = 300;

const checked = new WeakMap<object, number>();

/** As `readNodes`, but throws where the layout in memory is not the expected one. */
export function readCheckedNodes(runtime: Runtime, root: Node, sink: NodeSink): void {
  const { language } = root.tree;
  const wanted = CHECKED_NODES - (checked.get(language) ?? 0);
  if (wanted <= 0) {
    readNodes(runtime, root, sink);
    return;
  }
  const expected = firstNodes(root, wanted);
  let met = 0;
  readNodes(runtime, root, {
    add(parent, type, field, start, end, isExtra) {
      if (met < wanted && expected[met++] !== [type, field, start, end].join()) throw changedLayout();
      return sink.add(parent, type, field, start, end, isExtra);
    },
  });
  if (met < expected.length) throw changedLayout();
  checked.set(language, CHECKED_NODES - wanted + met);
}

function firstNodes(root: Node, most: number): string[] {
  const cursor = root.walk();
  const advance = () => {
    if (cursor.gotoFirstChild()) return true;
    while (!cursor.gotoNextSibling()) if (!cursor.gotoParent()) return false;
    return true;
  };
  const nodes: string[] = [];
  do nodes.push([cursor.nodeTypeId, cursor.currentFieldId, cursor.startIndex, cursor.endIndex].join());
  while (nodes.length < most && advance());
  cursor.delete();
  return nodes;
}

const changedLayout = () =>
  new Error(
    "web-tree-sitter lays out its trees in an unknown way; install the version that Sightline's package.json pins",
  );
