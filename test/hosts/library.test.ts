import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import * as library from "../../src/hosts/library.js";
import { packagePath } from "../../src/workspace/package.js";
import { project } from "../support/project.js";

test("the manual's example runs, by the package's name, and lets the process end", () => {
  const [, example] = /```js\n(.*?)```/s.exec(readFileSync(packagePath("docs/library.md"), "utf8"));
  const { root } = project({
    "example.mjs": example,
    "src/a.ts": "export function idle() {\n  setTimeout(stop, 5);\n}\n",
  });
  mkdirSync(path.join(root, "node_modules"));
  symlinkSync(packagePath(), path.join(root, "node_modules/sightline"));
  expect(execFileSync(process.execPath, ["example.mjs"], { cwd: root, encoding: "utf8" })).toContain(
    "src/a.ts:1-3 idle",
  );
});

test("exports what the manual lists, and refuses clearly", async () => {
  expect(Object.keys(library).sort()).toEqual(["Sightline", "SightlineError", "listTools"]);
  expect(library.listTools().map(({ name }) => name)).toContain("text_search");
  expect(() => new library.Sightline({ roots: [] })).toThrow("No root is given");
  const sightline = new library.Sightline({ roots: [project({ "a.txt": "a" }).root] });
  await expect(sightline.call("text_search")).rejects.toMatchObject({ code: "bad-argument" });
  const cancelled = expect(sightline.call("text_search", { pattern: "a" })).rejects.toThrow("shutting down");
  await sightline.dispose();
  await cancelled;
  await expect(sightline.call("text_search", { pattern: "a" })).rejects.toThrow("shutting down");
});
