// How well each unit of a file matches some words.
import { append } from "../model/collections.js";
import { escapedForRegex, wordsOf } from "../model/text.js";
import type { Outline } from "../outline/outline.js";
import type { Unit } from "../syntax/facts.js";
import { slotOf } from "../syntax/flow-facts.js";
import type { SourceFile } from "../workspace/source-file.js";

const FILLER = new Set("a an and are for from how in is it of on or that the to what when where why with".split(" "));
const COMMENT_LINE = /^\s*(\/\/|\/\*|\*|#|--|;)/;
const WEIGHTS = { name: 6, flags: 4, signature: 2.5, imports: 2, text: 2 };

/** Crude stems of the words, so that their other forms match. */
export function stemsOf(focus: string): string[] {
  const words = wordsOf(focus).filter((word) => word.length > 1 && !FILLER.has(word));
  return [...new Set(words.map((word) => word.replace(/(?<=\w{4})(ing|ed|es|s|e)$/, "")))];
}

export const mentions = (text: string, stem: string): boolean =>
  text.toLowerCase().includes(stem) && wordsOf(text).some((word) => word.startsWith(stem));

/** A rare word counts for more than a common one, and a word in a name for more than one in the body. */
export function focusScores(
  outline: Outline,
  focus: string,
  flagsOf: (unit: Unit) => readonly string[],
): Map<Unit, number> {
  const scores = new Map<Unit, number>();
  const owners = ownersByLine(outline);
  const imported = importedByUnit(outline, owners);
  for (const stem of stemsOf(focus)) {
    const inText = new Set(linesMentioning(outline.file, stem).map((line) => owners[line]));
    const matches = outline.units.flatMap((unit): [Unit, number][] => {
      const weight =
        Number(mentions(unit.name, stem)) * WEIGHTS.name +
        Number(mentions(flagsOf(unit).join(" "), stem)) * WEIGHTS.flags +
        Number(mentions(`${unit.signature ?? ""} ${unit.doc ?? ""}`, stem)) * WEIGHTS.signature +
        Number(imported.get(unit)?.some((module) => mentions(module, stem)) ?? false) * WEIGHTS.imports +
        // A long body contains many words by chance.
        (Number(inText.has(unit)) * WEIGHTS.text) / Math.max(1, Math.log10(unit.endLine - unit.startLine + 1));
      return weight > 0 ? [[unit, weight]] : [];
    });
    const rarity = 1 + Math.log10(1 + outline.units.length / Math.max(1, matches.length));
    for (const [unit, weight] of matches) scores.set(unit, (scores.get(unit) ?? 0) + weight * rarity);
  }
  return scores;
}

/** The lines on which a word, or a part of an identifier, starts with the stem. */
function linesMentioning({ text, lines }: SourceFile, stem: string): number[] {
  // Lower-casing the text first would shift offsets, since letters such as İ change length.
  const offsets = [...text.matchAll(new RegExp(escapedForRegex(stem), "giu"))].map(({ index }) => index);
  const startsWord = (at: number) => !/\p{L}/u.test(text.charAt(at - 1)) || /\p{Lu}/u.test(text.charAt(at));
  return offsets.filter(startsWord).map((at) => lines.lineAt(at));
}

/** The innermost non-minor unit of each line. A comment right above a unit belongs to it. */
function ownersByLine({ units, file: { lines } }: Outline): (Unit | undefined)[] {
  const owners = new Array<Unit | undefined>(lines.count + 1);
  for (const unit of units) {
    if (unit.minor) continue;
    let first = unit.readLine;
    while (first > 1 && owners[first - 1] === owners[unit.readLine] && COMMENT_LINE.test(lines.slice(first - 1)))
      first--;
    owners.fill(unit, first, unit.endLine + 1);
  }
  return owners;
}

function importedByUnit(
  { facts, file }: Outline,
  owners: readonly (Unit | undefined)[],
): Map<Unit | undefined, string[]> {
  const imported = new Map<Unit | undefined, string[]>();
  if (!facts) return imported;
  const modules = new Map(facts.flow.imports.map(({ place, module }) => [place, module]));
  for (const { place, start } of facts.flow.uses) {
    const module = modules.get(slotOf(facts.flow, place));
    if (module) append(imported, owners[file.lines.lineAt(start)], module);
  }
  return imported;
}
