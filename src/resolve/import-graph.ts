import { setImmediate as nextTurn } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import type { IndexedFile, StoreReader } from "../index/reader.js";
import type { IndexView } from "../index/view.js";
import type { Languages } from "../languages/languages.js";
import { append, remember } from "../model/collections.js";
import type { Workspace } from "../workspace/workspace.js";
import type { Edge } from "./edge.js";
import { ModuleResolver } from "./modules/modules.js";
import type { Route } from "./wiring/route.js";

const MS_A_TURN = 8;
const FILES_WITH_KEPT_USERS = 50;
const PAGE_RANK = { rounds: 10, damping: 0.7 };

interface ResolvedImports {
  files: string[];
  /** How many of its imports lead to project files, and the modules that do not. */
  resolved: number;
  unresolved: string[];
}

/** Which file imports which, as of one revision of the index. */
export class ImportGraph {
  private readonly importers = new Map<string, string[]>();
  private readonly users = new LRUCache<string, FileUsers>({ max: FILES_WITH_KEPT_USERS });
  private knownRoutes?: Route[];
  private centrality?: Map<string, number>;

  constructor(readonly imports: ReadonlyMap<string, ResolvedImports>) {
    for (const [importer, { files }] of imports) for (const file of files) append(this.importers, file, importer);
  }

  importersOf(path: string): readonly string[] {
    return this.importers.get(path) ?? [];
  }

  /** The files nearest to one, then those that import these, and so on. Each file is in its nearest ring. */
  ringsAround(path: string, nearest = this.importersOf(path)): string[][] {
    const seen = new Set([path]);
    const unseen = (files: readonly string[]) => files.filter((file) => !seen.has(file) && seen.add(file));
    const rings: string[][] = [];
    for (let ring = unseen(nearest); ring.length > 0; ring = unseen(ring.flatMap((file) => this.importersOf(file)))) {
      rings.push(ring);
    }
    return rings;
  }

  /** PageRank, on a scale where a file that nothing imports has 0. */
  centralityOf(path: string): number {
    this.centrality ??= this.pageRank();
    return this.centrality.get(path) ?? 0;
  }

  /** A file's users are valid for as long as this graph is, so they are cached here. */
  async usersOf(path: string, find: () => Promise<FileUsers>): Promise<FileUsers> {
    const users = this.users.get(path) ?? (await find());
    this.users.set(path, users);
    return users;
  }

  /** Routes are cached here for the same reason. */
  routes(find: () => Route[]): readonly Route[] {
    this.knownRoutes ??= find();
    return this.knownRoutes;
  }

  private pageRank(): Map<string, number> {
    let received = new Map<string, number>();
    for (let round = 0; round < PAGE_RANK.rounds; round++) {
      const next = new Map<string, number>();
      for (const [importer, { files }] of this.imports) {
        const share = (PAGE_RANK.damping * (1 + (received.get(importer) ?? 0))) / files.length;
        for (const file of files) next.set(file, (next.get(file) ?? 0) + share);
      }
      received = next;
    }
    return received;
  }
}

interface Cached {
  layout: number;
  modules: ModuleResolver;
  byFileId: Map<number, ResolvedImports>;
  latest?: { revision: number; graph: Promise<ImportGraph> };
}

/** Where imports lead. That depends on other files, so it is never stored, only kept until their layout changes. */
export class ImportGraphs {
  private readonly cached = new WeakMap<StoreReader, Cached>();

  constructor(
    private readonly workspace: Workspace,
    private readonly languages: Languages,
  ) {}

  modulesOf(view: IndexView): ModuleResolver {
    return this.cacheOf(view).modules;
  }

  graphOf(view: IndexView): Promise<ImportGraph> {
    const cached = this.cacheOf(view);
    const revision = view.store.revision();
    if (cached.latest?.revision !== revision) cached.latest = { revision, graph: this.build(view.store, cached) };
    return cached.latest.graph;
  }

  private cacheOf({ store, layout }: IndexView): Cached {
    const known = this.cached.get(store);
    if (known && known.layout >= layout) return known;
    const modules = new ModuleResolver(this.workspace.fence, this.workspace.snapshot());
    const fresh = { layout, modules, byFileId: new Map() };
    this.cached.set(store, fresh);
    return fresh;
  }

  private async build(store: StoreReader, cached: Cached): Promise<ImportGraph> {
    const imports = new Map<string, ResolvedImports>();
    let turnStart = performance.now();
    for (const file of store.files()) {
      imports.set(
        file.path,
        remember(cached.byFileId, file.id, () => this.resolve(store, cached.modules, file)),
      );
      if (performance.now() - turnStart < MS_A_TURN) continue;
      await nextTurn();
      turnStart = performance.now();
    }
    return new ImportGraph(imports);
  }

  private resolve(store: StoreReader, modules: ModuleResolver, file: IndexedFile): ResolvedImports {
    const language = this.languages.named(file.language);
    const files = new Set<string>();
    const [resolved, unresolved] = [new Set<string>(), new Set<string>()];
    for (const imported of store.importsOf(file)) {
      const targets = language ? modules.target(language, file.path, imported).files : [];
      for (const target of targets) files.add(target);
      (targets.length > 0 ? resolved : unresolved).add(imported.module);
    }
    files.delete(file.path);
    return { files: [...files], resolved: resolved.size, unresolved: [...unresolved] };
  }
}

export interface FileUsers {
  /** Resolved uses in other files, without imports and exports. */
  edges: Edge[];
  /** Files that may use it too, and were not read because of their number. */
  unread: number;
}
