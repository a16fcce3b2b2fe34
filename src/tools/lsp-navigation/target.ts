// Finds the position that a call's arguments refer to.
import type { Call } from "../../engine/call.js";
import { SightlineError } from "../../model/errors.js";
import { holds } from "../../model/lines.js";
import { columnsOf } from "../../model/names.js";
import { clip } from "../../model/text.js";
import type { Located } from "../../outline/lookup/in-workspace.js";
import { notFoundInFile } from "../../outline/lookup/not-found.js";
import { stepsOf } from "../../outline/lookup/steps.js";
import type { OutlineUnit } from "../../outline/outline.js";
import { outlineOf } from "../../outline/outline-of.js";
import type { NameUse } from "../../references/text-matches.js";
import type { SourceFile } from "../../workspace/source-file.js";
import { linePastEnd } from "../common/arguments.js";
import { declarationsOf, declared, keyAt, useAt } from "./declarations.js";
import { compactPlaces } from "./places.js";
import { type Arguments, badCall } from "./request.js";

export type Resolved = { target: NameUse; remark?: string } | { candidates: readonly Located[] };

export async function resolveTarget(call: Call, args: Arguments, file: SourceFile | undefined): Promise<Resolved> {
  const { symbol, line, column, operation } = args;
  if (line === undefined && column !== undefined) throw badCall("column was given without line", "Give line too.");
  if (!file) {
    if (symbol === undefined || line !== undefined)
      throw badCall(`${operation} needs a file`, "Give path, or symbol alone.");
    return inWorkspace(call, symbol);
  }
  if (line !== undefined) return onLine(call, file, line, args);
  if (symbol !== undefined) return inFile(call, file, symbol);
  if (args.source !== undefined && isAboutCaret(args))
    return { target: useAt(file, file.lines.positionAt(file.text.length)) };
  throw badCall(`${operation} needs a place in ${file.path}`, "Give symbol, line and symbol, or line and column.");
}

const isAboutCaret = ({ operation }: Arguments) => operation === "completion" || operation === "signatureHelp";

async function onLine(call: Call, file: SourceFile, line: number, args: Arguments): Promise<Resolved> {
  const { symbol, column, operation } = args;
  const { lines, path } = file;
  // The cursor may be on the empty line after the last newline.
  const lastLine = isAboutCaret(args) ? lines.lineAt(file.text.length) : lines.count;
  if (line > lastLine) throw linePastEnd(file, line);
  const text = lines.slice(line);
  const quoted = `line ${line} of ${path}: ${clip(text.trim(), 100)}`;
  if (column !== undefined) {
    if (column > text.length + 1)
      throw badCall(`Column ${column} is past the end of ${quoted}`, "Give symbol instead.");
    return { target: useAt(file, { line, column }) };
  }
  if (symbol !== undefined) {
    const offsets = offsetsOf(symbol, text);
    if (offsets[0] !== undefined) {
      // If the name also appears in a string on that line, prefer the one outside.
      const offset = offsets.find((each) => !/["'`]/.test(text[each - 1] ?? "")) ?? offsets[0];
      return { target: useAt(file, { line, column: offset + 1 }, symbol) };
    }
    const elsewhere = [...new Set(offsetsOf(symbol, file.text).map((offset) => lines.lineAt(offset)))];
    const nearest = elsewhere.sort((a, b) => Math.abs(a - line) - Math.abs(b - line)).slice(0, 3);
    const fix = nearest.length > 0 ? `It is on line ${nearest.join(", ")}.` : "It is nowhere in the file.";
    throw new SightlineError("not-found", `${symbol} is not on ${quoted}`, fix);
  }
  if (isAboutCaret(args)) return { target: useAt(file, { line, column: text.length + 1 }) };
  if (operation === "codeActions") return { target: useAt(file, { line, column: text.search(/\S|$/) + 1 }) };
  const isOnLine = (unit: OutlineUnit) => unit.category === "symbol" && lines.lineAt(unit.nameAt) === line;
  const unit = (await outlineOf(call, file, { suffices: ({ units }) => units.some(isOnLine) })).units.find(isOnLine);
  if (unit)
    return {
      target: useAt(file, lines.positionAt(unit.nameAt), unit.name),
      remark: `took ${unit.handle}, declared on line ${line}`,
    };
  throw badCall(`Nothing is declared on ${quoted}`, "Give symbol too: the name on that line to ask about.");
}

/** The offsets of a name's last step: where the qualified name (`ctx.ui`) occurs, or else where the step does alone. */
function offsetsOf(symbol: string, text: string): number[] {
  const last = stepsOf(symbol).at(-1) ?? symbol;
  const whole = columnsOf(symbol, text).map((column) => column + Math.max(0, symbol.lastIndexOf(last)));
  return (whole.length > 0 ? whole : columnsOf(last, text)).map((column) => column - 1);
}

function chosen(found: readonly Located[]): Resolved | undefined {
  const [first] = found;
  if (!first) return undefined;
  if (found.length > 1) return { candidates: found };
  const { outline, unit } = first;
  return {
    target: keyAt(outline, unit) ?? { file: outline.file, name: "", ...outline.file.lines.positionAt(unit.start) },
  };
}

async function inFile(call: Call, file: SourceFile, symbol: string): Promise<Resolved> {
  const outline = await outlineOf(call, file, { suffices: (each) => declared(each, symbol).length > 0 });
  const resolved = chosen(declared(outline, symbol).map((unit) => ({ outline, unit })));
  if (resolved) return resolved;
  const comments = outline.facts?.comments ?? [];
  const offset = offsetsOf(symbol, file.text).find(
    (each) => !/["'`/]/.test(file.text[each - 1] ?? "") && !comments.some((comment) => holds(comment, each)),
  );
  if (offset === undefined) throw notFoundInFile(outline, symbol);
  const target = useAt(file, file.lines.positionAt(offset), symbol);
  return { target, remark: `took the first ${target.name}, on line ${target.line}; line chooses another` };
}

async function inWorkspace(call: Call, symbol: string): Promise<Resolved> {
  const { languages, servers } = call.engine;
  const isCode = (path: string) => Boolean(languages.forPath(path)) || servers.takes(path);
  const search = await declarationsOf(call, symbol, isCode);
  if (!search.ok) throw badCall(search.reason, "Give path.");
  const found = search.value;
  const exported = found.filter(({ unit }) => unit.exported);
  const others = found
    .filter(({ unit }) => !unit.exported)
    .map(({ outline, unit }) => ({ path: outline.file.path, line: unit.startLine }));
  const resolved = chosen(exported.length === 1 ? exported : found);
  if (resolved && "target" in resolved && found.length > 1) {
    return { ...resolved, remark: `took the exported ${symbol}; path chooses another: ${compactPlaces(others)}` };
  }
  if (resolved) return resolved;
  throw new SightlineError(
    "not-found",
    `Nothing named ${symbol} is declared in the workspace`,
    "Give the path of a file that uses it.",
  );
}
