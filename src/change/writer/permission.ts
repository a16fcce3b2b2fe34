// Checks which paths may be written, whoever proposed the change.
import { accessSync, constants, existsSync, lstatSync, readdirSync, realpathSync, statSync } from "node:fs";
import path from "node:path";
import { systemCodeOf } from "../../model/errors.js";
import type { Fence } from "../../workspace/fence.js";
import { cacheFolder, configFolder, PROJECT_SETTINGS_FILE } from "../../workspace/folders.js";
import { userSettingsFile } from "../../workspace/settings.js";
import { isWithin } from "../../workspace/within.js";
import { type PlannedMove, refusal } from "../plan.js";

const ANY_WRITE_BIT = 0o222;

/** Whether anything exists at this path, even a broken link. */
export const pathExists = (absolute: string): boolean =>
  existsSync(`${path.dirname(absolute)}${path.sep}`) && lstatSync(absolute, { throwIfNoEntry: false }) !== undefined;

/** A file, or a folder and all that is in it. Links are not followed. */
export function entriesUnder(absolute: string): string[] {
  const names = lstatSync(absolute).isDirectory() ? readdirSync(absolute).sort() : [];
  return [absolute, ...names.flatMap((name) => entriesUnder(path.join(absolute, name)))];
}

/** The folders that must be made before a path can exist, outermost first. */
export function missingFolders(absolute: string): string[] {
  const folder = path.dirname(absolute);
  return existsSync(folder) ? [] : [...missingFolders(folder), folder];
}

/** Throws unless Sightline may change this path. Its links must be resolved. */
export function checkLocation(fence: Fence, absolute: string): void {
  const shown = fence.display(absolute);
  const root = fence.roots.find((each) => isWithin(each, absolute));
  if (!root || root === absolute) throw refusal(`${shown} is not inside the workspace`, "Change it by hand.");
  // Throws for a denied file.
  fence.place(absolute);
  const steps = absolute.toLowerCase().split(path.sep);
  if (steps.includes(".git")) throw refusal(`${shown} belongs to git`, "Use git to change it.");
  const own = [configFolder(), userSettingsFile(), cacheFolder(), path.join(root, PROJECT_SETTINGS_FILE)];
  const isOwn = own.some((each) => isWithin(existsSync(each) ? realpathSync.native(each) : each, absolute));
  if (isOwn || steps.at(-1) === PROJECT_SETTINGS_FILE) {
    throw refusal(`${shown} is one of Sightline's own files`, "Change it by hand.");
  }
}

export function checkWritable(fence: Fence, absolute: string): void {
  checkLocation(fence, absolute);
  if (existsSync(absolute)) checkAccess(fence, absolute);
  checkFolder(fence, absolute);
}

export function checkMovable(fence: Fence, { from, to }: PlannedMove): void {
  if (pathExists(to.absolute)) throw refusal(`${to.path} exists already`, "Give another path, or remove it first.");
  if (isWithin(from.absolute, to.absolute)) {
    throw refusal(`${to.path} lies inside ${from.path}`, "Give a path outside of it.");
  }
  for (const entry of entriesUnder(from.absolute).filter((each) => !lstatSync(each).isSymbolicLink())) {
    checkLocation(fence, entry);
    checkLocation(fence, path.join(to.absolute, path.relative(from.absolute, entry)));
  }
  for (const { absolute } of [from, to]) checkFolder(fence, absolute);
}

function checkFolder(fence: Fence, absolute: string): void {
  const folder = path.dirname(missingFolders(absolute)[0] ?? absolute);
  if (statSync(folder).isDirectory()) checkAccess(fence, folder);
  else throw refusal(`${fence.display(folder)} is a file, not a folder`, "Give another path.");
}

/** Checks the mode too, since the system would let root write a read-only file. */
function checkAccess(fence: Fence, absolute: string): void {
  const readOnly = (cause = "") => refusal(`${fence.display(absolute)} is read-only${cause}`, "Make it writable.");
  if ((statSync(absolute).mode & ANY_WRITE_BIT) === 0) throw readOnly();
  try {
    accessSync(absolute, constants.W_OK);
  } catch (error) {
    throw readOnly(` (${systemCodeOf(error)})`);
  }
}
