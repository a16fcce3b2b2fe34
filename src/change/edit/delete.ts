// The action `delete`.
import type { Span } from "../../model/lines.js";
import { refusal, type Splice } from "../plan.js";
import type { EditSite } from "./site.js";

/**
 * What may precede a unit on its line: nothing, a declaration keyword, or the variable or key that it is assigned to.
 */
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
  if (!before.endsWith(",")) return site.firstThatParses([withSeparator], [removal(span)]);
  // If the language allows no trailing comma, deleting the last item of a list also removes the comma before it.
  return site.firstThatParses(
    [withSeparator],
    [removal({ start: before.length - 1, end: before.length }), removal(span)],
  );
}

/** Refuses one name of `const a = 1, b = 2`, since the names share the keyword and the semicolon. */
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

/** Whether the unit's whole lines can be deleted. For a callback, those include the call that takes it. */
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

/**
 * A unit's lines plus the blank lines on one side, so that deleting it does not widen the gap between its neighbours.
 */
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
