import { symlinkSync } from "node:fs";
import path from "node:path";
import { sightline } from "./cli.js";
import { useUserSettings } from "./project.js";
import { pathsOf, repository } from "./repository.js";

/** A trusted repository whose tests can be recorded. `modules` is a `node_modules` with its test runner. */
export function recordable(files, modules?) {
  const repo = repository({ ".gitignore": "node_modules\n__pycache__\n.*cache\n", ...files });
  if (modules) symlinkSync(modules, path.join(repo.root, "node_modules"));
  useUserSettings({ trust: [repo.root] });
  // A runner that finds these takes itself for a part of this one.
  const env = Object.fromEntries(Object.keys(process.env).flatMap((name) => (/^VITEST/.test(name) ? [[name]] : [])));
  const run = (...args) => sightline(["record", ...args], { cwd: repo.root, env });
  return Object.assign(repo, {
    run,
    record: async (...paths) => JSON.parse((await run("--format", "json", ...paths)).stdout),
    tests: async (symbol?) => pathsOf((await repo.impact({ symbol })).tests).sort(),
  });
}

/** Each test reaches both formats through `render`, and runs one. */
export const FORMATS = `export function render(format, value) {
  return format === "json" ? asJson(value) : asText(value);
}
function asJson(value) {
  return JSON.stringify(value);
}
function asText(value) {
  return String(value);
}
`;
