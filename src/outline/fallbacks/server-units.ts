// Converts a language server's symbols to units.
import type { ServerDescription } from "../../lsp/catalog.js";
import type { ServerSymbol } from "../../lsp/types.js";
import type { Role } from "../../model/entry.js";
import { covers, type Span } from "../../model/lines.js";
import { columnsOf, nameAt } from "../../model/names.js";
import { clip, oneLine } from "../../model/text.js";
import type { Unit } from "../../syntax/facts.js";
import { separateTwins, splitHandle } from "../../syntax/handles.js";
import type { SourceFile } from "../../workspace/source-file.js";
import type { OutlineUnit } from "../outline.js";

const LONGEST_SIGNATURE = 160;

const TYPE_KINDS = ["class", "interface", "struct", "enum", "module", "namespace", "package"];

function roleOf({ kind }: ServerSymbol): Role {
  if (kind === "function" || kind === "operator") return "function";
  if (kind === "method" || kind === "constructor") return "method";
  return TYPE_KINDS.includes(kind) ? "type" : "value";
}

const isCallable = (symbol: ServerSymbol): boolean => ["function", "method"].includes(roleOf(symbol));

export interface ServerOutline extends Pick<ServerDescription, "id" | "symbolsEnd" | "lineComment"> {
  symbols: readonly ServerSymbol[];
}

/** Leaves out local variables, and children that lie before their parent, which some servers list for an alias. */
export function serverUnits(file: SourceFile, server: ServerOutline): OutlineUnit[] {
  const { symbols } = server;
  const hasAround = (symbol: ServerSymbol, test: (inner: ServerSymbol, outer: ServerSymbol) => boolean): boolean => {
    const parent = symbols[symbol.parent ?? -1];
    return parent !== undefined && (test(symbol, parent) || hasAround(parent, test));
  };
  return symbols.flatMap((symbol, index) => {
    const isLocal = roleOf(symbol) === "value" && hasAround(symbol, (_, outer) => isCallable(outer));
    const isCopy = hasAround(symbol, (inner, outer) => inner.range.end.line < outer.range.start.line);
    return isLocal || isCopy ? [] : [unitOf(file, symbol, symbols[index + 1], server)];
  });
}

/** The unit in `units` that matches one from a server. */
export function counterpart<U extends Unit>(units: readonly U[], unit: Unit): U | undefined {
  const isAnonymous = nameAt(unit.name, 1)?.name !== unit.name;
  const hasSameLines = (other: Unit) => other.startLine === unit.startLine && other.endLine === unit.endLine;
  return (
    units.find((other) => other.nameAt === unit.nameAt) ??
    units.find((other) => hasSameLines(other) && (isAnonymous || other.name === unit.name))
  );
}

/** Adds the server's symbols that overlap the `lost` spans. Existing units keep their handles, ranges and order. */
export function withServerUnits(
  file: SourceFile,
  own: readonly Unit[],
  lost: readonly Span[],
  server: ServerOutline,
): OutlineUnit[] {
  const isLost = (unit: Unit) => lost.some(({ start, end }) => start < unit.end && unit.start <= end);
  const added = serverUnits(file, server).filter((unit) => isLost(unit) && !counterpart(own, unit));
  const merged = [...own, ...added].sort((a, b) => a.start - b.start || b.end - a.end);
  const positions = new Map(merged.map((unit, index) => [unit, index]));
  const around: Unit[] = [];
  const units = merged.map((unit: OutlineUnit) => {
    around.length = around.findLastIndex((outer) => covers(outer, unit) && !covers(unit, outer)) + 1;
    const parent = unit.provenance ? around.at(-1) : own[unit.parent ?? -1];
    if (unit.provenance && parent) unit.handle = `${splitHandle(parent.handle).path}.${unit.name}`;
    around.push(unit);
    return { ...unit, parent: parent && positions.get(parent) };
  });
  // Pass copies of the existing units, so that a name clash changes only the new unit's handle.
  const rivals = own.map((unit) => ({ ...unit, handle: splitHandle(unit.handle).path }));
  separateTwins([...rivals, ...units.filter((unit) => unit.provenance)], file.text);
  return units;
}

function unitOf(
  { text, lines }: SourceFile,
  symbol: ServerSymbol,
  next: ServerSymbol | undefined,
  server: ServerOutline,
): OutlineUnit {
  const { id, symbolsEnd, lineComment } = server;
  const isComment = (line: number) => lineComment && lines.slice(line).trimStart().startsWith(lineComment);
  const commentsAbove = (line: number): number => {
    let first = line;
    while (first > 1 && isComment(first - 1)) first--;
    return first;
  };
  const name = oneLine(symbol.name) || symbol.kind;
  const start = lines.offsetAt(symbol.range.start);
  const ends = {
    exact: lines.offsetAt(symbol.range.end),
    "with-line": lines.endOf(symbol.range.end.line),
    "before-next": next ? lines.startOf(commentsAbove(next.range.start.line)) : text.length,
  };
  const body = text.slice(start, ends[symbolsEnd ?? "exact"]).trimEnd();
  const selected = lines.offsetAt(symbol.selection.start);
  const [startLine, nameLine] = [lines.lineAt(start), lines.lineAt(selected)];
  const header = text.slice(selected, lines.endOf(nameLine));
  return {
    category: "symbol",
    handle: name,
    name,
    kind: symbol.kind,
    role: roleOf(symbol),
    nodeKind: "",
    start,
    end: start + body.length,
    nameAt: selected + (columnsOf(name, header)[0] ?? 1) - 1,
    startLine,
    endLine: lines.lineAt(start + body.length),
    readLine: commentsAbove(startLine),
    signature: clip(oneLine(lines.slice(nameLine)), LONGEST_SIGNATURE),
    exported: false,
    flags: [],
    captures: [],
    minor: false,
    provenance: { range: "lsp", name: ["lsp"], server: id },
  };
}
