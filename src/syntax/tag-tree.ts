import { covers, type Span } from "../model/lines.js";
import type { Tag } from "./tags.js";

export const sameSpan = (a: Span | undefined, b: Span): boolean => a?.start === b.start && a.end === b.end;

/** Nests the flow tags of a file under `root` by their spans. Gives their number, with the root. */
export function nestFlowTags(root: Tag, tags: readonly Tag[]): number {
  let open = root;
  let count = 0;
  for (const tag of tags) {
    if (!tag.isFlow && !tag.isControl) continue;
    let around = open;
    while (around.parent && !covers(around, tag)) around = around.parent;
    tag.parent = around;
    if (tag.isControl) continue;
    tag.position = ++count;
    around.adopt(tag);
    open = tag;
  }
  return count + 1;
}

/** The outermost tag of exactly this span, other than `from` and the tags around it. */
export function tagAt(from: Tag, span: Span | undefined): Tag | undefined {
  if (!span) return undefined;
  let around = from;
  while (around.parent && !covers(around, span)) around = around.parent;
  let inner = childOver(around, span);
  while (inner && !sameSpan(inner, span)) inner = childOver(inner, span);
  return inner;
}

export function childOver({ children }: Tag, span: Span): Tag | undefined {
  let low = 0;
  let high = children.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if ((children[middle]?.start ?? 0) <= span.start) low = middle;
    else high = middle - 1;
  }
  const child = high < 0 ? undefined : children[low];
  return child && covers(child, span) ? child : undefined;
}

/** Parentheses, a cast or the like: it always has the value of its one operand. */
export const isTransparent = (tag: Tag): boolean =>
  tag.kind === "pass" && tag.parts("value").length === 1 && !tag.has("conditional");

/** The tag at a span, seen through parentheses, casts and the like. */
export function bareTagAt(from: Tag, span: Span | undefined): Tag | undefined {
  let tag = tagAt(from, span);
  while (tag && isTransparent(tag)) tag = tagAt(tag, tag.part("value"));
  return tag;
}

/** The names that a binding pattern introduces. A bare name need not be tagged. */
export function namesBoundBy(from: Tag, span: Span): Span[] {
  const tag = tagAt(from, span);
  if (!tag || tag.kind === "reference") return [span];
  const inner = PATTERN_PARTS[tag.kind];
  if (inner) return tag.parts(inner).flatMap((part) => namesBoundBy(tag, part));
  return tag.kind === "object" ? tag.children.flatMap((child) => namesBoundBy(tag, child)) : [];
}

const PATTERN_PARTS: Partial<Record<Tag["kind"], string>> = {
  declare: "target",
  property: "value",
  spread: "value",
  pass: "value",
  list: "item",
};
