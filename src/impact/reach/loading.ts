// What loads a file: an import, its package, the test runner, or code that computes its name.
import path from "node:path";
import { append, groupBy, remember } from "../../model/collections.js";
import { findText } from "../../search/ripgrep.js";
import { CONVENTIONS, kindOfFile } from "../conventions.js";
import { folderOf, isBelow, moduleOf, type Project } from "../project.js";
import { COST, guessFrom, type Node, type Rule, topOf } from "./rules.js";

const PATH_LITERAL = /(?<=["'`])[\w@./-]+(?=(:[\w()]+)?["'`])/g;
const SETUP_LIST = /(setupFiles\w*|globalSetup|require)["']?\s*:\s*(\[[^\]]*\]|\S+)|--(require|import)[ =]\S+/g;
const COMMENT_LINE = /^\s*(\/\/|\/?\*|#)/;

interface DynamicImport {
  from: Node;
  line: number;
  /** What the line spells of the module's path. */
  prefix?: string;
}

export class Loading {
  private readonly hidden = new Map<string, Rule[]>();
  private readonly byFolder: Map<string, string[]>;
  #literals?: Map<string, { file: string; literal: string }[]>;
  #spawners?: string[];
  #setups?: { manifest: string; text: string }[];

  private constructor(
    private readonly project: Project,
    private readonly dynamicImports: readonly DynamicImport[],
  ) {
    this.byFolder = groupBy(project.languages.keys(), folderOf);
  }

  static async of(project: Project): Promise<Loading> {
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
    return new Loading(project, found);
  }

  rulesFor(file: string): Rule[] {
    const { project } = this;
    const { folderSetup, packageFile } = project.conventionsOf(file);
    const folder = folderOf(file);
    const sees = (other: string) => {
      const linked = project.files.at(other);
      return linked?.language.scopes.importsOnly === true && project.sees(linked, file);
    };
    const loaders = [
      ...project.imports.importersOf(file),
      ...(this.byFolder.get(folder) ?? []).filter(sees),
      ...(packageFile?.test(file) ? [...project.languages.keys()].filter((other) => isBelow(folder, other)) : []),
      ...(folderSetup?.test(file) ? project.testsBelow(folder) : []),
      ...this.setUpFor(file),
    ];
    const others = [...new Set(loaders)].filter((other) => other !== file);
    return [...others.map((other) => ({ from: topOf(other), cost: COST.load })), ...this.starters(file)];
  }

  /** The code that may start a file as a program, or load it unseen. */
  starters(file: string): Rule[] {
    const spawners = this.project.roleOf(file) === "source" && this.isProgram(file) ? this.spawners : [];
    const reason = `a test may run ${file} as a program`;
    return [...this.hiddenLoaders(file), ...spawners.map((other) => guessFrom(topOf(other), reason))];
  }

  /** The code that may load a file with no import that names it, and may then use any of its exports. */
  hiddenLoaders(file: string): Rule[] {
    return remember(this.hidden, file, () => {
      const { project } = this;
      if (project.tests.has(file) && project.roleOf(file) === "test") return [];
      const importers = project.imports.importersOf(file);
      // A path that is computed whole leads to a file that has no other use, or to one that a string helps to spell.
      const isOrphan = project.roleOf(file) === "source" && importers.length === 0;
      const folders = folderOf(file)
        .split("/")
        .slice(-2)
        .filter((name) => !/^(\.|src|lib)$/.test(name));
      const isInNamedFolder = (loader: string) =>
        folders.some(
          (name) =>
            !`/${loader}`.includes(`/${name}/`) && this.literals.get(name)?.some((each) => each.file === loader),
        );
      const dynamic = this.dynamicImports
        .filter(({ from }) => from.path !== file && project.familyOf(from.path) === project.familyOf(file))
        .filter(({ from, prefix }) =>
          prefix === undefined ? isOrphan || isInNamedFolder(from.path) : `/${file}`.includes(prefix),
        )
        .map(({ from, line }) => guessFrom(from, `${from.path}:${line} has a dynamic import`));
      const naming = this.filesNaming(file).filter((other) => !importers.includes(other));
      const { compilerRuntime, compiledCode } = project.conventionsOf(file);
      const compiled = compilerRuntime?.test(file)
        ? [...project.languages.keys()].filter((other) => compiledCode?.test(other))
        : [];
      return [
        ...compiled.map((other) => guessFrom(topOf(other), `the compiler makes calls of ${file}`)),
        ...dynamic,
        ...naming.map((other) => guessFrom(topOf(other), `a string names ${file}`)),
      ];
    });
  }

  /** Of the tests, their helpers and the files with a dynamic import, those in which a string is the file's path. */
  private filesNaming(file: string): string[] {
    const module = moduleOf(file);
    const isFixture = this.project.roleOf(file) === "test";
    const fits = (literal: string) => {
      const tail = `/${literal.replace(/^[./]+/, "")}`;
      if (/^\/\w+$/.test(tail) && !isFixture && !literal.startsWith(".")) return false;
      const spellings = /\.([cm]?[jt]sx?|py|go|rb|sh)$/.test(tail)
        ? [moduleOf(tail)]
        : [tail, tail.replaceAll(".", "/")];
      return spellings.some((spelling) => `/${module}`.endsWith(spelling));
    };
    const candidates = this.literals.get(path.posix.basename(module)) ?? [];
    return [...new Set(candidates.filter(({ literal }) => fits(literal)).map((each) => each.file))];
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

  /** The tests for which a runner's settings load the file first. */
  private setUpFor(file: string): string[] {
    const { project } = this;
    this.#setups ??= [...project.languages.keys()]
      .filter((each) => kindOfFile(each) === "manifest")
      .map((manifest) => ({ manifest, text: project.textOf(manifest).match(SETUP_LIST)?.join(" ") ?? "" }))
      .filter(({ text }) => text !== "");
    return this.#setups.flatMap(({ manifest, text }) => {
      const module = moduleOf(path.posix.relative(folderOf(manifest), file));
      const isNamed = text.match(/[\w./-]+/g)?.some((word) => moduleOf(word.replace(/^\.?\//, "")) === module);
      return isNamed ? project.testsBelow(folderOf(manifest)) : [];
    });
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
