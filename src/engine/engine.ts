import { Workspace } from "../workspace/workspace.js";

export interface EngineOptions {
  /** The folders that may be read. Relative paths start from the first. */
  roots: readonly string[];
}

/** Owns all state of one workspace. Making one starts nothing; each part starts on first use. */
export class Engine {
  readonly workspace: Workspace;

  constructor({ roots }: EngineOptions) {
    this.workspace = new Workspace(roots);
  }

  /** Ends every thread and process that the engine started. */
  async dispose(): Promise<void> {}
}
