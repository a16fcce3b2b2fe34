import { type FSWatcher, lstatSync, readdirSync, readFileSync, statfsSync, watch } from "node:fs";
import path from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { remember } from "../model/collections.js";
import { systemCodeOf } from "../model/errors.js";
import { packageJson } from "./package.js";
import { isWithin } from "./within.js";

export interface FileChange {
  absolute: string;
  type: "created" | "changed" | "deleted";
}

type Listener = (changes: readonly FileChange[]) => void;

interface Folder {
  /** By name: a file's stamp (inode, size and times), or a subfolder. */
  children: Map<string, string | Folder>;
  watcher?: FSWatcher;
}

/** Dependency and cache folders are huge, so they are `shallow`: their subfolders are treated as files. */
type Unwatched = Record<"skipped" | "shallow" | "shallowWith", string[]>;

/** Timestamps are coarse: a file changed this recently could change again with the same stamp. */
const SETTLING_MS = 20;
const UNSETTLED = "unsettled";
const FOLDERS_PER_TURN = 50;
/** NFS, 9p, FUSE, CIFS and SMB2 give no events for changes made by another machine. */
const REMOTE_FILE_SYSTEMS = [0x6969, 0x01021997, 0x65735546, 0xff534d42, 0xfe534d42];
const UNREACHABLE = ["ENOENT", "ENOTDIR", "EACCES", "EPERM", "ELOOP", "ENAMETOOLONG"];

/**
 * Reports changed files by comparing the roots with their last known state. Links are not followed. On Linux the kernel
 * queues an event before the write returns, so only the paths named by events are compared. Other systems deliver
 * events late, and flushing them would need a write into the project, so there every file is compared.
 */
export class Watcher {
  private readonly listeners = new Set<Listener>();
  private readonly trees = new Map<string, Folder>();
  private readonly touched = new Map<Folder, { absolute: string; names: Set<string> }>();
  /** The shallow folders found so far. */
  readonly shallowFolders = new Set<string>();
  private unwatched?: Unwatched;
  /** How many events the kernel queues before it drops some. Undefined where events are not used. */
  private queueLength?: number;
  private eventCount = 0;
  private visited = 0;
  private lastDrain: Promise<void> = Promise.resolve();
  private nextDrain?: Promise<void>;
  private hasScanned = false;
  private disposed = false;

  constructor(
    private readonly roots: readonly string[],
    private readonly platform: string = process.platform,
  ) {}

  /** Starts watching. Each `drain` then passes the listener the changes made since the previous one. */
  async subscribe(listener: Listener): Promise<() => void> {
    this.unwatched ??= this.start();
    await this.drain();
    this.hasScanned = true;
    return this.listen(listener);
  }

  /** Starts nothing. The listener hears of all changes made while `isWatching` holds. */
  listen(listener: Listener): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  get isWatching(): boolean {
    return this.hasScanned && !this.disposed;
  }

  /** Whether it would notice a change to a file in a folder. */
  seesInto(absolute: string): boolean {
    const root = this.roots.find((each) => isWithin(each, absolute));
    let folder: string | Folder | undefined = root && this.trees.get(root);
    for (const name of root && root !== absolute ? path.relative(root, absolute).split(path.sep) : []) {
      folder = typeof folder === "object" ? folder.children.get(name) : undefined;
    }
    return typeof folder === "object" && !this.shallowFolders.has(absolute);
  }

  /** Resolves once the listeners have been given every change made before the call. */
  drain(): Promise<void> {
    // A running comparison may already have passed the caller's file, so callers share the next one.
    const run = () => {
      this.nextDrain = undefined;
      return this.compare();
    };
    this.nextDrain ??= this.lastDrain.then(run, run);
    this.lastDrain = this.nextDrain;
    return this.nextDrain;
  }

  async dispose(): Promise<void> {
    this.disposed = true;
    await this.drain();
    for (const tree of this.trees.values()) closeWatches(tree);
  }

  private start(): Unwatched {
    const isLocal = (root: string) => !REMOTE_FILE_SYSTEMS.includes(statfsSync(root).type);
    if (this.platform === "linux" && this.roots.every(isLocal)) {
      this.queueLength =
        Number(ifAccessible(() => readFileSync("/proc/sys/fs/inotify/max_queued_events", "utf8"))) || undefined;
    }
    return packageJson("grammars", "unwatched-folders.json");
  }

  private async compare(): Promise<void> {
    if (!this.unwatched || this.disposed) return;
    // The current event-loop turn may already have polled for events. Waiting two turns guarantees a fresh poll.
    await nextTurn();
    await nextTurn();
    const everything = this.trees.size === 0 || this.eventCount >= (this.queueLength ?? 0);
    const touched = [...this.touched];
    this.touched.clear();
    this.eventCount = 0;
    const changes: FileChange[] = [];
    for (const [folder, { absolute, names }] of touched) {
      if (folder.watcher) await this.compareFolder(absolute, folder, changes, names);
    }
    for (const root of everything || !this.queueLength ? this.roots : []) {
      await this.compareFolder(
        root,
        remember(this.trees, root, () => this.newFolder(root)),
        changes,
      );
    }
    if (changes.length > 0) for (const listener of this.listeners) listener(changes);
  }

  /** Compares the children in `named`, or the whole subtree if it is absent. */
  private async compareFolder(absolute: string, folder: Folder, changes: FileChange[], named?: Set<string>) {
    if (++this.visited % FOLDERS_PER_TURN === 0) await nextTurn();
    if (!this.unwatched || this.disposed) return;
    const { skipped, shallow, shallowWith } = this.unwatched;
    const listed = named ?? new Set(ifAccessible(() => readdirSync(absolute)));
    const names = named ?? new Set([...folder.children.keys(), ...listed]);
    const isShallow =
      !this.roots.includes(absolute) &&
      (shallow.includes(path.basename(absolute)) ||
        shallowWith.some((name) => names.has(name) || folder.children.has(name)));
    if (isShallow) this.shallowFolders.add(absolute);
    for (const name of names) {
      if (skipped.includes(name)) continue;
      const child = path.join(absolute, name);
      // Trust the listing: on a case-insensitive file system, `a.ts` still opens after a rename to `A.ts`.
      const stats = listed.has(name) ? ifAccessible(() => lstatSync(child)) : undefined;
      const isEntered = stats?.isDirectory() === true && !isShallow;
      let known = folder.children.get(name);
      // The folder may have been replaced, and a watch on the old one would miss changes in the new one.
      if (typeof known === "object" && named && isEntered) this.rewatch(child, known);
      if (known !== undefined && (!stats || isEntered !== (typeof known === "object"))) {
        this.forget(child, known, changes);
        folder.children.delete(name);
        known = undefined;
      }
      if (!stats) continue;
      if (isEntered) {
        const inner = typeof known === "object" ? known : this.newFolder(child);
        folder.children.set(name, inner);
        await this.compareFolder(child, inner, changes);
        continue;
      }
      const stamp = `${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}`;
      if (named || known !== stamp) changes.push({ absolute: child, type: known ? "changed" : "created" });
      const mayChangeUnseen = !this.queueLength && Math.abs(Date.now() - stats.ctimeMs) < SETTLING_MS;
      folder.children.set(name, mayChangeUnseen ? UNSETTLED : stamp);
    }
  }

  /** Starts watching before the folder is listed, so no change is missed in between. */
  private newFolder(absolute: string): Folder {
    const folder: Folder = { children: new Map() };
    this.watchFolder(absolute, folder);
    return folder;
  }

  private rewatch(absolute: string, folder: Folder): void {
    this.watchFolder(absolute, folder);
    for (const [name, child] of folder.children) {
      if (typeof child === "object") this.rewatch(path.join(absolute, name), child);
    }
  }

  private watchFolder(absolute: string, folder: Folder): void {
    if (!this.queueLength) return;
    const note = (_type: string, name: string | null) => {
      this.eventCount++;
      if (name) remember(this.touched, folder, () => ({ absolute, names: new Set<string>() })).names.add(name);
    };
    const doWithoutEvents = () => {
      this.queueLength = undefined;
      // Release the watches, which are no longer used and are a limited system resource.
      for (const tree of this.trees.values()) closeWatches(tree);
    };
    const old = folder.watcher;
    try {
      folder.watcher = ifAccessible(() => watch(absolute, { persistent: false }, note).on("error", doWithoutEvents));
      old?.close();
    } catch (error) {
      // The system is out of watches. Comparing every file is slower but still correct.
      if (!systemCodeOf(error)) throw error;
      doWithoutEvents();
    }
  }

  private forget(absolute: string, known: string | Folder, changes: FileChange[]): void {
    if (typeof known === "string") {
      changes.push({ absolute, type: "deleted" });
      return;
    }
    known.watcher?.close();
    known.watcher = undefined;
    for (const [name, child] of known.children) this.forget(path.join(absolute, name), child, changes);
  }
}

function closeWatches(folder: Folder): void {
  folder.watcher?.close();
  folder.watcher = undefined;
  for (const child of folder.children.values()) if (typeof child === "object") closeWatches(child);
}

/** Runs a file operation, and returns undefined if the path is gone or inaccessible. */
function ifAccessible<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch (error) {
    if (UNREACHABLE.includes(systemCodeOf(error) ?? "")) return undefined;
    throw error;
  }
}
