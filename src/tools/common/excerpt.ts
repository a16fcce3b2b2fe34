// What `read_symbol` and `read_enclosing` have in common: a unit's lines, whole or in part.
import type { Call } from "../../engine/call.js";
import { describeEntry, lineRange } from "../../findings/describe.js";
import { receiptFor } from "../../guard/ledger/receipt.js";
import type { Entry } from "../../model/entry.js";
import { covers } from "../../model/lines.js";
import { type Result, resultWith } from "../../model/result.js";
import { clip } from "../../model/text.js";
import type { Outline, OutlineUnit } from "../../outline/outline.js";
import { firstFitting, type SizableAnswer, textBudget } from "./budget.js";

const LISTED_INSIDE = 12;

export interface LineRange {
  startLine: number;
  endLine: number;
}

export interface Excerpt extends Result, Entry {
  body: string;
  /** The lines in `body`. */
  shown: LineRange;
  /** If only part of the unit is shown: the entries directly inside it. */
  inside?: Entry[];
}

export interface ExcerptRequest {
  /** The line that must be shown if not all can be. */
  anchor: number;
  /** The lines to show, where they are not the whole unit. */
  range?: LineRange;
  context?: number;
  /** If the unit is longer than this, only `windowLines` lines are shown. */
  maxLines?: number;
  windowLines?: number;
  remarks?: readonly string[];
}

export type ExcerptAnswer = SizableAnswer<Excerpt>;

/** `size` lines of a range, as nearly centred on the anchor as the range allows. */
function windowIn({ startLine, endLine }: LineRange, anchor: number, size: number): LineRange {
  const first = Math.max(startLine, Math.min(anchor - Math.floor((size - 1) / 2), endLine - size + 1));
  return { startLine: first, endLine: Math.min(endLine, first + size - 1) };
}

const lengthOf = ({ startLine, endLine }: LineRange) => endLine - startLine + 1;

export function excerptOf(call: Call, outline: Outline, unit: OutlineUnit, request: ExcerptRequest): ExcerptAnswer {
  const { anchor, context = 0, maxLines = Number.POSITIVE_INFINITY, windowLines = maxLines, remarks } = request;
  const { lines } = outline.file;
  const own = request.range ?? { startLine: unit.readLine, endLine: unit.endLine };
  const isCut = lengthOf(own) > maxLines;
  const core = isCut ? windowIn(own, anchor, windowLines) : own;
  const shown = {
    startLine: Math.max(1, core.startLine - context),
    endLine: Math.min(lines.count, core.endLine + context),
  };
  const children = isCut ? unitsInside(outline, unit) : undefined;
  const cut = isCut ? [`${lengthOf(core)} of its ${lengthOf(own)} lines; maxLines=${lengthOf(own)} gives all`] : [];
  const result: Excerpt = {
    ...resultWith([...cut, ...gapsTouching(outline, unit)], remarks),
    ...outline.entry(unit),
    body: lines.slice(shown.startLine, shown.endLine),
    shown,
    inside: children?.map((child) => outline.entry(child)),
  };
  return { result, render: (budget = textBudget(call)) => render(result, anchor, budget) };
}

/** Compares spans rather than parents, since a bare statement has no children. */
function unitsInside(outline: Outline, outer: OutlineUnit): OutlineUnit[] {
  const isInside = (unit: OutlineUnit | undefined) => unit !== undefined && unit !== outer && covers(outer, unit);
  const listedParent = (unit: OutlineUnit): OutlineUnit | undefined => {
    const parent = outline.parentOf(unit);
    return parent?.minor ? listedParent(parent) : parent;
  };
  return outline.units.filter((unit) => !unit.minor && isInside(unit) && !isInside(listedParent(unit)));
}

/** A parse error elsewhere in the file does not affect this unit. */
function gapsTouching({ facts, gaps }: Outline, unit: OutlineUnit): readonly string[] {
  return !facts || facts.errors.some(({ start, end }) => start <= unit.end && unit.start <= end) ? gaps : [];
}

function render(excerpt: Excerpt, anchor: number, budget: number): string {
  const { path, handle, kind, shown, inside = [] } = excerpt;
  const nearest = inside.toSorted((a, b) => Math.abs(a.startLine - anchor) - Math.abs(b.startLine - anchor));
  const listed = nearest.slice(0, LISTED_INSIDE).sort((a, b) => a.startLine - b.startLine);
  const more = inside.length > listed.length ? ` (${listed.length} nearest of ${inside.length})` : "";
  const footer = listed.length > 0 ? [`inside${more}:`, ...listed.map(describeEntry)] : [];

  const lines = excerpt.body.split("\n");
  const room = budget - Buffer.byteLength(footer.join("\n"));
  const reachesAnchor = shown.startLine + firstFitting(lines, room).length > anchor;
  const skipped = reachesAnchor ? 0 : anchor - shown.startLine;
  const fitting = firstFitting(lines.slice(skipped), room);
  if (fitting.length === 0) {
    const start = clip(lines[skipped] ?? "", Math.floor(budget / 3));
    return `${path} line ${anchor} is too long to show whole (limits.resultBytes). It starts:\n${start}`;
  }
  const startLine = shown.startLine + skipped;
  const endLine = startLine + fitting.length - 1;
  const isWhole = startLine <= excerpt.startLine && excerpt.endLine <= endLine;
  const title = handle || kind;
  const header = `${path}:${lineRange({ startLine, endLine })} ${isWhole ? title : `in ${title} ${lineRange(excerpt)}`}`;
  const rest = shown.endLine - endLine;
  const next = rest > 0 ? [`cut by limits.resultBytes; read on with offset=${endLine + 1} limit=${rest}`] : [];
  return [receiptFor(header, fitting), ...fitting, ...next, ...footer].join("\n");
}
