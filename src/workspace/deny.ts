import { lastMatchingGlob } from "./globs.js";
import { packageJson } from "./package.js";

/** Whether a path (relative to `root`, with forward slashes) may be neither read nor written. */
export type DenyTest = (path: string, root: string) => boolean;

/** Matches the usual secret files, unless a `deny` glob decides otherwise. Ignores case, as some file systems do. */
export function denyTest(globs: readonly string[] = []): (path: string) => boolean {
  const patterns = packageJson<Record<"secret" | "template", string[]>>("grammars", "secret-files.json");
  const endsIn = (names: string[]) => new RegExp(`(^|/)(${names.join("|")})$`, "i");
  const [secret, template] = [endsIn(patterns.secret), endsIn(patterns.template)];
  const decide = lastMatchingGlob(globs, { nocase: true });
  return (path) => decide(path) ?? (secret.test(path) && !template.test(path));
}
