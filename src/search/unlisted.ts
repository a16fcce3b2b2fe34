// Finds what ripgrep skips silently: links, and the paths that the `ignore` setting hides.
import { readdirSync } from "node:fs";
import path from "node:path";
import { remember } from "../model/collections.js";
import { unlessRefused } from "../model/errors.js";
import { lastMatchingGlob } from "../workspace/globs.js";
import { isWithin } from "../workspace/within.js";
import type { Workspace } from "../workspace/workspace.js";
import { IGNORE_FILES, textOf } from "./outside-rules.js";
import { VERSION_CONTROL } from "./ripgrep-run.js";
import { type Folder, isWorktree } from "./scope.js";

export interface Unlisted {
  links: string[];
  hidden: string[];
}

/** Paths that an ignore file names are not reported, since the user expects them to be skipped. */
export function unlistedBelow({ fence }: Workspace, folder: Folder, listed: ReadonlySet<string>): Unlisted {
  const found: Unlisted = { links: [], hidden: [] };
  const root = fence.roots.find((each) => isWithin(each, folder.absolute)) ?? folder.absolute;
  const isHidden = ignoreTest(folder.ignoreGlobs);
  const isIgnored = folder.obeysIgnoreFiles ? ignoreFilesTest(root) : () => false;
  const entered = ancestorsOf(listed);
  const visit = (parent: string) => {
    // A build may remove a folder at any moment, and ripgrep reports those that it cannot read.
    for (const entry of unlessRefused(() => readdirSync(parent, { withFileTypes: true })) ?? []) {
      const absolute = path.join(parent, entry.name);
      if (listed.has(absolute) || VERSION_CONTROL.includes(entry.name)) continue;
      if (entered.has(absolute)) visit(absolute);
      else if (isHidden(relativeTo(root, absolute))) found.hidden.push(absolute);
      else if (entry.isFile() || isIgnored(absolute)) continue;
      else if (entry.isSymbolicLink()) found.links.push(absolute);
      else if (entry.isDirectory() && !isWorktree(absolute)) visit(absolute);
    }
  };
  visit(folder.absolute);
  return found;
}

/** True for a path that the globs leave out, false for one that a `!` brings back. */
export function ignoreTest(globs: readonly string[]): (path: string) => boolean | undefined {
  return lastMatchingGlob(globs.filter((glob) => !/^!?\.?\/*$/.test(glob)));
}

/** The nearest ignore file that names a path decides. */
function ignoreFilesTest(root: string): (absolute: string) => boolean {
  const tests = new Map<string, ReturnType<typeof ignoreTest>>();
  const rulesIn = (folder: string) => {
    const files = [path.join(".git", "info", "exclude"), ...IGNORE_FILES];
    const lines = files.flatMap((file) => textOf(path.join(folder, file)).split("\n"));
    return ignoreTest(lines.map((line) => line.trim()).filter((line) => !line.startsWith("#")));
  };
  return (absolute) => {
    for (let folder = path.dirname(absolute); ; folder = path.dirname(folder)) {
      const verdict = remember(tests, folder, () => rulesIn(folder))(relativeTo(folder, absolute));
      if (verdict !== undefined || folder.length <= root.length) return verdict ?? false;
    }
  };
}

const relativeTo = (folder: string, absolute: string) => path.relative(folder, absolute).replaceAll(path.sep, "/");

function ancestorsOf(files: Iterable<string>): Set<string> {
  const folders = new Set<string>();
  for (const file of files) {
    for (let folder = path.dirname(file); !folders.has(folder); folder = path.dirname(folder)) folders.add(folder);
  }
  return folders;
}
