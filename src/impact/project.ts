// The indexed project as the analysis of a change reads it.
import path from "node:path";
import { remember } from "../model/collections.js";
import type { Indexed } from "../outline/indexed.js";
import type { Spot } from "../resolve/edge.js";
import type { Edges } from "../resolve/edges.js";
import type { ImportGraph } from "../resolve/import-graph.js";
import type { LinkedFile } from "../resolve/linked-file.js";
import type { LinkedFiles } from "../resolve/linked-files.js";
import type { Unit } from "../syntax/facts.js";
import { NO_UNIT, type StoredSite } from "../syntax/indexing/sites.js";
import type { SourceFile } from "../workspace/source-file.js";
import { type Conventions, conventionsOf, kindOfFile } from "./conventions.js";
import { TopLevel } from "./top-level.js";

export const folderOf = (file: string): string => path.posix.dirname(file);
export const isBelow = (folder: string, file: string): boolean => folder === "." || file.startsWith(`${folder}/`);

/** A module's path as an import spells it: with no ending, and an index file as its folder. */
export const moduleOf = (file: string): string =>
  file.replace(/\.\w+$/, "").replace(/\/(index|__init__|__main__|mod)$/, "");

export class Project {
  readonly edges: Edges;
  readonly files: LinkedFiles;
  /** The language of each indexed file. */
  readonly languages: ReadonlyMap<string, string>;
  /** The files that hold test cases, by path. */
  readonly tests: ReadonlySet<string>;
  readonly topLevel = new TopLevel(this);
  #names?: Set<string>;
  private readonly sources = new Map<string, SourceFile | null>();

  constructor(
    readonly index: Indexed,
    readonly imports: ImportGraph,
  ) {
    this.edges = index.edges;
    this.files = index.edges.resolver.files;
    this.languages = new Map(index.view.store.files().map((file) => [file.path, file.language]));
    this.tests = new Set([...this.languages.keys()].filter((file) => this.holdsTests(file)));
  }

  /** The generated code that the project keeps beside its own, without a build's output. */
  get generated(): string[] {
    const skipped = this.files.store.skipped("generated").map((file) => file.path);
    return skipped.filter((file) => this.isCode(file) && !/(^|\/)(dist|build)\//.test(file));
  }

  roleOf(file: string) {
    return this.index.view.roles.roleOf(file);
  }

  conventionsOf(file: string): Conventions {
    return conventionsOf(this.files.languages, this.languageOf(file));
  }

  familyOf(file: string): string {
    return this.files.languages.familyOf(this.languageOf(file));
  }

  /** Not prose, configuration, markup or data. */
  isCode(file: string): boolean {
    const isPlain = kindOfFile(file) === undefined && this.index.view.roles.contentOf(file) === "code";
    return isPlain && this.languageOf(file) !== "";
  }

  /** Whether a unit runs whenever its file's tests do. No unit means the file's top level. */
  isTestCode(file: string, unit: Unit | undefined): boolean {
    if (!this.tests.has(file)) return false;
    const { inlineTests, testFile } = this.conventionsOf(file);
    return !unit || !inlineTests || testFile?.test(file) === true || this.isTestCase(file, unit);
  }

  isTestCase(file: string, { handle, decorators = [] }: Unit): boolean {
    const { testHandle, testDecorator } = this.conventionsOf(file);
    return testHandle?.test(handle) === true || decorators.some((each) => testDecorator?.test(each));
  }

  /** Whether some indexed file, or a folder above one, has a name. A file's ending does not count. */
  hasFileOrFolder(name: string): boolean {
    this.#names ??= new Set([...this.languages.keys()].flatMap((file) => moduleOf(file).split("/")));
    return this.#names.has(name);
  }

  testsBelow(folder: string): string[] {
    return [...this.tests].filter((test) => isBelow(folder, test));
  }

  sourceOf(file: string): SourceFile | undefined {
    const load = () => {
      const read = this.index.call.snapshot.tryRead(file);
      return read.ok ? read.value : null;
    };
    return remember(this.sources, file, load) ?? undefined;
  }

  textOf(file: string): string {
    return this.sourceOf(file)?.text ?? "";
  }

  /** The text of a name's line on each side of it. */
  around({ path: file, line, column }: Spot, name: string): { before: string; after: string } {
    const text = this.sourceOf(file)?.lines.slice(line) ?? "";
    const end = column - 1 + name.length;
    return { before: text.slice(Math.max(0, column - CONTEXT), column - 1), after: text.slice(end, end + CONTEXT) };
  }

  /** Whether other files can use a file's definitions. */
  isVisible(file: string): boolean {
    const linked = this.files.at(file);
    if (!linked?.language.scopes.importsOnly) return true;
    return this.imports.importersOf(file).length > 0 || this.files.neighboursOf(linked).size > 0;
  }

  /** Whether two files share a scope with no import, as those of a Go package do. */
  sees(file: LinkedFile, other: string): boolean {
    return file.path === other || this.files.neighboursOf(file).has(other);
  }

  private languageOf(file: string): string {
    return this.languages.get(file) ?? this.files.languages.forPath(file)?.name ?? "";
  }

  private holdsTests(file: string): boolean {
    if (!this.isCode(file) || this.roleOf(file) === "vendored" || TEST_DATA.test(file)) return false;
    const { testFile, testCall, testLibrary, inlineTests } = this.conventionsOf(file);
    // Python's `tests.py` may also be a module of the product.
    const isImported = () => this.imports.importersOf(file).some((importer) => this.roleOf(importer) === "source");
    if (testFile?.test(file)) return !(file.endsWith("/tests.py") && isImported());
    if (BORROWED.test(file)) return false;
    if (!inlineTests && this.roleOf(file) !== "test") return false;
    const linked = this.files.at(file);
    const definesCase = ([place, usage, line, column]: StoredSite) => {
      if (!linked || !testCall || usage !== "call") return false;
      return testCall.test(
        linked.spell(place) + this.around({ path: file, line, column }, linked.link(place).name ?? "").after,
      );
    };
    const calls = linked?.sites.filter(definesCase) ?? [];
    // A helper that defines shared cases is imported, and is not run by itself.
    if (!inlineTests && this.imports.importersOf(file).length > 0) return calls.some((site) => site[4] === NO_UNIT);
    const libraries = this.imports.imports.get(file)?.unresolved ?? [];
    if (calls.length > 0 || libraries.some((module) => testLibrary?.test(module))) return true;
    return linked?.units.some((unit) => this.isTestCase(file, unit)) ?? false;
  }
}

const CONTEXT = 200;
const BORROWED = /(^|\/)(vendor|third_party)\//;
const TEST_DATA = /(^|\/)(testdata|__fixtures__|fixtures)\//;
