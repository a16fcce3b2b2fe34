import { existsSync, realpathSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { findRoot } from "../workspace/root.js";
import { rootFromHost } from "../workspace/worktree.js";

/** The roots that `--root` names, else the one that the host put in the environment. */
export function namedRoots(flags: readonly string[], folder = process.cwd()): string[] | undefined {
  if (flags.length > 0) return flags.map((root) => path.resolve(root));
  const root = rootFromHost(folder);
  return root ? [root] : undefined;
}

/** The named roots, else the project around a folder. */
export function rootsAt(folder: string, flags: readonly string[]): string[] | undefined {
  const named = namedRoots(flags, folder);
  if (named) return named;
  const project = projectAround(folder);
  return project ? [project] : undefined;
}

/** The marked project around a file or folder. A marker in the home folder or in `/` makes no project. */
export function projectAround(start: string): string | undefined {
  const root = findRoot(start);
  if (root === undefined || root === path.dirname(root)) return undefined;
  const home = os.homedir();
  return existsSync(home) && realpathSync.native(root) === realpathSync.native(home) ? undefined : root;
}

/** The first absolute path among a call's arguments. */
export function absolutePathIn(args: unknown): string | undefined {
  if (typeof args !== "object" || args === null) return undefined;
  const inEdits = [Reflect.get(args, "edits")].flat().map(absolutePathIn);
  const paths: unknown[] = [...["path", "paths"].flatMap((key) => Reflect.get(args, key)), ...inEdits];
  return paths.find((each): each is string => typeof each === "string" && path.isAbsolute(each));
}
