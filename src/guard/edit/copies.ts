// Namesakes that look like copies of a definition, to which a change may have to be ported.
import type { Entry } from "../../model/entry.js";
import { packageJson } from "../../workspace/package.js";
import { withoutLayout } from "../ledger/fingerprint.js";
import { RULES_FOLDER } from "../syntax/rules.js";
import { type Editor, type Place, symbolOf, topicOf } from "./concern.js";
import { isFunction, type TouchedDefinition } from "./definitions.js";

/** The share of their pairs of neighbouring words that two copies have in common. */
const LEAST_LIKENESS = 0.5;
/** Shorter functions are alike by chance. */
const FEWEST_PAIRS = 8;

export function copiesAmong(editor: Editor, namesakes: readonly Entry[], definition: TouchedDefinition): Place[] {
  const { unit, file: own, successor } = definition;
  if (successor === undefined || !isFunction(unit) || isConventional(unit.name)) return [];
  const original = wordPairsOf(own.lines.slice(unit.startLine, unit.endLine));
  if (original.size < FEWEST_PAIRS) return [];
  return namesakes.flatMap((entry) => {
    const file = editor.call.snapshot.tryRead(entry.path);
    if (!file.ok || !isFunction(entry) || (entry.path === own.path && symbolOf(entry) === symbolOf(unit))) return [];
    const text = file.value.lines.slice(entry.startLine, entry.endLine);
    if (likeness(original, wordPairsOf(text)) < LEAST_LIKENESS) return [];
    // The change may be on its way here from that very copy.
    const topic = topicOf("body", symbolOf(entry));
    const wasEdited = editor.ledger.toldAbout(file.value.absolute).has(topic);
    const isPorted = wasEdited || withoutLayout(text).includes(withoutLayout(successor));
    return isPorted ? [] : [{ file: file.value, first: entry.startLine, last: entry.endLine }];
  });
}

/** A name that a language or a custom dictates, and so says nothing of where the code came from. */
function isConventional(name: string): boolean {
  const patterns = packageJson<string[]>(...RULES_FOLDER, "conventional-names.json");
  return new RegExp(`^(?:${patterns.join("|")})$`, "i").test(name);
}

function wordPairsOf(text: string): Set<string> {
  const words = text.match(/[\p{L}\p{N}_$]+/gu) ?? [];
  return new Set(words.slice(1).map((word, index) => `${words[index]} ${word}`));
}

function likeness(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  return (2 * [...a].filter((pair) => b.has(pair)).length) / (a.size + b.size);
}
