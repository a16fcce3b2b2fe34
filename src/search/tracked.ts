import path from "node:path";
import type { Workspace } from "../workspace/workspace.js";
import { Git } from "./git.js";

/** The files below a folder that git tracks although an ignore file names them. ripgrep knows only the ignore files. */
export async function trackedButIgnored(workspace: Workspace, folder: string, signal?: AbortSignal): Promise<string[]> {
  const git = Git.at(workspace, folder, signal);
  // Where git knows no repository, nothing is tracked.
  const listing = await git?.run(["ls-files", "-z", "--cached", "--ignored", "--exclude-standard"]);
  return listing?.records.map((file) => path.join(folder, file)) ?? [];
}
