// What loads a file: an import, its package or the test runner.
import path from "node:path";
import { groupBy, remember } from "../../model/collections.js";
import type { StoredImport } from "../../syntax/indexing/summarize.js";
import { kindOfFile } from "../conventions.js";
import { folderOf, isBelow, moduleOf, type Project } from "../project.js";
import type { HiddenLoading } from "./hidden-loading.js";
import { COST, type Node, type Rule, topOf } from "./rules.js";
import { nodeAt } from "./sites.js";

const SETUP_LIST = /(setupFiles\w*|globalSetup|require)["']?\s*:\s*(\[[^\]]*\]|\S+)|--(require|import)[ =]\S+/g;

export class Loading {
  private readonly importing = new Map<string, Map<string, Node[]>>();
  private readonly byFolder: Map<string, string[]>;
  #setups?: { manifest: string; text: string }[];

  constructor(
    private readonly project: Project,
    private readonly hidden: HiddenLoading,
  ) {
    this.byFolder = groupBy(project.languages.keys(), folderOf);
  }

  rulesFor(file: string): Rule[] {
    const { project } = this;
    const { folderSetup, packageFile } = project.conventionsOf(file);
    const folder = folderOf(file);
    const sees = (other: string) => {
      const linked = project.files.at(other);
      return linked?.language.scopes.importsOnly === true && project.sees(linked, file);
    };
    const isInPackage = (other: string) => isBelow(folder, other) && project.familyOf(other) === project.familyOf(file);
    const importers = project.imports.importersOf(file).flatMap((importer) => this.importingIn(importer, file));
    const loaders = [
      ...this.hidden.generatedImportersOf(file),
      ...(this.byFolder.get(folder) ?? []).filter(sees),
      ...(packageFile?.test(file) ? [...project.languages.keys()].filter(isInPackage) : []),
      ...(folderSetup?.test(file) ? project.testsBelow(folder) : []),
      ...this.setUpFor(file),
    ];
    const others = [...new Set(loaders)].filter((other) => other !== file).map(topOf);
    return [...[...importers, ...others].map((from) => ({ from, cost: COST.load })), ...this.hidden.starters(file)];
  }

  /** The code whose run takes an import of a file. An import of types has none, and one in a function has that. */
  private importingIn(importer: string, file: string): Node[] {
    const { typeOnly, innerImport } = this.project.conventionsOf(importer);
    const isPlain = ![typeOnly, innerImport].some((each) => each?.test(this.project.textOf(importer)));
    const byFile = isPlain ? undefined : remember(this.importing, importer, () => this.runnersOfImports(importer));
    return byFile?.get(file) ?? [topOf(importer)];
  }

  private runnersOfImports(path: string): Map<string, Node[]> {
    const { project } = this;
    const { files, topLevel } = project;
    const [file, indexed] = [files.at(path), files.store.file(path)];
    const runners = new Map<string, Node[]>();
    if (!file || !indexed) return runners;
    const keyOf = ({ module, name }: Partial<StoredImport> = {}) => `${module} ${name}`;
    const sites = groupBy(
      file.sites.filter(([, usage]) => usage === "import"),
      ([place]) => keyOf(file.link(place).imported),
    );
    for (const imported of files.store.importsOf(indexed)) {
      // The index does not say where a whole module is imported.
      const nodes = sites
        .get(keyOf(imported))
        ?.map(([, , line, , position]) =>
          file.units[position]?.fn === undefined ? topLevel.runnerOf(path, line) : nodeAt(project, path, position),
        ) ?? [topOf(path)];
      for (const target of files.modules.target(file.language, path, imported).files) {
        runners.set(target, [...(runners.get(target) ?? []), ...nodes]);
      }
    }
    return runners;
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
