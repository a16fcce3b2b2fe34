import { existsSync, realpathSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { SightlineError } from "../model/errors.js";
import type { Outcome } from "../model/result.js";
import type { Syntax } from "../syntax/syntax.js";
import type { Watcher } from "../workspace/watcher.js";
import type { Workspace } from "../workspace/workspace.js";
import { History } from "./history.js";
import { removeStore, storeFileOf } from "./location.js";
import type { Session } from "./session.js";
import { StoreFailure } from "./store-failure.js";
import { type Caller, type IndexView, type Patience, type ReadOptions, viewOf } from "./view.js";

const ATTEMPTS = 3;
const PAUSE_MS = 1_000;

/** The index of one workspace. Nothing is loaded, opened or scanned before the first question. */
export class WorkspaceIndex {
  readonly history: History;
  private opening?: Promise<Session>;
  private open?: Session;
  private warming?: NodeJS.Timeout;
  private wasRebuilt = false;
  /** Why the cache folder is unusable, in which case the index is kept in memory. */
  private refusal?: string;
  private disposed = false;
  #file?: string;

  constructor(
    private readonly workspace: Workspace,
    private readonly syntax: Syntax,
    private readonly watcher: Watcher,
  ) {
    this.history = new History(workspace);
  }

  /** Undefined where it is kept in memory. */
  get file(): string | undefined {
    this.#file ??= storeFileOf(this.workspace);
    return this.refusal === undefined ? this.#file : undefined;
  }

  /** Whether a build has begun, in this process or an earlier one. */
  get exists(): boolean {
    return this.opening !== undefined || existsSync(this.file ?? "");
  }

  /** How many files there are, and how many are pending. Undefined until they have been listed; it starts nothing. */
  get extent(): { files: number; pending: number } | undefined {
    const files = this.open?.scanner.listed.size;
    return this.open && files ? { files, pending: this.open.builder.remaining } : undefined;
  }

  /** Queries the index, first starting an update if one is needed. `ask` runs again if the store proves damaged. */
  async read<T>(caller: Caller, options: ReadOptions, ask: (view: IndexView) => T | Promise<T>): Promise<Outcome<T>> {
    const { patience = "brief" } = options;
    if (patience === "none" && !caller.oneShot && !this.open?.isWatching) return { ok: false, reason: this.warmSoon() };
    const obstacle = this.obstacleTo(patience);
    if (obstacle) return { ok: false, reason: obstacle };
    for (let attempt = 1; !this.disposed; attempt++) {
      const opening = this.session();
      try {
        const view = await viewOf(await opening, this.workspace, caller, options);
        if (!view.ok) return view;
        if (this.refusal) view.value.remarks.push(`the index is kept in memory: ${this.refusal}`);
        return { ok: true, value: await ask(view.value) };
      } catch (error) {
        const isLost = error instanceof StoreFailure || error === this.open?.failure;
        if (isLost) await this.recover(opening, error);
        if (!(error instanceof StoreFailure)) throw error;
        if (attempt === ATTEMPTS) return { ok: false, reason: `the index cannot be used (${error.message})` };
      }
    }
    return { ok: false, reason: "Sightline is shutting down" };
  }

  /** Another process that has it open goes on with its own copy. */
  async delete(): Promise<void> {
    const { file } = this;
    const closed = this.close();
    const refusal = file && removeStore(file);
    this.refusal = undefined;
    this.wasRebuilt = false;
    await closed;
    if (refusal) {
      throw new SightlineError(
        "unavailable",
        `${file} cannot be deleted (${refusal})`,
        "End the programs that use it.",
      );
    }
  }

  async dispose(): Promise<void> {
    this.disposed = true;
    await this.close();
  }

  private obstacleTo(patience: Patience): string | undefined {
    if (patience === "build" || this.exists) return undefined;
    if (patience === "none") return "there is no index yet";
    const vast = this.workspace.fence.roots.find((root) => isHome(root) || root === path.dirname(root));
    return vast && `${vast} is indexed only on request (sightline index build)`;
  }

  private session(): Promise<Session> {
    if (this.opening) return this.opening;
    const opening: Promise<Session> = import("./session.js")
      .then(({ Session }) => Session.open(this.workspace, this.syntax, this.watcher, this.file))
      .then((session) => {
        if (this.opening === opening) this.open = session;
        return session;
      });
    this.opening = opening;
    return opening;
  }

  /**
   * For a caller that would only like an index: a checkout gets one once such calls pause, so that the first reads
   * have the workers to themselves. Gives the reason that there is none yet.
   */
  private warmSoon(): string {
    const isWanted = this.exists || (existsSync(path.join(this.workspace.root, ".git")) && !this.obstacleTo("brief"));
    if (!isWanted || this.disposed) return "there is no index yet";
    clearTimeout(this.warming);
    this.warming = setTimeout(() => void this.warm(this.session()), PAUSE_MS).unref();
    return "the index is being built";
  }

  /** Builds in the background. A failure is not reported here: the next query meets it again. */
  private async warm(opening: Promise<Session>): Promise<void> {
    try {
      const session = await opening;
      if (!session.isScanning) await session.refresh({ watch: true, everything: false });
    } catch (error) {
      await Promise.allSettled([this.recover(opening, error)]);
    }
  }

  /** Recreates a damaged store once. After that, or if it cannot be written, the index moves into memory. */
  private async recover(failed: Promise<Session>, error: unknown): Promise<void> {
    if (this.opening !== failed) return;
    const { file } = this;
    const closed = this.close();
    if (error instanceof StoreFailure && file) {
      const isRemade = error.damaged && !this.wasRebuilt && !removeStore(file);
      this.wasRebuilt = true;
      if (!isRemade) this.refusal = `${path.dirname(file)} cannot hold it (${error.message})`;
    }
    await closed;
  }

  private async close(): Promise<void> {
    const { opening, open } = this;
    clearTimeout(this.warming);
    this.opening = undefined;
    this.open = undefined;
    if (open) return open.close();
    const [opened] = await Promise.allSettled([opening]);
    if (opened.status === "fulfilled") await opened.value?.close();
  }
}

/** Roots are real paths, and on some systems `/home` is a link. */
function isHome(root: string): boolean {
  const home = os.homedir();
  return existsSync(home) && realpathSync.native(home) === root;
}
