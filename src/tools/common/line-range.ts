// Reads a range of lines, given in the form that results print.
import type { Call } from "../../engine/call.js";
import { SightlineError } from "../../model/errors.js";
import type { Outline, OutlineUnit } from "../../outline/outline.js";
import { syntaxOutline } from "../../outline/outline-of.js";
import { linePastEnd } from "./arguments.js";
import { type ExcerptAnswer, type ExcerptRequest, excerptOf } from "./excerpt.js";

/** `a.ts:15-30`, `a.ts:15` or `a.ts:15:4`, perhaps with the title that was printed after it. */
const PRINTED_RANGE = /^(?:(?<file>.+?):)??(?<first>\d+)(?:-(?<last>\d+)|:\d+)?(?<title>:? .*)?$/;

export interface PrintedRange {
  path: string;
  startLine: number;
  endLine?: number;
}

/** Parses a line range, or returns undefined for a symbol. A range without a file refers to `path`. */
export function parseRange({ snapshot }: Call, text: string, path?: string): PrintedRange | undefined {
  const { file, first, last, title } = PRINTED_RANGE.exec(text.trim())?.groups ?? {};
  if (first === undefined) return undefined;
  const lines = { startLine: Number(first), endLine: last === undefined ? undefined : Number(last) };
  if (file === undefined) return path !== undefined && last !== undefined && !title ? { path, ...lines } : undefined;
  // A handle such as `listen("host:80 up")` can look like a range.
  return /^[^\s"]+\.\w+$/.test(file) || snapshot.tryRead(file).ok ? { path: file, ...lines } : undefined;
}

/** Reads exactly these lines, titled with the smallest unit that contains them. */
export async function readRange(
  call: Call,
  { path, startLine, endLine: last }: Required<PrintedRange>,
  options: Pick<ExcerptRequest, "context" | "maxLines">,
): Promise<ExcerptAnswer> {
  const file = call.snapshot.read(path);
  if (startLine < 1 || last < startLine) {
    const problem = `${startLine}-${last} is not a range of lines`;
    throw new SightlineError("bad-argument", problem, "Lines count from 1, and the lower one comes first.");
  }
  if (startLine > file.lines.count) throw linePastEnd(file, startLine);
  const endLine = Math.min(last, file.lines.count);
  const outline = await syntaxOutline(call, file);
  const holder = outline.units.findLast((unit) => !unit.minor && unit.readLine <= startLine && endLine <= unit.endLine);
  const unit = holder ?? textWindow(outline, startLine, endLine);
  return excerptOf(call, outline, unit, { ...options, anchor: startLine, range: { startLine, endLine } });
}

export function textWindow(outline: Outline, startLine: number, endLine: number): OutlineUnit {
  return { ...namelessUnit(outline, "window", startLine, endLine), provenance: { range: "text", name: [] } };
}

export function namelessUnit(
  { file: { lines } }: Outline,
  kind: string,
  startLine: number,
  endLine: number,
): OutlineUnit {
  const start = lines.startOf(startLine);
  return {
    category: "region",
    handle: "",
    name: kind,
    kind,
    role: "region",
    nodeKind: "",
    start,
    end: lines.endOf(endLine),
    nameAt: start,
    startLine,
    endLine,
    readLine: startLine,
    exported: false,
    flags: [],
    captures: [],
    minor: false,
  };
}
