import { type FSWatcher, lstatSync, readdirSync, readFileSync, statfsSync, watch } from "node:fs";
import path from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { remember } from "../model/collections.js";
import { systemCodeOf } from "../model/errors.js";
import { packageJson } from "./package.js";

export interface FileChange {
  absolute: string;
  type: "created" | "changed" | "deleted";
}

type Listener = (changes: readonly FileChange[]) => void;

interface Folder {
  /** By name: a file's stamp, or a folder. */
  children: Map<string, string | Folder>;
  watcher?: FSWatcher;
}

/** Folders of dependencies and caches are vast, so they are `shallow`: a folder directly in one counts as a file. */
type Unwatched = Record<"skipped" | "shallow" | "shallowWith", string[]>;

/** File times are coarse: a file changed this recently can change again and keep its stamp. */
const SETTLING_MS = 20;
const UNSETTLED = "unsettled";
const FOLDERS_A_TURN = 50;
/** NFS, 9p, FUSE, CIFS and SMB2 give no events for what the other side changes. */
const REMOTE_FILE_SYSTEMS = [0x6969, 0x01021997, 0x65735546, 0xff534d42, 0xfe534d42];
const UNREACHABLE = ["ENOENT", "ENOTDIR", "EACCES", "EPERM", "ELOOP", "ENAMETOOLONG"];

/**
 * Tells which files changed, by comparing the roots with what it saw last. Links are not followed.
 *
 * On Linux the kernel queues an event before the change returns, so one turn of the event loop names every path
 * to look at. Other systems deliver events late, with no way to flush them short of writing into the project,
 * so there each drain compares every file.
 */
export class Watcher {
  private readonly listeners = new Set<Listener>();
  private readonly trees = new Map<string, Folder>();
  private readonly touched = new Map<Folder, { absolute: string; names: Set<string> }>();
  /** The folders that it has met and does not look below. */
  readonly shallowFolders = new Set<string>();
  private unwatched?: Unwatched;
  /** How many events the kernel queues before it drops some. Undefined where events are not used. */
  private queueLength?: number;
  private eventCount = 0;
  private visited = 0;
  private lastDrain: Promise<void> = Promise.resolve();
  private nextDrain?: Promise<void>;
  private disposed = false;

  constructor(
    private readonly roots: readonly string[],
    private readonly platform: string = process.platform,
  ) {}

  /** Starts watching. The listener hears, during each drain, of all changes made after this resolves. */
  async subscribe(listener: Listener): Promise<() => void> {
    this.unwatched ??= this.start();
    await this.drain();
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Resolves once the listeners have heard of every change made before the call. */
  drain(): Promise<void> {
    // A comparison under way may be past the caller's change, so callers share the one after it.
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
        Number(reachable(() => readFileSync("/proc/sys/fs/inotify/max_queued_events", "utf8"))) || undefined;
    }
    return packageJson("grammars", "unwatched-folders.json");
  }

  private async compare(): Promise<void> {
    if (!this.unwatched || this.disposed) return;
    // The first turn may already be past its poll for events; the second cannot be.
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

  /** Compares the children that events have `named`, or else all that lies below. */
  private async compareFolder(absolute: string, folder: Folder, changes: FileChange[], named?: Set<string>) {
    if (++this.visited % FOLDERS_A_TURN === 0) await nextTurn();
    if (!this.unwatched || this.disposed) return;
    const { skipped, shallow, shallowWith } = this.unwatched;
    const listed = named ?? new Set(reachable(() => readdirSync(absolute)));
    const names = named ?? new Set([...folder.children.keys(), ...listed]);
    const isShallow =
      !this.roots.includes(absolute) &&
      (shallow.includes(path.basename(absolute)) ||
        shallowWith.some((name) => names.has(name) || folder.children.has(name)));
    if (isShallow) this.shallowFolders.add(absolute);
    for (const name of names) {
      if (skipped.includes(name)) continue;
      const child = path.join(absolute, name);
      // Where case does not count, a file still opens by the name that it had before a rename from `a.ts` to `A.ts`.
      const stats = listed.has(name) ? reachable(() => lstatSync(child)) : undefined;
      const isEntered = stats?.isDirectory() === true && !isShallow;
      let known = folder.children.get(name);
      // A folder that an event names may be a new one in the old one's place, which the old watch does not see.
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

  /** The watch comes before the listing, so nothing falls between the two. */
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
      // Other programs need the watches more.
      for (const tree of this.trees.values()) closeWatches(tree);
    };
    const old = folder.watcher;
    try {
      folder.watcher = reachable(() => watch(absolute, { persistent: false }, note).on("error", doWithoutEvents));
      old?.close();
    } catch (error) {
      // The system is out of watches. Comparing everything is slower, and as right.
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

/** Undefined for a path that is gone or closed to us: either way it holds nothing that could be read. */
function reachable<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch (error) {
    if (UNREACHABLE.includes(systemCodeOf(error) ?? "")) return undefined;
    throw error;
  }
}
