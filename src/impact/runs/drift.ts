// How the working tree has moved on from the code that a recording ran.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { ChangedFile } from "../../change/git/renames.js";
import { Repository } from "../../change/git/repository.js";
import { changeFrom } from "../../change/git/working-change.js";
import type { Call } from "../../engine/call.js";
import { SightlineError } from "../../model/errors.js";
import type { Outcome } from "../../model/result.js";
import { count } from "../../model/text.js";
import type { Baseline } from "./recording.js";

/** Comparing more would slow every call, and few runs would be left. */
const MOST_CHANGED_FILES = 300;
const [REMOVED, UNREADABLE] = ["removed", "unreadable"];

const versionOf = ({ status, after }: Pick<ChangedFile, "status" | "after">): string =>
  after?.hash ?? (status === "removed" ? REMOVED : UNREADABLE);

export async function currentBaseline(call: Call): Promise<Baseline> {
  const repository = await Repository.open(call.engine.workspace, call.signal);
  const commit = await repository.commitOf("HEAD");
  if (!commit) {
    throw new SightlineError("unavailable", "The repository has no commits to record against", "Commit first.");
  }
  const { files } = await changeFrom(call, repository, { commit, remarks: [] });
  return { commit, uncommitted: files.map((file) => [file.path, versionOf(file)]) };
}

export async function driftFrom(call: Call, { commit, uncommitted }: Baseline): Promise<Outcome<ChangedFile[]>> {
  const repository = await Repository.open(call.engine.workspace, call.signal);
  if (!(await repository.commitOf(commit))) return { ok: false, reason: "their commit is gone" };
  const { files, denied } = await changeFrom(call, repository, { commit, remarks: [] });
  if (denied > 0) return { ok: false, reason: `${count(denied, "denied file")} changed` };
  const versions = new Map(uncommitted);
  // Their recorded text is not kept, so one that has changed again counts as a whole.
  const changedAgain = uncommitted.flatMap(([path, version]): ChangedFile[] => {
    const read = call.snapshot.tryRead(path);
    const isGone = !existsSync(resolve(call.engine.workspace.root, path));
    const now: ChangedFile = { path, status: isGone ? "removed" : "modified", after: read.ok ? read.value : undefined };
    return versionOf(now) === version && version !== UNREADABLE ? [] : [now];
  });
  const drift = [...files.filter(({ path }) => !versions.has(path)), ...changedAgain];
  return drift.length > MOST_CHANGED_FILES
    ? { ok: false, reason: `${drift.length} files have changed` }
    : { ok: true, value: drift };
}
