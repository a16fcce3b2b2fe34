// The only code that writes into a project: all files of a plan, or none.
import { createHash, randomUUID } from "node:crypto";
import { existsSync, lstatSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { messageOf, SightlineError, systemCodeOf } from "../../model/errors.js";
import type { Fence } from "../../workspace/fence.js";
import { decodeText, SourceFile } from "../../workspace/source-file.js";
import { afterMoves, type Plan, type PlannedFile, refusal, reversed } from "../plan.js";
import { bytesOfEdit, bytesOfNewFile } from "./bytes.js";
import { Journal, type JournalEntry, type JournalFile } from "./journal.js";
import { withWriteLock } from "./lock.js";
import { checkMovable, checkWritable, entriesUnder, missingFolders, pathExists } from "./permission.js";
import { contentOf, transition } from "./transition.js";

/** Writes a plan. Returns notes on any interrupted change that had to be rolled back first. */
export function writePlan(fence: Fence, plan: Plan, signal: AbortSignal): Promise<string[]> {
  const journal = new Journal(fence.root);
  return withWriteLock(journal, signal, () => {
    const notes = rollBackPending(fence, journal);
    const entry = entryFor(fence, plan);
    try {
      journal.begin(entry);
      const [foreign] = transition(entry, "after");
      if (foreign) throw changedMeanwhile(fence.display(foreign));
      journal.commit();
    } catch (error) {
      rollBackPending(fence, journal);
      throw failure(error);
    }
    return notes;
  });
}

/** Runs the writer's checks and computes each file's bytes, without writing. */
export function entryFor(fence: Fence, { title, files, moves = [] }: Plan): JournalEntry {
  for (const { after } of files) checkWritable(fence, after.absolute);
  for (const move of moves) checkMovable(fence, move);
  const written = files.map(({ after }) => after.absolute);
  return {
    title,
    id: randomUUID().slice(0, 8),
    files: files.map(journalFileOf),
    moves: moves.map((move) => ({ ...move, digest: digestOfTree(move.from.absolute, written) })),
    folders: [...new Set([...written, ...moves.map(({ to }) => to.absolute)].flatMap(missingFolders))],
  };
}

function journalFileOf({ before, after, savedLike }: PlannedFile): JournalFile {
  const { path, absolute } = after;
  if (!before) {
    if (pathExists(absolute)) throw refusal(`${path} exists already`, "Give another path.");
    const like = savedLike === undefined ? undefined : readFileSync(savedLike);
    return { absolute, after: bytesOfNewFile(after.text, like).toString("base64") };
  }
  const old = pathExists(absolute) && lstatSync(absolute).isFile() ? readFileSync(absolute) : undefined;
  if (!old || new SourceFile(path, absolute, decodeText(old)).hash !== before.hash) throw changedMeanwhile(path);
  return { absolute, before: old.toString("base64"), after: bytesOfEdit(old, before, after).toString("base64") };
}

const changedMeanwhile = (path: string) =>
  refusal(`${path} changed while the edit was being prepared, so nothing was written`, "Read it again, and retry.");

function failure(error: unknown): unknown {
  const code = error instanceof SightlineError ? undefined : systemCodeOf(error);
  if (!code) return error;
  const remedy = ["ENOSPC", "EDQUOT"].includes(code) ? "Free some disk space." : "Remove the cause, and retry.";
  return refusal(`Writing failed (${messageOf(error)}), so nothing was changed`, remedy);
}

function digestOfTree(top: string, leftOut: readonly string[]): string {
  const hash = createHash("sha1");
  for (const entry of entriesUnder(top)) {
    // Running Python code creates `.pyc` files, which should not prevent an undo.
    if (leftOut.includes(entry) || !lstatSync(entry).isFile() || entry.endsWith(".pyc")) continue;
    hash.update(`${path.relative(top, entry)}\0`).update(readFileSync(entry));
  }
  return hash.digest("hex");
}

/** Rolls back a change whose process died while writing, and returns a note. Costs one `stat` if there is none. */
export async function recover(fence: Fence, signal: AbortSignal): Promise<string[]> {
  const journal = new Journal(fence.root);
  return journal.hasPending ? withWriteLock(journal, signal, () => rollBackPending(fence, journal)) : [];
}

function rollBackPending(fence: Fence, journal: Journal): string[] {
  if (!journal.hasPending) return [];
  const entry = journal.pending();
  try {
    const foreign = transition(entry, "before");
    const kept = entry.files.flatMap(({ absolute, before }, index) => {
      if (!foreign.includes(absolute) || before === undefined) return [];
      const copy = path.join(journal.folder, `${entry.id}-${index}-${path.basename(absolute)}`);
      writeFileSync(copy, before, "base64");
      return `${fence.display(absolute)} has changed since and was left as it is; its earlier text is in ${copy}`;
    });
    journal.discard();
    return [`"${entry.title}" was interrupted while writing, and has been rolled back`, ...kept];
  } catch (error) {
    if (!systemCodeOf(error)) throw error;
    const problem = `"${entry.title}" is half written and cannot be rolled back (${messageOf(error)})`;
    throw new SightlineError("unavailable", problem, "Remove the cause; the next call tries again.");
  }
}

/** Undoes the latest change that is not undone yet, and returns it. */
export function undoLatest(fence: Fence, dryRun: boolean, signal: AbortSignal): Promise<JournalEntry> {
  const journal = new Journal(fence.root);
  return withWriteLock(journal, signal, () => {
    rollBackPending(fence, journal);
    const entry = journal.latest();
    if (!entry) throw refusal("There is no change to undo", "Only changes that Sightline wrote here can be undone.");
    checkUndoable(fence, entry);
    if (dryRun) return entry;
    journal.reopen();
    try {
      const [foreign] = transition(entry, "before");
      if (foreign) throw changedMeanwhile(fence.display(foreign));
    } catch (error) {
      transition(entry, "after");
      journal.commit();
      throw failure(error);
    }
    journal.discard();
    return entry;
  });
}

function checkUndoable(fence: Fence, { title, files, moves }: JournalEntry): void {
  const now = files.map(({ absolute, after }) => ({ absolute: afterMoves(moves, absolute), after }));
  const written = now.map(({ absolute }) => absolute);
  const changed = [
    ...now.filter(({ absolute, after }) => contentOf(absolute) !== after),
    ...moves
      .filter(({ to, digest }) => !existsSync(to.absolute) || digestOfTree(to.absolute, written) !== digest)
      .map(({ to }) => to),
  ].map(({ absolute }) => fence.display(absolute));
  if (changed.length > 0) {
    throw refusal(
      `"${title}" cannot be undone: ${[...new Set(changed)].join(", ")} changed since`,
      "Revert it by hand.",
    );
  }
  for (const absolute of written) checkWritable(fence, absolute);
  for (const move of reversed(moves)) checkMovable(fence, move);
}
