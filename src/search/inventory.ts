// The files below one folder: those that a search takes in, and those that it has to skip.
import { existsSync, lstatSync, realpathSync } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import { unlessRefused } from "../model/errors.js";
import type { FileChange } from "../workspace/watcher.js";
import type { Workspace } from "../workspace/workspace.js";
import { folderOptions, runRipgrep } from "./ripgrep-run.js";
import { type Folder, isInCheckout, nestedWorktreeTest } from "./scope.js";
import { trackedButIgnored } from "./tracked.js";
import { ignoreTest, type Unlisted, unlistedBelow } from "./unlisted.js";

const FILES_PER_TURN = 2_000;

export class Inventory {
  /** Real paths. */
  readonly files = new Set<string>();
  /** Those of `files` that an ignore file names, but git tracks. */
  readonly tracked: string[] = [];
  readonly oversized = new Set<string>();
  readonly unreadable = new Set<string>();
  private readonly hiddenTracked: string[] = [];
  #unlisted?: Unlisted;

  private constructor(
    private readonly workspace: Workspace,
    readonly folder: Folder,
  ) {}

  static async take(workspace: Workspace, folder: Folder, signal?: AbortSignal): Promise<Inventory> {
    const inventory = new Inventory(workspace, folder);
    const { absolute, obeysIgnoreFiles } = folder;
    const listed: string[] = [];
    const run = { options: [...folderOptions(folder), "--files"], paths: [absolute], signal };
    const [tracked, unreadable] = await Promise.all([
      obeysIgnoreFiles && isInCheckout(absolute) ? trackedButIgnored(workspace, absolute, signal) : [],
      runRipgrep(workspace, run, (file) => listed.push(file)),
    ]);
    for (const each of unreadable) inventory.unreadable.add(each);
    const inWorktree = nestedWorktreeTest(absolute);
    for (const [position, file] of listed.entries()) {
      if (position % FILES_PER_TURN === FILES_PER_TURN - 1) await nextTurn(undefined, { signal });
      if (!inWorktree(file)) inventory.add(file);
    }
    inventory.addTracked(tracked.filter((file) => !inWorktree(file)));
    return inventory;
  }

  /** The links, and the paths under the `ignore` setting. Only notes need them, so they are looked for on demand. */
  get unlisted(): Unlisted {
    if (!this.#unlisted) {
      const { links, hidden } = unlistedBelow(this.workspace, this.folder, this.files);
      this.#unlisted = { links, hidden: [...hidden, ...this.hiddenTracked] };
    }
    return this.#unlisted;
  }

  /** Whether a new inventory would be the same after a file has changed, as it is after an ordinary edit. */
  survives({ absolute, type }: FileChange): boolean {
    const size = type === "changed" ? sizeOf(absolute) : undefined;
    if (size === undefined || this.#unlisted?.links.includes(absolute)) return false;
    return !(this.isTooLarge(size) ? this.files : this.oversized).has(absolute);
  }

  private add(file: string): void {
    const size = sizeOf(file);
    if (size !== undefined) (this.isTooLarge(size) ? this.oversized : this.files).add(file);
  }

  /** Applies to tracked files the rules that ripgrep applies in a folder. */
  private addTracked(files: readonly string[]): void {
    if (files.length === 0) return;
    const isHidden = ignoreTest(this.folder.ignoreGlobs);
    for (const file of files.filter((each) => existsSync(each) && realpathSync.native(each) === each)) {
      if (isHidden(this.workspace.fence.display(file))) this.hiddenTracked.push(file);
      else if (!this.files.has(file)) {
        this.add(file);
        if (this.files.has(file)) this.tracked.push(file);
      }
    }
  }

  private isTooLarge(bytes: number): boolean {
    return bytes > this.workspace.settings.limits.fileBytes;
  }
}

/** Undefined for anything but a regular file within reach. */
function sizeOf(absolute: string): number | undefined {
  const stats = unlessRefused(() => lstatSync(absolute));
  return stats?.isFile() ? stats.size : undefined;
}
