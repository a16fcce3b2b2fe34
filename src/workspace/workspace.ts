import { existsSync } from "node:fs";
import { itemAt } from "../model/collections.js";
import { denyTest } from "./deny.js";
import { Fence } from "./fence.js";
import { FileReader } from "./file-reader.js";
import { realRoot } from "./root.js";
import { loadSettings, type Settings } from "./settings.js";
import { Snapshot } from "./snapshot.js";
import { Watcher } from "./watcher.js";
import { isWithin } from "./within.js";

/** The folders that may be read, and their settings. */
export class Workspace {
  /** The real path that relative paths start from. */
  readonly root: string;
  readonly settings: Settings;
  readonly settingsProblems: string[] = [];
  readonly fence: Fence;
  /** It starts with its first subscriber, and the engine ends it. */
  readonly watcher: Watcher;
  private readonly trustedFolders: string[];
  private readonly reader: FileReader;

  /** @param lenient Collects settings errors in `settingsProblems` instead of throwing. */
  constructor(roots: readonly string[], lenient = false) {
    const named = roots.map(realRoot);
    this.root = itemAt(named, 0);
    this.settings = loadSettings(this.root, lenient ? (problem) => this.settingsProblems.push(problem) : undefined);
    const all = [...new Set([...named, ...existingFolders(this.settings.roots)])];
    // From the settings of an additional root, only `deny` applies.
    const denied = new Map(
      all.map((root) => [root, denyTest((root === this.root ? this.settings : loadSettings(root, () => {})).deny)]),
    );
    this.fence = new Fence(all, (path, root) => denied.get(root)?.(path) ?? true);
    this.watcher = new Watcher(all);
    this.trustedFolders = existingFolders(this.settings.trust);
    this.reader = new FileReader(this.fence, this.settings.limits.fileBytes);
  }

  /** Whether the user's settings allow running the code at a real path. Trusting one root does not trust the others. */
  trusts(absolute: string): boolean {
    return this.trustedFolders.some((folder) => isWithin(folder, absolute));
  }

  snapshot(): Snapshot {
    return new Snapshot(this.fence, this.reader);
  }
}

/** User settings may name checkouts that have since been deleted. */
function existingFolders(folders: readonly string[] = []): string[] {
  return folders.filter((folder) => existsSync(folder)).map(realRoot);
}
