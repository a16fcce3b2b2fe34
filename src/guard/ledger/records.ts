// Converts ledger entries to their stored, hashed form, and migrates the plain-text ledgers of format 1.
import { fs, path } from "../../workspace/builtins.js";
import type { Fingerprint, Hasher } from "./fingerprint.js";
import { appendPrivately, gatesFolder, openHasher, recordsIn } from "./storage.js";

/** Text of one file that the model read or wrote. */
export interface Passage {
  text: string;
  /** Its first line at the time. Used only to choose among places with the same text. */
  line?: number;
}

export interface HashedPassage extends Pick<Passage, "line"> {
  lines: Fingerprint[];
}

type Told = { kind: "told"; topic: string };
export type StoredEntry = ({ kind: "seen" } & HashedPassage) | Told;
export type LedgerEntry = ({ kind: "seen" } & Passage) | StoredEntry;

export function hashed(entry: LedgerEntry, hasher: Hasher): StoredEntry {
  if (entry.kind === "told") return { kind: "told", topic: entry.topic };
  return { kind: "seen", line: entry.line, lines: "text" in entry ? hasher.fingerprints(entry.text) : entry.lines };
}

/** The file for one source file's records. Its name is a hash, in hex because some file systems ignore case. */
export function recordsFile(folder: string, real: string, hasher: Hasher): string {
  return path.join(folder, `${Buffer.from(hasher.digest(real), "base64url").toString("hex")}.jsonl`);
}

/** Converts all ledgers of format 1. If two hooks do so at once, records are duplicated, which is harmless. */
export function migrateLedgers(): void {
  const old = gatesFolder("v1");
  if (!fs.existsSync(old)) return;
  for (const name of fs.readdirSync(old)) {
    const [from, to] = [path.join(old, name), path.join(gatesFolder(), name)];
    const stats = fs.statSync(from, { throwIfNoEntry: false });
    if (!stats) continue;
    if (stats.isDirectory()) migrateLedger(from, to, stats.mtimeMs);
    else appendPrivately(to, recordsIn(from));
    if (fs.existsSync(to)) fs.utimesSync(to, stats.atime, stats.mtime);
    fs.rmSync(from, { recursive: true, force: true });
  }
  fs.rmSync(old, { recursive: true, force: true });
}

function migrateLedger(from: string, to: string, at: number): void {
  const hasher = openHasher();
  for (const name of fs.readdirSync(from)) {
    if (name.endsWith(".pending")) {
      const followUps = recordsIn<{ entries: LedgerEntry[] }>(path.join(from, name));
      const converted = followUps.map((each) => ({
        ...each,
        entries: each.entries.map((entry) => hashed(entry, hasher)),
      }));
      appendPrivately(path.join(to, name), converted);
      continue;
    }
    for (const record of recordsIn<LedgerEntry & { path: string }>(path.join(from, name))) {
      appendPrivately(recordsFile(to, record.path, hasher), [{ at, ...hashed(record, hasher) }]);
    }
  }
}
