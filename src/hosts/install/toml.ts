// The parser gives no positions, so a statement's end is found as the first line up to which the text parses.
import { createRequire } from "node:module";
import { type ConfigFormat, isTable, type KeyPath, nested, valueAt, withValue } from "./format.js";

const parser: typeof import("smol-toml") = createRequire(import.meta.url)("smol-toml");

const KEY = /^(?:"(?:\\.|[^"\\])*"|'[^']*'|[^"'=])+=[ \t]*/;

interface Statement {
  kind: "header" | "pair" | "trivia";
  /** Its lines, with their ends. */
  text: string;
  /** From the top of the document. */
  keys: string[];
  /** The keys of the header above it. */
  table: string[];
}

export const TOML: ConfigFormat = { parse, set, remove };

function parse(text: string): unknown {
  try {
    return parser.parse(text, { integersAsBigInt: "asNeeded" });
  } catch (error) {
    if (!(error instanceof parser.TomlError)) throw error;
    // The rest of its message quotes the lines around, which may hold secrets.
    throw new Error(`${error.message.replace(/^Invalid TOML document: |\n.*/gs, "")} on line ${error.line}`);
  }
}

function set(text: string, keys: KeyPath, value: unknown): string {
  const statements = statementsOf(text);
  const holder = pairHolding(statements, keys);
  if (holder) return rewritten(statements, holder, keys, value);
  const parent = keys.slice(0, -1);
  const sibling = statements.findLast((each) => startsWith(each.keys, parent) && startsWith(parent, each.table));
  if (sibling && !isTable(value)) {
    const pair = `${dotted(keys.slice(sibling.table.length))} = ${inline(value)}\n`;
    return joined(statements, (each) => (each === sibling ? endingLine(each.text) + pair : each.text));
  }
  const [table, pairs] = isTable(value) ? [keys, value] : [parent, nested(keys.slice(-1), value)];
  const lines = Object.entries(pairs ?? {}).map(([key, inner]) => `${dotted([key])} = ${inline(inner)}`);
  const section = [`[${dotted(table)}]`, ...lines].join("\n");
  // A text that ends with no line break keeps doing so.
  return text === "" ? `${section}\n` : text.endsWith("\n") ? `${text}\n${section}\n` : `${text}\n\n${section}`;
}

function remove(text: string, keys: KeyPath): string {
  const statements = statementsOf(text);
  const holder = pairHolding(statements, keys);
  if (holder && holder.keys.length < keys.length) return rewritten(statements, holder, keys, undefined);
  const goes = (each?: Statement) => each !== undefined && each.kind !== "trivia" && startsWith(each.keys, keys);
  const isGapBefore = ({ text }: Statement, next?: Statement) => text === "\n" && next?.kind === "header" && goes(next);
  const kept = joined(statements, (each, at) => (goes(each) || isGapBefore(each, statements[at + 1]) ? "" : each.text));
  return text.endsWith("\n") ? kept : kept.replace(/\n$/, "");
}

function statementsOf(text: string): Statement[] {
  const statements: Statement[] = [];
  let table: string[] = [];
  let pending = "";
  for (const line of text.split(/(?<=\n)/)) {
    pending += line;
    if (!parses(pending)) continue;
    const kind = /^\s*(#|$)/.test(pending) ? "trivia" : /^\s*\[/.test(pending) ? "header" : "pair";
    if (kind === "header") table = keysOf(parse(pending));
    const own = kind === "pair" ? keysOf(parse(`${KEY.exec(pending)?.[0]}0`)) : [];
    statements.push({ kind, text: pending, keys: kind === "trivia" ? [] : [...table, ...own], table });
    pending = "";
  }
  return statements;
}

function parses(text: string): boolean {
  try {
    parser.parse(text, { integersAsBigInt: "asNeeded" });
    return true;
  } catch (error) {
    if (error instanceof parser.TomlError) return false;
    throw error;
  }
}

/** The keys down to the one value of a statement. */
function keysOf(value: unknown): string[] {
  const [entry] = isTable(value) ? Object.entries(value) : [];
  return entry ? [entry[0], ...keysOf(entry[1])] : [];
}

const pairHolding = (statements: readonly Statement[], keys: KeyPath) =>
  statements.find((each) => each.kind === "pair" && startsWith(keys, each.keys));

/** Writes one pair anew with a change inside its value, and keeps the comment after it. */
function rewritten(statements: readonly Statement[], pair: Statement, keys: KeyPath, value: unknown): string {
  const old = valueAt(parse(pair.text), pair.keys.slice(pair.table.length));
  const comment = [...pair.text.matchAll(/[ \t]*#/g)].find(({ index }) => parses(pair.text.slice(0, index)));
  const after = comment ? pair.text.slice(comment.index) : (/\n$/.exec(pair.text)?.[0] ?? "");
  const text = `${KEY.exec(pair.text)?.[0]}${inline(withValue(old, keys.slice(pair.keys.length), value))}${after}`;
  return joined(statements, (each) => (each === pair ? text : each.text));
}

function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  if (!isTable(value) || value instanceof Date) return parser.stringify({ key: value }).replace(/^key = |\n$/g, "");
  const pairs = Object.entries(value).map(([key, inner]) => `${dotted([key])} = ${inline(inner)}`);
  return pairs.length > 0 ? `{ ${pairs.join(", ")} }` : "{}";
}

const dotted = (keys: KeyPath) => keys.map((key) => (/^[\w-]+$/.test(`${key}`) ? key : JSON.stringify(key))).join(".");
const startsWith = (keys: KeyPath, start: KeyPath) => start.every((key, index) => keys[index] === key);
const endingLine = (text: string) => (text.endsWith("\n") ? text : `${text}\n`);
const joined = (statements: readonly Statement[], textOf: (each: Statement, index: number) => string) =>
  statements.map(textOf).join("");
