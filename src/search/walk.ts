import { existsSync, realpathSync, statSync } from "node:fs";
import path from "node:path";
import { FileRoles } from "../languages/file-roles.js";
import { SightlineError } from "../model/errors.js";
import { count } from "../model/text.js";
import { headOf, isBinaryFile } from "../workspace/file-reader.js";
import { lastMatchingGlob } from "../workspace/globs.js";
import { SourceFile } from "../workspace/source-file.js";
import { isWithin } from "../workspace/within.js";
import type { Workspace } from "../workspace/workspace.js";
import { inBatches, runProgram } from "./program.js";
import { type Folder, isInCheckout, linksUnder, nestedWorktreeTest, type Scope, targetsOf } from "./scope.js";
import { trackedButIgnored } from "./tracked.js";

const NUL = 0;
const HEAD_BYTES = 16_000;
const NAMED_IN_A_NOTE = 3;
const VERSION_CONTROL = [".git", ".hg", ".jj", ".svn"];

// ripgrep tells what it passed over only in its debug log.
const LOG_LINE = /^rg: DEBUG\|/;
const OVERSIZED = /^rg: DEBUG\|ignore::walk\|\S+ ignoring (.+): \d+ bytes$/;
const IGNORED = /^rg: DEBUG\|ignore::walk\|\S+ ignoring (.+?): Ignore\(IgnoreMatch\(/;
const IGNORED_BY_SETTING = /: Ignore\(IgnoreMatch\(Override\(/;
const UNREADABLE = /^rg: (.+?): .*\(os error \d+\)$/;

/** Gets a file's real path, and what ripgrep printed after it. */
type OnFile = (absolute: string, rest: Buffer) => void;

/** Runs ripgrep over the files of one scope, and keeps account of what it passes over. */
export class Walk {
  /** The files that it took in only because git tracks them. */
  readonly tracked = new Set<string>();
  private readonly hidden = new Set<string>();
  private readonly oversized = new Set<string>();
  private readonly unreadable = new Set<string>();
  private readonly ignored = new Set<string>();
  private readonly walked: string[] = [];
  private readonly refusals: string[] = [];

  constructor(
    private readonly workspace: Workspace,
    private readonly scope: Scope,
  ) {}

  /** Overlapping paths can bring a file twice. */
  async overScope(options: readonly string[], onFile: OnFile): Promise<void> {
    const { files, folders } = targetsOf(this.workspace, this.scope.paths);
    const readable = files.filter((file) => this.accepts(file) && this.isReadable(file));
    await this.overFiles(readable, options, onFile);
    // One run a folder: given several, ripgrep anchors the ignore rules of their parents wrongly.
    for (const folder of folders) {
      this.walked.push(folder.absolute);
      const inWorktree = nestedWorktreeTest(folder.absolute);
      const wanted = (absolute: string) => !inWorktree(absolute) && this.accepts(absolute);
      const mayMissTracked = folder.obeysIgnoreFiles && !this.scope.noIgnore && isInCheckout(folder.absolute);
      const [tracked] = await Promise.all([
        mayMissTracked ? trackedButIgnored(this.workspace, folder.absolute, this.scope.signal) : [],
        this.run([...this.folderOptions(folder), ...options], [folder.absolute], onFile, wanted),
      ]);
      await this.overFiles(this.searchable(tracked.filter(wanted)), options, onFile);
    }
  }

  async overFiles(files: readonly string[], options: readonly string[], onFile: OnFile): Promise<void> {
    for (const batch of inBatches(files)) await this.run(options, batch, onFile, () => true);
  }

  /** Searches a text in place of its file. */
  async overText({ absolute, text }: SourceFile, options: readonly string[], onFile: OnFile): Promise<void> {
    await this.run(
      options,
      ["-"],
      (_, rest) => onFile(absolute, rest),
      () => true,
      text,
    );
  }

  /** Whether a file is text by Sightline's measure. ripgrep's own gives up on a source file with one stray NUL. */
  isText(absolute: string): boolean {
    const binary = isBinaryFile(absolute);
    if (!binary.ok) this.unreadable.add(absolute);
    return binary.ok && !binary.value;
  }

  /** Notes on the text that was passed over, and so may hold more. */
  gaps(): string[] {
    const oversized = [...this.oversized].filter((file) => this.isText(file) && !this.isGenerated(file));
    const { fileBytes } = this.workspace.settings.limits;
    return [
      ...this.refusals,
      ...this.skipped(oversized, "file", `over ${fileBytes} bytes (limits.fileBytes)`),
      ...this.skipped([...this.unreadable], "path", "that cannot be read"),
    ];
  }

  /** Notes on what is left out on purpose. */
  remarks(): string[] {
    const generated = [...this.oversized].filter((file) => this.isText(file) && this.isGenerated(file));
    return [
      ...this.skipped([...this.hidden], "path", 'under the "ignore" setting'),
      ...this.skipped(generated, "generated file", "over limits.fileBytes"),
    ];
  }

  /** No link is followed. One within the workspace needs no note: its target is searched under its own name. */
  linkNotes(): string[] {
    const passedOver = (absolute: string) => this.ignored.has(absolute) || this.unreadable.has(absolute);
    const links = new Set(this.walked.flatMap((folder) => [...linksUnder(folder, passedOver)]));
    const bad = [...links].filter((link) => this.accepts(link) && !this.leadsInside(link));
    return this.skipped(bad, "link", "leading nowhere or outside the workspace");
  }

  /** A lockfile, a bundle or a generator's output, by its name and first bytes. */
  private isGenerated(absolute: string): boolean {
    const head = headOf(absolute, HEAD_BYTES);
    const shown = this.workspace.fence.display(absolute);
    return head.ok && new FileRoles().generatedKind(new SourceFile(shown, absolute, head.value)) !== undefined;
  }

  /** Holds tracked files to the rules that ripgrep applies in a folder. */
  private searchable(files: readonly string[]): string[] {
    if (files.length === 0) return [];
    const { fence, settings } = this.workspace;
    const isHidden = lastMatchingGlob(settings.ignore.filter((glob) => /[^!/]/.test(glob)));
    return files.filter((file) => {
      const stats = existsSync(file) && realpathSync.native(file) === file ? statSync(file) : undefined;
      if (!stats?.isFile()) return false;
      if (isHidden(fence.display(file))) this.hidden.add(file);
      else if (stats.size > settings.limits.fileBytes) this.oversized.add(file);
      else this.tracked.add(file);
      return this.tracked.has(file);
    });
  }

  private leadsInside(link: string): boolean {
    return existsSync(link) && this.workspace.fence.contains(realpathSync.native(link));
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

  private folderOptions({ absolute, obeysIgnoreFiles }: Folder): string[] {
    const { ignore, limits } = this.workspace.settings;
    return [
      "--debug",
      "--hidden",
      `--max-filesize=${limits.fileBytes}`,
      ...[
        ...VERSION_CONTROL,
        ...(this.scope.noIgnore
          ? []
          : new Set(ignore.flatMap((glob) => [glob.normalize("NFC"), glob.normalize("NFD")]))),
      ].map((glob) => `--glob=!${glob.replace(/^\.\//, "/")}`),
      ...(obeysIgnoreFiles && !this.scope.noIgnore ? [] : ["--no-ignore"]),
      // Inside a checkout this option would also bring in the ignore files above it.
      ...(isInCheckout(absolute) ? [] : ["--no-require-git"]),
    ];
  }

  private async run(
    options: readonly string[],
    paths: string[],
    onFile: OnFile,
    wanted: (absolute: string) => boolean,
    input?: string,
  ) {
    const { rgPath } = await import("@vscode/ripgrep");
    const { fence } = this.workspace;
    const isListing = options.includes("--files");
    const take: OnFile = (absolute, rest) => wanted(absolute) && onFile(absolute, rest);
    const complaints: string[] = [];
    const args = ["--no-config", "--no-ignore-messages", "--null", "--with-filename", ...options, "--", ...paths];
    const code = await runProgram(rgPath, args, {
      // The globs of the `ignore` setting start from here.
      cwd: fence.roots.find((root) => paths.some((each) => isWithin(root, each))) ?? fence.root,
      signal: this.scope.signal,
      input,
      separator: isListing ? NUL : undefined,
      onRecord: isListing ? (record) => take(record.toString(), Buffer.of()) : pathAndRest(take),
      onErrorLine: (line) => {
        if (!this.noteOmission(line, wanted) && !LOG_LINE.test(line)) complaints.push(line);
      },
    });
    // 1 means no match, and 2 also comes with a whole search in which one file was unreadable.
    if (code > 1 && complaints.length > 0) throw failure(complaints);
  }

  private noteOmission(line: string, wanted: (absolute: string) => boolean): boolean {
    const [oversized, ignored, unreadable] = [OVERSIZED, IGNORED, UNREADABLE].map((pattern) => pattern.exec(line)?.[1]);
    if (oversized && wanted(oversized)) this.oversized.add(oversized);
    if (ignored) this.ignored.add(ignored);
    if (ignored && IGNORED_BY_SETTING.test(line) && !VERSION_CONTROL.includes(path.basename(ignored))) {
      if (wanted(ignored) || (existsSync(ignored) && statSync(ignored).isDirectory())) this.hidden.add(ignored);
    }
    if (unreadable) this.unreadable.add(unreadable);
    return unreadable !== undefined;
  }
}

/** Splits each output line at the NUL after its path. A line with none is the start of a path that holds a newline. */
function pathAndRest(onFile: OnFile): (record: Buffer) => void {
  let start = "";
  return (record) => {
    const end = record.indexOf(NUL);
    if (end !== -1) onFile(start + record.toString("utf8", 0, end), record.subarray(end + 1));
    start = end === -1 ? `${start}${record}\n` : "";
  };
}

function failure(complaints: string[]): SightlineError {
  const said = complaints.map((line) => line.replace(/^(rg|error): /, ""));
  if (said[0]?.startsWith("error parsing glob")) {
    return new SightlineError("bad-settings", said[0].replace("'!", "'"), 'Correct it in the "ignore" setting.');
  }
  const cause = complaints.find((line) => line.startsWith("error: "))?.slice("error: ".length) ?? said[0];
  const problem = `The pattern is not a regular expression that ripgrep takes: ${cause}`;
  return new SightlineError("bad-argument", problem, "Correct it, or search for it as plain text.");
}
