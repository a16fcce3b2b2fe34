// Which findings a change introduced. They are matched by rule and handle, so that moving code makes none of them new.
import type { ChangedFile } from "../change/git/renames.js";
import { without } from "../model/collections.js";
import type { Finding } from "../model/finding.js";
import { splitHandle } from "../syntax/handles.js";

export function newFindings(before: readonly Finding[], after: readonly Finding[], files: readonly ChangedFile[]) {
  const moves = new Map(files.flatMap(({ path, before: old }) => (old ? [[old.path, path]] : [])));
  const byHandle = ({ rule, path, enclosing = "" }: Finding) => `${rule} ${path} ${splitHandle(enclosing).path}`;
  const byText = ({ rule, context }: Finding) => `${rule} ${context.replace(/\s+/g, "")}`;
  // Pair by handle and text, then by handle alone, then by text alone, since the unit may be renamed or moved.
  const keys = [(finding: Finding) => `${byHandle(finding)} ${byText(finding)}`, byHandle, byText];
  let come = [...after];
  let gone = before.map((finding) => ({ ...finding, path: moves.get(finding.path) ?? finding.path }));
  for (const keyOf of keys) [come, gone] = [without(come, gone, keyOf), without(gone, come, keyOf)];
  return come.filter((finding) => !wasOnlyMoved(finding, files));
}

/** An import of a moved file's old path leads nowhere, so the earlier analysis misses the chains through that file. */
function wasOnlyMoved({ path, line, hops = [] }: Finding, files: readonly ChangedFile[]): boolean {
  const spots = [{ path, line }, ...hops].map((spot) => ({
    ...spot,
    file: files.find((each) => each.path === spot.path),
  }));
  const isOld = ({ file, line }: (typeof spots)[number]) =>
    !file || file.before?.text.includes(file.after?.lines.slice(line).trim() ?? "\0") === true;
  const spansFiles = spots.some((spot) => spot.path !== path);
  return spansFiles && spots.some(({ file }) => file?.status === "renamed") && spots.every(isOld);
}
