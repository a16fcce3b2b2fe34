// The actions `replace` and `replace_text`.

import { covers, holds, type Span } from "../../model/lines.js";
import { clip, escapedForRegex } from "../../model/text.js";
import type { Outline } from "../../outline/outline.js";
import type { Unit } from "../../syntax/facts.js";
import type { SourceFile } from "../../workspace/source-file.js";
import { nodesOfType } from "../nodes.js";
import { refusal, type Splice } from "../plan.js";
import { indentOf } from "./indent.js";
import { type EditSite, trimmedLines } from "./site.js";

const PLAIN_NAME = /^[\p{L}\p{N}_$.:]+$/u;
const withoutSpaces = (text: string) => text.replace(/\s+/g, "");

export async function replaceUnit(site: EditSite, given: string, notes: string[]): Promise<Splice[]> {
  const text = trimmedLines(given);
  if (text === "") throw refusal(`The new text of ${site.name} is empty`, 'Use the action "delete".');
  const whole = await site.splice(site.body, text);
  const alone = site.prefix || site.suffix ? await asUnitAlone(site, text) : undefined;
  if (alone && site.prefix) return [alone];
  const documented = await withDocString(site, alone ? { ...alone, start: site.body.start } : whole, notes);
  return [await withDocAndDecorators(site, documented, notes)];
}

/** If the unit shares its lines with other code and the new text omits that code, replaces only the unit. */
async function asUnitAlone(site: EditSite, text: string): Promise<Splice | undefined> {
  const { prefix, suffix, unit } = site;
  if (prefix ? withoutSpaces(text).includes(withoutSpaces(prefix)) && startsAlike(site, text) : text.endsWith(suffix))
    return;
  const splice = await site.splice(unit, text);
  const after = await site.outlineAfter([splice]);
  const end = splice.start + splice.text.length;
  if (!site.addsNoErrors(after) || after.facts?.comments.some((comment) => holds(comment, end - 1))) return undefined;
  const isOneUnit = after.units.some((each) => each.start === splice.start && each.end === end);
  const endsOtherwise = suffix !== "" && text.at(-1) !== suffix.at(-1);
  return isOneUnit || endsOtherwise || PLAIN_NAME.test(text) ? splice : undefined;
}

function startsAlike(site: EditSite, text: string): boolean {
  return site.unit.readLine < site.unit.startLine || withoutSpaces(text).startsWith(withoutSpaces(site.prefix));
}

/** Keeps the unit's doc comment and decorators if the new text has none. */
async function withDocAndDecorators(site: EditSite, splice: Splice, notes: string[]): Promise<Splice> {
  const { unit, body, prefix, file } = site;
  const doc = site.textOf({ start: body.start, end: unit.start - (prefix ? prefixLength(site) : 0) });
  const decorators = site.textOf({ start: unit.start, end: endOfDecorators(site) });
  if (unit.category !== "symbol" || doc + decorators === "" || splice.text === site.textOf(body)) return splice;

  const after = await site.outlineAfter([splice]);
  const inserted = { start: splice.start, end: splice.start + splice.text.length };
  const successor = successorOf(site, splice, after);
  const at = prefix || !successor ? 0 : Math.max(0, successor.start - splice.start);
  const isInText = (margin: string) => withoutSpaces(splice.text).includes(withoutSpaces(margin));
  const hasInlineDoc = after.facts?.comments.some(
    ({ start, end }) => holds(inserted, start) && end + 1 === successor?.start && after.file.text[end] === " ",
  );
  const hasDoc = isInText(doc) || hasInlineDoc || (successor && successor.readLine < successor.startLine);
  const hasDecorators = decorators === "" || (successor ? Boolean(successor.decorators?.length) : isInText(decorators));
  if (hasDoc && hasDecorators) return splice;
  const kept = [...(hasDoc ? [] : ["doc comment"]), ...(hasDecorators ? [] : ["decorators"])].join(" and ");
  notes.push(`${unit.handle} in ${file.path} keeps its ${kept}, which replace_text can remove`);
  const margins = (hasDoc ? "" : doc) + (hasDecorators ? "" : decorators);
  return { ...splice, text: splice.text.slice(0, at) + margins + splice.text.slice(at) };
}

/** The same for Python's doc string, which is the first statement of the body. */
async function withDocString(site: EditSite, splice: Splice, notes: string[]): Promise<Splice> {
  const { call, unit, outline, file } = site;
  if (outline.language !== "python" || !unit.doc || splice.text === site.textOf(site.body)) return splice;
  const bodyOf = async (source: SourceFile, owner: Span) =>
    (await nodesOfType(call, source, /^block$/)).find((each) => covers(owner, { start: each.start, end: each.start }));
  const after = await site.outlineAfter([splice]);
  const successor = successorOf(site, splice, after);
  const [oldBody, newBody] = [await bodyOf(file, unit), successor && (await bodyOf(after.file, successor))];
  const docString = outline.facts?.comments.find(({ start }) => start === oldBody?.start && file.text[start] !== "#");
  if (!docString || !newBody || successor?.doc) return splice;
  const indent = after.file.text.slice(after.file.lines.startOf(after.file.lines.lineAt(newBody.start)), newBody.start);
  notes.push(`${unit.handle} in ${file.path} keeps its doc string, which replace_text can remove`);
  const at = newBody.start - splice.start;
  const kept = site.textOf(docString) + (indent.trim() === "" ? `\n${indent}` : "; ");
  return { ...splice, text: splice.text.slice(0, at) + kept + splice.text.slice(at) };
}

/** The unit that replaces the old one. The new text may declare others as well. */
function successorOf({ unit }: EditSite, { start, text }: Splice, after: Outline): Unit | undefined {
  const declared = after.units.filter(
    (each) => each.category === "symbol" && holds({ start, end: start + text.length }, each.nameAt),
  );
  return declared.find(({ name }) => name === unit.name) ?? declared[0];
}

function prefixLength({ unit, file }: EditSite): number {
  return file.text.slice(file.lines.startOf(unit.startLine), unit.start).trimStart().length;
}

/** Finds where the signature starts, which is right after the decorators. Whitespace may differ. */
function endOfDecorators({ unit, file }: EditSite): number {
  const [firstWord] = /^(?:[\p{L}\p{N}_$]+|\S)/u.exec(unit.signature ?? "") ?? [];
  if (!unit.decorators?.length || !firstWord) return unit.start;
  const head = file.text.slice(unit.start, unit.nameAt + unit.name.length);
  const signature = withoutSpaces(unit.signature ?? "");
  const starts = [...head.matchAll(new RegExp(escapedForRegex(firstWord), "g"))].map(({ index }) => index);
  return unit.start + (starts.find((at) => signature.startsWith(withoutSpaces(head.slice(at)))) ?? starts.at(-1) ?? 0);
}

export async function replaceText(site: EditSite, old: string, text: string): Promise<Splice[]> {
  const { lines } = site.file;
  const start = lines.startOf(site.unit.readLine);
  const body = site.file.text.slice(start, lines.startOf(site.unit.endLine + 1));
  const find = (pattern: string) =>
    [...body.matchAll(new RegExp(`(?=(${pattern}))`, "g"))].map(({ index, 1: match = "" }) => ({
      start: start + index,
      end: start + index + match.length,
    }));
  const exact = find(escapedForRegex(old));
  // The caller may have removed the common indentation.
  const loose = old
    .trim()
    .split("\n")
    .map((line) => escapedForRegex(line.trim()));
  const found = exact.length > 0 || loose.length === 1 ? exact : find(loose.join("[ \\t]*\\n[ \\t]*"));
  const [span, ...others] = found;
  const quoted = JSON.stringify(clip(old, 60));
  if (!span) throw refusal(`${quoted} is not in ${site.name}`, "Read it again, and copy the text exactly.");
  if (others.length > 0) {
    const where = [...new Set(found.map((each) => lines.lineAt(each.start)))].join(", ");
    throw refusal(`${quoted} occurs ${found.length} times in ${site.name}, on line ${where}`, "Give more of the text.");
  }
  if (exact.length === 0) {
    const actual = indentOf(lines.slice(lines.lineAt(span.end)));
    const dropped = actual.slice(0, Math.max(0, actual.length - indentOf(old.trim().split("\n").at(-1) ?? "").length));
    const trimmed = trimmedLines(text);
    // The new text is assumed to lack the same indentation.
    if (dropped) return [{ ...span, text: trimmed.trimStart().replace(/\n(?=.*\S)/g, `\n${dropped}`) }];
    return [await site.splice(span, trimmed)];
  }
  // Insert the text as given if the caller included indentation, or if a later line is indented less than this one.
  const indent = indentOf(lines.slice(lines.lineAt(span.start)));
  const later = text
    .split("\n")
    .slice(1)
    .filter((line) => line.trim() !== "");
  const needsIndent = later.some((line) => indentOf(line) === "") || later.every((line) => line.startsWith(indent));
  const isVerbatim = /^\s|\n/.test(old) || /^\s/.test(text) || !needsIndent;
  return [isVerbatim ? { ...span, text } : await site.splice(span, text)];
}
