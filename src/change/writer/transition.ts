// Brings the project to the old or new state of a journal entry, from any state in between. Idempotent.
import {
  chmodSync,
  chownSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import path from "node:path";
import { type PlannedMove, reversed } from "../plan.js";
import type { JournalEntry, JournalFile } from "./journal.js";
import { pathExists } from "./permission.js";

type State = "before" | "after";

export const contentOf = (absolute: string): string | undefined =>
  existsSync(absolute) ? readFileSync(absolute, "base64") : undefined;

/** Returns the files that someone else has changed, which are left alone. */
export function transition(entry: JournalEntry, state: State): string[] {
  if (state === "after") for (const folder of entry.folders) mkdirSync(folder, { recursive: true });
  else move(reversed(entry.moves));
  const foreign = replaceContents(entry, state);
  if (state === "after") move(entry.moves);
  else for (const folder of entry.folders.toReversed()) if (isEmptyFolder(folder)) rmdirSync(folder);
  return foreign;
}

const isEmptyFolder = (folder: string) => existsSync(folder) && readdirSync(folder).length === 0;

function move(moves: readonly PlannedMove[]): void {
  for (const { from, to } of moves) {
    if (!pathExists(from.absolute) || pathExists(to.absolute)) continue;
    mkdirSync(path.dirname(to.absolute), { recursive: true });
    renameSync(from.absolute, to.absolute);
  }
}

/** Writes all temporary files before renaming any, so a full disk changes nothing. */
function replaceContents({ id, files }: JournalEntry, state: State): string[] {
  const steps = files.map((file, index) => ({
    file,
    content: file[state],
    current: contentOf(file.absolute),
    temporary: path.join(path.dirname(file.absolute), `.sightline-${id}-${index}.tmp`),
  }));
  const unmet = steps.filter(({ content, current }) => content !== current);
  const due = new Set(unmet.filter(({ file, current }) => isOurs(file, current)));
  const clear = () => {
    for (const { temporary } of steps) rmSync(temporary, { force: true });
  };
  clear();
  try {
    for (const { file, content, temporary } of due) if (content !== undefined) stage(file.absolute, temporary, content);
    for (const { file, content, temporary } of due) {
      if (content === undefined) rmSync(file.absolute);
      else if (isHardLinked(file.absolute)) overwrite(file.absolute, temporary, content);
      else renameSync(temporary, file.absolute);
    }
  } finally {
    clear();
  }
  return unmet.filter((step) => !due.has(step)).map(({ file }) => file.absolute);
}

function stage(absolute: string, temporary: string, content: string): void {
  const old = statSync(absolute, { throwIfNoEntry: false });
  writeFileSync(temporary, content, { encoding: "base64", flag: "wx", mode: old?.mode, flush: true });
  if (!old) return;
  const made = statSync(temporary);
  const mayGiveAway = process.getuid?.() === 0;
  const mayRegroup = mayGiveAway || process.getgroups?.().includes(old.gid);
  if (mayRegroup && (made.uid !== old.uid || made.gid !== old.gid)) {
    chownSync(temporary, mayGiveAway ? old.uid : made.uid, old.gid);
  }
  chmodSync(temporary, old.mode);
}

const isHardLinked = (absolute: string) => (statSync(absolute, { throwIfNoEntry: false })?.nlink ?? 0) > 1;

/** Writes in place, since a rename would break hard links. The temporary file only reserved the disk space. */
function overwrite(absolute: string, temporary: string, content: string): void {
  const bytes = Buffer.from(content, "base64");
  rmSync(temporary);
  writeFileSync(absolute, bytes, { flag: "r+", flush: true });
  truncateSync(absolute, bytes.length);
}

/** Whether a file is in one of the entry's states. An interrupted in-place write leaves a mix of both. */
function isOurs({ absolute, before, after }: JournalFile, current: string | undefined): boolean {
  if (current === before || current === after) return true;
  if (current === undefined || before === undefined || !isHardLinked(absolute)) return false;
  const [found, old, next] = [
    Buffer.from(current, "base64"),
    Buffer.from(before, "base64"),
    Buffer.from(after, "base64"),
  ];
  return (
    found.length >= Math.min(old.length, next.length) &&
    found.every((byte, index) => byte === old[index] || byte === next[index])
  );
}
