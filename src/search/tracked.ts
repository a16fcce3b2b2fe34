import path from "node:path";
import { findProgram, searchPath } from "../workspace/programs.js";
import type { Workspace } from "../workspace/workspace.js";
import { runProgram } from "./program.js";

const NUL = 0;

/** The files below a folder that git tracks although an ignore file names them. ripgrep knows only the ignore files. */
export async function trackedButIgnored(workspace: Workspace, folder: string, signal?: AbortSignal): Promise<string[]> {
  const git = findProgram("git", searchPath(workspace));
  if (git === undefined) return [];
  const files: string[] = [];
  // A repository's own settings must start no program and no fetch.
  const args = ["-c", "core.fsmonitor=", "-C", folder, "ls-files", "-z", "--cached", "--ignored", "--exclude-standard"];
  await runProgram(git, args, {
    cwd: path.dirname(git),
    env: { ...process.env, GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "none" },
    signal,
    separator: NUL,
    onRecord: (record) => files.push(path.join(folder, record.toString())),
    // Where git knows no repository, nothing is tracked.
    onErrorLine() {},
  });
  return files;
}
