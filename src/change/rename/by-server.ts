// Completes a server's rename, and reports the matches of the name that remain doubtful.

import { coveredBy } from "../../confirm/verdict.js";
import type { Call } from "../../engine/call.js";
import type { ServerSession } from "../../lsp/session.js";
import { keyOf, type TextEdit } from "../../lsp/types.js";
import { groupBy, itemAt } from "../../model/collections.js";
import { columnsOf } from "../../model/names.js";
import { syntaxOutline } from "../../outline/outline-of.js";
import type { Rename } from "../../references/rename.js";
import type { NameUse } from "../../references/text-matches.js";
import { usesInNodes } from "../nodes.js";
import { classifyByIndex, editAt } from "./by-index.js";

/** The text of a string or of markup, without what is interpolated. */
const PROSE = /^(string_(fragment|content)|raw_string_literal|jsx_text)$/;

export interface Renaming {
  call: Call;
  session: ServerSession;
  target: NameUse;
  newName: string;
}

export async function completed(renaming: Renaming, first: Rename) {
  const { call, target, newName } = renaming;
  const confirmed = first.leftConfirmed.map(({ absolute, start }) => ({
    ...start,
    file: call.snapshot.read(absolute),
    name: target.name,
  }));
  const edits = await throughReexports(renaming, first.change.edits, confirmed);
  const isEdited = coveredBy(edits);
  const stays = (use: NameUse) => !isEdited(use.file.absolute, use);
  const prose = await usesInNodes(call, first.leftByName, PROSE);
  const unedited = [...confirmed, ...first.leftByName].filter((use) => stays(use) && !prose.includes(use));
  const open = await withoutKeptNames(renaming, edits, unedited);

  // The index may know uses that a server with a partly loaded project does not.
  const { exact, open: possible } = await classifyByIndex(call, target, open);
  const left = open.filter((use) => possible.includes(use) || (confirmed.includes(use) && !exact.includes(use)));
  return {
    change: { ...first.change, edits: [...edits, ...exact.map((use) => editAt(use, newName))] },
    left,
    mentions: [...first.mentions, ...prose].filter(stays),
  };
}

/**
 * TypeScript stops at a re-export by writing `export { b as a }`. This continues the rename from the uses beyond it.
 */
async function throughReexports(
  renaming: Renaming,
  first: readonly TextEdit[],
  left: readonly NameUse[],
): Promise<TextEdit[]> {
  const { call, session, target, newName } = renaming;
  const isAlias = ({ text }: TextEdit) =>
    text === `${target.name} as ${newName}` || text === `${newName} as ${target.name}`;
  const edits = [...first];
  if (!edits.some(isAlias) || !(await renamesDeclaration(call, edits))) return edits;
  for (const use of left) {
    const further = coveredBy(edits)(use.file.absolute, use) ? undefined : await session.rename(use.file, use, newName);
    if (further?.ok) edits.push(...further.value.edits);
  }
  return [...groupBy(edits, keyOf).values()].map((alike) => {
    const edit = alike.find((each) => !isAlias(each) && each.text !== newName) ?? itemAt(alike, 0);
    return isAlias(edit) ? { ...edit, text: newName } : edit;
  });
}

/** False if only an import's local name is renamed, in which case the alias must stay. */
async function renamesDeclaration(call: Call, edits: readonly TextEdit[]): Promise<boolean> {
  for (const [absolute, inFile] of groupBy(edits, (edit) => edit.absolute)) {
    const file = call.snapshot.read(absolute);
    const offsets = new Set(inFile.map(({ start }) => file.lines.offsetAt(start)));
    const { units } = await syntaxOutline(call, file);
    if (units.some(({ category, nameAt }) => category === "symbol" && offsets.has(nameAt))) return true;
  }
  return false;
}

/** When `{ a }` becomes `{ b: a }`, one side keeps the old name. Drops the uses that resolve to that side. */
async function withoutKeptNames(
  { session, target, newName }: Renaming,
  edits: readonly TextEdit[],
  uses: readonly NameUse[],
) {
  if (!edits.some(({ text }) => columnsOf(target.name, text).length > 0)) return [...uses];
  const isRenamed = coveredBy(edits.filter(({ text }) => text === newName));
  const isSplit = coveredBy(edits.filter(({ text }) => text !== newName));
  const isLocalRenamed = edits.some(({ text }) => text.startsWith(`${target.name}:`));
  const open: NameUse[] = [];
  for (const use of uses) {
    const answer = await session.definition(use.file, use);
    const definitions = answer.ok ? answer.value : [];
    const resolvesToKept = definitions.some(({ absolute, start }) => isSplit(absolute, start) || isLocalRenamed);
    if (!resolvesToKept || definitions.some(({ absolute, start }) => isRenamed(absolute, start))) open.push(use);
  }
  return open;
}
