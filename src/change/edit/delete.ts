// The action `delete`.
import type { Span } from "../../model/lines.js";
import { refusal, type Splice } from "../plan.js";
import type { EditSite } from "./site.js";

/** Nothing, a declaration's keywords, or the variable or key that takes a callback. */
const LEADS_UP_TO_VALUE = /^(?:(?:var|let|const)|[^(){},;]*[=:])?$/;

const removal = ({ start, end }: Span): Splice => ({ start, end, text: "" });

export async function deleteUnit(site: EditSite): Promise<Splice[]> {
  const { unit, file } = site;
  checkDeclaredAlone(site);
  const statement = ownsItsLines(site) ? undefined : { start: unit.start, end: unit.end };
  const span = statement ?? linesOf(site);
  const separator = statement ? (/^\s*[,;]?[ \t]*/.exec(file.text.slice(span.end))?.[0] ?? "") : "";
  const before = file.text.slice(0, span.start).trimEnd();
  const withSeparator = removal({ ...span, end: span.end + (/[,;]|^ +$/.test(separator) ? separator.length : 0) });
  if (!before.endsWith(",")) return site.firstSound([withSeparator], [removal(span)]);
  // The last member of a list takes the comma before it along, where the language allows no trailing one.
  return site.firstSound([withSeparator], [removal({ start: before.length - 1, end: before.length }), removal(span)]);
}

/** In `const a = 1, b = 2`, the first name holds the keyword and the last one the semicolon. */
export function checkDeclaredAlone(site: EditSite): void {
  const { unit, outline } = site;
  const other = outline.units.find((each) => {
    if (each === unit || each.category !== "symbol" || each.parent !== unit.parent) return false;
    const between = site.textOf({ start: Math.min(each.end, unit.end), end: Math.max(each.start, unit.start) });
    const isNextDeclarator = /declarator/.test(unit.nodeKind) && between.trim() === ",";
    return isNextDeclarator || (each.start === unit.start && each.end === unit.end);
  });
  if (other) throw refusal(`${site.name} shares its declaration with ${other.name}`, "Split it with replace_text.");
}

/** A callback stands for the call that takes it, where that call has its lines to itself. */
function ownsItsLines(site: EditSite): boolean {
  const { unit, body, outline } = site;
  const { facts } = outline;
  const call = unit.site?.keys.length === 0 ? facts?.flow.calls[unit.site.call] : undefined;
  const isWholeCall = call?.usage === "discarded" && call.start >= body.start && call.end <= body.end;
  const { start, end } = isWholeCall ? call : unit;
  const comment = facts?.comments.find((each) => each.start >= end && each.start < body.end && each.end >= body.end);
  const rest = site.textOf({ start: end, end: comment?.start ?? body.end });
  return (isWholeCall ? start === body.start : LEADS_UP_TO_VALUE.test(site.prefix)) && /^\s*[,;]?\s*$/.test(rest);
}

/** A unit's lines, and the blank ones on one side of it, so that the gap between its neighbours does not grow. */
export function linesOf(site: EditSite): Span {
  const { unit, body, gaps, file } = site;
  const { text, lines } = file;
  const [start, end] = [lines.startOf(unit.readLine), lines.startOf(lines.lineAt(body.end) + 1)];
  const parent = site.outline.parentOf(unit);
  const isLast = text.slice(end).trim() === "" || (parent !== undefined && gaps.below === "");
  const isFirst = start === 0 || parent?.startLine === unit.readLine - 1;
  if (!isLast && (isFirst || gaps.above.length >= gaps.below.length)) return { start, end: end + gaps.below.length };
  // A file that has no final newline stays without one.
  const lastNewline = end === text.length && !text.endsWith("\n") ? 1 : 0;
  return { start: Math.max(0, start - gaps.above.length - lastNewline), end };
}
