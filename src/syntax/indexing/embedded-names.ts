// Names that the grammar leaves as plain text: in a macro's body, a template, a quoted type or a doc comment's link.
import { covers, type Span } from "../../model/lines.js";
import type { Extraction } from "../extract.js";
import { type PlaceId, TOP_LEVEL } from "../flow-facts.js";
import { childOver } from "../tag-tree.js";
import type { Tag } from "../tags.js";
import type { Spot, Usage } from "./sites.js";
import { PASTE } from "./terms.js";

const NAME = String.raw`[\p{L}_$][\p{L}\p{M}\p{N}_$]*(?:[?!]$)?`;
const STEP = new RegExp(NAME, "gu");
const SEPARATOR = String.raw`(?:\??\.|::|->|#)`;
const CHAIN = new RegExp(
  String.raw`(?<![\p{L}\p{N}_$])(?<member>(?<!\.\.)\.|->)?${NAME}(?:${SEPARATOR}${NAME})*|(?<quoted>"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')`,
  "gu",
);

export function embeddedNamesOf(extraction: Extraction): Spot[] {
  const { text } = extraction.lowering.builder;
  return extraction.tags
    .filter(({ kind }) => kind === "words")
    .flatMap((tag) => stretchesOf(tag, text).flatMap((stretch) => spotsIn(stretch, tag, extraction)));
}

/** The whole node, or each match of its `within`. */
function stretchesOf(tag: Tag, text: string): Span[] {
  const within = tag.setting("within");
  if (!within) return [tag];
  return [...text.slice(tag.start, tag.end).matchAll(new RegExp(within, "gud"))].flatMap(({ indices }) => {
    const [start, end] = (indices?.groups ? indices.groups.names : indices?.[0]) ?? [0, 0];
    return end > start ? [{ start: tag.start + start, end: tag.start + end }] : [];
  });
}

function spotsIn(stretch: Span, tag: Tag, extraction: Extraction): Spot[] {
  const { builder } = extraction.lowering;
  const source = builder.textOf(stretch);
  if (tag.has("component")) return [componentAt(stretch, tag.has("lower"), extraction)];
  if (tag.part("module")) return [augmentationAt(tag, extraction)];
  const parameters = new Set(tag.parts("parameter").map((span) => builder.textOf(span)));
  return [...source.matchAll(CHAIN)].flatMap(({ 0: chain, index, groups }) => {
    const at = stretch.start + index;
    if (groups?.quoted) return [];
    const piece = parameters.has(chain) ? undefined : pastedPiece(source, index, chain);
    if (piece) return [{ place: builder.global(piece, at), usage: "string", at }];
    const isCall = /^\s*\(/.test(source.slice(index + chain.length, index + chain.length + 8));
    const steps = [...chain.matchAll(STEP)];
    let place: PlaceId | undefined = groups?.member || tag.has("member") ? builder.temporary(TOP_LEVEL, at) : undefined;
    return steps.map(({ 0: word, index: offset }, position): Spot => {
      const isLast = position === steps.length - 1;
      const suffix = isLast ? (tag.setting("suffix") ?? "") : "";
      const name = word.endsWith(suffix) ? word : word + suffix;
      if (place !== undefined) place = builder.field(place, name, at + offset);
      else if (parameters.has(name)) place = builder.slot("parameter", name, TOP_LEVEL, at);
      else place = rootNamed(name, at, extraction);
      const usage = (tag.setting("usage") as Usage | undefined) ?? (isLast && isCall ? "call" : "read");
      return { place, usage, at: at + offset, qualifies: !isLast };
    });
  });
}

function pastedPiece(source: string, at: number, word: string): string | undefined {
  if (
    source
      .slice(at + word.length, at + word.length + 8)
      .trimStart()
      .startsWith(PASTE)
  )
    return word + PASTE;
  return source
    .slice(Math.max(0, at - 8), at)
    .trimEnd()
    .endsWith(PASTE)
    ? PASTE + word
    : undefined;
}

/** A declaration that adds to another module's definition of the same name. */
function augmentationAt(tag: Tag, { lowering: { builder, scopes } }: Extraction): Spot {
  const [name, at] = [builder.textOf(tag), tag.start];
  const place = builder.slot("import", name, TOP_LEVEL, at);
  builder.facts.imports.push({ module: scopes.moduleOf(tag), name, place, at });
  return { place, usage: "declaration", at };
}

/** `<stock-badge>` and `<StockBadge>` both make a `StockBadge`, and `v-focus` is `vFocus`. */
function componentAt(span: Span, startsLower: boolean, extraction: Extraction): Spot {
  const { builder } = extraction.lowering;
  const name = builder
    .textOf(span)
    .replace(startsLower ? /-(\p{L})/gu : /(?:^|-)(\p{L})/gu, (_, letter: string) => letter.toUpperCase());
  const [root = "", ...members] = name.split(".");
  const place = members.reduce(
    (base, member) => builder.field(base, member, span.start),
    rootNamed(root, span.start, extraction),
  );
  return { place, usage: "call", at: span.start + name.lastIndexOf(".") + 1 };
}

function rootNamed(name: string, at: number, { root, lowering: { scopes, builder } }: Extraction): PlaceId {
  const span = { start: at, end: at + 1 };
  let around = root;
  for (let inner = childOver(root, span); inner && covers(inner, span); inner = childOver(inner, span)) around = inner;
  const scope = scopes.opened.get(around) ?? scopes.of(around);
  // `$cart` in a template reads the store `cart`.
  return (
    scopes.lookUp(name, scope, at) ?? scopes.lookUp(name.replace(/^\$/, ""), scope, at) ?? builder.global(name, at)
  );
}
