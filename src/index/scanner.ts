// Finds the files that are outdated in the store, from a full listing or from the watcher's changes.
import path from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { IGNORE_FILES, outsideRulesStamp } from "../search/outside-rules.js";
import { listFiles } from "../search/ripgrep.js";
import type { FileChange } from "../workspace/watcher.js";
import type { Workspace } from "../workspace/workspace.js";
import type { Builder } from "./builder.js";
import type { FileSource } from "./file-source.js";
import type { StoredVersion, StoreWriter } from "./writer.js";

const FILES_PER_TURN = 500;
/** With new files in more folders than this, one full listing is cheaper than one for each folder. */
const FOLDERS_LISTED_APART = 4;

export class Scanner {
  /** The files that belong in the index, whether or not it has them yet. */
  readonly listed = new Set<string>();
  /** The notes on what the last full listing skipped. */
  gaps: string[] = [];
  remarks: string[] = [];
  leftOut: string[] = [];
  private tracked = new Set<string>();
  private outsideRules?: string;
  /** Increases whenever an import may now resolve to another file. */
  layout = 0;

  constructor(
    private readonly workspace: Workspace,
    private readonly writer: StoreWriter,
    private readonly source: FileSource,
    private readonly builder: Builder,
    private readonly signal: AbortSignal,
  ) {}

  /** Whether an ignore rule that the watcher cannot see has changed since the last listing of everything. */
  get hasOutdatedRules(): boolean {
    return this.outsideRules !== outsideRulesStamp(this.workspace.fence.roots);
  }

  /** Compares the store with every file. */
  async scanAll(): Promise<void> {
    // The store is read first: a file that another process adds after the listing must not be taken for deleted.
    const stored = await this.storedVersions();
    const before = [...this.listed];
    await this.listAll();
    const isGone = (file: string) => !this.listed.has(file);
    this.builder.drop(isGone);
    // The builder may have stored a newer version of a file that was listed, while the listing ran.
    const unlisted = before.filter(isGone).flatMap((file) => this.writer.versionOf(file) ?? []);
    await this.inTurns([...[...stored.values()].filter((version) => isGone(version.path)), ...unlisted], (part) => {
      this.writer.write(() => {
        for (const { id } of part) this.writer.forget(id);
      });
    });
    this.writer.purge();
    const isBehind = (file: string) => {
      const version = stored.get(file);
      return !version || !this.source.isCurrent(version);
    };
    // The project's own code is indexed first, since most questions are about it.
    const own: string[] = [];
    const others: string[] = [];
    await this.inTurns([...this.listed], (part) => {
      for (const file of part.filter(isBehind)) (this.source.roles.roleOf(file) === "source" ? own : others).push(file);
    });
    this.builder.add([...own, ...others]);
  }

  async follow(changes: readonly FileChange[]): Promise<void> {
    const touched = new Set<string>();
    const newFolders = new Set<string>();
    let needsAll = false;
    for (const { absolute, type } of changes) {
      const file = this.workspace.fence.display(absolute);
      if (type !== "changed" || !this.source.hasImports(file)) this.layout++;
      needsAll ||= IGNORE_FILES.includes(path.basename(absolute));
      const hasGaps = this.gaps.length > 0;
      const isScript = this.source.mayBeScript(file);
      if (this.listed.has(file)) {
        touched.add(file);
        if (type !== "deleted" && this.source.wants(file)) continue;
        this.listed.delete(file);
        // That makes room for a file that was over the limit.
        needsAll ||= hasGaps;
      } else if (type === "deleted") {
        // The deleted file may be one that a gap mentions.
        needsAll ||= hasGaps && (isScript || this.source.wants(file));
      } else if (this.source.wants(file)) {
        // A change can give a script its shebang, and bring an oversized file under the limit.
        if (type === "created" || isScript) newFolders.add(path.posix.dirname(file));
        needsAll ||= hasGaps && type === "changed";
      }
    }
    this.builder.add(touched);
    if (needsAll || !(await this.listApart(newFolders))) await this.scanAll();
  }

  /** Lists only these folders. Returns false if a full listing is needed. */
  private async listApart(folders: ReadonlySet<string>): Promise<boolean> {
    if (folders.size === 0) return true;
    if (folders.size > FOLDERS_LISTED_APART || this.workspace.settings.include.length > 0) return false;
    // ripgrep lists a named folder even if it is ignored, so first check that each already has a listed file.
    const unproven = new Set(folders);
    for (const file of this.listed) {
      if (this.tracked.has(file)) continue;
      if (unproven.delete(path.posix.dirname(file)) && unproven.size === 0) break;
    }
    if (unproven.size > 0) return false;
    const { files, gaps, leftOut } = await this.list([...folders]);
    const added = files.filter((file) => !this.listed.has(file));
    if (gaps.length + leftOut.length > 0 || this.listed.size + added.length > this.workspace.settings.limits.indexFiles)
      return false;
    for (const file of added) this.listed.add(file);
    this.builder.add(added);
    return true;
  }

  private async listAll(): Promise<void> {
    this.outsideRules = outsideRulesStamp(this.workspace.fence.roots);
    const { files, gaps, remarks, leftOut, tracked } = await this.list();
    const { indexFiles } = this.workspace.settings.limits;
    const overLimit = `only the first ${indexFiles} of ${files.length} source files are indexed (limits.indexFiles)`;
    this.gaps = files.length > indexFiles ? [...gaps, overLimit] : gaps;
    this.remarks = remarks;
    this.leftOut = leftOut;
    this.tracked = new Set(tracked);
    this.layout++;
    this.listed.clear();
    for (const file of files.slice(0, indexFiles)) this.listed.add(file);
  }

  private list(paths?: string[]) {
    return listFiles(this.workspace, { paths, accept: (file) => this.source.wants(file), signal: this.signal });
  }

  private async storedVersions(): Promise<Map<string, StoredVersion>> {
    const versions = new Map<string, StoredVersion>();
    for (let last: string | undefined = ""; last !== undefined; await this.pause()) {
      const page: StoredVersion[] = this.writer.versionsAfter(last, FILES_PER_TURN);
      for (const version of page) versions.set(version.path, version);
      last = page.at(-1)?.path;
    }
    return versions;
  }

  private async inTurns<T>(items: readonly T[], work: (part: T[]) => void): Promise<void> {
    for (let start = 0; start < items.length; start += FILES_PER_TURN) {
      await this.pause();
      work(items.slice(start, start + FILES_PER_TURN));
    }
  }

  private async pause(): Promise<void> {
    await nextTurn();
    this.signal.throwIfAborted();
  }
}
