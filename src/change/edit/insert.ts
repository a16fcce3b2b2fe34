// The actions `insert_before` and `insert_after`.
import { refusal, type Splice } from "../plan.js";
import { type EditSite, trimmedLines } from "./site.js";

const at = (offset: number) => ({ start: offset, end: offset });

export async function insertBeside(site: EditSite, side: "before" | "after", given: string): Promise<Splice[]> {
  const { unit, body, indent } = site;
  const trimmed = trimmedLines(given);
  if (trimmed === "") throw refusal(`The text to insert ${side} ${site.name} is empty`, "Give text.");
  const parent = site.outline.parentOf(unit);
  const sharesLine = side === "before" ? parent?.startLine === unit.startLine : parent?.endLine === unit.endLine;
  const isInline = unit.category === "symbol" && sharesLine && (side === "before" ? site.prefix : site.suffix) !== "";
  const { start, end } = isInline ? unit : body;
  // Re-indent it as if it replaced the unit, where it parses the same as it will beside it.
  const { text } = await site.splice({ start, end }, trimmed);
  const gap = isInline ? " " : `\n${await gapBeside(site, side, text)}${indent}`;
  if (side === "before") {
    return site.firstThatParses([{ ...at(start), text: text + gap }], [{ ...at(start), text: `${text},${gap}` }]);
  }
  const added = { ...at(end), text: gap + text };
  // Members of a list need commas between them.
  return site.firstThatParses([added], [{ ...added, text: `${added.text},` }], [{ ...at(unit.end), text: "," }, added]);
}

/** The blank lines to put between the two: as many as the unit has around it, or none for a decorator or comment. */
async function gapBeside(site: EditSite, side: "before" | "after", text: string): Promise<string> {
  const { unit, body, gaps, outline } = site;
  if (side === "before") {
    const added = `${text}\n${site.indent}`;
    const after = await site.outlineAfter([{ ...at(body.start), text: added }]);
    const moved = after.units.find(({ nameAt }) => nameAt === unit.nameAt + added.length);
    if (moved && moved.readLine <= unit.readLine) return "";
  }
  const blank = Math.max(...[gaps.above, gaps.below].map((gap) => gap.split("\n").length - 1));
  const hasSiblings = outline.units.some((other) => other !== unit && other.parent === unit.parent);
  const isBlock = unit.category === "symbol" && (unit.endLine > unit.startLine || text.includes("\n"));
  return "\n".repeat(blank > 0 || hasSiblings ? blank : Number(isBlock));
}
