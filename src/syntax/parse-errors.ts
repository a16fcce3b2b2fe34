import type { Node } from "web-tree-sitter";
import type { ParseError } from "./facts.js";

export function errorsIn(node: Node): ParseError[] {
  if (!node.hasError) return [];
  const span = { start: node.startIndex, end: node.endIndex };
  if (node.isMissing) return [{ ...span, missing: node.type }];
  return node.isError ? [span] : node.children.flatMap(errorsIn);
}
