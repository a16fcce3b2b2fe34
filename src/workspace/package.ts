import { readFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

/** A path inside Sightline's own package. */
export function packagePath(...segments: string[]): string {
  return path.join(fileURLToPath(new URL("../..", import.meta.url)), ...segments);
}

/** One of the package's own JSON files. The tests check these against their schemas, so loading does not. */
export function packageJson<T>(...segments: string[]): T {
  return JSON.parse(readFileSync(packagePath(...segments), "utf8"));
}

export function packageVersion(): string {
  return packageJson<{ version: string }>("package.json").version;
}
