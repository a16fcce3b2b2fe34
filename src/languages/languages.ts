import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { remember } from "../model/collections.js";
import { SightlineError } from "../model/errors.js";
import { packageJson, packagePath } from "../workspace/package.js";
import { userSettingsFile } from "../workspace/settings.js";
import type { UserSettings } from "../workspace/settings-schema.js";
import { decodeText, type SourceFile } from "../workspace/source-file.js";
import { FileRoles } from "./file-roles.js";
import { CAPABILITIES, type Capabilities, type Language, type LanguageFile, type ScopeRules } from "./language.js";
import { Library } from "./library.js";
import type { LibraryModel } from "./library-model.js";
import { Recognizer } from "./recognizer.js";
import type { RouteModel } from "./route-model.js";

const QUERY_FILES = ["outline.scm", "flow.scm", "index.scm", "complexity.scm"];
const UNINHERITED_QUERY_FILE = "own.scm";
const DEFAULT_SCOPES: ScopeRules = { locals: "sequential", implicitSelf: false, exports: "all", globalObjects: [] };

interface Folder extends LanguageFile {
  path: string;
}

/** The languages under `grammars/`, and the user's own. Each one's queries and models are read on first use. */
export class Languages {
  readonly roles = new FileRoles();
  private readonly folders = new Map<string, Folder>();
  private readonly recognizer = new Recognizer();
  private readonly loaded = new Map<string, Language>();
  private readonly libraries = new Map<Language, Library>();

  constructor(
    private readonly projectModels: readonly LibraryModel[] = [],
    userGrammars: UserSettings["grammars"] = {},
  ) {
    for (const name of readdirSync(packagePath("grammars"))) {
      if (!existsSync(packagePath("grammars", name, "language.json"))) continue;
      const file = packageJson<LanguageFile>("grammars", name, "language.json");
      this.folders.set(name, { ...file, path: packagePath("grammars", name) });
    }
    for (const [name, { wasm, sha256, queries, ...rules }] of Object.entries(userGrammars)) {
      const source = { path: fromUserSettings(wasm), sha256: sha256.toLowerCase() };
      this.addUserFolder(name, { ...rules, wasm: source, path: fromUserSettings(queries) });
    }
    for (const [name, folder] of this.folders) this.recognizer.add(name, folder);
  }

  get names(): string[] {
    return [...this.folders].filter(([, file]) => file.wasm).map(([name]) => name);
  }

  named(name: string): Language | undefined {
    const wasm = this.folders.get(name)?.wasm;
    return wasm && remember(this.loaded, name, () => ({ name, wasm, ...this.inheritedBy(name) }));
  }

  /** Uses the path alone, for a file that has not been read. `of` may differ, since it also looks at the text. */
  forPath(file: string): Language | undefined {
    const name = this.recognizer.byPath(file);
    return name === undefined ? undefined : this.named(name);
  }

  of(file: SourceFile): Language | undefined {
    const name = this.recognizer.byText(file.path, file.text);
    return name === undefined ? undefined : this.named(name);
  }

  /** The capabilities that the language's scenario tests prove. All are false for a language without such tests. */
  capabilities(name: string): Capabilities {
    const proven = ["grammars", name, "capabilities.json"];
    if (this.folders.has(name) && existsSync(packagePath(...proven))) return packageJson(...proven);
    return Object.fromEntries(CAPABILITIES.map((capability) => [capability, false])) as Capabilities;
  }

  /** Languages that inherit from the same folder, or embed it, can use each other's definitions. */
  familyOf(name: string): string {
    const { embeds = [], inherits = [] } = this.folders.get(name) ?? {};
    const [parent] = [...embeds, ...inherits];
    return parent === undefined ? name : this.familyOf(parent);
  }

  libraryOf(language: Language): Library {
    return remember(this.libraries, language, () => new Library(language.models));
  }

  private addUserFolder(name: string, folder: Folder): void {
    const refuse = (problem: string, fix: string) =>
      new SightlineError("bad-settings", `${userSettingsFile()}: grammars.${name} ${problem}`, fix);
    const unknown = folder.inherits?.find((parent) => !this.folders.has(parent));
    if (this.folders.has(name)) throw refuse("is built in", "Give yours another name; it may claim the same endings.");
    if (unknown) throw refuse(`inherits ${unknown}, which is no language`, `Name one of ${this.names.join(", ")}.`);
    if (!QUERY_FILES.some((file) => existsSync(path.join(folder.path, file)))) {
      throw refuse(`has no ${QUERY_FILES.join(" or ")} in ${folder.path}`, "Name the folder that holds its queries.");
    }
    this.folders.set(name, folder);
  }

  /** A language's own folder, preceded by those that it inherits from. */
  lineage(name: string): Folder[] {
    const folder = this.folders.get(name);
    return folder ? [...new Set([...(folder.inherits ?? []).flatMap((parent) => this.lineage(parent)), folder])] : [];
  }

  private inheritedBy(name: string): Omit<Language, "name" | "wasm"> {
    const lineage = this.lineage(name);
    const guests = (this.folders.get(name)?.embeds ?? []).flatMap((guest) => this.named(guest) ?? []);
    const [script] = guests;
    const queries = lineage.flatMap((folder) => {
      const files = folder === lineage.at(-1) ? [...QUERY_FILES, UNINHERITED_QUERY_FILE] : QUERY_FILES;
      return files.map((file) => path.join(folder.path, file)).filter((file) => existsSync(file));
    });
    const ownModels = this.projectModels.filter(({ languages }) => !languages || languages.includes(name));
    return {
      guests,
      masks: lineage.flatMap(({ masks = [] }) => masks),
      sensitiveKeys: lineage.findLast(({ sensitiveKeys }) => sensitiveKeys)?.sensitiveKeys,
      scopes: Object.assign({}, script?.scopes ?? DEFAULT_SCOPES, ...lineage.map(({ scopes }) => scopes)),
      modules: lineage.findLast(({ modules }) => modules)?.modules ?? script?.modules,
      lifecycle: Object.assign({}, script?.lifecycle, ...lineage.map(({ lifecycle }) => lifecycle)),
      query: queries.map((file) => decodeText(readFileSync(file))).join("\n"),
      models: [
        ...new Set([
          ...(script?.models ?? []),
          ...lineage.flatMap((each) => modelsIn<LibraryModel>(each, "models")),
          ...ownModels,
        ]),
      ],
      routes: lineage.flatMap((each) => modelsIn<RouteModel>(each, "routes")),
    };
  }
}

const fromUserSettings = (file: string) => path.resolve(path.dirname(userSettingsFile()), file);

/** Only built-in languages have model files. A user's models come from the settings, where they are validated. */
function modelsIn<Model>(folder: Folder, kind: "models" | "routes"): Model[] {
  const models = path.join(folder.path, kind);
  if (path.dirname(folder.path) !== packagePath("grammars") || !existsSync(models)) return [];
  return readdirSync(models).map((file) => JSON.parse(readFileSync(path.join(models, file), "utf8")));
}
