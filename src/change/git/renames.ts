// git detects a rename only once both files are staged. This pairs removed and added files by their common lines.
import path from "node:path";
import { append } from "../../model/collections.js";
import type { SourceFile } from "../../workspace/source-file.js";

const MIN_SIMILARITY = 0.5;
/** A line that occurs in more removed files than this identifies none of them. */
const MAX_FILES_PER_LINE = 50;

export interface ChangedFile {
  /** Where it is now or, if it is removed, where it was. */
  path: string;
  status: "added" | "removed" | "renamed" | "modified";
  /** Absent if the file does not exist on that side, or is binary, too large, a link or a submodule. */
  before?: SourceFile;
  after?: SourceFile;
}

const linesOf = (file?: SourceFile) => new Set(file?.text.match(/\w.*/g));

export function pairRenames(files: readonly ChangedFile[]): ChangedFile[] {
  const holders = new Map<string, ChangedFile[]>();
  const sizes = new Map<ChangedFile, number>();
  for (const file of files.filter(({ status }) => status === "removed")) {
    const lines = linesOf(file.before);
    sizes.set(file, lines.size);
    for (const line of lines) append(holders, line, file);
  }
  const pairs = (holders.size > 0 ? files : [])
    .filter(({ status }) => status === "added")
    .flatMap((added) => {
      const lines = linesOf(added.after);
      const shared = new Map<ChangedFile, number>();
      let common = 0;
      for (const line of lines) {
        const all = holders.get(line) ?? [];
        if (all.length > MAX_FILES_PER_LINE) common++;
        else for (const removed of all) shared.set(removed, (shared.get(removed) ?? 0) + 1);
      }
      return [...shared].map(([removed, count]) => ({
        added,
        removed,
        similarity: (count + common) / Math.max(lines.size, sizes.get(removed) ?? 0),
        keepsName: Number(path.basename(added.path) === path.basename(removed.path)),
      }));
    })
    .filter(({ similarity }) => similarity >= MIN_SIMILARITY)
    .sort((a, b) => b.similarity - a.similarity || b.keepsName - a.keepsName);
  const outcomes = new Map<ChangedFile, ChangedFile[]>();
  for (const { added, removed } of pairs) {
    if (outcomes.has(added) || outcomes.has(removed)) continue;
    outcomes.set(added, [{ ...added, status: "renamed", before: removed.before }]).set(removed, []);
  }
  return files.flatMap((file) => outcomes.get(file) ?? [file]);
}
