// What each conversation has seen and been told.
// A hook loads this around every tool call, so it imports next to nothing.
import { systemCodeOf } from "../../model/errors.js";
import { fs, path } from "../../workspace/builtins.js";
import { realPath } from "./files.js";
import type { Hasher } from "./fingerprint.js";
import { hashed, type LedgerEntry, migrateLedgers, type Passage, recordsFile, type StoredEntry } from "./records.js";
import { appendPrivately, gatesFolder, openHasher, recordsIn, removeExpiredFiles } from "./storage.js";

export interface Conversation {
  host: string;
  session: string;
  /** A subagent, which has a context of its own. */
  agent?: string;
}

export interface LedgerOptions {
  /** False where the edit gate is off, which alone needs to know what was read. */
  keepsReads?: boolean;
  /** When the conversation was last compacted. What was entered before then no longer counts. */
  since?: number;
}

/** What follows from an edit that the gates let through, if the host then applies it. */
export interface Sequel {
  entries: LedgerEntry[];
  /** For the tool's result. */
  note?: string;
}

/** FNV-1a, in six characters. */
export function shortHash(text: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash >>> 1).toString(36).padStart(6, "0");
}

/** Files are named by absolute path. Where the cache folder refuses it, a ledger is empty and has a `failure`. */
export class Ledger {
  failure?: string;
  private readonly folder: string;
  #hasher?: Hasher;

  constructor(
    private readonly conversation: Conversation,
    private readonly options: LedgerOptions = {},
  ) {
    const { host, session, agent } = conversation;
    const ids = agent ? [host, session, agent] : [host, session];
    this.folder = path.join(gatesFolder(), ids.map(encodeURIComponent).join("+"));
    this.attempt(migrateLedgers);
  }

  /** Throws where no key can be stored. */
  get hasher(): Hasher {
    this.#hasher ??= openHasher();
    return this.#hasher;
  }

  add(file: string, entries: readonly LedgerEntry[]): void {
    this.attempt(() => {
      const records = this.toStore(entries).map((entry) => ({ at: Date.now(), ...entry }));
      if (records.length === 0) return;
      appendPrivately(this.recordsOf(file), records);
      fs.utimesSync(this.folder, new Date(), new Date());
    });
  }

  see(file: string, ...passages: Passage[]): void {
    const entries = passages.flatMap((passage) => (passage.text ? [{ kind: "seen", ...passage } as const] : []));
    this.add(file, entries);
  }

  about(file: string): StoredEntry[] {
    if (!fs.existsSync(this.folder)) return [];
    const records = this.attempt(() => recordsIn<StoredEntry & { at: number }>(this.recordsOf(file))) ?? [];
    return records.filter(({ at }) => at >= (this.options.since ?? 0));
  }

  toldAbout(file: string): Set<string> {
    return new Set(this.about(file).flatMap((entry) => (entry.kind === "told" ? [entry.topic] : [])));
  }

  /** Keeps the sequel of a tool call for the hook that runs after it. */
  hold(callId: string, { entries, note }: Sequel): void {
    this.attempt(() => {
      const sequel = { entries: this.toStore(entries), note };
      if (note || sequel.entries.length > 0) appendPrivately(this.sequelOf(callId), [sequel]);
    });
  }

  take(callId: string): Sequel | undefined {
    return this.attempt(() => {
      const sequel = recordsIn<Sequel>(this.sequelOf(callId)).at(-1);
      if (sequel) fs.unlinkSync(this.sequelOf(callId));
      return sequel;
    });
  }

  reset(): void {
    this.attempt(() => fs.rmSync(this.folder, { recursive: true, force: true }));
  }

  /** Removes the ledgers of all conversations, and the trace logs, that were last written a week ago. */
  removeExpired(): void {
    this.attempt(removeExpiredFiles);
  }

  /** Adds to the day's trace log, which all conversations share. */
  trace(event: object): void {
    const time = new Date().toISOString();
    const log = path.join(gatesFolder(), `trace-${time.slice(0, 10)}.jsonl`);
    this.attempt(() => appendPrivately(log, [{ time, ...this.conversation, ...event }]));
  }

  private toStore(entries: readonly LedgerEntry[]): StoredEntry[] {
    const kept = entries.filter(({ kind }) => kind === "told" || this.options.keepsReads !== false);
    return kept.map((entry) => hashed(entry, this.hasher));
  }

  private attempt<T>(work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      const code = systemCodeOf(error);
      if (!code) throw error;
      // Another hook has just migrated or removed the file.
      if (code !== "ENOENT") this.failure ??= `${gatesFolder()} cannot be written (${code})`;
      return undefined;
    }
  }

  private recordsOf(file: string): string {
    return recordsFile(this.folder, realPath(file), this.hasher);
  }

  private sequelOf(callId: string): string {
    return path.join(this.folder, `${shortHash(callId)}.pending`);
  }
}
