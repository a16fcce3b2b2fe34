// Finds functions of the same name that look like copies, and so may need the same change.
import type { Entry } from "../../model/entry.js";
import { packageJson } from "../../workspace/package.js";
import { withoutLayout } from "../ledger/fingerprint.js";
import { RULES_FOLDER } from "../syntax/rules.js";
import { type Editor, type Place, symbolOf, topicOf } from "./concern.js";
import { isFunction, type TouchedDefinition } from "./definitions.js";

/** The minimum share of word bigrams that two copies have in common. */
const MIN_SIMILARITY = 0.5;
/** Shorter functions are alike by chance. */
const MIN_PAIRS = 8;

export function copiesAmong(editor: Editor, namesakes: readonly Entry[], definition: TouchedDefinition): Place[] {
  const { unit, file: own, successor } = definition;
  if (successor === undefined || !isFunction(unit) || isConventional(unit.name)) return [];
  const original = wordPairsOf(own.lines.slice(unit.startLine, unit.endLine));
  if (original.size < MIN_PAIRS) return [];
  return namesakes.flatMap((entry) => {
    const file = editor.call.snapshot.tryRead(entry.path);
    if (!file.ok || !isFunction(entry) || (entry.path === own.path && symbolOf(entry) === symbolOf(unit))) return [];
    const text = file.value.lines.slice(entry.startLine, entry.endLine);
    if (similarity(original, wordPairsOf(text)) < MIN_SIMILARITY) return [];
    // The agent may be porting the change from that copy to this one.
    const topic = topicOf("body", symbolOf(entry));
    const wasEdited = editor.ledger.toldAbout(file.value.absolute).has(topic);
    const isPorted = wasEdited || withoutLayout(text).includes(withoutLayout(successor));
    return isPorted ? [] : [{ file: file.value, first: entry.startLine, last: entry.endLine }];
  });
}

/** A name such as `main` or `toString`, which convention dictates and which therefore suggests no copying. */
function isConventional(name: string): boolean {
  const patterns = packageJson<string[]>(...RULES_FOLDER, "conventional-names.json");
  return new RegExp(`^(?:${patterns.join("|")})$`, "i").test(name);
}

function wordPairsOf(text: string): Set<string> {
  const words = text.match(/[\p{L}\p{N}_$]+/gu) ?? [];
  return new Set(words.slice(1).map((word, index) => `${words[index]} ${word}`));
}

function similarity(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  return (2 * [...a].filter((pair) => b.has(pair)).length) / (a.size + b.size);
}
