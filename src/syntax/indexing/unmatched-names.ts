// The names in a file that no query matched. They are stored so that an answer can report uses that it may have missed.
import { itemAt, uniqueBy } from "../../model/collections.js";
import type { Span } from "../../model/lines.js";
import { packageJson } from "../../workspace/package.js";
import type { Extraction } from "../extract.js";
import { type FlatTree, NONE } from "../query/flat-tree.js";
import type { Tag } from "../tags.js";

export interface UnmatchedName {
  name: string;
  at: number;
  /** The name is a whole string literal, or the last part of a dotted path in one. */
  isQuoted: boolean;
}

const WORD = /[\p{L}_$][\p{L}\p{M}\p{N}_$]*/gu;
const LONGEST_TOKEN = 200;
/** A name, perhaps with a sigil, a qualifier or quotes. */
const TOKEN = /^((?:[a-zA-Z@]?["'`])?(?:[\w.\\]*[.\\:@#])?)([\p{L}_$][\p{L}\p{M}\p{N}_$]*[?!]?)["'`]?$/u;

/** Most grammars use similar node types for keywords and for strings. */
const TOKEN_TYPES = packageJson<Record<"keyword" | "quoted", string>>("grammars", "token-types.json");
const [KEYWORD, QUOTED] = [new RegExp(TOKEN_TYPES.keyword), new RegExp(TOKEN_TYPES.quoted)];

/** The parts of a tag that introduce a name or label something, and so refer to no definition. */
const NAMING_PARTS = new Map<Tag["kind"], readonly string[]>([
  ["argument", ["name"]],
  ["property", ["name"]],
  ["export", ["name"]],
  ["outer", ["name"]],
  ["import", ["module", "local"]],
  ["call", ["label"]],
  ["declare", ["label", "member"]],
  ["function", ["name"]],
  ["symbol", ["name"]],
]);
const NO_PARTS: readonly string[] = [];

/** `understood` has the offsets of the names that are already known to be uses. */
export function unmatchedNamesOf(extraction: Extraction, understood: Iterable<number>): UnmatchedName[] {
  const { facts, tags, trees, lowering } = extraction;
  const { text } = lowering.builder;
  const settled = new Uint8Array(text.length + 1);
  const settle = ({ start, end }: Span) => settled.fill(1, start, end);
  for (const at of understood) settled[at] = 1;
  for (const at of lowering.scopes.declared.keys()) settled[at] = 1;
  for (const { category, nameAt } of facts.units) if (category === "symbol") settled[nameAt] = 1;
  facts.comments.forEach(settle);
  for (const tag of tags) {
    if (tag.kind === "label" || tag.kind === "package" || tag.kind === "self") settle(tag);
    for (const part of NAMING_PARTS.get(tag.kind) ?? NO_PARTS) for (const span of tag.parts(part)) settle(span);
    if (tag.kind === "call" && tag.parts("argument").length > 1) settleTitle(tag, text, settle);
  }
  const defined = new Set(facts.units.map(({ name }) => name));
  const unparsed = [...facts.errors, ...trees.flatMap((tree) => maskedIn(tree, text))];
  const names = [
    ...trees.flatMap((tree) => tokensOf(tree, settled, defined)),
    ...unparsed.flatMap((span) => wordsIn(span, text)),
  ];
  return uniqueBy(names, ({ at }) => at).filter(({ at }) => !settled[at]);
}

/** The string before a callback names a test or an event, as in `it("parse", () => …)`. */
function settleTitle(call: Tag, text: string, settle: (span: Span) => void): void {
  const first = itemAt(call.parts("argument"), 0);
  if (call.children.at(-1)?.kind === "function" && /["'`]/.test(text.charAt(first.start))) settle(first);
}

/** `defined` has the file's own names, since a macro may be spelled like a keyword. */
function tokensOf(tree: FlatTree, settled: Uint8Array, defined: ReadonlySet<string>): UnmatchedName[] {
  const names: UnmatchedName[] = [];
  for (let node = 1; node < tree.size; node++) {
    if (!tree.isSubstantial(node)) continue;
    const start = tree.start(node);
    const end = tree.end(node);
    const isSettled = settled[start] || (start > 0 && settled[start - 1] && tree.text[start - 1] === "$");
    if (isSettled || end - start > LONGEST_TOKEN) continue;
    const type = tree.typeName(node);
    const isToken = tree.firstChild(node) === NONE || (QUOTED.test(type) && !hasNamedChild(tree, node));
    const match = isToken ? TOKEN.exec(tree.text.slice(start, end)) : null;
    if (!match) continue;
    const [, prefix = "", name = ""] = match;
    if (KEYWORD.test(type) && !defined.has(name)) continue;
    names.push({ name, at: start + prefix.length, isQuoted: QUOTED.test(type) });
  }
  return names;
}

function hasNamedChild(tree: FlatTree, node: number): boolean {
  for (let child = tree.firstChild(node); child !== NONE; child = tree.next(child))
    if (tree.isNamed(child)) return true;
  return false;
}

/** The words that a mask hid from the parser. */
function maskedIn(tree: FlatTree, text: string): Span[] {
  if (tree.text === text) return [];
  return wordsIn(tree.span(0), text)
    .filter(({ name, at }) => !tree.text.startsWith(name, at))
    .map(({ name, at }) => ({ start: at, end: at + name.length }));
}

function wordsIn({ start, end }: Span, text: string): UnmatchedName[] {
  return [...text.slice(start, end).matchAll(WORD)].map(({ 0: name, index }) => ({
    name,
    at: start + index,
    isQuoted: false,
  }));
}
