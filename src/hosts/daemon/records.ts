// The running daemons, each known by a file in the cache that only its user can read.
import { systemCodeOf } from "../../model/errors.js";
import { fs, path } from "../../workspace/builtins.js";
import { cacheFolder } from "../../workspace/folders.js";

/** A new daemon retires the least recently used of those beyond this number. */
export const MOST_DAEMONS = 4;
const IN_USE_MS = 2 * 60_000;

export interface DaemonRecord {
  pid: number;
  roots: string[];
  socket: string;
  /** Proves that a client could read this record. A Windows pipe has no other guard. */
  token: string;
}

export const recordsFolder = (): string => path.join(cacheFolder(), "engines");
export const recordFile = (key: string): string => path.join(recordsFolder(), `${key}.json`);

/** Undefined where there is none, or where a crash left half of one. */
export function readRecord(file: string): DaemonRecord | undefined {
  try {
    return JSON.parse(fs.readFileSync(file, "utf8"));
  } catch (error) {
    if (error instanceof SyntaxError || systemCodeOf(error)) return undefined;
    throw error;
  }
}

export function writeRecord(file: string, record: DaemonRecord): void {
  const draft = `${file}.${record.pid}`;
  fs.writeFileSync(draft, JSON.stringify(record), { mode: 0o600 });
  fs.renameSync(draft, file);
}

/** Removes a record and its socket's folder. A newer daemon's record under the same name stays. */
export function removeRecord(file: string, { token, socket }: DaemonRecord): void {
  if (readRecord(file)?.token === token) fs.rmSync(file, { force: true });
  if (process.platform === "win32") return;
  try {
    fs.rmSync(socket, { force: true });
    fs.rmdirSync(path.dirname(socket));
  } catch (error) {
    // The system or another process has cleaned up first.
    if (!systemCodeOf(error)) throw error;
  }
}

/** A daemon in use is never evicted, or five busy projects would end each other's engines on every call. */
export function hasRoomForDaemon(): boolean {
  return allRecords().filter(({ usedAt }) => Math.abs(Date.now() - usedAt) < IN_USE_MS).length < MOST_DAEMONS;
}

/** The most recently used comes first. */
export function allRecords(): { file: string; record: DaemonRecord; usedAt: number }[] {
  const folder = recordsFolder();
  const names = fs.existsSync(folder) ? fs.readdirSync(folder).filter((name) => name.endsWith(".json")) : [];
  return names
    .flatMap((name) => {
      const file = path.join(folder, name);
      const record = readRecord(file);
      return record ? [{ file, record, usedAt: fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0 }] : [];
    })
    .sort((a, b) => b.usedAt - a.usedAt);
}
