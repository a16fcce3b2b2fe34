import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { remember } from "../model/collections.js";
import type { Outcome } from "../model/result.js";
import type { Snapshot } from "../workspace/snapshot.js";
import type { SourceFile } from "../workspace/source-file.js";
import type { Watcher } from "../workspace/watcher.js";
import type { Workspace } from "../workspace/workspace.js";
import { languageIdOf, loadCatalog, type ServerDescription, serversFor } from "./catalog.js";
import type { Client } from "./client.js";
import { type Launch, planLaunch, rootFor } from "./launch.js";
import type { ServerSession } from "./session.js";
import type { Slot } from "./slot.js";
import { aborted, adviceAfter, within } from "./waiting.js";

export interface SessionOptions {
  /** `if-ready` uses only a server that is ready. `wait` starts one, and waits up to `limits.serverWaitMs`. */
  semantic: "if-ready" | "wait";
  /** Whether `if-ready` starts a cold server in the background. */
  start?: boolean;
  snapshot: Snapshot;
  signal?: AbortSignal;
}

export interface RunningServer {
  id: string;
  root: string;
  state: "warming" | "ready";
  pid?: number;
}

/**
 * A ready server that takes longer than this is probably loading another project, which `if-ready` does not wait for.
 */
const WARM_ANSWER_MS = 3_000;
const POLL_MS = 50;
const WAIT_ADVICE = "; it is still running, so ask again or raise limits.serverWaitMs";

/** The language servers of one workspace. Nothing is loaded or started before the first session. */
export class ServerPool {
  private readonly slots = new Map<string, Slot>();
  private readonly catalogs = new Map<boolean, ServerDescription[]>();
  private watching?: Promise<unknown>;
  private isWatching = false;
  private disposed = false;

  constructor(
    private readonly workspace: Workspace,
    private readonly watcher: Watcher,
  ) {}

  get catalog(): readonly ServerDescription[] {
    return this.catalogAt(this.workspace.root);
  }

  /** Whether any known server handles a file, installed or not. */
  takes(file: string): boolean {
    return this.catalog.some((server) => languageIdOf(server, file));
  }

  running(): RunningServer[] {
    return [...this.slots.values()].flatMap(({ client, launch: { root } }) =>
      client ? [{ id: client.id, root, state: client.isWarm ? "ready" : "warming", pid: client.pid } as const] : [],
    );
  }

  /** A cache key: while it stays the same, the servers' answers do too. */
  async revision(): Promise<string> {
    const slots = [...this.slots.values()];
    if (slots.some(({ client }) => client)) await this.watcher.drain();
    return slots.map(({ revision }) => revision).join();
  }

  /** Plans the launch of the best available server for a file, without starting it. */
  launchFor(absolute: string, snapshot: Snapshot): Outcome<Launch> {
    let refusal: Outcome<Launch> | undefined;
    for (const server of serversFor(this.catalog, absolute, snapshot)) {
      const root = rootFor(server, absolute, this.workspace);
      const launch = planLaunch(
        this.catalogAt(root).find(({ id }) => id === server.id) ?? server,
        root,
        this.workspace,
      );
      if (launch.ok) return launch;
      refusal ??= launch;
    }
    return (
      refusal ?? {
        ok: false,
        reason: `no language server is set up for ${path.extname(absolute) || path.basename(absolute)} files`,
      }
    );
  }

  /** A session with the server for a file. The server is told of every change made on disk before this call. */
  async session(file: SourceFile, options: SessionOptions): Promise<Outcome<ServerSession>> {
    const launch = this.launchFor(file.absolute, options.snapshot);
    if (!launch.ok) return launch;
    if (options.semantic === "if-ready") return this.warmSession(launch.value, file, options);
    const { serverWaitMs } = this.workspace.settings.limits;
    return within(serverWaitMs, options.signal, (limit) => this.awaitedSession(launch.value, file, options, limit));
  }

  async dispose(): Promise<void> {
    this.disposed = true;
    await Promise.all([...this.slots.values()].map((slot) => slot.stop()));
  }

  private catalogAt(folder: string): ServerDescription[] {
    const trusted = this.workspace.trusts(folder);
    return remember(this.catalogs, trusted, () => loadCatalog(this.workspace, trusted));
  }

  private async warmSession(
    launch: Launch,
    file: SourceFile,
    { start, snapshot, signal }: SessionOptions,
  ): Promise<Outcome<ServerSession>> {
    const slot = this.slots.get(keyOf(launch));
    if (slot?.usable?.isWarm) await slot.dependenciesWatched(snapshot);
    if (slot?.client) await this.watcher.drain();
    if (slot?.usable?.isWarm) {
      return { ok: true, value: slot.session(slot.usable, { snapshot, signal, ms: WARM_ANSWER_MS, advice: "" }) };
    }
    // Nobody awaits this start. If it fails, the next call that waits fails too and reports it.
    if (start) void Promise.allSettled([this.acquire(launch, file, snapshot, AbortSignal.abort())]);
    const state = start || slot?.client ? "warming" : "not running";
    return { ok: false, reason: slot?.backOff ?? `${launch.server.id} is ${state}` };
  }

  private async awaitedSession(
    launch: Launch,
    file: SourceFile,
    { snapshot, signal }: SessionOptions,
    limit: AbortSignal,
  ): Promise<Outcome<ServerSession>> {
    const acquiring = this.acquire(launch, file, snapshot, limit);
    // The watcher's first scan of a huge root can outlast the wait. It continues, and the server starts after it.
    if (!this.isWatching) await Promise.race([acquiring, this.watching, aborted(limit)]);
    if (!this.isWatching)
      return { ok: false, reason: `the workspace's files are still being listed${adviceAfter(signal, WAIT_ADVICE)}` };
    const started = await acquiring;
    if (!started.ok) return started;
    const { slot, client } = started.value;
    await slot.hold(() => client.changes.until(() => Boolean(client.capabilities ?? client.failure), limit));
    if (client.failure) return { ok: false, reason: client.failure };
    if (!client.capabilities)
      return { ok: false, reason: `${client.id} is still starting${adviceAfter(signal, WAIT_ADVICE)}` };
    const ms = this.workspace.settings.limits.serverWaitMs;
    return { ok: true, value: slot.session(client, { snapshot, signal, ms, advice: WAIT_ADVICE }) };
  }

  /** The running server, or a new one once there is room for it. */
  private async acquire(
    launch: Launch,
    file: SourceFile,
    snapshot: Snapshot,
    signal: AbortSignal,
  ): Promise<Outcome<{ slot: Slot; client: Client }>> {
    const { limits } = this.workspace.settings;
    this.watching ??= this.watcher
      .subscribe((changes) => {
        for (const slot of this.slots.values()) slot.changedOnDisk(changes);
      })
      .then(() => {
        this.isWatching = true;
      });
    const [{ Slot }] = await Promise.all([import("./slot.js"), this.watching]);
    await this.slots.get(keyOf(launch))?.dependenciesWatched(snapshot);
    await this.watcher.drain();
    const slot = remember(this.slots, keyOf(launch), () => new Slot(launch, limits));
    // Nothing is awaited between the checks and the start, so calls that arrive together start one server.
    for (; !this.disposed; await sleep(POLL_MS)) {
      if (slot.outdated && !slot.isInUse) void slot.stop();
      if (slot.usable) return { ok: true, value: { slot, client: slot.usable } };
      const { backOff } = slot;
      if (backOff) return { ok: false, reason: backOff };
      if (!slot.client && this.makeRoom())
        return { ok: true, value: { slot, client: slot.start(file, snapshot, this.watcher.shallowFolders) } };
      if (signal.aborted) {
        return {
          ok: false,
          reason: slot.client
            ? `${launch.server.id} is still busy`
            : `all ${limits.servers} language servers are in use (limits.servers)`,
        };
      }
    }
    return { ok: false, reason: "Sightline is shutting down" };
  }

  private makeRoom(): boolean {
    const alive = [...this.slots.values()].filter((slot) => slot.client);
    if (alive.length < this.workspace.settings.limits.servers) return true;
    const [leastRecent] = alive.filter((slot) => !slot.isInUse).sort((a, b) => a.lastUsed - b.lastUsed);
    void leastRecent?.stop();
    return leastRecent !== undefined;
  }
}

const keyOf = ({ server, root }: Launch) => `${server.id}\0${root}`;
