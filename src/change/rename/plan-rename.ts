// A rename by the language server or, where that cannot be had, by the index.
import type { Call } from "../../engine/call.js";
import { coveredBy } from "../../entries/references/cross-check.js";
import { type Rename, renameWithOverrides } from "../../entries/references/rename.js";
import type { NameUse } from "../../entries/references/text-matches.js";
import type { ServerSession } from "../../lsp/session.js";
import { keyOf, type ProposedChange, type TextEdit } from "../../lsp/types.js";
import { groupBy, itemAt } from "../../model/collections.js";
import { SightlineError } from "../../model/errors.js";
import { count } from "../../model/text.js";
import { type Plan, refusal } from "../plan.js";
import { planOfProposal } from "../proposal.js";
import { listPlaces } from "../uses.js";
import { renameByIndex } from "./by-index.js";
import { checkNoCollision } from "./collisions.js";

const NAME = /^[#@$]?[\p{L}_$][\p{L}\p{M}\p{N}_$'-]*[?!]?$/u;

export interface Renaming {
  change: ProposedChange;
  /** Where the old name stays in comments, strings and other languages. */
  mentions: NameUse[];
  notes: string[];
}

/** `force` goes ahead although matches that the server cannot judge are left. */
export async function planRename(call: Call, target: NameUse, newName: string, force = false): Promise<Plan> {
  if (!NAME.test(newName)) throw new SightlineError("bad-argument", `${newName} is not a name`, "Give a plain name.");
  if (newName === target.name) {
    throw new SightlineError("bad-argument", `It is named ${newName} already`, "Give another newName.");
  }
  const { change, mentions, notes } = await renaming(call, target, newName, force);
  const plan = planOfProposal(call, `rename ${target.name} to ${newName}`, change);
  await checkNoCollision(call, change.edits, target.name, newName);
  const left = listPlaces(mentions.map(({ file, line }) => ({ path: file.path, line })));
  return { ...plan, notes: [...notes, ...(left ? [`left in comments, strings or other languages: ${left}`] : [])] };
}

async function renaming(call: Call, target: NameUse, newName: string, force: boolean): Promise<Renaming> {
  const { engine, snapshot, signal } = call;
  call.progress({ message: "asking the language server" });
  const session = await engine.servers.session(target.file, { semantic: "wait", snapshot, signal });
  const asked = session.ok ? await renameWithOverrides(call, session.value, target, newName) : session;
  signal.throwIfAborted();
  if (!asked.ok && session.ok && (await objects(session.value, target, newName))) {
    throw refusal(`${target.name} cannot be renamed: ${asked.reason}`, "Nothing was written.");
  }
  if (!session.ok || !asked.ok || asked.value.change.edits.length === 0) {
    const reason = asked.ok ? "the server proposed no edits" : asked.reason;
    const byIndex = await renameByIndex(call, target, newName);
    if (byIndex.ok) return { ...byIndex.value, notes: [`renamed by syntax alone (${reason})`] };
    throw refusal(
      `${target.name} cannot be renamed by syntax alone, since ${byIndex.reason}`,
      `It needs a language server: ${reason}.`,
    );
  }

  const { change, left, mentions, gaps } = await throughReexports(call, session.value, asked.value, target, newName);
  const doubts = [
    ...(left.length > 0
      ? [`it leaves ${count(left.length, "match", "matches")} in code that may be uses: ${listPlaces(left)}`]
      : []),
    ...gaps,
  ];
  if (doubts.length === 0 || force)
    return {
      change,
      mentions,
      notes: [...doubts, ...session.value.trustNotes().filter(() => session.value.server.untrustedLimitHides)],
    };
  // A server that has loaded only a part of the project knows fewer uses than the index may.
  const byIndex = await renameByIndex(call, target, newName);
  const isEdited = coveredBy(byIndex.ok ? byIndex.value.change.edits : []);
  if (byIndex.ok && [...change.edits, ...left].every(({ absolute, start }) => isEdited(absolute, start))) {
    return { ...byIndex.value, notes: [`renamed by syntax alone (${session.value.id} knows only some of the uses)`] };
  }
  throw refusal(
    `${target.name} was not renamed, since ${doubts.join("; ")}`,
    "Read those. If they are no uses, give force.",
  );
}

/** A server that knows the symbol and offers renames, but not this one, has a reason that syntax must not overrule. */
async function objects(session: ServerSession, target: NameUse, newName: string): Promise<boolean> {
  if (!session.operations().includes("renamePreview")) return false;
  const known = await session.references(target.file, target);
  return known.ok && known.value.length > 0 && !(await session.rename(target.file, target, newName)).ok;
}

/** TypeScript stops at a re-export, with `export { b as a }`. The rename is carried on from each use beyond one. */
async function throughReexports(call: Call, session: ServerSession, first: Rename, target: NameUse, newName: string) {
  const { name } = target;
  const edits = [...first.change.edits];
  for (const { absolute, start } of first.leftConfirmed) {
    if (coveredBy(edits)(absolute, start)) continue;
    const further = await session.rename(call.snapshot.read(absolute), start, newName);
    if (further.ok) edits.push(...further.value.edits);
  }
  const aliases = [`${name} as ${newName}`, `${newName} as ${name}`];
  const isDeclaredHere = edits.some(
    ({ absolute, start, text }) => text === newName && absolute === target.file.absolute && start.line === target.line,
  );
  const merged = [...groupBy(edits, keyOf).values()].map((alike): TextEdit => {
    const edit = itemAt(alike, 0);
    const isOnBothSides = alike.some(({ text }) => text !== edit.text);
    return isOnBothSides || (isDeclaredHere && aliases.includes(edit.text)) ? { ...edit, text: newName } : edit;
  });
  const isEdited = coveredBy(merged);
  const { fence } = call.engine.workspace;
  const left = [...first.leftConfirmed, ...first.leftByName.map((use) => ({ absolute: use.file.absolute, start: use }))]
    .filter(({ absolute, start }) => !isEdited(absolute, start))
    .map(({ absolute, start }) => ({ absolute, start, path: fence.display(absolute), line: start.line }));
  const mentions = first.mentions.filter((use) => !isEdited(use.file.absolute, use));
  return { change: { ...first.change, edits: merged }, left, mentions, gaps: first.gaps };
}
