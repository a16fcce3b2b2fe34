import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, systemCodeOf } from "../model/errors.js";
import type { Syntax } from "../syntax/syntax.js";
import type { FileChange, Watcher } from "../workspace/watcher.js";
import type { Workspace } from "../workspace/workspace.js";
import { Builder } from "./builder.js";
import { type Database, IN_MEMORY } from "./database.js";
import { FileSource } from "./file-source.js";
import { prepareFolder } from "./location.js";
import { StoreReader } from "./reader.js";
import { Retries } from "./retries.js";
import { Scanner } from "./scanner.js";
import { openDatabase } from "./schema.js";
import { StoreFailure } from "./store-failure.js";
import { StoreWriter } from "./writer.js";

const OPENING_ATTEMPTS = 20;
const RETRY_MS = 50;

/** One open store, and the work that keeps it up to date. */
export class Session {
  readonly store: StoreReader;
  readonly source: FileSource;
  readonly builder: Builder;
  readonly scanner: Scanner;
  /** The error that stopped the background work. */
  failure?: unknown;
  private readonly events = new EventEmitter().setMaxListeners(0);
  private readonly closing = new AbortController();
  private readonly retries = new Retries();
  private unsubscribe?: () => void;
  private changes: FileChange[] = [];
  private scans: Promise<void> = Promise.resolve();
  private scansUnderway = 0;

  /** With no file, the store is in memory. */
  static async open(workspace: Workspace, syntax: Syntax, watcher: Watcher, file?: string): Promise<Session> {
    const database = file === undefined ? openDatabase(IN_MEMORY) : await openOnDisk(file);
    return new Session(workspace, syntax, watcher, database);
  }

  private constructor(
    workspace: Workspace,
    syntax: Syntax,
    private readonly watcher: Watcher,
    private readonly database: Database,
  ) {
    const writer = new StoreWriter(database);
    this.store = new StoreReader(database);
    this.source = new FileSource(workspace, syntax);
    // One lane more than there are workers, so that no worker waits for a file to be read.
    this.builder = new Builder(writer, this.source, syntax.pool.size + 1, {
      onWrite: () => this.events.emit("change"),
      onFailure: (error) => this.fail(error),
    });
    this.scanner = new Scanner(workspace, writer, this.source, this.builder, this.closing.signal);
  }

  get isWatching(): boolean {
    return this.unsubscribe !== undefined;
  }

  get isScanning(): boolean {
    return this.scansUnderway > 0;
  }

  /** Finds every file that changed before this call, and hands it to the builder. It never rejects. */
  refresh({ watch, everything }: { watch: boolean; everything: boolean }): Promise<void> {
    this.scansUnderway++;
    this.scans = this.scans
      .then(() => this.scan(watch, everything))
      .catch((error) => this.fail(error))
      .finally(() => this.scansUnderway--);
    return this.scans;
  }

  /** Queues the failed files that are due for a retry. */
  retryFailed(): void {
    if (this.failure) return;
    const due = this.retries.due(this.store.skipped("failed").map(({ path }) => path));
    this.builder.add(due.filter((path) => this.scanner.listed.has(path) && !this.builder.isPending(path)));
  }

  /** Resolves once `isMet` holds or the signal aborts. Rejects with what ended the work. */
  async until(isMet: () => boolean, signal: AbortSignal): Promise<void> {
    const wake = () => this.events.emit("change");
    signal.addEventListener("abort", wake);
    try {
      while (!this.failure && !signal.aborted && !isMet()) await once(this.events, "change");
    } finally {
      signal.removeEventListener("abort", wake);
    }
    if (this.failure) throw this.failure;
  }

  async close(): Promise<void> {
    const closed = new StoreFailure("the index was closed", false);
    this.fail(closed);
    this.closing.abort(closed);
    this.database.close();
    await this.scans;
    this.unsubscribe?.();
  }

  private async scan(watch: boolean, everything: boolean): Promise<void> {
    if (this.failure) return;
    const wasWatching = this.isWatching;
    if (wasWatching) await this.watcher.drain();
    else if (watch) this.unsubscribe = await this.watcher.subscribe((changes) => this.note(changes));
    const { changes } = this;
    this.changes = [];
    if (changes.length > 0) await this.scanner.follow(changes);
    if (everything || !wasWatching || this.scanner.hasOutdatedRules) await this.scanner.scanAll();
  }

  private note(changes: readonly FileChange[]): void {
    this.changes = this.changes.concat(changes);
  }

  private fail(error: unknown): void {
    this.failure ??= error;
    this.builder.stop();
    this.events.emit("change");
  }
}

async function openOnDisk(file: string): Promise<Database> {
  for (let attempt = 1; ; attempt++) {
    try {
      prepareFolder(file);
      return openDatabase(file);
    } catch (error) {
      if (systemCodeOf(error)) throw new StoreFailure(messageOf(error), false);
      // SQLite does not wait for a process that is turning the journal on at the same moment.
      const isContended = error instanceof StoreFailure && error.message.includes("locked");
      if (!isContended || attempt === OPENING_ATTEMPTS) throw error;
      await sleep(RETRY_MS);
    }
  }
}
