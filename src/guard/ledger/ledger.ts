// Records what each conversation has read, and which messages it has had. Hooks load this file on every tool call, so
// it imports very little.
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
  /** False if the edit gate is off, in which case reads are not recorded. */
  keepsReads?: boolean;
  /** When the conversation was last compacted. Older entries are ignored. */
  since?: number;
}

/** What to record and report once the host has applied an edit that the gates allowed. */
export interface FollowUp {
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

/** Files are identified by absolute path. If the cache cannot be written, the ledger is empty and `failure` is set. */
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

  /** Throws if the key cannot be stored. */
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

  /** Stores a tool call's follow-up for the hook that runs after the call. */
  hold(callId: string, { entries, note }: FollowUp): void {
    this.attempt(() => {
      const followUp = { entries: this.toStore(entries), note };
      if (note || followUp.entries.length > 0) appendPrivately(this.followUpFile(callId), [followUp]);
    });
  }

  take(callId: string): FollowUp | undefined {
    return this.attempt(() => {
      const followUp = recordsIn<FollowUp>(this.followUpFile(callId)).at(-1);
      if (followUp) fs.unlinkSync(this.followUpFile(callId));
      return followUp;
    });
  }

  reset(): void {
    this.attempt(() => fs.rmSync(this.folder, { recursive: true, force: true }));
  }

  /** Removes all ledgers and trace logs that have not been written for a week. */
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

  private followUpFile(callId: string): string {
    return path.join(this.folder, `${shortHash(callId)}.pending`);
  }
}
