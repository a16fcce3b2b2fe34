// Searches files that the caller named but the index leaves out, such as ignored ones.

import type { DefinitionFilter } from "../index/reader.js";
import type { Entry } from "../model/entry.js";
import type { Indexed } from "../outline/indexed.js";
import { hasKind, lookUp } from "../outline/lookup/in-file.js";
import type { Outline, OutlineUnit } from "../outline/outline.js";
import { syntaxOutline } from "../outline/outline-of.js";
import { focusScores } from "./focus.js";

export interface Unindexed {
  entries: Entry[];
  gaps: string[];
  /** The paths that are neither indexed nor parseable. */
  unsearched: string[];
}

export async function searchUnindexed(
  { call, view }: Indexed,
  { paths = [], kinds = [], languages }: DefinitionFilter,
  query: string,
  exact = false,
): Promise<Unindexed> {
  const found: Unindexed = { entries: [], gaps: [], unsearched: [] };
  for (const path of new Set(paths)) {
    if (view.store.files({ paths: [path] }).length > 0) continue;
    const file = call.snapshot.tryRead(path);
    if (!file.ok || !call.engine.languages.of(file.value)) {
      found.unsearched.push(path);
      continue;
    }
    const outline = await syntaxOutline(call, file.value);
    if (languages && !languages.includes(outline.language)) continue;
    const units = exact ? lookUp(outline, query).units : unitsAbout(outline, query);
    const wanted = units.filter((unit) => kinds.length === 0 || kinds.some((kind) => hasKind(unit, kind)));
    found.entries = found.entries.concat(wanted.map((unit) => outline.entry(unit)));
    found.gaps.push(...outline.gaps);
  }
  return found;
}

/** Best first. With no words, all units but the minor ones. */
function unitsAbout(outline: Outline, words: string): OutlineUnit[] {
  if (!words) return outline.units.filter(({ minor }) => !minor);
  return [...focusScores(outline, words, ({ flags }) => flags)].sort(([, a], [, b]) => b - a).map(([unit]) => unit);
}
