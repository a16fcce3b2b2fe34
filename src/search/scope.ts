import { existsSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import { remember } from "../model/collections.js";
import { SightlineError } from "../model/errors.js";
import type { Fence } from "../workspace/fence.js";
import { isWithin } from "../workspace/within.js";
import type { Workspace } from "../workspace/workspace.js";

/** Which files a listing or a search takes in. */
export interface Scope {
  /** Files and folders; every root unless given. A file named here is taken in even if it is ignored. */
  paths?: readonly string[];
  /** Narrows the files further, by the path that results show. */
  accept?: (path: string) => boolean;
  /** Takes in what ignore files and the `ignore` setting leave out. */
  noIgnore?: boolean;
  signal?: AbortSignal;
}

export interface Folder {
  absolute: string;
  /** False under the `include` setting. */
  obeysIgnoreFiles: boolean;
  /** Those of the `ignore` setting. */
  ignoreGlobs: readonly string[];
}

/** The real files to take as they are, and the real folders to walk. Throws for a path that the fence refuses. */
export function targetsOf({ fence, settings }: Workspace, { paths = [], noIgnore }: Scope) {
  const named = paths.length > 0 ? paths.map((given) => fence.locate(given).absolute) : fence.roots;
  const included = settings.include.flatMap((given) => realPathInside(fence, given) ?? []);
  const reached = included.filter((each) => named.some((target) => isWithin(target, each)));
  const files: string[] = [];
  const folders: Folder[] = [];
  for (const absolute of new Set([...named, ...reached])) {
    const obeysIgnoreFiles = !noIgnore && !included.some((each) => isWithin(each, absolute));
    if (!statSync(absolute).isDirectory()) files.push(absolute);
    else folders.push({ absolute, obeysIgnoreFiles, ignoreGlobs: noIgnore ? [] : settings.ignore });
  }
  return { files, folders };
}

/** Where a path leads, or undefined if that is nowhere or the fence refuses it. */
function realPathInside(fence: Fence, given: string): string | undefined {
  try {
    return fence.locate(given).absolute;
  } catch (error) {
    if (error instanceof SightlineError) return undefined;
    throw error;
  }
}

export function isInCheckout(folder: string): boolean {
  const parent = path.dirname(folder);
  return existsSync(path.join(folder, ".git")) || (parent !== folder && isInCheckout(parent));
}

/** Tells whether a path lies in a git worktree below `top`: a second copy of the project, and a root of its own. */
export function nestedWorktreeTest(top: string): (absolute: string) => boolean {
  const known = new Map<string, boolean>();
  const isNested = (folder: string): boolean =>
    folder.length > top.length && remember(known, folder, () => isNested(path.dirname(folder)) || isWorktree(folder));
  return (absolute) => isNested(path.dirname(absolute));
}

export function isWorktree(folder: string): boolean {
  const marker = path.join(folder, ".git");
  if (!existsSync(marker) || !statSync(marker).isFile()) return false;
  // A submodule has a .git file too, and is part of the project.
  const pointer = readFileSync(marker, "utf8").trim();
  return /[\\/]worktrees[\\/][^\\/]+$/.test(pointer) || !/[\\/]modules[\\/]/.test(pointer);
}
