// A write-ahead journal with each file's old and new content. It is on disk before the project is touched.
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { digestOf } from "../../index/location.js";
import { cacheFolder } from "../../workspace/folders.js";
import type { PlannedMove } from "../plan.js";

const UNDO_DEPTH = 20;

export interface JournalFile {
  absolute: string;
  /** In base64. Absent for a new file. */
  before?: string;
  after: string;
}

export interface JournalEntry {
  title: string;
  /** Part of the name of each temporary file. */
  id: string;
  files: JournalFile[];
  /** `digest` is a hash of the moved files that are not among `files`. */
  moves: (PlannedMove & { digest: string })[];
  /** The folders that the change makes, outermost first. */
  folders: string[];
}

export const changesFolder = (): string => path.join(cacheFolder(), "changes");

/**
 * The changes to one root. An entry is either committed, and can be undone, or pending. A process that holds the lock
 * and finds a pending entry rolls it back. An entry changes state by one atomic rename.
 */
export class Journal {
  readonly folder: string;
  private readonly pendingFile: string;

  constructor(root: string) {
    this.folder = path.join(changesFolder(), digestOf(root));
    this.pendingFile = path.join(this.folder, "pending.json");
  }

  get hasPending(): boolean {
    return existsSync(this.pendingFile);
  }

  pending(): JournalEntry {
    return JSON.parse(readFileSync(this.pendingFile, "utf8"));
  }

  latest(): JournalEntry | undefined {
    const number = this.numbers().at(-1);
    return number === undefined ? undefined : JSON.parse(readFileSync(this.fileOf(number), "utf8"));
  }

  begin(entry: JournalEntry): void {
    const draft = `${this.pendingFile}.draft`;
    try {
      writeFileSync(draft, JSON.stringify(entry), { flush: true });
      renameSync(draft, this.pendingFile);
    } finally {
      rmSync(draft, { force: true });
    }
  }

  commit(): void {
    const numbers = this.numbers();
    for (const old of numbers.slice(0, 1 - UNDO_DEPTH)) rmSync(this.fileOf(old));
    renameSync(this.pendingFile, this.fileOf((numbers.at(-1) ?? 0) + 1));
  }

  /** Makes the latest entry pending again. */
  reopen(): void {
    renameSync(this.fileOf(this.numbers().at(-1) ?? 0), this.pendingFile);
  }

  discard(): void {
    rmSync(this.pendingFile);
  }

  private fileOf(number: number): string {
    return path.join(this.folder, `${number}.json`);
  }

  private numbers(): number[] {
    const names = existsSync(this.folder) ? readdirSync(this.folder) : [];
    return names.flatMap((name) => (/^\d+\.json$/.test(name) ? Number.parseInt(name, 10) : [])).sort((a, b) => a - b);
  }
}
