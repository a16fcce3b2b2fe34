// Turns the edits of `edit_symbol` into a plan.
import type { Call } from "../../engine/call.js";
import { hunksBetween } from "../../guard/change.js";
import { append } from "../../model/collections.js";
import { columnsOf } from "../../model/names.js";
import { count } from "../../model/text.js";
import type { Located } from "../../outline/lookup/in-workspace.js";
import { syntaxOutline } from "../../outline/outline-of.js";
import { usesIn } from "../../references/text-matches.js";
import type { Unit } from "../../syntax/facts.js";
import { splitHandle } from "../../syntax/handles.js";
import type { SourceFile } from "../../workspace/source-file.js";
import { editedFile, type Plan, type PlannedFile, refusal, type Splice } from "../plan.js";
import { listPlaces, usesOf } from "../uses.js";
import { deleteUnit } from "./delete.js";
import { insertBeside } from "./insert.js";
import { replaceText, replaceUnit } from "./replace.js";
import { EditSite } from "./site.js";

export const ACTIONS = ["replace", "insert_before", "insert_after", "delete", "replace_text"] as const;

export interface UnitEdit {
  target: Located;
  action: (typeof ACTIONS)[number];
  text: string;
  old: string;
}

/** Every edit refers to the files as they are before any of them. `force` deletes a unit that is still used. */
export async function planEdits(call: Call, edits: readonly UnitEdit[], force = false): Promise<Plan> {
  const notes: string[] = [];
  const byFile = new Map<SourceFile, Splice[]>();
  for (const edit of edits) {
    const site = new EditSite(call, edit.target);
    for (const splice of await splicesOf(site, edit, notes)) append(byFile, site.file, splice);
  }
  const files = [...byFile].map(([file, splices]) => editedFile(file, withRemovalsJoined(splices)));
  for (const { action, target } of force ? [] : edits) if (action === "delete") await checkUnused(call, target, files);
  const subjects = edits
    .filter(({ action }) => action.startsWith("replace"))
    .map(({ target }) => ({ path: target.outline.file.path, handle: target.unit.handle }));
  const [first, ...others] = edits;
  const title = `${first?.action} ${first?.target.unit.handle}`;
  return { title: others.length > 0 ? `${title} and ${others.length} more` : title, files, subjects, notes };
}

function splicesOf(site: EditSite, { action, ...given }: UnitEdit, notes: string[]): Promise<Splice[]> {
  const [text, old] = [given.text.replaceAll("\r\n", "\n"), given.old.replaceAll("\r\n", "\n")];
  if (action === "replace") return replaceUnit(site, text, notes);
  if (action === "replace_text") return replaceText(site, old, text);
  if (action === "delete") return deleteUnit(site);
  return insertBeside(site, action === "insert_before" ? "before" : "after", text);
}

/** Merges overlapping deletions: two deleted neighbours may both include the blank lines between them. */
export function withRemovalsJoined(splices: readonly Splice[]): Splice[] {
  const joined: Splice[] = [];
  for (const splice of splices.toSorted((a, b) => a.start - b.start)) {
    const last = joined.at(-1);
    if (last?.text === "" && splice.text === "" && splice.start < last.end) last.end = Math.max(last.end, splice.end);
    else joined.push({ ...splice });
  }
  return joined;
}

async function checkUnused(call: Call, target: Located, files: readonly PlannedFile[]): Promise<void> {
  const { outline, unit } = target;
  const planned = (path: string) => files.find(({ after }) => after.path === path);
  const twinsIn = (units: readonly Unit[]) =>
    units.filter(({ handle }) => splitHandle(handle).path === splitHandle(unit.handle).path).length;
  const later = await syntaxOutline(call, planned(outline.file.path)?.after ?? outline.file);
  // The same call adds it back elsewhere in the file.
  if (twinsIn(later.units) >= twinsIn(outline.units)) return;

  const byName = () =>
    (unit.category === "symbol" ? usesIn(outline.file, unit.name) : []).map((use) => ({ ...use, path: use.file.path }));
  const uses = (await usesOf(call, [target])) ?? byName();
  const remaining = uses.filter(({ path, line, name }) => {
    const { before, after } = planned(path) ?? {};
    if (!before || !after) return true;
    const hunk = hunksBetween(before.text, after.text).find(
      ({ removed }) => removed.first <= line && line <= removed.last,
    );
    return !hunk || columnsOf(name, after.lines.slice(hunk.added.first, hunk.added.last)).length > 0;
  });
  if (remaining.length === 0) return;
  const problem = `${unit.handle} still has ${count(remaining.length, "use")}: ${listPlaces(remaining)}`;
  throw refusal(problem, "Remove those first or in the same call. If they are not real uses, set force.");
}
