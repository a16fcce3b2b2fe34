import path from "node:path";
import type { Limits } from "../workspace/settings-schema.js";
import type { Snapshot } from "../workspace/snapshot.js";
import type { SourceFile } from "../workspace/source-file.js";
import type { FileChange } from "../workspace/watcher.js";
import { concerns } from "./catalog.js";
import { Client } from "./client.js";
import { DependencyWatch } from "./dependency-watch.js";
import type { Launch } from "./launch.js";
import { type Bounded, ServerSession } from "./session.js";
import { withToolchain } from "./toolchains/index.js";
import { adviceAfter, within } from "./waiting.js";

export interface Patience {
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
/** A call leaves gaps between its requests, in which its server must not be taken from it. */
const IN_USE_MS = 1_000;

/** The life of the one server for an id and a root: its start, use, idling and crashes. */
export class Slot {
  client?: Client;
  lastUsed = 0;
  /** Set when files changed that the server takes no notice of. */
  outdated = false;
  private crashes = { count: 0, at: 0, reason: "" };
  private operations = 0;
  /** Starts, changes on disk and failed operations. */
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

  /** After a first crash the next call restarts the server. Each further crash doubles the pause. */
  get backOff(): string | undefined {
    const { count, at, reason } = this.crashes;
    const left = at + Math.min(FIRST_BACK_OFF_MS * 2 ** (count - 2), LONGEST_BACK_OFF_MS) - Date.now();
    return count > 1 && left > 0
      ? `${reason}, ${count} times in a row; the next try is in ${Math.ceil(left / 1000)} s`
      : undefined;
  }

  /** `unwatched` are the workspace's folders whose changes the slot is not told of. */
  start(file: SourceFile, snapshot: Snapshot, unwatched: Iterable<string>): Client {
    const { launch, packageFolders = [] } = withToolchain(this.launch);
    const client = new Client(launch, this.limits);
    this.watchDependencies(packageFolders, unwatched, snapshot);
    const startedAt = Date.now();
    this.client = client;
    this.events++;
    this.outdated = false;
    this.lastUsed = startedAt;
    this.restartIdling();
    void client.changes.until(() => {
      if (client.failure && this.client === client) this.crashed(client.failure, Date.now() - startedAt);
      return Boolean(client.failure);
    }, new AbortController().signal);
    // A first question makes the server load the file's project, whether or not anyone waits for that.
    const warmUp = new ServerSession(client, snapshot, (work) => work(AbortSignal.timeout(WARM_UP_MS)));
    void warmUp.visit(file);
    return client;
  }

  /** Resolves once a change to installed packages is sure to be noticed. The call that started the server need not wait. */
  async watchesDependencies(snapshot: Snapshot): Promise<void> {
    if (this.dependencies?.startedFor !== snapshot) await this.dependencies?.watch.ready;
  }

  session(client: Client, { snapshot, signal, ms, advice }: Patience): ServerSession {
    let timedOut: string | undefined;
    this.lastUsed = Date.now();
    const bounded: Bounded = (work) =>
      this.hold(() =>
        within(ms, signal, async (limit) => {
          // One wait in vain is enough for a call.
          if (timedOut) return { ok: false, reason: timedOut };
          const outcome = await work(limit);
          if (!outcome.ok) this.events++;
          if (outcome.ok || !limit.aborted) {
            this.restartIdling();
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

  /** Keeps the server from being stopped for idleness or room while `work` runs. */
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
        concerns(server, absolute)) ||
      (server.restartFor && new RegExp(server.restartFor).test(absolute.replaceAll(path.sep, "/")));
    this.outdated ||= !server.socket && changes.some(needsRestart);
  }

  /** Frees the slot at once, and resolves when no process of it is left. */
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

  /** Only an answer counts as use, so a server that hangs is stopped in the end like an idle one. */
  private restartIdling(): void {
    clearTimeout(this.idleTimer);
    // A rejection in a timer would end the host.
    const expire = () => (this.operations > 0 ? this.restartIdling() : Promise.allSettled([this.stop()]));
    if (this.client) this.idleTimer = setTimeout(expire, this.limits.serverIdleMs).unref();
  }
}
