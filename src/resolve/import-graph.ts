import { setImmediate as nextTurn } from "node:timers/promises";
import type { IndexedFile, StoreReader } from "../index/reader.js";
import type { IndexView } from "../index/view.js";
import type { Languages } from "../languages/languages.js";
import { append, remember } from "../model/collections.js";
import type { Workspace } from "../workspace/workspace.js";
import { ModuleResolver } from "./modules/modules.js";

const MS_A_TURN = 8;

interface ResolvedImports {
  files: string[];
  /** Its modules, by whether they lead to files of the project. */
  resolved: number;
  unresolved: string[];
}

/** Which file imports which, as of one revision of the index. */
export class ImportGraph {
  private readonly importers = new Map<string, string[]>();

  constructor(readonly imports: ReadonlyMap<string, ResolvedImports>) {
    for (const [importer, { files }] of imports) for (const file of files) append(this.importers, file, importer);
  }

  importersOf(path: string): readonly string[] {
    return this.importers.get(path) ?? [];
  }

  /** The files that import one, then those that import these, and so on. Each file is in its nearest ring. */
  ringsAround(path: string): string[][] {
    const seen = new Set([path]);
    const outwards = (ring: readonly string[]) =>
      ring.flatMap((file) => this.importersOf(file)).filter((file) => !seen.has(file) && seen.add(file));
    const rings: string[][] = [];
    for (let ring = outwards([path]); ring.length > 0; ring = outwards(ring)) rings.push(ring);
    return rings;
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
