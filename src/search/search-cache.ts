// Starting ripgrep and git costs a warm call more than all its other work, so their answers are kept until a file changes.
import path from "node:path";
import { LRUCache } from "lru-cache";
import { remember } from "../model/collections.js";
import type { FileChange } from "../workspace/watcher.js";
import type { Workspace } from "../workspace/workspace.js";
import { Inventory } from "./inventory.js";
import { IGNORE_FILES, outsideRulesStamp } from "./outside-rules.js";
import type { Folder } from "./scope.js";

const KEPT_FILES = 500_000;
const KEPT_SEARCHES = 50;

export interface Counts {
  /** By real path, how many lines match. */
  lines: Map<string, number>;
  unreadable: string[];
  /** Those of the files that have been found to be text. */
  texts: Set<string>;
}

type Search = (inventory: Promise<Inventory>) => Promise<Counts>;

const caches = new WeakMap<Workspace, SearchCache>();

/** It keeps nothing until another part of the engine has started the watcher. */
export class SearchCache {
  private readonly inventories = new LRUCache<string, Inventory>({
    maxSize: KEPT_FILES,
    sizeCalculation: ({ files }) => files.size + 1,
  });
  private readonly counts = new LRUCache<string, Counts>({
    max: KEPT_SEARCHES,
    maxSize: KEPT_FILES,
    sizeCalculation: ({ lines }) => lines.size + 1,
  });
  private outsideRules?: string;
  /** Rises with each change. What was found out meanwhile may be outdated. */
  private revision = 0;

  private constructor(private readonly workspace: Workspace) {
    workspace.watcher.listen((changes) => this.forgetAfter(changes));
  }

  static of(workspace: Workspace): SearchCache {
    return remember(caches, workspace, () => new SearchCache(workspace));
  }

  async inventory(folder: Folder, signal?: AbortSignal): Promise<Inventory> {
    const revision = await this.refresh();
    return this.inventoryAt(revision, folder, signal);
  }

  /** `search` starts while the inventory is still being taken. */
  async search(folder: Folder, query: string, search: Search, signal?: AbortSignal) {
    const revision = await this.refresh();
    const key = JSON.stringify([folder, query]);
    const taking = this.inventoryAt(revision, folder, signal);
    const [inventory, counts] = await Promise.all([taking, this.counts.get(key) ?? search(taking)]);
    if (revision === this.revision && this.inventories.has(JSON.stringify(folder))) this.counts.set(key, counts);
    return { inventory, counts };
  }

  private async inventoryAt(revision: number | undefined, folder: Folder, signal?: AbortSignal): Promise<Inventory> {
    const key = JSON.stringify(folder);
    const known = this.inventories.get(key);
    if (known) return known;
    const inventory = await Inventory.take(this.workspace, folder, signal);
    if (revision === this.revision && this.isWatched(inventory)) this.inventories.set(key, inventory);
    return inventory;
  }

  /** Forgets what is outdated. Gives the revision, or nothing while changes would go unseen. */
  private async refresh(): Promise<number | undefined> {
    const { watcher, fence } = this.workspace;
    if (!watcher.isWatching) return undefined;
    await watcher.drain();
    const outsideRules = outsideRulesStamp(fence.roots);
    if (outsideRules !== this.outsideRules) this.forgetAll();
    this.outsideRules = outsideRules;
    return this.revision;
  }

  private isWatched({ folder, files }: Inventory): boolean {
    const { watcher } = this.workspace;
    const parents = new Set([folder.absolute, ...Array.from(files, (file) => path.dirname(file))]);
    return [...parents].every((parent) => watcher.seesInto(parent));
  }

  private forgetAfter(changes: readonly FileChange[]): void {
    this.revision++;
    this.counts.clear();
    if (changes.some(({ absolute }) => IGNORE_FILES.includes(path.basename(absolute)))) this.inventories.clear();
    for (const [key, inventory] of [...this.inventories]) {
      if (!changes.every((change) => inventory.survives(change))) this.inventories.delete(key);
    }
  }

  private forgetAll(): void {
    this.revision++;
    this.counts.clear();
    this.inventories.clear();
  }
}
