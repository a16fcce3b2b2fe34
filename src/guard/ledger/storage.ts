// The files that ledgers are kept in. docs/gates.md describes the format.
import { fs, path } from "../../workspace/builtins.js";
import { cacheFolder } from "../../workspace/folders.js";
import { Hasher } from "./fingerprint.js";

const KEPT_MS = 7 * 24 * 60 * 60 * 1000;
const KEY = "key";

export const gatesFolder = (format = "v2") => path.join(cacheFolder(), "gates", format);

/** Appends with a single write, so that concurrent hooks lose nothing. */
export function appendPrivately(file: string, records: readonly object[]): void {
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  // The newline comes first, to separate these records from a partial one left by a killed hook.
  fs.appendFileSync(file, records.map((record) => `\n${JSON.stringify(record)}`).join(""), { mode: 0o600 });
}

export function recordsIn<T>(file: string): T[] {
  if (!fs.existsSync(file)) return [];
  return fs
    .readFileSync(file, "utf8")
    .split("\n")
    .filter(Boolean)
    .flatMap((line) => {
      try {
        return [JSON.parse(line)];
      } catch (error) {
        if (error instanceof SyntaxError) return [];
        throw error;
      }
    });
}

/** Uses the user's key, created on first use. If several processes append one at once, the first wins. */
export function openHasher(): Hasher {
  const file = path.join(gatesFolder(), KEY);
  const stored = () => recordsIn<{ key: string }>(file)[0]?.key;
  if (!stored())
    appendPrivately(file, [{ key: process.getBuiltinModule("node:crypto").randomBytes(24).toString("base64") }]);
  return new Hasher(stored() ?? "");
}

/** Removes the ledgers and trace logs that have not been written for a week. */
export function removeExpiredFiles(): void {
  const folder = gatesFolder();
  for (const name of fs.existsSync(folder) ? fs.readdirSync(folder) : []) {
    const stats = fs.statSync(path.join(folder, name), { throwIfNoEntry: false });
    const hasExpired = name !== KEY && stats && Date.now() - stats.mtimeMs > KEPT_MS;
    if (hasExpired) fs.rmSync(path.join(folder, name), { recursive: true, force: true });
  }
}
