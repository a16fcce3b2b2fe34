import type { Node } from "web-tree-sitter";
import { resolveDeclarators } from "./declarators.js";
import type { FileFacts, ParseError } from "./facts.js";
import type { Grammar } from "./grammar.js";
import { lower } from "./lowering/lower.js";
import { outline } from "./outline/outline.js";
import { nestFlowTags } from "./tag-tree.js";
import { Tag } from "./tags.js";

/** Text in, plain facts out. */
export function extract(grammar: Grammar, text: string): FileFacts {
  const { language, library } = grammar;
  return grammar.withTree(text, (tree) => {
    const tags = grammar.tagger.tag(tree, text);
    const root = new Tag("scope", 0, tree, 0, text.length + 1);
    nestFlowTags(root, tags);
    resolveDeclarators(root, tags);
    const lowering = lower(text, language.scopes, root);
    return {
      language: language.name,
      units: outline({ text, language, library, root, tags, lowering }),
      statements: tree.namedChildren.map((node) => ({ start: node.startIndex, end: node.endIndex })),
      errors: errorsIn(tree),
      flow: lowering.builder.facts,
    };
  });
}

export function errorsIn(node: Node): ParseError[] {
  if (!node.hasError) return [];
  const span = { start: node.startIndex, end: node.endIndex };
  if (node.isMissing) return [{ ...span, missing: node.type }];
  return node.isError ? [span] : node.children.flatMap(errorsIn);
}
