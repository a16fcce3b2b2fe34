import { execFileSync } from "node:child_process";
import { rgPath } from "@vscode/ripgrep";

/** The TypeScript and JavaScript files of a tree, as paths from its root. */
export function sourcesIn(root) {
  const listing = execFileSync(rgPath, ["--files", "--sort=path", "--type=ts", "--type=js"], { cwd: root });
  return String(listing).trimEnd().split("\n");
}
