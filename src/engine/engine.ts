import { ServerPool } from "../lsp/pool.js";
import { Watcher } from "../workspace/watcher.js";
import { Workspace } from "../workspace/workspace.js";

export interface EngineOptions {
  /** The folders that may be read. Relative paths start from the first. */
  roots: readonly string[];
}

/** Owns all state of one workspace. Making one starts nothing; each part starts on first use. */
export class Engine {
  readonly workspace: Workspace;
  readonly watcher: Watcher;
  readonly servers: ServerPool;

  constructor({ roots }: EngineOptions) {
    this.workspace = new Workspace(roots);
    this.watcher = new Watcher(this.workspace.fence.roots);
    this.servers = new ServerPool(this.workspace, this.watcher);
  }

  /** Ends every thread and process that the engine started. */
  async dispose(): Promise<void> {
    await Promise.all([this.servers.dispose(), this.watcher.dispose()]);
  }
}
