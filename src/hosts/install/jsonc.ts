// jsonc-parser's own `modify` reformats the neighbours of an edit, and drops the comments beside what it removes.
import { createRequire } from "node:module";
import type { Node, ParseError } from "jsonc-parser";
import { Lines } from "../../model/lines.js";
import { wordsOf } from "../../model/text.js";
import { type ConfigFormat, type KeyPath, nested } from "./format.js";

const parser: typeof import("jsonc-parser") = createRequire(import.meta.url)("jsonc-parser");

const OPTIONS = { allowTrailingComma: true, allowEmptyContent: true };

export const JSONC: ConfigFormat = { parse, set, remove };

function parse(text: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parser.parse(text, errors, OPTIONS);
  const [error] = errors;
  if (!error) return value === undefined ? {} : value;
  const cause = wordsOf(parser.printParseErrorCode(error.error)).join(" ");
  throw new Error(`${cause} on line ${new Lines(text).lineAt(error.offset)}`);
}

function set(text: string, keys: KeyPath, value: unknown): string {
  const found = follow(text, keys);
  if (!found) return `${text.replace(/[^\n]$/, "$&\n")}${layOut(nested(keys, value), "", "  ")}\n`;
  const { node, missing } = found;
  const [key, ...rest] = missing;
  if (key !== undefined && node.type !== "null") return append(text, node, key, nested(rest, value));
  const written = layOut(nested(missing, value), indentAt(text, node.offset), indentStep(text));
  return splice(text, node.offset, endOf(node), written);
}

function remove(text: string, keys: KeyPath): string {
  const found = follow(text, keys);
  if (!found || found.missing.length > 0) return text;
  const member = found.node.parent?.type === "property" ? found.node.parent : found.node;
  const container = member.parent ?? member;
  const previous = container.children?.[container.children.indexOf(member) - 1];
  const ownComma = commaAfter(text, member);
  const comma = ownComma ?? (previous && commaAfter(text, previous));

  const head = text.slice(0, member.offset);
  const tail = (ownComma === undefined ? text : splice(text, ownComma, ownComma + 1, "")).slice(endOf(member));
  const endsLine = /^[ \t]*\n/.test(tail);
  const isFirstOnLine = /[\n[{][ \t]*$/.test(head);
  let edited =
    isFirstOnLine && !endsLine
      ? head + tail.replace(/^[ \t]+/, "")
      : head.replace(endsLine ? /\n?[ \t]*$/ : /[ \t]*$/, "") + tail;
  if (comma !== undefined && ownComma === undefined) edited = splice(edited, comma, comma + 1, "");
  const inside = container.offset + 1;
  edited = edited.slice(0, inside) + edited.slice(inside).replace(/^\s+(?=[\]}])/, "");
  // Repeat, since a duplicate key would otherwise take effect.
  return member.type === "property" ? remove(edited, keys) : edited;
}

/** The deepest node on the way, and the keys that are left. Of a key that is given twice, the last counts. */
function follow(text: string, keys: KeyPath): { node: Node; missing: KeyPath } | undefined {
  let node = parser.parseTree(text, [], OPTIONS);
  if (!node) return undefined;
  for (const [index, key] of keys.entries()) {
    const members: Node[] = node.children ?? [];
    const child: Node | undefined =
      typeof key === "number"
        ? members[key]
        : members.findLast((each) => each.children?.[0]?.value === key)?.children?.[1];
    if (!child) return { node, missing: keys.slice(index) };
    node = child;
  }
  return { node, missing: [] };
}

function append(text: string, container: Node, key: string | number, value: unknown): string {
  const last = container.children?.at(-1);
  const label = typeof key === "string" ? `${JSON.stringify(key)}: ` : "";
  const close = endOf(container) - 1;
  const isOneLine = !text.slice(container.offset, close).includes("\n");
  if (last && isOneLine) return splice(text, endOf(last), endOf(last), `, ${label}${JSON.stringify(value)}`);

  const [outer, step] = [indentAt(text, container.offset), indentStep(text)];
  const indent = last ? indentAt(text, last.offset) : outer + step;
  const member = `\n${indent}${label}${layOut(value, indent, step)}`;
  // After any comments, so that each stays with the member that it is about.
  const at = text.slice(0, close).trimEnd().length;
  const lineEnd = isOneLine ? -1 : text.slice(at, close).indexOf("\n");
  const place = at + Math.max(lineEnd, 0);
  if (!last) return isOneLine ? splice(text, at, close, `${member}\n${outer}`) : splice(text, place, place, member);
  if (commaAfter(text, last) !== undefined) return splice(text, place, place, `${member},`);
  return splice(splice(text, place, place, member), endOf(last), endOf(last), ",");
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = parser.createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

const layOut = (value: unknown, indent: string, step: string) =>
  JSON.stringify(value, null, step).replaceAll("\n", `\n${indent}`);

const endOf = ({ offset, length }: Node) => offset + length;
const splice = (text: string, start: number, end: number, added: string) =>
  text.slice(0, start) + added + text.slice(end);
const indentAt = (text: string, offset: number) =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))?.[0] ?? "";
const indentStep = (text: string) => /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
