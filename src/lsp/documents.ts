import * as lsp from "vscode-languageserver-protocol";
import type { Snapshot } from "../workspace/snapshot.js";
import type { SourceFile } from "../workspace/source-file.js";
import type { FileChange } from "../workspace/watcher.js";
import { languageIdOf, type ServerDescription } from "./catalog.js";
import { uriOf } from "./convert.js";

/** These end a line for some servers and none for us. As spaces, they leave every position where it was. */
export const OTHER_LINE_BREAKS = /[\r\u2028\u2029]/g;

const CHANGE_TYPES = {
  created: lsp.FileChangeType.Created,
  changed: lsp.FileChangeType.Changed,
  deleted: lsp.FileChangeType.Deleted,
} as const;

interface OpenDocument {
  file: SourceFile;
  version: number;
  /** What the server last published about this version. */
  published?: { diagnostics: lsp.Diagnostic[]; at: number };
}

/** Keeps what a server knows of the files in line with a snapshot. */
export class Documents {
  /** The least recently used comes first. */
  private readonly open = new Map<string, OpenDocument>();
  private onDisk: FileChange[] = [];
  private lastVersion = 0;

  constructor(
    private readonly server: ServerDescription,
    private readonly limit: number,
    private readonly notify: (method: string, parameters: object) => void,
  ) {}

  get(absolute: string): OpenDocument | undefined {
    return this.open.get(absolute);
  }

  changedOnDisk(changes: readonly FileChange[]): void {
    this.onDisk = this.onDisk.concat(changes);
  }

  /** Whether a sync would take text away from under a request of another snapshot. */
  conflictsWith(snapshot: Snapshot): boolean {
    return [...this.open.values()].some(({ file }) => current(file, snapshot)?.text !== file.text);
  }

  sync(snapshot: Snapshot, wanted: readonly SourceFile[]): void {
    for (const document of this.open.values()) {
      const file = current(document.file, snapshot);
      if (!file) this.close(document.file.absolute);
      else if (file.text !== document.file.text) this.change(file);
    }
    if (this.onDisk.length > 0) {
      const changes = this.onDisk
        .splice(0)
        .map(({ absolute, type }) => ({ uri: uriOf(absolute), type: CHANGE_TYPES[type] }));
      this.notify(lsp.DidChangeWatchedFilesNotification.method, { changes });
    }
    for (const file of wanted) this.use(file);
    const surplus = this.open.size - Math.max(this.limit, wanted.length);
    for (const absolute of [...this.open.keys()].slice(0, Math.max(0, surplus))) this.close(absolute);
  }

  published(absolute: string, { diagnostics, version }: lsp.PublishDiagnosticsParams): void {
    const document = this.open.get(absolute);
    if (document && (version ?? document.version) === document.version)
      document.published = { diagnostics, at: Date.now() };
  }

  close(absolute: string): void {
    if (!this.open.delete(absolute)) return;
    this.notify(lsp.DidCloseTextDocumentNotification.method, { textDocument: { uri: uriOf(absolute) } });
  }

  closeAll(): void {
    for (const absolute of this.open.keys()) this.close(absolute);
  }

  private use(file: SourceFile): void {
    const known = this.open.get(file.absolute);
    const document = known ?? { file, version: ++this.lastVersion };
    this.open.delete(file.absolute);
    this.open.set(file.absolute, document);
    if (known) return;
    const languageId = languageIdOf(this.server, file.absolute);
    const textDocument = { uri: uriOf(file.absolute), languageId, version: document.version, text: sentText(file) };
    this.notify(lsp.DidOpenTextDocumentNotification.method, { textDocument });
  }

  private change(file: SourceFile): void {
    const version = ++this.lastVersion;
    this.open.set(file.absolute, { file, version });
    this.notify(lsp.DidChangeTextDocumentNotification.method, {
      textDocument: { uri: uriOf(file.absolute), version },
      contentChanges: [{ text: sentText(file) }],
    });
  }
}

const sentText = (file: SourceFile) => file.text.replace(OTHER_LINE_BREAKS, " ");

function current({ absolute }: SourceFile, snapshot: Snapshot): SourceFile | undefined {
  const read = snapshot.tryRead(absolute);
  return read.ok && read.value.absolute === absolute ? read.value : undefined;
}
