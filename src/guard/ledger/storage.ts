// The files that ledgers are kept in. docs/gates.md describes the format.
import { fs, path } from "../../workspace/builtins.js";
import { cacheFolder } from "../../workspace/folders.js";
import { Hasher } from "./fingerprint.js";

const KEPT_MS = 7 * 24 * 60 * 60 * 1000;
const KEY = "key";

export const gatesFolder = (format = "v2") => path.join(cacheFolder(), "gates", format);

/** One write at the end of a file, so that hooks that run at once lose nothing. */
export function appendPrivately(file: string, records: readonly object[]): void {
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  // The newline comes first, to part these records from one that a killed hook left unfinished.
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

/** With the user's key, which is made on first use. Of several that are appended at once, the first holds. */
export function openHasher(): Hasher {
  const file = path.join(gatesFolder(), KEY);
  const stored = () => recordsIn<{ key: string }>(file)[0]?.key;
  if (!stored())
    appendPrivately(file, [{ key: process.getBuiltinModule("node:crypto").randomBytes(24).toString("base64") }]);
  return new Hasher(stored() ?? "");
}

/** Removes the ledgers and trace logs that were last written a week ago. */
export function removeExpiredFiles(): void {
  const folder = gatesFolder();
  for (const name of fs.existsSync(folder) ? fs.readdirSync(folder) : []) {
    const stats = fs.statSync(path.join(folder, name), { throwIfNoEntry: false });
    const hasExpired = name !== KEY && stats && Date.now() - stats.mtimeMs > KEPT_MS;
    if (hasExpired) fs.rmSync(path.join(folder, name), { recursive: true, force: true });
  }
}
