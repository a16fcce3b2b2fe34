// A server's rename, extended to the overrides that it misses, with a report of the matches that stay unchanged.

import { coveredBy } from "../confirm/verdict.js";
import type { Call } from "../engine/call.js";
import type { ServerSession } from "../lsp/session.js";
import { keyOf, type ProposedChange } from "../lsp/types.js";
import { uniqueBy } from "../model/collections.js";
import type { Outcome } from "../model/result.js";
import { type CheckedReferences, checkedReferences } from "./cross-check.js";
import { overridesOf } from "./overrides.js";
import type { NameUse } from "./text-matches.js";

export interface Rename {
  change: ProposedChange;
  /** Uses that the server confirms and does not edit. */
  leftConfirmed: CheckedReferences["confirmed"];
  /** Matches in code that may be uses, and are not edited. */
  leftByName: NameUse[];
  mentions: NameUse[];
  /** How many of the unchanged matches are other symbols with the same name. */
  namesakes: number;
  gaps: string[];
  remarks: string[];
}

export async function renameWithOverrides(
  call: Call,
  session: ServerSession,
  target: NameUse,
  newName: string,
): Promise<Outcome<Rename>> {
  const renameAt = async (name: NameUse) => {
    const check = await checkedReferences(call, session, name);
    if (!check.ok) return check;
    const change = await session.rename(name.file, name, newName, check.value.keyFiles);
    return change.ok ? ({ ok: true, value: { ...check.value, ...change.value } } as const) : change;
  };
  const first = await renameAt(target);
  if (!first.ok) return first;
  const { declarations, namesakes, mentions, fileOperations } = first.value;
  const renames = [first.value];
  const editedSoFar = () => coveredBy(renames.flatMap(({ edits }) => edits));
  const mayHaveOverrides = namesakes.length > 0 && first.value.edits.length > 0;
  const { inherited, byShape, gaps } = await overridesOf(call, target.name, mayHaveOverrides ? declarations : []);
  for (const method of inherited) {
    if (editedSoFar()(method.file.absolute, method)) continue;
    const further = await renameAt(method);
    if (further.ok) renames.push(further.value);
    else gaps.push(`the override at ${method.file.path}:${method.line} is not renamed: ${further.reason}`);
  }

  const isEdited = editedSoFar();
  const stays = (use: NameUse) => !isEdited(use.file.absolute, use);
  // A use through an alias has another name, and needs no edit.
  const leftConfirmed = uniqueBy(
    renames.flatMap(({ confirmed }) => confirmed),
    keyOf,
  ).filter(({ absolute, start }) => {
    const read = isEdited(absolute, start) ? undefined : call.snapshot.tryRead(absolute);
    return read?.ok && read.value.text.startsWith(target.name, read.value.lines.offsetAt(start));
  });
  const isConfirmed = coveredBy(leftConfirmed);
  const keyOfUse = (use: NameUse) => keyOf({ absolute: use.file.absolute, start: use });
  const isOpen = (use: NameUse) => stays(use) && !isConfirmed(use.file.absolute, use);
  const leftByName = uniqueBy([...renames.flatMap(({ code }) => code), ...inherited, ...byShape], keyOfUse).filter(
    isOpen,
  );
  const listed = new Set(leftByName.map(keyOfUse));
  const value = {
    change: {
      edits: uniqueBy(
        renames.flatMap(({ edits }) => edits),
        (edit) => JSON.stringify(edit),
      ),
      fileOperations,
    },
    leftConfirmed,
    leftByName,
    remarks: first.value.remarks,
    mentions: mentions.filter(stays),
    namesakes: namesakes.filter((use) => isOpen(use) && !listed.has(keyOfUse(use))).length,
    gaps: [...renames.flatMap((each) => each.gaps), ...gaps],
  };
  return { ok: true, value };
}
