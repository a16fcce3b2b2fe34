// A file's code without its layout, so that two texts which differ only in layout give the same tokens.
import { packageJson } from "../workspace/package.js";
import type { Grammar } from "./grammar.js";
import { type FlatTree, NONE, type NodeId } from "./query/flat-tree.js";

const patterns = packageJson<Record<string, string>>("grammars", "token-types.json");
const typesOf = (key: string) => new RegExp(patterns[key] ?? "");
const TYPES = {
  quoted: typesOf("quoted"),
  comment: typesOf("comment"),
  /** Leaves whose white space is layout, as in JSX. */
  prose: typesOf("prose"),
  statement: typesOf("statement"),
  /** Where a semicolon or a lone comma has a meaning, as in a loop's head or a tuple. */
  separated: typesOf("separated"),
  /** Parentheses around an expression, and the nodes in which they can change no order. */
  grouping: typesOf("grouping"),
  holder: typesOf("holder"),
};

export interface Token {
  start: number;
  text: string;
}

export function tokenize(grammar: Grammar, { text, alikeQuotes }: { text: string; alikeQuotes: boolean }): Token[] {
  return grammar.withTree(text, (root, parsed) => {
    const tree = grammar.flatten(root, parsed);
    const tokens: Token[] = [];
    const open: NodeId[] = [0];
    let at = 0;
    /** Takes the text up to an offset as a part of one node. */
    const take = (node: NodeId, end: number) => {
      const [start, own] = [at, text.slice(at, end)];
      at = Math.max(at, end);
      if (own === "" || isLayout(tree, node, own)) return;
      const type = tree.typeName(node);
      const isExact = TYPES.quoted.test(type) || (tree.firstChild(node) === NONE && !TYPES.prose.test(type));
      if (isExact) tokens.push({ start, text: alikeQuotes && /^\w?'+$/.test(own) ? own.replaceAll("'", '"') : own });
      else for (const word of own.matchAll(/\S+/g)) tokens.push({ start: start + word.index, text: word[0] });
    };
    const close = (node: NodeId) => {
      take(node, tree.end(node));
      // Indentation and line ends count where they decide the statements.
      const last = tokens.at(-1);
      if (last && TYPES.statement.test(tree.typeName(node))) tokens.push({ start: last.start, text: "\n" });
    };
    for (let node = 1; node < tree.size; node++) {
      const parent = tree.parent(node);
      while (open.length > 1 && open.at(-1) !== parent) close(open.pop() ?? 0);
      take(parent, tree.start(node));
      open.push(node);
    }
    for (const node of open.reverse()) close(node);
    return tokens;
  });
}

function isLayout(tree: FlatTree, node: NodeId, text: string): boolean {
  const parent = tree.parent(node);
  const [type, around] = [tree.typeName(node), tree.typeName(parent)];
  if (TYPES.comment.test(type) || TYPES.comment.test(around)) return true;
  if (tree.isNamed(node)) return false;
  let next = tree.next(node);
  while (next !== NONE && TYPES.comment.test(tree.typeName(next))) next = tree.next(next);
  if (text.trim() === "") return true;
  if (text === ";") return !TYPES.separated.test(around);
  if (text === ",") {
    const isLast = next !== NONE && /^[)\]}>]$/.test(tree.typeName(next));
    const isSole = tree.previous(tree.previous(tree.previous(node))) === NONE;
    return isLast && !(isSole && TYPES.separated.test(around));
  }
  if (text !== "(" && text !== ")") return false;
  return TYPES.grouping.test(around) && TYPES.holder.test(tree.typeName(tree.parent(parent)));
}
