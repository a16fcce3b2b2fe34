import { existsSync, readdirSync, readFileSync } from "node:fs";
import { remember } from "../model/collections.js";
import { packageJson, packagePath } from "../workspace/package.js";
import type { SourceFile } from "../workspace/source-file.js";
import { CAPABILITIES, type Capabilities, type Language, type LanguageFile, type ScopeRules } from "./language.js";
import { Library } from "./library.js";
import type { LibraryModel } from "./library-model.js";
import { Recognizer } from "./recognizer.js";

const QUERY_FILES = ["outline.scm", "flow.scm"];
const UNINHERITED_QUERY_FILE = "own.scm";
const DEFAULT_SCOPES: ScopeRules = { locals: "sequential", implicitSelf: false, exports: "all", globalObjects: [] };

/** The languages under `grammars/`. Each one's queries and models are read on first use. */
export class Languages {
  private readonly folders = new Map<string, LanguageFile>();
  private readonly recognizer = new Recognizer();
  private readonly loaded = new Map<string, Language>();
  private readonly libraries = new Map<Language, Library>();

  constructor(private readonly projectModels: readonly LibraryModel[] = []) {
    for (const name of readdirSync(packagePath("grammars"))) {
      if (!existsSync(packagePath("grammars", name, "language.json"))) continue;
      const file = packageJson<LanguageFile>("grammars", name, "language.json");
      this.folders.set(name, file);
      this.recognizer.add(name, file);
    }
  }

  get names(): string[] {
    return [...this.folders].filter(([, file]) => file.wasm).map(([name]) => name);
  }

  named(name: string): Language | undefined {
    const wasm = this.folders.get(name)?.wasm;
    return wasm && remember(this.loaded, name, () => ({ name, wasm, ...this.inheritedBy(name) }));
  }

  /** By the path alone, for a file that has not been read. Its text may still show a shebang, or another language. */
  forPath(file: string): Language | undefined {
    const name = this.recognizer.byPath(file);
    return name === undefined ? undefined : this.named(name);
  }

  of(file: SourceFile): Language | undefined {
    const name = this.recognizer.byText(file.path, file.text);
    return name === undefined ? undefined : this.named(name);
  }

  /** What the language's scenario tests prove. Nothing is claimed for one that has none. */
  capabilities(name: string): Capabilities {
    const proven = ["grammars", name, "capabilities.json"];
    if (this.folders.has(name) && existsSync(packagePath(...proven))) return packageJson(...proven);
    return Object.fromEntries(CAPABILITIES.map((capability) => [capability, false])) as Capabilities;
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
      query: [...queries, packagePath("grammars", name, UNINHERITED_QUERY_FILE)]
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
