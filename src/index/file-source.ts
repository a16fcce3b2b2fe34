// Reads a file from disk, and makes its record for the index.
import { lstatSync } from "node:fs";
import path from "node:path";
import type { FileRoles } from "../languages/file-roles.js";
import { remember } from "../model/collections.js";
import { SightlineError, systemCodeOf } from "../model/errors.js";
import type { Syntax } from "../syntax/syntax.js";
import { headOf, SETTLING_MS } from "../workspace/file-reader.js";
import { SourceFile } from "../workspace/source-file.js";
import type { Workspace } from "../workspace/workspace.js";
import { digestOf } from "./location.js";
import type { FileRecord, Version } from "./writer.js";

/** As much of a first line as Linux reads. */
const SHEBANG_BYTES = 256;

/** The result of reading one file. */
export interface Reading {
  path: string;
  /** Its stamp before it was read. Undefined if there was no such file. */
  seen?: string;
  record?: FileRecord;
  /** The store already has this version, so the record has no summary. */
  unchanged?: boolean;
}

export class FileSource {
  readonly roles: FileRoles;
  private readonly recipes = new Map<string, string>();

  constructor(
    private readonly workspace: Workspace,
    private readonly syntax: Syntax,
  ) {
    this.roles = syntax.languages.roles;
  }

  /** Whether a listed file belongs in the index. */
  wants(file: string): boolean {
    const isIncluded = (included: string) => `${file}/`.startsWith(path.posix.join(included, "/"));
    if (this.roles.isDependency(file) && !this.workspace.settings.include.some(isIncluded)) return false;
    return this.mayBeScript(file) ? this.hasKnownShebang(file) : this.syntax.languages.forPath(file) !== undefined;
  }

  /** Whether the file has no extension, so that only its shebang can tell its language. */
  mayBeScript(file: string): boolean {
    return path.extname(file) === "" && !this.syntax.languages.forPath(file);
  }

  /** Whether it is source code, as opposed to a manifest or another file that may affect how imports resolve. */
  hasImports(file: string): boolean {
    return this.syntax.languages.forPath(file)?.modules !== undefined;
  }

  /** Whether a stored version is up to date, judged without reading the file. */
  isCurrent({ path: file, stamp, language, recipe }: Version): boolean {
    return stamp === this.stat(file)?.stamp && recipe === this.recipeOf(language);
  }

  async read(file: string, stored: Version | undefined): Promise<Reading> {
    const stats = this.stat(file);
    if (!stats) return { path: file };
    const found = { path: file, seen: stats.stamp };
    const source = this.sourceOf(file);
    const { languages } = this.syntax;
    const language = source instanceof SightlineError ? languages.forPath(file) : languages.of(source);
    if (!language) return found;
    const version = {
      path: file,
      stamp: stats.isSettled ? stats.stamp : "",
      hash: "",
      language: language.name,
      recipe: this.recipeOf(language.name),
    };
    // With no stamp and no hash, a failure is tried again at the next start.
    const failed = (problem: string): Reading => ({
      ...found,
      record: { ...version, stamp: "", skipped: "failed", problem },
    });
    if (source instanceof SightlineError) {
      if (source.code === "binary") return { ...found, record: { ...version, skipped: "binary" } };
      return failed(source.problem);
    }
    const record = { ...version, hash: source.hash };
    if (stored?.hash === record.hash && stored.recipe === record.recipe) return { ...found, record, unchanged: true };
    const skipped = this.roles.generatedKind(source);
    if (skipped) return { ...found, record: { ...record, skipped } };
    const summary = await this.syntax.summaryOf(source, language);
    return summary.ok
      ? { ...found, record: { ...record, summary: summary.value } }
      : failed(`${file}: ${summary.reason}`);
  }

  /** Whether the file is unchanged since it was read. */
  isUnchanged({ path: file, seen, record }: Reading): boolean {
    if (this.stat(file)?.stamp !== seen) return false;
    if (!record?.hash || record.stamp) return true;
    const source = this.sourceOf(file);
    return !(source instanceof SightlineError) && source.hash === record.hash;
  }

  private hasKnownShebang(file: string): boolean {
    // A link may lead outside the workspace, and opening a pipe would wake its writer.
    if (!this.stat(file)) return false;
    const absolute = path.resolve(this.workspace.root, file);
    const head = headOf(absolute, SHEBANG_BYTES);
    return head.ok && this.syntax.languages.of(new SourceFile(file, absolute, head.value)) !== undefined;
  }

  private sourceOf(file: string): SourceFile | SightlineError {
    try {
      return this.workspace.snapshot().read(file);
    } catch (error) {
      if (error instanceof SightlineError) return error;
      throw error;
    }
  }

  private stat(file: string): { stamp: string; isSettled: boolean } | undefined {
    try {
      const stats = lstatSync(path.resolve(this.workspace.root, file));
      if (!stats.isFile()) return undefined;
      const { ino, size, mtimeMs, ctimeMs } = stats;
      return { stamp: `${ino}:${size}:${mtimeMs}:${ctimeMs}`, isSettled: Date.now() - ctimeMs > SETTLING_MS };
    } catch (error) {
      // Gone or out of reach: a listing would not give it either.
      if (systemCodeOf(error)) return undefined;
      throw error;
    }
  }

  private recipeOf(name: string): string {
    return remember(this.recipes, name, () => digestOf(this.syntax.languages.named(name) ?? name));
  }
}
