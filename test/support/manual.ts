import { execFileSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { packagePath } from "../../src/workspace/package.js";
import { project } from "./project.js";

/** A page of the manual, by its path from the project's root. */
export const page = (name) => readFileSync(packagePath(name), "utf8");

/** The text of each of a page's code blocks in one language. */
export const codeBlocks = (text, language) =>
  [...text.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms"))].map(([, code]) => code);

export const shellWords = (line) =>
  execFileSync("sh", ["-c", `printf '%s\\0' ${line}`], { encoding: "utf8" })
    .split("\0")
    .slice(0, -1);

export const EXAMPLE = packagePath("fixtures/stale-callback");

/** A checkout that holds the manual's example alone. */
export function exampleProject() {
  const workspace = project({ ".git": "" });
  cpSync(EXAMPLE, workspace.root, { recursive: true });
  return workspace;
}
