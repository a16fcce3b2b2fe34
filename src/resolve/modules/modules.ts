import { existsSync, realpathSync } from "node:fs";
import path from "node:path";
import type { Language } from "../../languages/language.js";
import { remember } from "../../model/collections.js";
import type { ImportFact } from "../../syntax/flow-facts.js";
import type { Fence } from "../../workspace/fence.js";
import type { Snapshot } from "../../workspace/snapshot.js";
import { autoloadStrategy } from "./autoload.js";
import { crateStrategy } from "./crate.js";
import { dottedStrategy } from "./dotted.js";
import { folderStrategy } from "./folder.js";
import { nodeStrategy } from "./node.js";
import { pathStrategy } from "./path.js";
import { foldersAbove, isFile, type Strategy, type StrategyContext } from "./strategy.js";

const STRATEGIES: Record<string, (context: StrategyContext) => Strategy> = {
  node: nodeStrategy,
  dotted: dottedStrategy,
  folder: folderStrategy,
  path: pathStrategy,
  autoload: autoloadStrategy,
  crate: crateStrategy,
};

/** Where an import leads. */
export interface ImportTarget {
  /** The project's files that make up the module; none for an outside package. */
  files: string[];
  /** The name to take from them. Absent for the module as a whole. */
  name?: string;
}

/**
 * From imports to the project's files, by the strategy that the language names. Paths are as results show them.
 * It remembers what it saw on disk, so make one for each snapshot.
 */
export class ModuleResolver {
  private readonly strategies = new Map<string, Strategy>();
  private readonly located = new Map<string, string[]>();
  private readonly resolved = new Map<string, string[]>();

  constructor(
    private readonly fence: Fence,
    private readonly snapshot: Snapshot,
  ) {}

  resolve(language: Language, from: string, specifier: string): string[] {
    return remember(this.resolved, `${language.name}\0${from}\0${specifier}`, () =>
      this.fenced(this.strategyOf(language)?.resolve(path.resolve(this.fence.root, from), specifier)),
    );
  }

  /** Like `resolve`, but an imported name may itself be a module. */
  target(language: Language, from: string, { module, name }: Pick<ImportFact, "module" | "name">): ImportTarget {
    const submodule = name === undefined ? undefined : this.strategyOf(language)?.submodule?.(module, name);
    const files = submodule === undefined ? [] : this.resolve(language, from, submodule);
    if (files.length > 0) return { files };
    const home = name === undefined ? undefined : this.strategyOf(language)?.declaring?.(module, name);
    return { files: this.resolve(language, from, home ?? module), name };
  }

  /** For a large barrel, the files behind it that export a name. None for any other module. */
  behindBarrel(language: Language, modules: readonly string[], name: string): string[] {
    const strategy = this.strategyOf(language);
    return modules.flatMap((module) => this.fenced(strategy?.exporters?.(path.resolve(this.fence.root, module), name)));
  }

  fromTopLevel(language: Language, specifier: string, depth = 0): string {
    return depth === 0 ? specifier : (this.strategyOf(language)?.fromTopLevel?.(specifier, depth) ?? specifier);
  }

  /** The files whose top-level names `from` sees without an import. */
  neighbours(language: Language, from: string): string[] {
    return this.fenced(this.strategyOf(language)?.neighbours?.(path.resolve(this.fence.root, from)));
  }

  /** The text of the nearest manifest above a file. */
  manifest({ modules }: Language, from: string, name = modules?.manifest ?? ""): string | undefined {
    const { root } = this.fence;
    const candidates = foldersAbove(path.resolve(root, from), root).map((folder) => path.join(folder, name));
    const nearest = candidates.find(isFile);
    const file = nearest === undefined ? undefined : this.snapshot.tryRead(nearest);
    return file?.ok ? file.value.text : undefined;
  }

  private strategyOf({ name, modules: rules }: Language): Strategy | undefined {
    const make = rules && STRATEGIES[rules.strategy];
    const textOf = (absolute: string) => {
      const file = this.snapshot.tryRead(absolute);
      return file.ok ? file.value.text : "";
    };
    return make && remember(this.strategies, name, () => make({ rules, root: this.fence.root, textOf }));
  }

  private fenced(files: readonly string[] = []): string[] {
    return files.flatMap((file) =>
      remember(this.located, file, () => {
        const real = existsSync(file) ? realpathSync.native(file) : undefined;
        return real !== undefined && this.fence.contains(real) ? [this.fence.display(real)] : [];
      }),
    );
  }
}
