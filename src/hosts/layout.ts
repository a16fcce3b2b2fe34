// Formats a tool's text for a terminal. It relies on the fields that all results share, not on particular tools.
import type { Hop } from "../model/finding.js";
import { printable } from "./terminal.js";

type Paint = (text: string) => string;

export interface Style {
  plain: Paint;
  path: Paint;
  number: Paint;
  quiet: Paint;
  warning: Paint;
  /** Must return as many lines as it is given. */
  source(lines: string[], path: string): string[];
  /** Writes each line number as `path:line`, for a terminal to link. */
  wholePlaces?: boolean;
}

const NUMBERED = /^(?<lead>\s*(?:! )?)(?<place>\d+(?:-\d+)?:?)(?<rest> .*)$/;
const GAP = /^(?:partial|unavailable): /;

export function layOut(text: string, result: object, style: Style): string[] {
  const lines = printable(text).split("\n");
  const { paths, handles, chains } = partsOf(result);
  const body = bodyIn(lines, result);
  const laidOut: string[] = [];
  let path: string | undefined;
  for (const [index, line] of lines.entries()) {
    if (index === body?.start) laidOut.push(...style.source(lines.slice(body.start, body.end), body.path));
    if (body && body.start <= index && index < body.end) continue;
    const heading = paths.find((each) => line.startsWith(each) && /^(?:$|:\d| )/.test(line.slice(each.length)));
    const chain = chains.find((hops) => tells(line, hops));
    path = heading ?? path;
    if (chain) laidOut.push(...treeOf(chain, /^\s*/.exec(line)?.[0] ?? "", style));
    else if (heading) laidOut.push(style.path(heading) + style.plain(line.slice(heading.length)));
    else laidOut.push(styledLine(line, path, handles, style));
  }
  return laidOut;
}

function styledLine(line: string, path: string | undefined, handles: string[], style: Style): string {
  if (GAP.test(line)) return style.warning(line);
  if (line.startsWith("note: ")) return style.quiet(line);
  const { lead = "", place, rest = "" } = NUMBERED.exec(line)?.groups ?? {};
  if (path === undefined || place === undefined) return style.plain(line);
  const isCount = lead === "" && /^\d+$/.test(place) && !handles.some((handle) => `${rest} `.startsWith(` ${handle} `));
  if (isCount) return style.plain(line);
  const paint = lead.includes("!") ? style.warning : style.plain;
  return paint(lead) + (style.wholePlaces ? style.quiet(`${path}:`) : "") + style.number(place) + paint(rest);
}

/** The paths and chains anywhere in a result, longest first. */
function partsOf(result: object): { paths: string[]; handles: string[]; chains: Hop[][] } {
  const paths = new Set<string>();
  const handles: string[] = [];
  const chains: Hop[][] = [];
  JSON.stringify(result, (key, value) => {
    if (key === "path" && typeof value === "string") paths.add(printable(value));
    if (key === "handle" && typeof value === "string") handles.push(printable(value));
    if (key === "hops" && Array.isArray(value) && value.length > 0) chains.push(value);
    return value;
  });
  return {
    paths: [...paths].sort((a, b) => b.length - a.length),
    handles,
    chains: chains.sort((a, b) => b.length - a.length),
  };
}

/** Where the text shows a result's `body`, or the part of it that fits: right after the first line. */
function bodyIn(lines: string[], result: object): { start: number; end: number; path: string } | undefined {
  if (!("body" in result && typeof result.body === "string" && "path" in result)) return undefined;
  const source = new Set(printable(result.body).split("\n"));
  const end = lines.findIndex((line, index) => index > 0 && !source.has(line));
  return { start: 1, end: end === -1 ? lines.length : end, path: String(result.path) };
}

/** Whether a line is this chain, written as steps joined by `>`. */
function tells(line: string, hops: Hop[]): boolean {
  const steps = line.split(" > ");
  const isAt = (step: string, hop: Hop) => new RegExp(`[: ]${hop.line}\\b`).test(step);
  return steps.length > 1 && steps.length === hops.length && hops.every((hop, at) => isAt(steps[at] ?? "", hop));
}

function treeOf(hops: Hop[], indent: string, style: Style): string[] {
  return hops.map(({ step, path, line, state, reason }, depth) => {
    const isNewReason = reason !== undefined && reason !== hops[depth - 1]?.reason;
    const verdict = printable(isNewReason ? `${state}: ${reason}` : state);
    return [
      style.quiet(`${indent}${"   ".repeat(depth)}└─`),
      style.plain(printable(step)),
      style.path(printable(`${path}:${line}`)),
      state === "refuted" ? style.warning(verdict) : style.quiet(verdict),
    ].join(" ");
  });
}
