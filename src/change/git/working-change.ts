// The files that differ between a git revision and the working tree, with their text on each side.
import { lstatSync, type Stats } from "node:fs";
import path from "node:path";
import type { Call } from "../../engine/call.js";
import { SightlineError, systemCodeOf } from "../../model/errors.js";
import { isBinary } from "../../workspace/file-reader.js";
import { decodeText, SourceFile } from "../../workspace/source-file.js";
import { type ChangedFile, pairRenames } from "./renames.js";
import { type Base, Repository, type TreeEntry } from "./repository.js";

export interface WorkingChange {
  files: ChangedFile[];
  /** How many changed tracked files are denied. They are neither read nor named. */
  denied: number;
  remarks: string[];
}

export async function changeSince(call: Call, revision: string): Promise<WorkingChange> {
  const repository = await Repository.open(call.engine.workspace, call.signal);
  return changeFrom(call, repository, await repository.baseOf(revision));
}

export async function changeFrom(
  call: Call,
  repository: Repository,
  { commit, remarks }: Base,
): Promise<WorkingChange> {
  const { workspace, languages } = call.engine;
  const { root, fence, settings } = workspace;
  const paths = (await repository.pathsChangedSince(commit)).filter(
    (each) => !languages.roles.isDependency(`${each}/`),
  );
  if (paths.length === 0 && (await repository.isRootIgnored())) {
    throw new SightlineError("unavailable", `The git repository around ${root} ignores it`, "Run git init there.");
  }
  const entries = commit ? await repository.entriesIn(commit, paths) : new Map<string, TreeEntry>();
  const isDenied = (each: string) => fence.denies(path.join(root, each));
  const allowed = paths.filter((each) => !isDenied(each));
  const readable = allowed
    .flatMap((each) => entries.get(each) ?? [])
    .filter(({ isFile, bytes }) => isFile && !(bytes > settings.limits.fileBytes));
  const blobs = await repository.blobs(readable.map(({ id }) => id));
  const files = allowed.flatMap((each) => {
    const entry = entries.get(each);
    return compared(call, each, entry, entry && blobs.get(entry.id)) ?? [];
  });
  if (fence.roots.length > 1) remarks.push(`only the changes under ${root} count`);
  return {
    files: pairRenames(files),
    denied: paths.filter((each) => isDenied(each) && entries.has(each)).length,
    remarks,
  };
}

function compared(call: Call, file: string, entry?: TreeEntry, blob?: Buffer): ChangedFile | undefined {
  const absolute = path.join(call.engine.workspace.root, file);
  const stats = statsOf(absolute);
  const exists = stats !== undefined && (!stats.isDirectory() || entry?.isFile === false);
  if (!exists && !entry) return undefined;
  const text = blob && decodeText(blob);
  const before = text === undefined || isBinary(text) ? undefined : new SourceFile(file, absolute, text);
  const read = stats?.isFile() ? call.snapshot.tryRead(file) : undefined;
  const after = read?.ok && read.value.path === file ? read.value : undefined;
  if (before && before.text === after?.text) return undefined;
  return { path: file, status: !exists ? "removed" : entry ? "modified" : "added", before, after };
}

function statsOf(absolute: string): Stats | undefined {
  try {
    return lstatSync(absolute);
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes(systemCodeOf(error) ?? "")) return undefined;
    throw error;
  }
}

/** A call that sees the files as they were before the change. New files are empty. */
export function callBefore(call: Call, { files }: WorkingChange): Call {
  const snapshot = call.engine.workspace.snapshot();
  for (const { path: file, before, after } of files) {
    if (after && before?.path !== file) snapshot.overlay(file, "");
    try {
      if (before) snapshot.overlay(before.path, before.text);
    } catch (error) {
      // The file has been replaced by a link that leads out of the workspace.
      if (!(error instanceof SightlineError)) throw error;
    }
  }
  return { ...call, snapshot };
}
