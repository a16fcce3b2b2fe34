// Finds the programs that Sightline runs, without looking in untrusted projects.
import { accessSync, constants, existsSync, realpathSync, statSync } from "node:fs";
import path from "node:path";
import { systemCodeOf } from "../model/errors.js";
import type { Workspace } from "./workspace.js";

/** The folders of PATH (or a similar variable), without those inside an untrusted project. */
export function searchPath(workspace: Workspace, variable = "PATH"): string[] {
  const folders = (process.env[variable] ?? "").split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  const isSafe = (folder: string) => !workspace.fence.contains(folder) || workspace.trusts(folder);
  return folders.filter((folder) => existsSync(folder) && isSafe(folder) && isSafe(realpathSync.native(folder)));
}

/** Like a shell, skips folders and non-executable files with that name. */
export function findProgram(name: string, folders: readonly string[]): string | undefined {
  if (path.isAbsolute(name)) return existsSync(name) ? name : undefined;
  return folders
    .flatMap((folder) => programNames(name).map((each) => path.join(folder, each)))
    .find((file) => existsSync(file) && statSync(file).isFile() && isAccessible(file, constants.X_OK));
}

/** The file names to try. On Windows that excludes the bare name: npm puts a shell script `a` beside `a.cmd`. */
export function programNames(name: string, platform = process.platform, env = process.env): string[] {
  if (platform !== "win32") return [name];
  const endings = (env.PATHEXT || ".COM;.EXE;.BAT;.CMD").toLowerCase().split(";").filter(Boolean);
  return endings.some((ending) => name.toLowerCase().endsWith(ending))
    ? [name]
    : endings.map((ending) => name + ending);
}

export function isAccessible(file: string, mode: number): boolean {
  try {
    accessSync(file, mode);
    return true;
  } catch (error) {
    if (systemCodeOf(error)) return false;
    throw error;
  }
}
