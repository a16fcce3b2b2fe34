// The units that a query names outright, with `@symbol`, `@callback` or `@region`.
import { ROLES, type Role } from "../../model/entry.js";
import { covers, type Span } from "../../model/lines.js";
import { clip, oneLine } from "../../model/text.js";
import type { Unit } from "../facts.js";
import { unquoted } from "../literals.js";
import { bareTagAt, namesBoundBy, sameSpan, tagAt } from "../tag-tree.js";
import type { Tag } from "../tags.js";
import { type Draft, MINOR_BELOW_LINES, roleOfKind, signatureOf } from "./draft.js";
import { chainLabel } from "./labels.js";
import type { Margins } from "./margins.js";

const LONGEST_NAME = 120;

export function roleSetBy(tag: Tag): Role | undefined {
  return ROLES.find((role) => role === tag.setting("role"));
}

export function flagsSetBy(tag: Tag): string[] {
  return tag.setting("flags")?.split(", ").filter(Boolean) ?? [];
}

export function declaredUnits(
  tag: Tag,
  category: Unit["category"],
  root: Tag,
  text: string,
  margins: Margins,
): Draft[] {
  const value = bareTagAt(root, tag.part("value"));
  const fnTag = value?.kind === "function" ? value : functionAt(root, tag);
  if (isImport(value) || (tag.setting("only") === "function" && !fnTag)) return [];
  if (tag.setting("only") === "nonlocal" && isInFunction(tagAt(root, tag))) return [];

  const owner = tag.part("owner");
  const headerEnd = fnTag?.part("body") ?? tag.part("body") ?? tag.part("value");
  const span = margins.widen(tag);
  const decorators = category === "symbol" ? margins.decoratorsFrom(span.start) : [];
  const kind = decorators.map((each) => each.setting("kind")).find(Boolean) ?? kindOf(tag, category, value);
  const headerStart = category === "symbol" ? margins.afterDecorators(span.start) : fnTag?.start;
  const header = headerStart === undefined ? undefined : margins.signature(headerStart, headerEnd?.start ?? tag.end);
  const docBelow = category === "symbol" ? margins.docBelow(span.end) : undefined;
  const draft = {
    start: span.start,
    end: docBelow?.end ?? span.end,
    exported: tag.has("exported") ? tag.setting("exported") !== "false" : span.exported,
    category,
    kind,
    role: [...decorators, tag].map(roleSetBy).find(Boolean) ?? roleOfKind(kind, category),
    nodeKind: tag.nodeKind,
    owner: owner && oneLine(text.slice(owner.start, owner.end)),
    signature: piecedSignature(tag, text) || header,
    fnTag,
    docSpan: tag.part("doc") ?? docBelow?.part("text") ?? docBelow,
    flags: [tag, ...decorators].flatMap(flagsSetBy),
    embeddedLanguage: embeddedLanguageOf(tag, text),
    decorators,
    keys: tag.parts("key"),
    minorBelow: minorSetBy(tag, fnTag),
    transparent: tag.has("transparent"),
    forward: tag.has("forward"),
    documentable: category === "symbol",
  };
  return namesOf(tag, category, root, text).map(({ name, nameAt }) => ({
    name,
    segment: segmentOf(tag, name, text),
    nameAt,
    ...draft,
  }));
}

/** Its step of the handle: the name, qualified where that helps, as in `button.onclick` or `bin("tool")`. */
function segmentOf(tag: Tag, name: string, text: string): string {
  const [qualifier, label] = [tag.part("qualifier"), tag.part("name") && tag.has("labelled") && tag.part("label")];
  return `${qualifier ? `${plainText(qualifier, text)}.` : ""}${name}${label ? `("${plainText(label, text)}")` : ""}`;
}

function plainText({ start, end }: Span, text: string): string {
  return clip(oneLine(unquoted(text.slice(start, end))), LONGEST_NAME);
}

export function embeddedLanguageOf(tag: Tag, text: string): string | undefined {
  const named = tag.part("embedded");
  return named ? plainText(named, text).toLowerCase() : tag.setting("embedded");
}

function piecedSignature(tag: Tag, text: string): string {
  const pieces = tag.parts("signature").map(({ start, end }) => text.slice(start, end));
  return signatureOf(pieces.join(" "), 0, Number.POSITIVE_INFINITY);
}

/** A function is worth listing even where the statement that holds it, such as a `defer`, is not. */
function minorSetBy(tag: Tag, fnTag: Tag | undefined): number | undefined {
  const minor = tag.setting("minor");
  if (minor === undefined || minor === "never" || fnTag) return undefined;
  return MINOR_BELOW_LINES[minor === "small" || minor === "short" ? minor : "always"];
}

/** A variable that holds a function or a class is listed as one. */
function kindOf(tag: Tag, category: string, value: Tag | undefined): string {
  const kind = tag.setting("kind") ?? category;
  const isVariable = category === "symbol" && roleOfKind(kind, category) === "value";
  return isVariable && (value?.kind === "function" || value?.kind === "class") ? value.kind : kind;
}

function isInFunction(tag: Tag | undefined): boolean {
  let around = tag?.parent;
  while (around && around.kind !== "function" && around.kind !== "class") around = around.parent;
  return around?.kind === "function";
}

/** An import that is spelled as a call, such as `require`, has the call's tag around its own. */
function isImport(value: Tag | undefined): boolean {
  return value !== undefined && [value, ...value.children].some((tag) => tag.kind === "import" && sameSpan(tag, value));
}

function functionAt(root: Tag, span: Span): Tag | undefined {
  let tag = tagAt(root, span);
  while (tag && tag.kind !== "function") tag = tag.children.find((child) => sameSpan(child, span));
  return tag;
}

function namesOf(tag: Tag, category: string, root: Tag, text: string): { name: string; nameAt: number }[] {
  const prefix = tag.setting("prefix") ?? "";
  const [first, last] = [tag.part("heading"), tag.parts("heading").at(-1)];
  if (first && last)
    return [{ name: prefix + plainText({ start: first.start, end: last.end }, text), nameAt: first.start }];
  const names = tag.parts("name").flatMap((span) => {
    const pattern = bareTagAt(root, span)?.kind;
    return category === "symbol" && (pattern === "object" || pattern === "list") ? namesBoundBy(root, span) : [span];
  });
  if (names.length > 0) {
    return names.map((span) => ({
      name: prefix + plainText(span, text),
      nameAt: covers(tag, span) ? span.start : tag.start,
    }));
  }
  if (tag.part("name")) return [];
  const body = category === "region" ? tag.part("body") : undefined;
  const header = body && plainText({ start: tag.start, end: body.start }, text);
  const label = unquoted(chainLabel(root, tag.part("label"), text)) || (tag.setting("name") ?? header ?? "");
  return [{ name: (prefix + label).trim() || (tag.setting("kind") ?? category), nameAt: tag.start }];
}
