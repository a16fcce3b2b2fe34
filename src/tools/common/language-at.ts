import path from "node:path";
import type { Call } from "../../engine/call.js";
import type { Language } from "../../languages/language.js";

/** A file's language. Reads the file only if it has no extension, to look for a shebang. */
export function languageAt({ engine: { languages }, snapshot }: Call, file: string): Language | undefined {
  const byName = languages.forPath(file);
  if (byName || path.extname(file) !== "") return byName;
  const source = snapshot.tryRead(file);
  return source.ok ? languages.of(source.value) : undefined;
}
