// Finds the programs that Sightline runs, where no project that is not trusted can have put them.
import { accessSync, constants, existsSync, realpathSync, statSync } from "node:fs";
import path from "node:path";
import { systemCodeOf } from "../model/errors.js";
import type { Workspace } from "./workspace.js";

/** PATH or a variable like it, less the folders through which a project that is not trusted could supply code. */
export function searchPath(workspace: Workspace, variable = "PATH"): string[] {
  const folders = (process.env[variable] ?? "").split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  const isSafe = (folder: string) => !workspace.fence.contains(folder) || workspace.trusts(folder);
  return folders.filter((folder) => existsSync(folder) && isSafe(folder) && isSafe(realpathSync.native(folder)));
}

/** As a shell would, this passes over a folder or a plain file of that name. */
export function findProgram(name: string, folders: readonly string[]): string | undefined {
  if (path.isAbsolute(name)) return existsSync(name) ? name : undefined;
  return folders
    .flatMap((folder) => programNames(name).map((each) => path.join(folder, each)))
    .find((file) => existsSync(file) && statSync(file).isFile() && isAccessible(file, constants.X_OK));
}

/** On Windows a bare name is never the program: beside `a.cmd`, npm puts a shell script `a`. */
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
