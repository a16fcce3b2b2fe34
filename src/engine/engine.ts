import { WorkspaceIndex } from "../index/workspace-index.js";
import { Languages } from "../languages/languages.js";
import { Analyses } from "../lifecycle/analyses.js";
import { ServerPool } from "../lsp/pool.js";
import { ImportGraphs } from "../resolve/import-graph.js";
import { ModuleResolver } from "../resolve/modules/modules.js";
import { Syntax } from "../syntax/syntax.js";
import type { Snapshot } from "../workspace/snapshot.js";
import { Workspace } from "../workspace/workspace.js";
import { StampedCache } from "./stamped-cache.js";

export interface EngineOptions {
  /** The folders that may be read. Relative paths start from the first. */
  roots: readonly string[];
  /** Ignores invalid settings, so that a typo in them does not turn the gates off. */
  lenient?: boolean;
  /** It runs in another program's process, such as pi's, whose V8 flags it must leave alone. */
  isEmbedded?: boolean;
}

/** Owns all state of one workspace. Making one starts nothing; each part starts on first use. */
export class Engine {
  readonly workspace: Workspace;
  readonly languages: Languages;
  readonly syntax: Syntax;
  readonly analyses: Analyses;
  readonly servers: ServerPool;
  readonly index: WorkspaceIndex;
  readonly importGraphs: ImportGraphs;
  /** For each analysis, the language servers' verdicts on it. */
  readonly judgements = new StampedCache();
  /** For each file, the references that were last checked in it. */
  readonly crossChecks = new StampedCache();

  constructor({ roots, lenient, isEmbedded }: EngineOptions) {
    this.workspace = new Workspace(roots, lenient);
    const { models, grammars, limits } = this.workspace.settings;
    this.languages = new Languages(models, grammars);
    this.syntax = new Syntax(this.languages, limits, isEmbedded);
    const { watcher } = this.workspace;
    this.analyses = new Analyses(watcher);
    this.servers = new ServerPool(this.workspace, watcher);
    this.index = new WorkspaceIndex(this.workspace, this.syntax, watcher);
    this.importGraphs = new ImportGraphs(this.workspace, this.languages);
  }

  modules(snapshot: Snapshot): ModuleResolver {
    return new ModuleResolver(this.workspace.fence, snapshot);
  }

  /** Ends every thread and process that the engine started. */
  async dispose(): Promise<void> {
    await Promise.all([this.index, this.syntax, this.servers, this.workspace.watcher].map((part) => part.dispose()));
  }
}
