// Finds the symbol that a question is about.
import type { Call } from "../../engine/call.js";
import { SightlineError } from "../../model/errors.js";
import { withIndex } from "../../outline/indexed.js";
import { type FoundSymbol, findSymbol } from "../../outline/lookup/find-symbol.js";
import type { Located } from "../../outline/lookup/in-workspace.js";
import { syntaxOutline } from "../../outline/outline-of.js";
import { splitHandle } from "../../syntax/handles.js";
import { linePastEnd } from "./arguments.js";
import { parseRange } from "./line-range.js";

/** A line number means the innermost function or type around it, or a callback that starts on it. */
export async function subjectOf(
  call: Call,
  symbol: string,
  path?: string,
  languages?: readonly string[],
): Promise<FoundSymbol> {
  const range = parseRange(call, symbol, path);
  if (!range) return findSymbol(call, symbol, { path, languages });
  const file = call.snapshot.read(range.path);
  if (range.startLine < 1 || range.startLine > file.lines.count) throw linePastEnd(file, range.startLine);
  const outline = await syntaxOutline(call, file);
  const around = outline.units.filter(
    ({ readLine, endLine }) => readLine <= range.startLine && (range.endLine ?? range.startLine) <= endLine,
  );
  const starting = around.find(({ startLine, category }) => startLine === range.startLine && category !== "region");
  const unit = starting ?? around.findLast(({ category }) => category === "symbol") ?? around.at(-1);
  if (!unit) throw new SightlineError("bad-argument", `${symbol} is in no function or type`, "Give a symbol's name.");
  return { found: [{ outline, unit }], gaps: [], remarks: [] };
}

/** A prototype and its definition are one symbol, as are the parts of a partial type. */
export async function areOneSymbol(call: Call, found: readonly Located[]): Promise<boolean> {
  if (areTwins(found)) return true;
  const linked = await withIndex(call, {}, (index) => {
    const targets = found.map(({ outline, unit }) => index.targetOf(outline.file.path, unit.handle));
    return targets.every((target) => target !== undefined) && index.edges.resolver.countMeanings(targets) === 1;
  });
  return linked.ok && linked.value;
}

/** Overloads, and a getter with its setter, count as one symbol. Callbacks with the same handle do not. */
function areTwins(found: readonly Located[]): boolean {
  const meanings = new Set(found.map(({ outline, unit }) => `${splitHandle(unit.handle).path}\0${outline.file.path}`));
  return found.length === 1 || (meanings.size === 1 && found.every(({ unit }) => unit.category === "symbol"));
}
