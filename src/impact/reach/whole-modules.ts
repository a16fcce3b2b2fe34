// Where a module is used as a value, so that its exports can be reached without naming them.
import { remember } from "../../model/collections.js";
import type { LinkedFile } from "../../resolve/linked-file.js";
import { isModule } from "../../resolve/values.js";
import type { Project } from "../project.js";
import type { Node } from "./rules.js";
import { isInImport, nodeAt } from "./sites.js";

const PASSES_ON = /^(export|import) \*|^export \{[^}]*\} from|\bexports\b.*\brequire\(/m;

export interface WholeUse {
  from: Node;
  /** `enumerated`: indexed or looped over. `passed`: given to a call. `held`: assigned or returned. */
  how: "enumerated" | "passed" | "held";
}

export class WholeModules {
  private readonly byModule = new Map<string, WholeUse[]>();
  private readonly byUser = new Map<string, (WholeUse & { modules: string[] })[]>();
  private readonly barrels = new Map<string, boolean>();

  constructor(private readonly project: Project) {}

  /** The uses of a module, and of the barrels that re-export it. */
  usesOf(module: string): WholeUse[] {
    return remember(this.byModule, module, () => {
      const { imports } = this.project;
      const modules = new Set([module]);
      for (const each of modules)
        for (const path of imports.importersOf(each)) if (this.isBarrel(path)) modules.add(path);
      return [...new Set([...modules].flatMap((each) => imports.importersOf(each)))]
        .flatMap((path) => remember(this.byUser, path, () => this.usesIn(this.project.files.at(path))))
        .filter((use) => use.modules.some((each) => modules.has(each)));
    });
  }

  private isBarrel(path: string): boolean {
    const { project } = this;
    return remember(
      this.barrels,
      path,
      () => project.conventionsOf(path).packageFile?.test(path) || PASSES_ON.test(project.textOf(path)),
    );
  }

  private usesIn(file: LinkedFile | undefined) {
    if (!file) return [];
    const { project } = this;
    const { path } = file;
    const { enumeration } = project.conventionsOf(path);
    return file.sites.flatMap(([place, usage, line, column, unit]) => {
      const { kind, name = "", imported, base = -1 } = file.link(place);
      const mayBeModule = imported || file.link(base).imported || kind === "module" || kind === "local";
      if (usage !== "read" || !mayBeModule) return [];
      const values = project.edges.resolver.evaluator.valuesOf(file, place).filter(isModule);
      if (values.length === 0) return [];
      const { before: qualified, after } = project.around({ path, line, column }, name);
      const before = qualified.replace(/\b[\w$]+\.$/, "");
      // `getattr(module, "name")` takes one member, as a dot does.
      if (/^\??\.\w|^,\s*["']\w+["']/.test(after) || isInImport(before)) return [];
      const isPassed = /[(,]\s*$/.test(before) && /^\s*[,)]/.test(after);
      const how = after.startsWith("[") || enumeration?.test(before) ? "enumerated" : isPassed ? "passed" : "held";
      return [
        { from: nodeAt(project, path, unit), how, modules: values.flatMap(({ module }) => module.paths) } as const,
      ];
    });
  }
}
