import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { remember } from "../model/collections.js";
import { packageJson, packagePath } from "../workspace/package.js";
import type { SourceFile } from "../workspace/source-file.js";
import type { Language, LanguageFile, ScopeRules } from "./language.js";
import { Library } from "./library.js";
import type { LibraryModel } from "./library-model.js";

const QUERY_FILES = ["outline.scm", "flow.scm"];
const DEFAULT_SCOPES: ScopeRules = { locals: "sequential", implicitSelf: false, exports: "all", globalObjects: [] };

/** The languages under `grammars/`. Each one's queries and models are read on first use. */
export class Languages {
  private readonly folders = new Map<string, LanguageFile>();
  private readonly byExtension = new Map<string, string>();
  private readonly loaded = new Map<string, Language>();
  private readonly libraries = new Map<Language, Library>();

  constructor(private readonly projectModels: readonly LibraryModel[] = []) {
    for (const name of readdirSync(packagePath("grammars"))) {
      if (!existsSync(packagePath("grammars", name, "language.json"))) continue;
      const file = packageJson<LanguageFile>("grammars", name, "language.json");
      this.folders.set(name, file);
      for (const extension of file.extensions ?? []) this.byExtension.set(extension, name);
    }
  }

  get names(): string[] {
    return [...this.folders].filter(([, file]) => file.wasm).map(([name]) => name);
  }

  named(name: string): Language | undefined {
    const wasm = this.folders.get(name)?.wasm;
    return wasm && remember(this.loaded, name, () => ({ name, wasm, ...this.inheritedBy(name) }));
  }

  /** By the path alone, for a file that has not been read. */
  forPath(file: string): Language | undefined {
    const name = this.byExtension.get(path.extname(file).toLowerCase());
    return name === undefined ? undefined : this.named(name);
  }

  of(file: SourceFile): Language | undefined {
    return this.forPath(file.path);
  }

  libraryOf(language: Language): Library {
    return remember(this.libraries, language, () => new Library(language.models));
  }

  /** The folders that make up a language, its own last. */
  private lineage(name: string): string[] {
    const inherited = this.folders.get(name)?.inherits ?? [];
    return [...new Set([...inherited.flatMap((parent) => this.lineage(parent)), name])];
  }

  private inheritedBy(name: string): Omit<Language, "name" | "wasm"> {
    const lineage = this.lineage(name);
    const files = lineage.map((folder) => this.folders.get(folder));
    const queries = lineage.flatMap((folder) => QUERY_FILES.map((file) => packagePath("grammars", folder, file)));
    const ownModels = this.projectModels.filter(({ languages }) => !languages || languages.includes(name));
    return {
      scopes: Object.assign({}, DEFAULT_SCOPES, ...files.map((file) => file?.scopes)),
      modules: files.findLast((file) => file?.modules)?.modules,
      query: queries
        .filter((file) => existsSync(file))
        .map((file) => readFileSync(file, "utf8"))
        .join("\n"),
      models: [...lineage.flatMap(modelsIn), ...ownModels],
    };
  }
}

function modelsIn(folder: string): LibraryModel[] {
  const models = packagePath("grammars", folder, "models");
  if (!existsSync(models)) return [];
  return readdirSync(models).map((file) => packageJson<LibraryModel>("grammars", folder, "models", file));
}
