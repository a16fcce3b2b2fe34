// What may load a file with no import that names it: a dynamic import, a path in a string, a framework or a process.
import path from "node:path";
import { append, remember } from "../../model/collections.js";
import { escapedForRegex } from "../../model/text.js";
import { findText } from "../../search/ripgrep.js";
import { CONVENTIONS } from "../conventions.js";
import { folderOf, moduleOf, type Project } from "../project.js";
import { guessFrom, type Node, type Rule, topOf } from "./rules.js";

const PATH_LITERAL = /(?<=["'`])[\w@./-]+(?=(:[\w()]+)?["'`])/g;
const IMPORTED_MODULE =
  /(?<=(\bfrom |^import [\w.]* ?|^\t[\w.]* ?|\brequire\()["'])[\w@./-]+(?=["'])|(?<=^(from|import) )[\w.]+/gm;
const COMMENT_LINE = /^\s*(\/\/|\/?\*|#)/;

interface DynamicImport {
  from: Node;
  line: number;
  /** What the line spells of the module's path. */
  prefix?: string;
}

export class HiddenLoading {
  private readonly loaders = new Map<string, Rule[]>();
  private readonly modules: Set<string>;
  #literals?: Map<string, { file: string; literal: string }[]>;
  #spawners?: string[];
  #generated?: Map<string, string[]>;

  private constructor(
    private readonly project: Project,
    private readonly dynamicImports: readonly DynamicImport[],
  ) {
    this.modules = new Set([...project.languages.keys()].map(moduleOf));
  }

  static async of(project: Project): Promise<HiddenLoading> {
    const { engine, signal } = project.index.call;
    const pattern = Object.values(CONVENTIONS).flatMap(({ dynamicImport }) => dynamicImport?.source ?? []);
    const accept = (file: string) => project.languages.has(file) && project.isCode(file);
    const { matches } = await findText(engine.workspace, { pattern, regex: true, accept, signal });
    const found = matches.flatMap(({ path: file, line, text }): DynamicImport[] => {
      const call = COMMENT_LINE.test(text) ? null : project.conventionsOf(file).dynamicImport?.exec(text);
      if (!call) return [];
      const units = project.files.at(file)?.units ?? [];
      const position = units.findLastIndex(
        ({ startLine, endLine, fn }) => fn !== undefined && startLine <= line && line <= endLine,
      );
      return [
        {
          from: { path: file, position },
          line,
          prefix: prefixIn(file, withConstant(text.slice(call.index), project.textOf(file))),
        },
      ];
    });
    return new HiddenLoading(project, found);
  }

  /** The generated files that import a file. The index leaves them out, so the import graph lacks these steps. */
  generatedImportersOf(file: string): string[] {
    const { project } = this;
    if (!this.#generated) {
      this.#generated = new Map();
      for (const importer of project.generated) {
        const language = project.files.languages.forPath(importer);
        for (const module of new Set(project.textOf(importer).match(IMPORTED_MODULE))) {
          const targets = language ? project.files.modules.resolve(language, importer, module) : [];
          for (const target of targets) append(this.#generated, target, importer);
        }
      }
    }
    return this.#generated.get(file) ?? [];
  }

  /** The code that may start a file as a program, or load it unseen. */
  starters(file: string): Rule[] {
    const spawners = this.project.roleOf(file) === "source" && this.isProgram(file) ? this.spawners : [];
    const reason = `a test may run ${file} as a program`;
    return [...this.loadersOf(file), ...spawners.map((other) => this.guessFromFile(other, reason))];
  }

  /** The tests that start a process and have a call of a function in their text, as a script for `python -c` has. */
  scriptsCalling(file: string, name: string): Rule[] {
    const { project } = this;
    const isQuotedIn = (test: string) =>
      project.familyOf(test) === project.familyOf(file) &&
      project.files.at(test)?.sitesNamed(name).length === 0 &&
      new RegExp(`\\b${escapedForRegex(name)}\\(`).test(project.textOf(test));
    return this.spawners.filter(isQuotedIn).map((test) => this.guessFromFile(test, `a script in a test calls ${name}`));
  }

  /** The code that may load a file unseen, and may then use any of its exports. */
  loadersOf(file: string): Rule[] {
    return remember(this.loaders, file, () => {
      const { project } = this;
      if (project.tests.has(file) && project.roleOf(file) === "test") return [];
      const importers = project.imports.importersOf(file);
      const isOrphan = project.roleOf(file) === "source" && importers.length === 0 && !file.endsWith("/__main__.py");
      const naming = this.filesNaming(file).filter((other) => !importers.includes(other));
      const { compilerRuntime, compiledCode } = project.conventionsOf(file);
      const compiled = compilerRuntime?.test(file)
        ? [...project.languages.keys()].filter((other) => compiledCode?.test(other))
        : [];
      return [
        ...compiled.map((other) => guessFrom(topOf(other), `the compiler makes calls of ${file}`)),
        ...this.byDynamicImport(file, isOrphan),
        ...(isOrphan ? this.byFramework(file) : []),
        ...naming.map((other) => this.guessFromFile(other, `a string names ${file}`)),
      ];
    });
  }

  private guessFromFile(file: string, reason: string): Rule {
    return { ...guessFrom(topOf(file), reason), leavesProcess: this.spawners.includes(file) };
  }

  /** A wholly computed path leads to a file that nothing imports, or to one in a folder that a string names. */
  private byDynamicImport(file: string, isOrphan: boolean): Rule[] {
    const { project } = this;
    const folders = folderOf(file)
      .split("/")
      .slice(-2)
      .filter((name) => !/^(\.|src|lib)$/.test(name));
    const namesFolder = (loader: string) =>
      folders.some(
        (name) => !`/${loader}`.includes(`/${name}/`) && this.literals.get(name)?.some((each) => each.file === loader),
      );
    // A package does not load the scripts and benchmarks that lie beside it.
    const isInReach = (loader: string) =>
      project.roleOf(loader) !== "source" || !loader.includes("/") || loader.split("/")[0] === file.split("/")[0];
    return this.dynamicImports
      .filter(({ from }) => from.path !== file && project.familyOf(from.path) === project.familyOf(file))
      .filter(({ from, prefix }) =>
        prefix === undefined
          ? (isOrphan && isInReach(from.path)) || namesFolder(from.path)
          : `/${file}`.includes(prefix),
      )
      .map(({ from, line }) => guessFrom(from, `${from.path}:${line} has a dynamic import`));
  }

  /** Django finds an application's URLs, commands and middleware by convention, or by names in its settings. */
  private byFramework(file: string): Rule[] {
    const { project } = this;
    const { loadingFramework } = project.conventionsOf(file);
    if (!project.imports.imports.get(file)?.unresolved.some((module) => loadingFramework?.test(module))) return [];
    const tests = [...project.tests].filter((test) => project.familyOf(test) === project.familyOf(file));
    return tests.map((test) => guessFrom(topOf(test), `a framework may load ${file}`));
  }

  /** Of the tests, their helpers and the files with a dynamic import, those in which a string is the file's path. */
  private filesNaming(file: string): string[] {
    const module = moduleOf(file);
    const isFixture = this.project.roleOf(file) === "test";
    const fits = ({ file: holder, literal }: { file: string; literal: string }) => {
      const tail = `/${literal.replace(/^[./]+/, "")}`;
      const isRelative = /^\.\.?\//.test(literal);
      const beside = isRelative ? moduleOf(path.posix.join(folderOf(holder), literal)) : undefined;
      if (beside !== undefined && this.modules.has(beside)) return beside === module;
      const mayBeWord = !isRelative && !(literal.startsWith(".") && this.project.familyOf(file) === "python");
      if (/^\/\w+$/.test(tail) && mayBeWord && !isFixture) return false;
      const spellings = /\.([cm]?[jt]sx?|py|go|rb|sh)$/.test(tail)
        ? [moduleOf(tail)]
        : [tail, tail.replaceAll(".", "/")];
      return spellings.some((spelling) => `/${module}`.endsWith(spelling));
    };
    const candidates = this.literals.get(path.posix.basename(module)) ?? [];
    return [...new Set(candidates.filter(fits).map((each) => each.file))];
  }

  /** By each of their words. */
  private get literals() {
    if (this.#literals) return this.#literals;
    const { project } = this;
    const { store } = project.files;
    const literals = new Map<string, { file: string; literal: string }[]>();
    for (const file of new Set([...this.testCode, ...this.dynamicImports.map(({ from }) => from.path)])) {
      const indexed = store.file(file);
      const imported = new Set(indexed && store.importsOf(indexed).map(({ module }) => module));
      // A mock's path names a module that the test means not to run.
      const text = project.textOf(file).replace(/\.(mock|doMock|unmock)\(\s*\S+/g, "");
      for (const literal of new Set(text.match(PATH_LITERAL))) {
        if (!imported.has(literal)) for (const word of literal.split(/[./]/)) append(literals, word, { file, literal });
      }
    }
    this.#literals = literals;
    return literals;
  }

  private get testCode(): string[] {
    const { project } = this;
    return [...project.languages.keys()].filter((file) => project.roleOf(file) === "test" && project.isCode(file));
  }

  private get spawners(): string[] {
    const { store } = this.project.files;
    this.#spawners ??= this.testCode.filter((file) => {
      const [indexed, { subprocess }] = [store.file(file), this.project.conventionsOf(file)];
      return indexed !== undefined && store.importsOf(indexed).some(({ module }) => subprocess?.test(module));
    });
    return this.#spawners;
  }

  private isProgram(file: string): boolean {
    const text = this.project.textOf(file);
    const isMarked = text.startsWith("#!") || this.project.conventionsOf(file).program?.test(text) === true;
    return isMarked || /(^|\/)(bin\/[^/]+|(cli|bin|__main__)\.\w+)$/.test(file);
  }
}

/** A call in which a constant that it is given is replaced by that constant's value. */
function withConstant(call: string, text: string): string {
  return call.replace(/(?<=^[^(]*\(\s*)\w+(?=\s*[,)])/, (name) => {
    const [only, ...others] = text.matchAll(new RegExp(`\\b${name}(?::\\s*\\w+)? = (.*)`, "g"));
    return only?.[1] !== undefined && others.length === 0 ? only[1] : name;
  });
}

/** The fixed start of a computed module's path, with a slash before it. */
function prefixIn(file: string, call: string): string | undefined {
  const [, literal] = /^[^(]*\(\s*(?:new URL\(\s*)?\[?f?["'`]([\w@./:-]*)/.exec(call) ?? [];
  if (!literal || !/\w|\//.test(literal)) return undefined;
  if (!literal.includes("/")) return `/${literal.replace(/^\.+/, "").replaceAll(".", "/")}`;
  const whole = literal.startsWith(".") ? path.posix.join(folderOf(file), literal) : literal.replace(/^@?\//, "");
  return `/${whole.replace(/^\.\/?/, "").replace(/\.\w+$/, "")}`;
}
