import * as lsp from "vscode-languageserver-protocol";
import type { Snapshot } from "../workspace/snapshot.js";
import type { SourceFile } from "../workspace/source-file.js";
import type { FileChange } from "../workspace/watcher.js";
import { affectsServer, languageIdOf, type ServerDescription } from "./catalog.js";
import { toPosition, uriOf } from "./convert.js";

/** Some servers treat these as line ends and we do not. Sending them as spaces keeps all positions the same. */
export const OTHER_LINE_BREAKS = /[\r\u2028\u2029]/g;

const CHANGE_TYPES = {
  created: lsp.FileChangeType.Created,
  changed: lsp.FileChangeType.Changed,
  deleted: lsp.FileChangeType.Deleted,
} as const;

interface OpenDocument {
  file: SourceFile;
  /** One counter serves all documents, so versions also order changes across files. */
  version: number;
  /** When it replaced an earlier text. */
  changedAt?: number;
  /** When the server last published diagnostics about this version. */
  publishedAt?: number;
}

/** Keeps a server's open documents in sync with a snapshot. */
export class Documents {
  /** The least recently used comes first. */
  private readonly open = new Map<string, OpenDocument>();
  private readonly findings = new Map<string, lsp.Diagnostic[]>();
  private readonly deleted = new Set<string>();
  private readonly changed = new Set<string>();
  private onDisk: FileChange[] = [];
  private lastVersion = 0;
  private lastChange = 0;
  /** When the server was last told that a file has changed. */
  lastChangeAt = 0;
  /** The kind of change that the server asks for. */
  syncKind?: lsp.TextDocumentSyncKind;

  constructor(
    private readonly server: ServerDescription,
    private readonly limit: number,
    private readonly notify: (method: string, parameters: object) => void,
  ) {}

  get(absolute: string): OpenDocument | undefined {
    return this.open.get(absolute);
  }

  /** Some servers keep returning locations in a file for a while after it is deleted. */
  isDeleted(absolute: string): boolean {
    return this.deleted.has(absolute) && !this.open.has(absolute);
  }

  /** The open files whose text was replaced since the last call. */
  takeChanged(): string[] {
    const files = [...this.changed];
    this.changed.clear();
    return files;
  }

  changedOnDisk(changes: readonly FileChange[]): void {
    this.onDisk = this.onDisk.concat(changes);
  }

  /** Whether syncing to this snapshot would change a document that a running request depends on. */
  conflictsWith(snapshot: Snapshot): boolean {
    return [...this.open.values()].some(({ file }) => current(file, snapshot)?.text !== file.text);
  }

  sync(snapshot: Snapshot, wanted: readonly SourceFile[]): void {
    for (const document of this.open.values()) {
      const file = current(document.file, snapshot);
      if (file?.text === document.file.text) continue;
      this.noteChange();
      if (file) this.change(file);
      else this.close(document.file.absolute);
    }
    if (this.onDisk.length > 0) this.announce(this.onDisk.splice(0), snapshot);
    for (const file of wanted.slice(-this.limit)) this.use(file);
  }

  /**
   * Makes the server publish again by resending a file, if another has changed since or it was sent before
   * `sentBefore`.
   */
  renew(file: SourceFile, sentBefore = 0): void {
    const document = this.open.get(file.absolute);
    if (document && (document.version < this.lastChange || (document.changedAt ?? 0) < sentBefore)) this.change(file);
  }

  published(absolute: string, { diagnostics, version }: lsp.PublishDiagnosticsParams): void {
    const document = this.open.get(absolute);
    const isTooSoon = Date.now() - (document?.changedAt ?? 0) < (this.server.diagnosticsDelayMs ?? 0);
    const isCurrent = document && (version === undefined ? !isTooSoon : version === document.version);
    if (isCurrent) document.publishedAt = Date.now();
    else if (document?.publishedAt) return;
    if (diagnostics.length > 0) this.findings.set(absolute, diagnostics);
    else this.findings.delete(absolute);
  }

  lastPublished(absolute: string): lsp.Diagnostic[] {
    return this.findings.get(absolute) ?? [];
  }

  /** The first error that the server has published about one of its build files. */
  buildError(): { absolute: string; error: lsp.Diagnostic } | undefined {
    for (const [absolute, diagnostics] of this.findings) {
      const error = diagnostics.find(({ severity }) => severity === lsp.DiagnosticSeverity.Error);
      if (error && affectsServer(this.server, absolute) && !languageIdOf(this.server, absolute))
        return { absolute, error };
    }
    return undefined;
  }

  private noteChange(): void {
    this.lastChange = ++this.lastVersion;
    this.lastChangeAt = Date.now();
  }

  private close(absolute: string): void {
    if (!this.open.delete(absolute)) return;
    this.changed.delete(absolute);
    this.notify(lsp.DidCloseTextDocumentNotification.method, { textDocument: { uri: uriOf(absolute) } });
  }

  closeAll(): void {
    for (const absolute of this.open.keys()) this.close(absolute);
  }

  private announce(changes: readonly FileChange[], snapshot: Snapshot): void {
    this.notify(lsp.DidChangeWatchedFilesNotification.method, {
      changes: changes.map(({ absolute, type }) => ({ uri: uriOf(absolute), type: CHANGE_TYPES[type] })),
    });
    const served = changes.filter(({ absolute }) => affectsServer(this.server, absolute));
    for (const { absolute, type } of served) {
      if (type === "deleted") this.deleted.add(absolute);
      else this.deleted.delete(absolute);
    }
    if (served.length > 0) this.noteChange();
    if ((this.server.onChange ?? "open") !== "open") return;
    // Many servers reload a changed file eventually, but process an opened one before the next request.
    for (const { absolute } of served.slice(-this.limit)) {
      const file = languageIdOf(this.server, absolute) && current({ absolute }, snapshot);
      if (file) this.use(file);
    }
  }

  private use(file: SourceFile): void {
    const known = this.open.get(file.absolute);
    const document = known ?? { file, version: ++this.lastVersion };
    this.open.delete(file.absolute);
    for (const absolute of this.open.keys()) if (this.open.size >= this.limit) this.close(absolute);
    this.open.set(file.absolute, document);
    if (!known) this.sendOpen(document);
  }

  private sendOpen({ file, version }: OpenDocument): void {
    const languageId = languageIdOf(this.server, file.absolute);
    const textDocument = { uri: uriOf(file.absolute), languageId, version, text: sentText(file) };
    this.notify(lsp.DidOpenTextDocumentNotification.method, { textDocument });
  }

  private change(file: SourceFile): void {
    const version = ++this.lastVersion;
    const old = this.open.get(file.absolute)?.file ?? file;
    const takesChanges = this.syncKind !== lsp.TextDocumentSyncKind.None;
    if (!takesChanges) this.close(file.absolute);
    this.open.set(file.absolute, { file, version, changedAt: Date.now() });
    if (!takesChanges) {
      this.sendOpen({ file, version });
      return;
    }
    this.changed.add(file.absolute);
    // Some servers with incremental sync reject a change that has no range.
    const whole = { start: lsp.Position.create(0, 0), end: toPosition(old.lines.positionAt(old.text.length)) };
    const range = this.syncKind === lsp.TextDocumentSyncKind.Incremental ? whole : undefined;
    this.notify(lsp.DidChangeTextDocumentNotification.method, {
      textDocument: { uri: uriOf(file.absolute), version },
      contentChanges: [{ range, text: sentText(file) }],
    });
  }
}

const sentText = (file: SourceFile) => file.text.replace(OTHER_LINE_BREAKS, " ");

function current({ absolute }: { absolute: string }, snapshot: Snapshot): SourceFile | undefined {
  const read = snapshot.tryRead(absolute);
  return read.ok && read.value.absolute === absolute ? read.value : undefined;
}
