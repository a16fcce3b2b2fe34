// Short names for anonymous code, made from the code around it and free of line numbers.
import { covers, type Span } from "../../model/lines.js";
import { clip, oneLine } from "../../model/text.js";
import { stringIn, unquoted } from "../literals.js";
import { bareTagAt, tagAt } from "../tag-tree.js";
import type { Tag } from "../tags.js";

const LONGEST_CHAIN = 3;
const LONGEST_STRING = 60;

const textOf = (text: string, { start, end }: Span) => text.slice(start, end);

/** A name or member chain. Of a chain of calls, only the first and the last name are kept. */
export function chainLabel(from: Tag, span: Span | undefined, text: string): string {
  const names: string[] = [];
  let afterCall: number | undefined;
  let at = span;
  let tag = bareTagAt(from, at);
  if (!tag && at) return clip(oneLine(textOf(text, at)), LONGEST_STRING);
  while (tag) {
    if (tag.kind === "call") {
      afterCall ??= names.length;
      names.length = afterCall;
    }
    const name = tag.kind === "reference" || tag.kind === "self" ? tag : tag.part("name");
    if (name && tag.kind !== "function" && tag.kind !== "class") names.push(textOf(text, name));
    if (tag.kind === "property") break;
    at = tag.part("object") ?? tag.part("receiver") ?? tag.part("callee") ?? tag.part("value") ?? tag.part("target");
    tag = bareTagAt(tag, at);
  }
  return names.slice(0, LONGEST_CHAIN).reverse().join(".");
}

/** The callee, and the string that tells this call from its siblings: `pi.on("turn_end")`. */
export function callLabel(call: Tag, text: string, label = call.part("argument")): string {
  const name = call.part("name");
  const receiver = call.part("receiver");
  const callee = receiver
    ? [chainLabel(call, receiver, text), name ? textOf(text, name) : call.setting("keyword")].filter(Boolean).join(".")
    : (call.setting("keyword") ?? chainLabel(call, call.part("callee"), text));
  const marked = call.part("label");
  const quoted = marked ? unquoted(textOf(text, marked)) : label && stringIn(textOf(text, label));
  const argument = quoted ? `("${clip(oneLine(quoted), LONGEST_STRING)}")` : "";
  return `${call.setting("prefix") ?? ""}${callee || "call"}${argument}`;
}

/** The syntactic position of a function literal. */
export interface Placement {
  how: "argument" | "invoked" | "assigned" | "returned" | "other";
  /** The label of the call, variable or `return` that receives the function, or the object around it. */
  holder: string;
  holderTag?: Tag;
  /** The properties from that object down to the function. */
  keys: string[];
  /** The position among the call's arguments. */
  argument?: number;
  /** From its key or variable, where it has one, to its end. */
  span: Span;
}

export function placementOf(fn: Tag, text: string): Placement {
  const keys: string[] = [];
  let span: Span = fn;
  let label: Span | undefined;
  let isElement = false;
  for (let inner = fn, tag = fn.parent; tag; inner = tag, tag = tag.parent) {
    if (tag.has("transparent")) continue;
    const holds = (part: string) => tag.parts(part).findIndex((each) => covers(each, inner));
    const name = tag.part("name");
    isElement ||= tag.kind === "object" || tag.kind === "list";
    if (tag.kind === "property" || (tag.kind === "argument" && keys.length > 0)) {
      if (name && keys.length === 0 && tagAt(tag, tag.part("value")) === inner) span = tag;
      if (name) keys.unshift(clip(oneLine(unquoted(textOf(text, name))), LONGEST_STRING));
    } else if (tag.kind === "object") {
      label ??= tag.part("label");
    } else if (tag.kind === "call") {
      const argument = holds("argument");
      if (argument === -1) return { how: "invoked", holder: "iife", holderTag: tag, keys, span };
      const keyword = inner.has("named") && keys.length === 0 ? inner.part("name") : undefined;
      const callee = callLabel(tag, text, argument === 0 ? (label ?? fn) : undefined);
      const holder = keyword ? `${callee}.${textOf(text, keyword)}` : callee;
      return { how: "argument", holder, holderTag: tag, keys, argument, span };
    } else if (tag.kind === "declare" || tag.kind === "assign") {
      const holder = chainLabel(tag, tag.parts("target")[Math.max(holds("value"), 0)], text);
      if (!isElement && tag.parts("target").length === 1) span = { start: tag.start, end: fn.end };
      return { how: "assigned", holder, holderTag: tag, keys, span };
    } else if (tag.kind === "return" || (tag.kind === "function" && holds("result") !== -1)) {
      return { how: "returned", holder: "return", keys, span };
    } else if (!TRANSPARENT.has(tag.kind)) {
      break;
    }
  }
  return { how: "other", holder: "", keys, span };
}

const TRANSPARENT = new Set<Tag["kind"]>(["pass", "argument", "list", "spread", "await"]);
