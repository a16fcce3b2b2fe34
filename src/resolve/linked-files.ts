import path from "node:path";
import type { Definition, StoreReader } from "../index/reader.js";
import type { Languages } from "../languages/languages.js";
import { remember } from "../model/collections.js";
import { wordsOf } from "../model/text.js";
import type { Unit } from "../syntax/facts.js";
import type { Basis } from "./basis.js";
import { LinkedFile } from "./linked-file.js";
import type { ModuleResolver } from "./modules/modules.js";

/** The last step of a qualified or generic name: `Pool` of `db::Pool<T>`. */
export function bareName(name: string): string {
  return /[\p{L}\p{N}_$]+(?=\W*$)/u.exec(name.replace(/[<[(].*/s, ""))?.[0] ?? name;
}

/** A name of several words is seldom one that the language or a library has too. */
export const isDistinctive = (name: string): boolean => wordsOf(name).length > 1;

/** The index's files and names, cached for one query. */
export class LinkedFiles {
  private readonly files = new Map<string, LinkedFile | null>();
  private readonly symbols = new Map<string, Definition[]>();
  private readonly definitions = new Map<string, Definition[]>();
  private readonly exporters = new Map<string, Set<string>>();
  private readonly neighbours = new Map<LinkedFile, Set<string>>();

  constructor(
    readonly store: StoreReader,
    readonly languages: Languages,
    readonly modules: ModuleResolver,
  ) {}

  get size(): number {
    return this.files.size;
  }

  at(file: string): LinkedFile | undefined {
    const load = () => {
      const indexed = this.store.file(file);
      const language = indexed && this.languages.named(indexed.language);
      return indexed && language ? new LinkedFile(this.store, indexed, language) : null;
    };
    return remember(this.files, file, load) ?? undefined;
  }

  unitOf({ path: file, position }: Pick<Definition, "path" | "position">): Unit | undefined {
    return this.at(file)?.units[position];
  }

  /** The symbols and callbacks of a name that code in a file could refer to. */
  definitionsNamed(name: string, from: LinkedFile): Definition[] {
    const family = this.languages.familyOf(from.language.name);
    return remember(this.definitions, `${family}\0${name}`, () =>
      this.store.named(name).filter(({ language }) => this.languages.familyOf(language) === family),
    );
  }

  symbolsNamed(name: string, from: LinkedFile): Definition[] {
    return remember(this.symbols, `${from.language.name}\0${name}`, () =>
      this.definitionsNamed(name, from).filter(({ category }) => category === "symbol"),
    );
  }

  /** Whether code in one file can refer to the other's definitions, going by their languages. */
  areRelated(a: LinkedFile, b: LinkedFile | undefined): boolean {
    return b !== undefined && this.languages.familyOf(a.language.name) === this.languages.familyOf(b.language.name);
  }

  /** The files that may export a name. */
  exporting(name: string): ReadonlySet<string> {
    return remember(this.exporters, name, () => new Set(this.store.filesExporting(name)));
  }

  /** The files whose top-level names one sees without an import. */
  neighboursOf(file: LinkedFile): ReadonlySet<string> {
    return remember(this.neighbours, file, () => new Set(this.modules.neighbours(file.language, file.path)));
  }

  /**
   * The definitions that a name most likely means, where no rule of the language says: those in the one file that has
   * any, else in the file that the import's words fit best, else in the user's own folder.
   */
  guessAmong(
    candidates: readonly Definition[],
    from: LinkedFile,
    specifier = "",
  ): { basis: Basis; chosen: Definition[] } {
    const isOneFile = (some: readonly Definition[]) => new Set(some.map((each) => each.path)).size === 1;
    const name = candidates[0]?.name ?? "";
    // A common name may come from a package, so then the import's path must match too.
    if (isOneFile(candidates) && (!specifier || isDistinctive(name)))
      return { basis: "unique name", chosen: [...candidates] };
    const steps = new Set(specifier.toLowerCase().split(/[^\p{L}\p{N}_]+/u));
    const fitting = (file: string) =>
      file
        .toLowerCase()
        .split(/[/.]/)
        .filter((step) => steps.has(step)).length;
    const nearness = ({ path: file }: Definition) =>
      fitting(file) * 2 + Number(path.posix.dirname(file) === path.posix.dirname(from.path));
    const best = candidates.reduce((most, each) => Math.max(most, nearness(each)), 0);
    const nearest = candidates.filter((each) => best > 0 && nearness(each) === best);
    return { basis: "nearest name", chosen: isOneFile(nearest) ? nearest : [] };
  }
}
