import path from "node:path";
import type { Limits } from "../workspace/settings-schema.js";
import type { Snapshot } from "../workspace/snapshot.js";
import type { SourceFile } from "../workspace/source-file.js";
import type { FileChange } from "../workspace/watcher.js";
import { affectsServer } from "./catalog.js";
import { Client } from "./client.js";
import { DependencyWatch } from "./dependency-watch.js";
import type { Launch } from "./launch.js";
import { type Bounded, ServerSession } from "./session.js";
import { withToolchain } from "./toolchains/index.js";
import { adviceAfter, within } from "./waiting.js";

export interface WaitOptions {
  snapshot: Snapshot;
  signal?: AbortSignal;
  /** Time for each operation. */
  ms: number;
  /** Added to the reason when that time runs out. */
  advice: string;
}

const WARM_UP_MS = 300_000;
const FIRST_BACK_OFF_MS = 1_000;
const LONGEST_BACK_OFF_MS = 60_000;
/** A server counts as in use for this long after a request, so it is not evicted between the requests of one call. */
const IN_USE_MS = 1_000;

/** Manages the one server for an id and a root: starting it, stopping it when idle, and backing off after crashes. */
export class Slot {
  client?: Client;
  lastUsed = 0;
  /** Set when files have changed that the server sees only after a restart. */
  outdated = false;
  private crashes = { count: 0, at: 0, reason: "" };
  private operations = 0;
  /** Counts starts, changes on disk and failed operations, for `revision`. */
  private events = 0;
  private dependencies?: { watch: DependencyWatch; startedFor: Snapshot };
  private idleTimer?: NodeJS.Timeout;
  private readonly ending = new Set<Promise<void>>();

  constructor(
    readonly launch: Launch,
    private readonly limits: Limits,
  ) {}

  /** The server, unless it is about to be replaced. */
  get usable(): Client | undefined {
    return this.client?.isConnected && !this.outdated ? this.client : undefined;
  }

  get revision(): string {
    return `${this.events}:${this.usable?.isWarm}:${this.client?.revision}`;
  }

  get isInUse(): boolean {
    return this.operations > 0 || Date.now() - this.lastUsed < IN_USE_MS;
  }

  /** Why the server may not restart yet. The first crash has no delay; after that, each crash doubles it. */
  get backOff(): string | undefined {
    const { count, at, reason } = this.crashes;
    const left = at + Math.min(FIRST_BACK_OFF_MS * 2 ** (count - 2), LONGEST_BACK_OFF_MS) - Date.now();
    return count > 1 && left > 0
      ? `${reason}, ${count} times in a row; the next try is in ${Math.ceil(left / 1000)} s`
      : undefined;
  }

  /** `unwatched` are the folders, such as `node_modules`, that the workspace's watcher skips. */
  start(file: SourceFile, snapshot: Snapshot, unwatched: Iterable<string>): Client {
    const { launch, packageFolders = [] } = withToolchain(this.launch);
    const client = new Client(launch, this.limits);
    this.watchDependencies(packageFolders, unwatched, snapshot);
    const startedAt = Date.now();
    this.client = client;
    this.events++;
    this.outdated = false;
    this.lastUsed = startedAt;
    this.resetIdleTimer();
    void client.changes.until(() => {
      if (client.failure && this.client === client) this.crashed(client.failure, Date.now() - startedAt);
      return Boolean(client.failure);
    }, new AbortController().signal);
    // Send a first request now, so the server loads the project even if no call waits for it.
    const warmUp = new ServerSession(client, snapshot, (work) => work(AbortSignal.timeout(WARM_UP_MS)));
    void warmUp.visit(file);
    return client;
  }

  /** Resolves once installed packages are being watched. The call that started the server need not wait. */
  async dependenciesWatched(snapshot: Snapshot): Promise<void> {
    if (this.dependencies?.startedFor !== snapshot) await this.dependencies?.watch.ready;
  }

  session(client: Client, { snapshot, signal, ms, advice }: WaitOptions): ServerSession {
    let timedOut: string | undefined;
    this.lastUsed = Date.now();
    const bounded: Bounded = (work) =>
      this.hold(() =>
        within(ms, signal, async (limit) => {
          // After one timeout, the call's further requests fail at once.
          if (timedOut) return { ok: false, reason: timedOut };
          const outcome = await work(limit);
          if (!outcome.ok) this.events++;
          if (outcome.ok || !limit.aborted) {
            this.resetIdleTimer();
            return outcome;
          }
          timedOut = outcome.reason + adviceAfter(signal, advice);
          return { ok: false, reason: timedOut };
        }),
      );
    const refusal = this.dependencies?.watch.refusal;
    const notes = refusal
      ? [`${client.id} may miss changes to installed packages, which cannot be watched (${refusal})`]
      : [];
    return new ServerSession(client, snapshot, bounded, notes);
  }

  /** Keeps the server from being stopped or evicted while `work` runs. */
  async hold<T>(work: () => Promise<T>): Promise<T> {
    this.operations++;
    try {
      return await work();
    } finally {
      this.operations--;
      this.lastUsed = Date.now();
    }
  }

  changedOnDisk(changes: readonly FileChange[]): void {
    const { server } = this.launch;
    this.events++;
    this.client?.documents.changedOnDisk(changes.filter(({ absolute }) => this.launch.admits(absolute)));
    const needsRestart = ({ absolute, type }: FileChange) =>
      ((server.onChange === "restart" || (server.restartForNewFiles && type === "created")) &&
        affectsServer(server, absolute)) ||
      (server.restartFor && new RegExp(server.restartFor).test(absolute.replaceAll(path.sep, "/")));
    this.outdated ||= !server.socket && changes.some(needsRestart);
  }

  /** Frees the slot at once, and resolves when the server's processes have exited. */
  async stop(): Promise<void> {
    const { client } = this;
    this.client = undefined;
    this.dependencies?.watch.close();
    this.dependencies = undefined;
    clearTimeout(this.idleTimer);
    if (client) {
      const ending = client.stop().finally(() => this.ending.delete(ending));
      this.ending.add(ending);
    }
    await Promise.all(this.ending);
  }

  private watchDependencies(ofToolchain: string[], unwatched: Iterable<string>, startedFor: Snapshot): void {
    const { root, server } = this.launch;
    if (!server.dependencies || server.socket) return;
    const { folder: name, files } = server.dependencies;
    const folders = new Set([...ofToolchain, ...[...unwatched].filter((each) => path.basename(each) === name)]);
    for (let above = root; name && above !== path.dirname(above); above = path.dirname(above)) {
      folders.add(path.join(above, name));
    }
    const watch = new DependencyWatch([...folders], new RegExp(files), () => {
      this.outdated = true;
    });
    this.dependencies = { watch, startedFor };
  }

  private crashed(reason: string, livedMs: number): void {
    const count = livedMs > LONGEST_BACK_OFF_MS ? 1 : this.crashes.count + 1;
    this.crashes = { count, at: Date.now(), reason };
    void this.stop();
  }

  /** Only an answer resets the idle timer, so a hung server is eventually stopped like an idle one. */
  private resetIdleTimer(): void {
    clearTimeout(this.idleTimer);
    // An unhandled rejection in a timer would crash the host.
    const expire = () => (this.operations > 0 ? this.resetIdleTimer() : Promise.allSettled([this.stop()]));
    if (this.client) this.idleTimer = setTimeout(expire, this.limits.serverIdleMs).unref();
  }
}
