import { describeChain, describeEntry, lineRange } from "../../findings/describe.js";
import { someOf } from "../../index/view.js";
import type { Entry } from "../../model/entry.js";
import type { Finding } from "../../model/finding.js";
import { clip, count } from "../../model/text.js";
import type { Outline } from "../../outline/outline.js";
import { isRiskFlag } from "../../rank/file-units.js";
import { mentions, stemsOf } from "../../rank/focus.js";
import type { Unit } from "../../syntax/facts.js";
import { firstFitting } from "../common/budget.js";
import type { FileReport } from "./result.js";
import type { Measures, Usage } from "./usage-part.js";

/** The size of the default view's outline: a share of the file's size, within bounds. */
const OUTLINE_BYTES = { share: 0.045, least: 500, most: 1_900 };
const SMALL = { lines: 200, units: 40 };
const SHORT_OUTLINE_LINES = 24;
const NOTABLE_COMPLEXITY = 15;
const LISTED = { risks: 4, imports: 6, captures: 3 };

export interface Layout {
  outline: Outline;
  /** The units of this view, best first. */
  ranked: readonly Unit[];
  reads: readonly Unit[];
  entryOf(unit: Unit): Entry;
  servers: readonly string[];
  view: "summary" | "default" | "full";
  focus?: string;
  budget: number;
}

export function renderReport(report: FileReport, layout: Layout): string {
  const { view, outline, budget } = layout;
  const isFull = view === "full";
  const showsAll = isFull || (view === "default" && isSmall(outline));
  const ofUnits = outline.units.map(({ provenance }) => provenance?.server ?? provenance?.range ?? "tree-sitter");
  const sources = [...new Set([...ofUnits, ...layout.servers])].join(" + ");
  const title = `${report.path} ${report.language}, ${count(report.lines, "line")}${sources && `; ${sources}`}`;
  const top = [title, ...riskLines(report, showsAll, budget / 3), ...readLines(layout)];
  if (view === "summary") return top.join("\n");
  const bottom = [...chainLines(report, showsAll, budget / 6), ...importLines(report, layout), ...usageLines(report)];
  const room = budget - Buffer.byteLength([...top, ...bottom].join("\n"));
  const { share, least, most } = OUTLINE_BYTES;
  const allowed = showsAll ? room : Math.min(room, most, Math.max(least, outline.file.text.length * share));
  return [...top, ...outlineLines(layout, allowed), ...bottom].join("\n");
}

/** A small file's outline is shown whole, since cutting it would save less than a second call costs. */
export const isSmall = ({ file, units }: Outline): boolean =>
  file.lines.count <= SMALL.lines && units.length <= SMALL.units;

/** As many as the view allows, then a line that says how to get the rest. */
function capped(items: readonly string[], most: number, bytes: number, rest: (left: number) => string): string[] {
  const shown = firstFitting(items.slice(0, most), bytes);
  return shown.length < items.length ? [...shown, rest(items.length - shown.length)] : shown;
}

const onlyInFull = (isFull: boolean) => (isFull ? " left out by limits.resultBytes" : ": view=full");

function riskLines({ risks, path }: FileReport, isFull: boolean, bytes: number): string[] {
  const serious = risks.filter(({ severity }) => severity !== "info").length;
  const lines = risks.map((finding) => riskLine(finding, path));
  const rest = (left: number) =>
    count(left, left > risks.length - serious ? "more risk" : "minor risk") + onlyInFull(isFull);
  return capped(lines, isFull ? risks.length : Math.min(LISTED.risks, serious), bytes, rest);
}

function riskLine({ severity, subject, path, line, enclosing, message, hops = [] }: Finding, reported: string): string {
  const inFile = (other: string) => (other === reported ? "" : `${other}:`);
  const isAtUse = !subject || (subject.path === path && subject.startLine <= line && line <= subject.endLine);
  const where = subject
    ? `${inFile(subject.path)}${lineRange(subject)} ${subject.handle}`
    : `${inFile(path)}${line} ${enclosing ?? ""}`;
  const use = isAtUse ? "" : ` at ${path}:${line}`;
  const chain = hops.length > 0 ? `\n    ${describeChain(hops, subject?.path)}` : "";
  return `${severity === "info" ? "?" : "!"} ${where.trim()}${use}: ${message}${chain}`;
}

function readLines({ reads, view, focus, ranked, entryOf }: Layout): string[] {
  // A short outline needs no "read first" line.
  if (reads.length === 0 || (view !== "summary" && !focus && ranked.length <= SHORT_OUTLINE_LINES)) return [];
  if (view === "summary") return ["read first:", ...reads.map((unit) => describeEntry(entryOf(unit)))];
  return [`read first: ${reads.map(({ handle }) => handle).join(" | ")}`];
}

function outlineLines({ outline, ranked, reads, entryOf, view }: Layout, allowed: number): string[] {
  const chosen = new Map<Unit, string>();
  let used = 0;
  for (const unit of [...reads, ...ranked]) {
    // Listing a unit also lists its parents.
    const lines = [unit, ...outline.ancestorsOf(unit)]
      .filter((each) => !chosen.has(each))
      .map((each): [Unit, string] => [each, outlineLine(entryOf(each), view === "full")]);
    used += lines.reduce((bytes, [, line]) => bytes + Buffer.byteLength(line) + 1, 0);
    if (used > allowed) break;
    for (const [each, line] of lines) chosen.set(each, line);
  }
  const left = ranked.filter((unit) => !chosen.has(unit));
  const callbacks = left.filter(({ category }) => category === "callback").length;
  const kinds = [count(left.length - callbacks, "more symbol"), count(callbacks, "more callback")].filter(
    (text) => !text.startsWith("0 "),
  );
  const firstLeft = left.reduce((first, { startLine }) => Math.min(first, startLine), Number.POSITIVE_INFINITY);
  const how = view === "full" ? `nearLines=[${firstLeft}] or a focus brings others` : "view=full";
  return [
    ...outline.units.flatMap((unit) => chosen.get(unit) ?? []),
    ...(left.length > 0 ? [`${kinds.join(", ")}: ${how}`] : []),
  ];
}

function outlineLine(entry: Entry & Measures, isFull: boolean): string {
  const captured = entry.flags.flatMap((flag) => /^captures (.*)/.exec(flag)?.[1] ?? []);
  const others = entry.flags.filter((flag) => !flag.startsWith("captures "));
  // The captures of a handler or named function matter only if it is known to run late.
  const showsCaptures = isFull || others.some(isRiskFlag) || entry.role === "callback" || entry.role === "task";
  const most = isFull ? captured.length : LISTED.captures;
  const captures = `captures ${captured.slice(0, most).join(", ")}${captured.length > most ? ` +${captured.length - most}` : ""}`;
  const flags = [...(showsCaptures && captured.length > 0 ? [captures] : []), ...others, ...measureFlags(entry)];
  const doc = isFull && entry.doc ? ` // ${clip(entry.doc, 80)}` : "";
  return `${describeEntry(entry)}${flags.length > 0 ? ` [${flags.join("; ")}]` : ""}${doc}`;
}

/** The chains of several hops that are not already shown with a risk. */
function chainLines({ retention, risks, path }: FileReport, isFull: boolean, bytes: number): string[] {
  const warned = new Set(
    risks.filter(({ severity }) => isFull || severity !== "info").map(({ subject }) => subject?.handle),
  );
  const chains = retention.filter(({ from, hops }) => hops.length > 1 && !warned.has(from));
  const lines = chains.map(({ from, hops }) => `kept: ${from} > ${describeChain(hops, path)}`);
  const most = isFull ? lines.length : 0;
  return capped(lines, most, bytes, (left) => `${count(left, "retention chain")}${onlyInFull(isFull)}`);
}

function importLines({ imports }: FileReport, { view, focus = "", budget, outline }: Layout): string[] {
  const modules = imports.map(({ module }) => module);
  const stems = stemsOf(focus);
  const wanted = modules.filter((module) => stems.some((stem) => mentions(module, stem)));
  const candidates =
    view === "full" || isSmall(outline) || modules.length <= LISTED.imports ? modules : wanted.slice(0, LISTED.imports);
  const shown = firstFitting(candidates, budget / 6);
  const left = modules.length - shown.length;
  const rest = left > 0 ? [shown.length > 0 ? `${left} more` : count(left, "module")] : [];
  return modules.length > 0 ? [`imports: ${[...shown, ...rest].join(", ")}`] : [];
}

/** The measures that are worth their tokens on an outline's line. */
function measureFlags({ users, complexity = 0 }: Measures): string[] {
  return [
    ...(users ? [count(users, "user")] : []),
    ...(complexity >= NOTABLE_COMPLEXITY ? [`complexity ${complexity}`] : []),
  ];
}

function usageLines({ blastRadius }: Usage): string[] {
  if (!blastRadius) return [];
  const { direct, total, tests } = blastRadius;
  if (direct.length === 0) return ["used by no other file"];
  const reach =
    total > direct.length ? `; a change can reach ${total}${tests > 0 ? `, ${tests} of them tests` : ""}` : "";
  return [`used by ${count(direct.length, "file")} (${someOf(direct)})${reach}`];
}
