// A caller's own tree-sitter query.
import { type Node, Query, type QueryMatch } from "web-tree-sitter";
import { groupBy } from "../model/collections.js";
import { messageOf } from "../model/errors.js";
import { Lines, type Span } from "../model/lines.js";
import { likelyMeant } from "../model/schema.js";
import { clip, oneLine } from "../model/text.js";
import type { Grammar } from "./grammar.js";
import { nodeTypes } from "./node-types.js";

const LONGEST_CAPTURE = 500;
/** Tree-sitter stores a match's depth in 16 bits. In deeper trees it slows down and silently misses matches. */
const DEEPEST = 65_000;
/** The `kind` of web-tree-sitter's query errors, whose class it does not export. */
const [SYNTAX, NODE_TYPE, FIELD, CAPTURE] = [1, 2, 3, 4];

export interface QueryInput {
  query: string;
  texts: readonly string[];
  /** How many matches of each text to give. All are counted. */
  limit: number;
}

/** Its span runs from its first capture to the end of its last. */
export interface CapturedMatch extends Span {
  captures: Record<string, string>;
}

export interface TextMatches {
  total: number;
  matches: CapturedMatch[];
}

/** The matches of each text, or the place and cause of the query's error. */
export function runQuery(grammar: Grammar, input: QueryInput): { problem: string } | { found: TextMatches[] } {
  const query = compile(grammar, input.query);
  if (typeof query === "string") return { problem: query };
  try {
    const unknown = query.predicates.flat()[0];
    if (unknown) return { problem: `there is no predicate #${unknown.operator} (use #eq?, #match? or #any-of?)` };
    const found = input.texts.map((text) =>
      grammar.withTree(
        text,
        (root) => {
          if (isTooDeep(root)) throw new Error(`a query cannot search a tree that is over ${DEEPEST} nodes deep`);
          const matches = query.matches(root).flatMap((match) => (match.captures.length > 0 ? [placed(match)] : []));
          const first = matches.sort((a, b) => a.start - b.start).slice(0, input.limit);
          return { total: matches.length, matches: first.map((match) => captured(match, text)) };
        },
        { recovers: false },
      ),
    );
    return { found };
  } finally {
    query.delete();
  }
}

function isTooDeep(root: Node): boolean {
  let level = [root];
  for (let left = DEEPEST; left > 0 && level.length > 0; left--) {
    level = level.filter(({ descendantCount }) => descendantCount > left).flatMap(({ children }) => children);
  }
  return level.length > 0;
}

function compile(grammar: Grammar, source: string): Query | string {
  try {
    const query = new Query(grammar.treeSitter, source);
    if (query.captureNames.length > 0 || query.patternCount() === 0) return query;
    // Without a capture nothing would come back, so each pattern gets one.
    const bytes = Buffer.from(source);
    const patterns = Array.from({ length: query.patternCount() }, (_, index) =>
      bytes.toString("utf8", query.startIndexForPattern(index), query.endIndexForPattern(index)),
    );
    query.delete();
    return new Query(grammar.treeSitter, patterns.map((pattern) => `${pattern}\n@match`).join("\n"));
  } catch (error) {
    return explained(error, grammar, source);
  }
}

function explained(error: unknown, grammar: Grammar, source: string): string {
  if (!(error instanceof Error && "index" in error && "kind" in error)) return messageOf(error).replace(/\.$/, "");
  const index = Number(error.index);
  const { line, column } = new Lines(source).positionAt(index);
  return `at ${line}:${column}, ${causeOf(Number(error.kind), source.slice(index), grammar)}`;
}

function causeOf(kind: number, rest: string, grammar: Grammar): string {
  const word = /^[\w.-]+|^[^"]*/.exec(rest)?.[0] ?? "";
  const { named, fields } = nodeTypes(grammar);
  const unknown = (what: string, known: readonly string[]) => {
    const meant = likelyMeant(word, known) ?? known.find((each) => each.startsWith(word));
    return `${grammar.language.name} has no ${what} "${word}"${meant ? ` (did you mean ${meant}?)` : ""}`;
  };
  const code = clip(oneLine(rest), 40);
  if (kind === NODE_TYPE) return unknown("node type", named);
  if (kind === FIELD) return unknown("field", fields);
  if (kind === CAPTURE) return `no pattern captures @${word}`;
  if (kind === SYNTAX) return code ? `the syntax is wrong at ${code}` : "it ends too early: close its brackets";
  return `the grammar never has this child here, or not in this order: ${code}`;
}

function placed({ captures }: QueryMatch) {
  const start = captures.reduce((first, { node }) => Math.min(first, node.startIndex), Number.POSITIVE_INFINITY);
  return { start, captures };
}

/** A capture that repeats gives its nodes' texts in a row. */
function captured({ start, captures }: ReturnType<typeof placed>, text: string): CapturedMatch {
  const texts = [...groupBy(captures, ({ name }) => name)].map(([name, all]) => {
    const joined = all.map(({ node }) => text.slice(node.startIndex, node.endIndex)).join(" ");
    return [name, clip(joined, LONGEST_CAPTURE)];
  });
  const end = captures.reduce((last, { node }) => Math.max(last, node.endIndex), start);
  return { start, end, captures: Object.fromEntries(texts) };
}
