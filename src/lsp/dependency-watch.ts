import { type Dirent, type FSWatcher, lstatSync, readdirSync, watch } from "node:fs";
import path from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { systemCodeOf } from "../model/errors.js";

const FOLDERS_PER_TURN = 20;
const CACHES = /^(__pycache__|\.(bin|cache|tmp|vite(-temp)?|vitest))$/;
const GONE = ["ENOENT", "ENOTDIR", "EACCES", "EPERM"];

/**
 * Detects changes to installed packages, which the workspace's watcher skips. It does not track which files changed,
 * since any change restarts the server.
 */
export class DependencyWatch {
  /** Resolves once all watches are in place. Changes made since construction are detected too. */
  readonly ready: Promise<void>;
  /** The error code, if the system ran out of watches. */
  refusal?: string;
  private readonly watchers: FSWatcher[] = [];
  private readonly since = Date.now();
  private closed = false;

  constructor(
    folders: readonly string[],
    private readonly matters: RegExp,
    private readonly onChange: () => void,
  ) {
    this.ready = this.watchAll(folders);
  }

  close(): void {
    this.closed = true;
    for (const watcher of this.watchers.splice(0)) watcher.close();
  }

  private async watchAll(tops: readonly string[]): Promise<void> {
    const queue = [...tops];
    for (const [index, folder] of queue.entries()) {
      if (index % FOLDERS_PER_TURN === 0) await nextTurn();
      if (this.closed) return;
      try {
        const entries = readdirSync(folder, { withFileTypes: true }).filter(({ name }) => !CACHES.test(name));
        queue.push(...entries.filter((each) => each.isDirectory()).map(({ name }) => path.join(folder, name)));
        this.watchFolder(folder, entries, index < tops.length);
      } catch (error) {
        const code = systemCodeOf(error) ?? String(error);
        if (GONE.includes(code)) continue;
        // Release the watches, which are a limited system resource.
        this.refusal = code;
        this.close();
      }
    }
  }

  private watchFolder(folder: string, entries: readonly Dirent[], isTop: boolean): void {
    const files = entries.filter(({ name }) => this.matters.test(name)).map(({ name }) => path.join(folder, name));
    // Only Linux needs a watch for each folder.
    const recursive = process.platform !== "linux";
    if (isTop || (!recursive && (files.length > 0 || entries.some((each) => each.isDirectory())))) {
      const watcher = watch(folder, { persistent: false, recursive }, (_, name) => this.noticed(name ?? ""));
      this.watchers.push(watcher.on("error", this.onChange));
    }
    // The server may have read a file that changed before this watch began.
    if (files.some((file) => lstatSync(file).ctimeMs > this.since + 1)) this.onChange();
  }

  /** A name with no extension is assumed to be a folder. */
  private noticed(relative: string): void {
    const name = path.basename(relative);
    if (relative.split(path.sep).some((step) => CACHES.test(step))) return;
    if (this.matters.test(name) || path.extname(name) === "") this.onChange();
  }
}
