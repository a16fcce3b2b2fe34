import { globVerdict } from "./globs.js";
import { packageJson } from "./package.js";

/** Whether a path, from its root and with forward slashes, may be neither read nor written. */
export type DenyTest = (path: string, root: string) => boolean;

/** The usual secret files, and then the globs of the `deny` setting. Case is ignored, as some file systems do. */
export function denyTest(globs: readonly string[] = []): (path: string) => boolean {
  const patterns = packageJson<Record<"secret" | "template", string[]>>("grammars", "secret-files.json");
  const endsIn = (names: string[]) => new RegExp(`(^|/)(${names.join("|")})$`, "i");
  const [secret, template] = [endsIn(patterns.secret), endsIn(patterns.template)];
  const decide = globVerdict(globs, { nocase: true });
  return (path) => decide(path) ?? (secret.test(path) && !template.test(path));
}
