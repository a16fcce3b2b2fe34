import { existsSync, realpathSync, statSync } from "node:fs";
import { FileRoles } from "../languages/file-roles.js";
import { count } from "../model/text.js";
import { headOf, isBinaryFile } from "../workspace/file-reader.js";
import { SourceFile } from "../workspace/source-file.js";
import type { Workspace } from "../workspace/workspace.js";
import type { Inventory } from "./inventory.js";
import { inBatches } from "./program.js";
import { folderOptions, type OnFile, runRipgrep } from "./ripgrep-run.js";
import { type Folder, nestedWorktreeTest, type Scope, targetsOf } from "./scope.js";
import { type Counts, SearchCache } from "./search-cache.js";

const HEAD_BYTES = 16_000;
const NAMED_IN_A_NOTE = 3;

/** Lists or searches the files of one scope, and keeps account of what it skips. */
export class Walk {
  private readonly inventories: Inventory[] = [];
  private readonly unreadable = new Set<string>();
  private readonly refusals: string[] = [];

  constructor(
    private readonly workspace: Workspace,
    private readonly scope: Scope,
  ) {}

  /** The real paths of the files. */
  async list(): Promise<Set<string>> {
    const { files, folders } = this.targets();
    const listed = new Set(files);
    for (const folder of folders) {
      const inventory = await SearchCache.of(this.workspace).inventory(folder, this.scope.signal);
      this.inventories.push(inventory);
      for (const file of inventory.files) if (this.accepts(file)) listed.add(file);
    }
    return listed;
  }

  /** By the real path of each text file with a match, how many lines match. */
  async count(pattern: readonly string[]): Promise<Map<string, number>> {
    const { files, folders } = this.targets();
    const options = [...pattern, "--count"];
    const lines = new Map<string, number>();
    await this.overFiles(files, options, (file, rest) => this.isText(file) && lines.set(file, Number(rest.toString())));
    // One run for each folder: given several, ripgrep anchors the ignore rules of their parents wrongly.
    for (const folder of folders) {
      const search = (inventory: Promise<Inventory>) => this.countBelow(folder, inventory, options);
      const cache = SearchCache.of(this.workspace);
      const { inventory, counts } = await cache.search(folder, options.join("\0"), search, this.scope.signal);
      this.inventories.push(inventory);
      for (const file of counts.unreadable) this.unreadable.add(file);
      for (const [file, times] of counts.lines) {
        if (!this.accepts(file) || !(counts.texts.has(file) || this.isText(file))) continue;
        counts.texts.add(file);
        lines.set(file, times);
      }
    }
    return lines;
  }

  async overFiles(files: readonly string[], options: readonly string[], onFile: OnFile): Promise<void> {
    for (const file of await this.runOn(files, options, onFile)) this.unreadable.add(file);
  }

  /** Searches a text in place of its file. */
  async overText({ absolute, text }: SourceFile, options: readonly string[], onFile: OnFile): Promise<void> {
    const run = { options, paths: ["-"], input: text, signal: this.scope.signal };
    await runRipgrep(this.workspace, run, (_, rest) => onFile(absolute, rest));
  }

  /** The files that it took in only because git tracks them. */
  get tracked(): string[] {
    return this.accepted(({ tracked }) => tracked);
  }

  /** Whether a file is text by Sightline's measure. ripgrep's own gives up on a source file with one stray NUL. */
  private isText(absolute: string): boolean {
    const binary = isBinaryFile(absolute);
    if (!binary.ok) this.unreadable.add(absolute);
    return binary.ok && !binary.value;
  }

  /** Notes on the text that was skipped, and so may hold more. */
  gaps(): string[] {
    const oversized = this.oversizedText().filter((file) => !this.isGenerated(file));
    const unreadable = new Set([...this.unreadable, ...this.inventories.flatMap((each) => [...each.unreadable])]);
    const { fileBytes } = this.workspace.settings.limits;
    return [
      ...this.refusals,
      ...this.skipped(oversized, "file", `over ${fileBytes} bytes (limits.fileBytes)`),
      ...this.skipped([...unreadable], "path", "that cannot be read"),
    ];
  }

  /** Notes on what is left out on purpose. */
  remarks(): string[] {
    const isFolder = (absolute: string) => existsSync(absolute) && statSync(absolute).isDirectory();
    const hidden = new Set(
      this.inventories.flatMap((each) => (each.folder.ignoreGlobs.length > 0 ? each.unlisted.hidden : [])),
    );
    const wanted = [...hidden].filter((each) => this.accepts(each) || isFolder(each));
    const generated = this.oversizedText().filter((file) => this.isGenerated(file));
    return [
      ...this.skipped(wanted, "path", 'under the "ignore" setting'),
      ...this.skipped(generated, "generated file", "over limits.fileBytes"),
    ];
  }

  /** No link is followed. One within the workspace needs no note: its target is searched under its own name. */
  linkNotes(): string[] {
    const leadsInside = (link: string) => existsSync(link) && this.workspace.fence.contains(realpathSync.native(link));
    const bad = this.accepted(({ unlisted }) => unlisted.links).filter((link) => !leadsInside(link));
    return this.skipped(bad, "link", "leading nowhere or outside the workspace");
  }

  private targets(): { files: string[]; folders: Folder[] } {
    const { files, folders } = targetsOf(this.workspace, this.scope);
    return { files: files.filter((file) => this.accepts(file) && this.isReadable(file)), folders };
  }

  private async countBelow(folder: Folder, inventory: Promise<Inventory>, options: readonly string[]): Promise<Counts> {
    const limit = `--max-filesize=${this.workspace.settings.limits.fileBytes}`;
    const all = [...folderOptions(folder), limit, ...options];
    const inWorktree = nestedWorktreeTest(folder.absolute);
    const lines = new Map<string, number>();
    const take: OnFile = (file, rest) => inWorktree(file) || lines.set(file, Number(rest.toString()));
    const run = { options: all, paths: [folder.absolute], signal: this.scope.signal };
    const unreadable = await Promise.all([
      runRipgrep(this.workspace, run, take),
      inventory.then(({ tracked }) => this.runOn(tracked, options, take)),
    ]);
    return { lines, unreadable: unreadable.flat(), texts: new Set() };
  }

  /** Gives the files that could not be read. */
  private async runOn(files: readonly string[], options: readonly string[], onFile: OnFile): Promise<string[]> {
    const unreadable: string[][] = [];
    for (const paths of inBatches(files)) {
      unreadable.push(await runRipgrep(this.workspace, { options, paths, signal: this.scope.signal }, onFile));
    }
    return unreadable.flat();
  }

  private accepted(pathsOf: (inventory: Inventory) => Iterable<string>): string[] {
    const all = new Set(this.inventories.flatMap((inventory) => [...pathsOf(inventory)]));
    return [...all].filter((absolute) => this.accepts(absolute));
  }

  private oversizedText(): string[] {
    return this.accepted(({ oversized }) => oversized).filter((file) => this.isText(file));
  }

  /** A lockfile, a bundle or a generator's output, by its name and first bytes. */
  private isGenerated(absolute: string): boolean {
    const head = headOf(absolute, HEAD_BYTES);
    const shown = this.workspace.fence.display(absolute);
    return head.ok && new FileRoles().generatedKind(new SourceFile(shown, absolute, head.value)) !== undefined;
  }

  private skipped(paths: string[], noun: string, why: string): string[] {
    if (paths.length === 0) return [];
    const shown = paths.map((each) => this.workspace.fence.display(each)).sort();
    const more = shown.length > NAMED_IN_A_NOTE ? ", …" : "";
    return [`skipped ${count(shown.length, noun)} ${why}: ${shown.slice(0, NAMED_IN_A_NOTE).join(", ")}${more}`];
  }

  private accepts(absolute: string): boolean {
    const { fence } = this.workspace;
    return !fence.denies(absolute) && (this.scope.accept?.(fence.display(absolute)) ?? true);
  }

  /** ripgrep would take any file that is named to it: a huge one, or a pipe that never ends. */
  private isReadable(absolute: string): boolean {
    const file = this.workspace.snapshot().tryRead(absolute);
    if (!file.ok) this.refusals.push(`skipped: ${file.reason}`);
    return file.ok;
  }
}
