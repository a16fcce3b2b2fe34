// Where an index lives on disk.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import path from "node:path";
import { systemCodeOf } from "../model/errors.js";
import { cacheFolder } from "../workspace/folders.js";
import { packageVersion } from "../workspace/package.js";
import type { Workspace } from "../workspace/workspace.js";

const ABANDONED_MS = 7 * 24 * 3_600_000;
const COMPANIONS = ["", "-wal", "-shm", "-journal"];

export function digestOf(value: unknown): string {
  return createHash("sha1").update(JSON.stringify(value)).digest("hex").slice(0, 16);
}

/** The path depends on the settings that decide the contents, or processes would undo each other's work. */
export function storeFileOf({ fence, settings }: Workspace): string {
  const { ignore, include, limits } = settings;
  const contents = digestOf([packageVersion(), ignore, include, limits.fileBytes, limits.indexFiles]);
  return path.join(cacheFolder(), "index", digestOf(fence.roots), `${contents}.db`);
}

/** Creates the folder of a new store, and deletes stores in it that have long been unused. */
export function prepareFolder(file: string): void {
  if (existsSync(file)) return;
  const folder = path.dirname(file);
  // It holds the names and words of the user's code.
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const lastWritten = (store: string) => Math.max(...statsOf(store).map(({ mtimeMs }) => mtimeMs));
  for (const name of readdirSync(folder)) {
    const other = path.join(folder, name);
    if (other !== file && name.endsWith(".db") && Date.now() - lastWritten(other) > ABANDONED_MS) removeStore(other);
  }
}

/** Returns the system's error code if the store cannot be deleted. */
export function removeStore(file: string): string | undefined {
  try {
    for (const ending of COMPANIONS.toReversed()) rmSync(file + ending, { force: true, recursive: true });
    return undefined;
  } catch (error) {
    const code = systemCodeOf(error);
    if (!code) throw error;
    return code;
  }
}

export function bytesOf(file: string): number {
  return statsOf(file).reduce((sum, { size }) => sum + size, 0);
}

function statsOf(file: string) {
  return COMPANIONS.flatMap(
    (ending) => (existsSync(file + ending) && statSync(file + ending, { throwIfNoEntry: false })) || [],
  );
}
