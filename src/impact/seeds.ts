// Where the search for tests starts, and which tests are selected because a change cannot be followed.
import path from "node:path";
import type { ChangedFile } from "../change/git/renames.js";
import { covers } from "../model/lines.js";
import { findFiles } from "../search/ripgrep.js";
import { kindOfFile } from "./conventions.js";
import type { Side, UnitChange } from "./diff/changed-units.js";
import type { CodeChange, DiffedFile } from "./diff/code-change.js";
import { folderOf, type Project } from "./project.js";
import { type Node, topOf } from "./reach/rules.js";
import { isGroup, isInImport, nodeAt } from "./reach/sites.js";

const SETTINGS_NAME = /conf|settings|rc\b|env|\.(ini|toml|cfg|ya?ml|properties)$/i;

/** Tests that are selected for a change whose effect cannot be followed. */
export interface Widening {
  reason: string;
  path: string;
  tests: readonly string[];
}

export class Seeds {
  readonly nodes: Node[] = [];
  readonly widenings: Widening[] = [];
  /** Why some seeds are whole files. */
  readonly remarks: string[] = [];

  constructor(private readonly project: Project) {}

  async addChange({ files, units }: CodeChange): Promise<void> {
    for (const each of units) this.addUnitChange(each);
    for (const each of files) {
      if (each.diff || each.problem) this.addCodeFile(each);
      else await this.addOtherFile(each.file);
    }
  }

  /** Adds a unit and, with `withInner`, the members of a type. */
  addUnit(node: Node, withInner: boolean): void {
    const units = this.project.files.at(node.path)?.units ?? [];
    const unit = units[node.position];
    this.nodes.push(node);
    // Any import from a module may call its `__getattr__`.
    const isHook = this.project.conventionsOf(node.path).missingNameHook?.test(unit?.handle ?? "");
    if (isHook) this.nodes.push(topOf(node.path));
    if (unit?.minor) this.nodes.push(nodeAt(this.project, node.path, node.position));
    if (!unit || !withInner) return;
    units.forEach((inner, position) => {
      const isMember = inner !== unit && inner.category === "symbol" && !inner.minor && covers(unit, inner);
      if (isMember && unit.role === "type") this.nodes.push({ path: node.path, position });
    });
  }

  /** Selects all tests of the package that contains a file. */
  widen(file: string, reason: string): void {
    const { project } = this;
    let folder = folderOf(file);
    while (folder !== "." && this.project.testsBelow(folder).length === 0) folder = folderOf(folder);
    const below = this.project.testsBelow(folder);
    // The tests of other packages depend on this one's code.
    const own = [...this.project.languages.keys()].filter((each) => folder !== "." && each.startsWith(`${folder}/`));
    const importers = this.project.imports.ringsAround("", own).flat();
    // In Go and Java, a test uses its own package with no import.
    const packages = new Set(importers.filter((each) => project.conventionsOf(each).typesAreMade).map(folderOf));
    const beside = [...project.tests].filter((test) => packages.has(folderOf(test)));
    const tests = [...new Set([...below, ...importers.filter((each) => project.tests.has(each)), ...beside])];
    this.widenings.push({ path: file, tests, reason });
  }

  private addUnitChange({ change, before, after }: UnitChange): void {
    const { project } = this;
    const side = after ?? before;
    if (!side) return;
    const { version, unit } = side;
    const file = version.file.path;
    if (version.runsAtLoad(unit)) this.addWholeFile(file, `the initializer of ${unit.handle} runs on import`, false);
    const target = after && project.index.targetOf(file, unit.handle);
    if (target) this.addUnit(target, change === "added" || change === "renamed" || isGroup(unit));
    else if (after) this.addWholeFile(file, `${file} is not in the index`);
    if (!after) this.addRemoval(side);
    if (unit.role === "value" && (!after || change === "added")) this.addSiblingConstants(side);
  }

  /** Adds what a removal affects besides the code that named the unit. */
  private addRemoval({ version, unit }: Side): void {
    const { project } = this;
    const file = version.file.path;
    const { implicitMethod, runAtLoad, typesAreMade } = project.conventionsOf(file);
    const owner = unit.owner ?? version.parentOf(unit)?.handle;
    const type = owner === undefined ? undefined : project.index.targetOf(file, owner);
    // Code that a decorator registers, or that the language calls, has no named caller.
    const isImplicit =
      unit.decorators || unit.isConstructor || [implicitMethod, runAtLoad].some((each) => each?.test(unit.name));
    if (!type) {
      if (isImplicit || project.tests.has(file)) this.nodes.push(topOf(file));
      return;
    }
    // The type now inherits the base's method, or no longer fits an interface.
    const { hierarchy, resolver } = project.edges;
    const hasBase = resolver.asType(type).some((each) => hierarchy.clausesOf(each).length > 0);
    if (isImplicit || hasBase || typesAreMade || unit.role === "value" || project.tests.has(file))
      this.nodes.push(type);
  }

  /** The constants of one declaration may be numbered by their order. */
  private addSiblingConstants({ version: { file, facts }, unit }: Side): void {
    const statement = facts.statements.find((each) => covers(each, unit));
    for (const other of facts.units) {
      const isSibling = statement && other.role === "value" && other.parent === unit.parent && covers(statement, other);
      const target = isSibling && this.project.index.targetOf(file.path, other.handle);
      if (target) this.nodes.push(target);
    }
  }

  private addCodeFile({ file: { path: file, status }, diff, problem }: DiffedFile): void {
    const { project } = this;
    if (problem) this.addWholeFile(file, `${file} ${problem}`);
    else if (diff?.isTopChanged && status !== "added" && status !== "removed")
      this.addWholeFile(file, `a module-level statement of ${file} changed`);
    else if (status !== "modified" && (diff?.isTopChanged || status !== "added" || project.tests.has(file)))
      this.nodes.push(topOf(file));
    const linked = project.files.at(file);
    for (const name of new Set(diff?.rebound)) {
      for (const [, usage, line, column, unit] of linked?.sitesNamed(name) ?? []) {
        const isImport = usage === "import" || isInImport(project.around({ path: file, line, column }, name).before);
        if (!isImport && usage !== "export" && usage !== "string") this.nodes.push(nodeAt(project, file, unit));
      }
    }
    if (problem || diff?.isTopChanged || diff?.units.length) this.addIfForeign(file);
  }

  /** Code that tests use by other means than imports: a fixture, or code in another language than theirs. */
  addIfForeign(file: string): void {
    const { project } = this;
    const isOwnLanguage = [...project.tests].some((test) => project.familyOf(test) === project.familyOf(file));
    if (project.roleOf(file) === "sample" || project.imports.importersOf(file).length > 0) return;
    if (!isOwnLanguage) this.widen(file, `no test is in the language of ${file}`);
    else if (/(^|\/)(testdata|fixtures|__fixtures__|__mocks__)\//.test(file)) this.widen(file, `${file} is a fixture`);
  }

  private addWholeFile(file: string, cause: string, withUnits = true): void {
    const { project } = this;
    this.nodes.push(topOf(file));
    if (!project.tests.has(file)) this.remarks.push(`${cause}, so every test that loads it is selected`);
    // In some languages a file is used with no import.
    const linked = withUnits ? project.files.at(file) : undefined;
    linked?.units.forEach(({ category, parent }, position) => {
      if (category === "symbol" && (parent === undefined || !linked.isInFunction(position)))
        this.nodes.push(nodeAt(project, file, position));
    });
  }

  /** A manifest, configuration, fixture or other data. */
  private async addOtherFile({ path: file, status }: ChangedFile): Promise<void> {
    const { project } = this;
    const kind = kindOfFile(file);
    const role = project.roleOf(file);
    if (
      kind === "inert" ||
      (kind === "manifest" && role === "sample" && project.testsBelow(folderOf(file)).length === 0)
    )
      return;
    if (kind === "manifest") return this.widen(file, `${file} is a manifest or a tool's configuration`);
    const snapshotOf = file.replace(/__snapshots__\/(.*)\.snap$/, "$1");
    if (project.tests.has(snapshotOf)) return void this.nodes.push(topOf(snapshotOf));
    const { engine, signal } = project.index.call;
    const accept = (each: string) => project.languages.has(each) && project.isCode(each);
    const name = path.posix.basename(file).replace(/\W/g, (sign) => `\\x{${sign.codePointAt(0)?.toString(16)}}`);
    const quoted = await findFiles(engine.workspace, {
      pattern: `["'\`/]${name}["'\`]|go:embed.*${name}`,
      regex: true,
      accept,
      signal,
    });
    const importers = project.imports.importersOf(file);
    const isProse = kind === "documentation" && role !== "test";
    const readers = quoted.files.map((each) => each.path).filter((each) => !isProse || project.roleOf(each) === "test");
    for (const reader of new Set([...importers, ...readers])) this.addWholeFile(reader, `${reader} reads ${file}`);
    if (isProse || role === "sample" || (importers.length > 0 && role !== "test")) return;
    // A new file at the root that is no configuration is most likely a note or a report.
    if (status === "added" && folderOf(file) === "." && !SETTINGS_NAME.test(file)) return;
    // Other code may find it by a computed name.
    this.widen(file, role === "test" ? `${file} is a fixture` : `it is not known which code reads ${file}`);
  }
}
