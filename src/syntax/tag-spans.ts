// For constructs that a grammar spreads over sibling nodes: the tags get the spans that one node would have had.
import type { Span } from "../model/lines.js";
import { type FlatTree, NONE } from "./query/flat-tree.js";
import { outerFirst, type Tag } from "./tags.js";

const TRIMMED_PARTS = ["name", "label", "module", "text", "target"];
const RESIZINGS = ["from", "to", "trim"];
const ADJUSTMENTS = [...RESIZINGS, "continues", "level", "curried", "clause"];

export const spanKey = ({ start, end }: Span): string => `${start}:${end}`;

/** Takes and returns tags in source order. `used` has the names of all settings and parts in the query. */
export function adjustSpans(tags: readonly Tag[], tree: FlatTree, text: string, used: ReadonlySet<string>): Tag[] {
  let opaqueUntil = 0;
  let kept = tags.filter((tag) => {
    if (tag.start < opaqueUntil && (tag.isFlow || tag.isControl)) return false;
    if (tag.has("opaque")) opaqueUntil = tag.end;
    return !tag.has("skip");
  });
  if (!ADJUSTMENTS.some((key) => used.has(key))) return kept;
  if (used.has("continues")) joinChains(kept, tree);
  if (RESIZINGS.some((key) => used.has(key))) for (const tag of kept) resize(tag, text);
  if (used.has("level")) extendSections(kept, text);
  if (used.has("curried")) kept = uncurry(kept);
  return (used.has("clause") ? mergeClauses(kept, tree, text) : kept).sort(outerFirst);
}

function resize(tag: Tag, text: string): void {
  tag.start = Math.min(tag.start, tag.part("from")?.start ?? tag.start);
  tag.end = Math.max(tag.end, tag.parts("to").at(-1)?.end ?? tag.end);
  const characters = tag.setting("trim");
  if (characters) tag.mapParts((span, part) => (TRIMMED_PARTS.includes(part) ? trim(span, characters, text) : span));
}

/** A heading runs to the next one of its own level or a higher one. */
function extendSections(tags: readonly Tag[], text: string): void {
  const open: Tag[] = [];
  for (const heading of tags.filter((tag) => tag.has("level"))) {
    const closed = open.findIndex((outer) => Number(outer.setting("level")) >= Number(heading.setting("level")));
    if (closed !== -1) for (const section of open.splice(closed)) section.end = heading.start;
    heading.end = text.length;
    open.push(heading);
  }
}

/** In a flat chain such as `a` `.b` `(c)`, extends each link over the earlier ones, and parts over the chain. */
function joinChains(tags: readonly Tag[], tree: FlatTree): void {
  const chains = new Map<string, Span>();
  const links: { tag: Tag; part: string; before: Span }[] = [];
  for (const tag of tags) {
    const part = tag.setting("continues");
    if (!part) continue;
    let previous = tree.previous(tag.node);
    while (previous !== NONE && !tree.isSubstantial(previous)) previous = tree.previous(previous);
    if (previous === NONE) continue;
    const before = tree.span(previous);
    const chain = chains.get(spanKey(before)) ?? { ...before };
    chain.end = tag.end;
    chains.set(spanKey(before), chain).set(spanKey(tag), chain);
    tag.start = chain.start;
    links.push({ tag, part, before: { start: chain.start, end: before.end } });
  }
  if (links.length === 0) return;
  for (const tag of tags) tag.mapParts((span) => chains.get(spanKey(span)) ?? span);
  for (const { tag, part, before } of links) tag.addPart(part, before);
}

/** `f a b` is one call of `f`, where the grammar has a call of the result of `f a`. */
function uncurry(tags: readonly Tag[]): Tag[] {
  const calls = new Map<string, Tag>();
  const absorbed = new Set<Tag>();
  for (const tag of tags.filter((each) => each.has("curried")).reverse()) {
    calls.set(spanKey(tag), tag);
    const callee = tag.part("callee");
    const inner = callee && calls.get(spanKey(callee));
    if (!inner) continue;
    absorbed.add(inner);
    tag.mapParts((span, part) => (part === "callee" ? (inner.part("callee") ?? span) : span));
    for (const argument of inner.parts("argument")) tag.addPart("argument", argument);
  }
  return tags.filter((tag) => !absorbed.has(tag));
}

function trim({ start, end }: Span, characters: string, text: string): Span {
  let [first, last] = [start, end];
  while (last - first > 1 && characters.includes(text.charAt(first))) first++;
  while (last - first > 1 && characters.includes(text.charAt(last - 1))) last--;
  return { start: first, end: last };
}

/** Merges siblings of one name, such as a signature and its equations, into the first. The rest become its body. */
function mergeClauses(tags: readonly Tag[], tree: FlatTree, text: string): Tag[] {
  const open = new Map<string, { name: string; first: Tag }>();
  return tags.filter((tag) => {
    const named = tag.has("clause") && tag.part("name");
    if (!named) return true;
    const name = text.slice(named.start, named.end);
    const siblings = `${tag.kind}:${tree.parent(tag.node)}`;
    const last = open.get(siblings);
    if (last?.name !== name) {
      open.set(siblings, { name, first: tag });
      return true;
    }
    last.first.end = tag.end;
    last.first.addPart("body", { start: tag.start, end: tag.end });
    for (const parameter of tag.parts("parameter")) last.first.addPart("parameter", parameter);
    return false;
  });
}
