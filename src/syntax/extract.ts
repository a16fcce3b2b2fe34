import type { Node } from "web-tree-sitter";
import type { Span } from "../model/lines.js";
import { resolveDeclarators } from "./declarators.js";
import type { FileFacts, ParseError } from "./facts.js";
import type { Grammar } from "./grammar.js";
import { lower } from "./lowering/lower.js";
import type { Lowering } from "./lowering/lowering.js";
import { markForwarding, measureComplexity, measuresComplexity } from "./measures.js";
import { embeddedLanguageOf } from "./outline/declared-units.js";
import { outline } from "./outline/outline.js";
import type { FlatTree } from "./query/flat-tree.js";
import { nestFlowTags } from "./tag-tree.js";
import { KINDS, outerFirst, Tag } from "./tags.js";

/** A file's facts, with the intermediate results that produced them. It is never sent to another thread. */
export interface Extraction {
  facts: FileFacts;
  root: Tag;
  tags: Tag[];
  lowering: Lowering;
  /** The syntax trees of the file's code. Markup and style sheets have none. */
  trees: FlatTree[];
}

interface Reading {
  tags: Tag[];
  trees: FlatTree[];
  statements: Span[];
  errors: ParseError[];
}

/** Parses a text and extracts its facts. */
export function extract(grammar: Grammar, text: string): Extraction {
  const { language, library } = grammar;
  return grammar.withTree(text, (tree, ...parse) => {
    const { tags, trees, statements, errors } = withScripts(grammar, text, tree, read(grammar, text, tree, ...parse));
    const root = new Tag("scope", KINDS.indexOf("scope"), 0, text.length + 1);
    const size = nestFlowTags(root, tags);
    if (language.query.includes(".declarator")) resolveDeclarators(root, tags);
    const lowering = lower(text, language.scopes, root, size, tags);
    const listed = tags.filter((tag) => !(tag.isFlow || tag.isControl) || tag.kind === "function");
    const units = outline({ text, language, library, root, tags: listed, lowering });
    if (measuresComplexity(language)) measureComplexity(units, listed);
    markForwarding(units, lowering.builder.facts, text);
    const facts: FileFacts = {
      language: language.name,
      units,
      statements,
      comments: listed
        .flatMap((tag) => (tag.kind === "comment" ? [tag] : tag.parts("doc")))
        .map(({ start, end }) => ({ start, end })),
      errors,
      flow: lowering.builder.facts,
    };
    return { facts, root, tags, lowering, trees };
  });
}

/** The errors alone, at a fraction of the cost of all facts. */
export function parseErrors(grammar: Grammar, text: string): ParseError[] {
  return grammar.withTree(
    text,
    (tree, parsed, errors) =>
      grammar.guests.length > 0
        ? withScripts(grammar, text, tree, read(grammar, text, tree, parsed, errors)).errors
        : errors,
    { recovers: false },
  );
}

function read(grammar: Grammar, text: string, tree: Node, parsed: string, errors: ParseError[]): Reading {
  const flat = grammar.flatten(tree, parsed);
  return {
    tags: grammar.tag(flat, text),
    trees: grammar.language.query.includes("@call.") ? [flat] : [],
    statements: tree.namedChildren.map((node) => ({ start: node.startIndex, end: node.endIndex })),
    errors,
  };
}

/** Adds the tags of embedded scripts to the host file's. The scripts share one top-level scope, as in a web page. */
function withScripts(host: Grammar, text: string, tree: Node, own: Reading): Reading {
  if (host.guests.length === 0) return own;
  const scripts = own.tags.flatMap((tag) => {
    const span = tag.part("script");
    const guest = span && host.guests.find(({ language }) => language.name === embeddedLanguageOf(tag, text));
    const node = guest && tree.descendantForIndex(span.start, span.end);
    if (!guest || !node) return [];
    const script = guest.withTree(text, (...parse) => read(guest, text, ...parse), { range: node });
    return [tag.has("lenient") ? { ...script, errors: [] } : script];
  });
  if (scripts.length === 0) return own;
  const readings = [...scripts, own];
  return {
    tags: readings.flatMap(({ tags }) => tags).sort(outerFirst),
    trees: readings.flatMap(({ trees }) => trees),
    statements: readings.flatMap(({ statements }) => statements),
    errors: readings.flatMap(({ errors }) => errors).sort((a, b) => a.start - b.start),
  };
}
