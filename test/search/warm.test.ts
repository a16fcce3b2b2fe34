import { execFileSync } from "node:child_process";
import { rmSync, symlinkSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { findText, listFiles } from "../../src/search/ripgrep.js";
import { targetsOf } from "../../src/search/scope.js";
import { SearchCache } from "../../src/search/search-cache.js";
import { Workspace } from "../../src/workspace/workspace.js";
import { project, scratchFolder } from "../support/project.js";

async function watched(files) {
  const { root, engine, write } = project({ ".sightline.json": '{ "limits": { "fileBytes": 500 } }', ...files });
  await engine.workspace.watcher.subscribe(() => {});
  return { root, write, workspace: engine.workspace };
}

const answersOf = async (workspace) => [await listFiles(workspace), await findText(workspace, { pattern: "needle" })];

test("a warm listing and search give what cold ones do, after each kind of change", async () => {
  const { root, write, workspace } = await watched({ "a.ts": "needle\n", "b.ts": "", "gen/c.ts": "needle\n" });
  const git = (...args) => execFileSync("git", args, { cwd: root, stdio: "ignore" });
  const at = (name) => path.join(root, name);
  const changes = [
    () => write({ "b.ts": "needle\n" }),
    () => write({ "deep/er/d.ts": "needle\n" }),
    () => rmSync(at("a.ts")),
    () => write({ "b.ts": "needle\n".repeat(100) }),
    () => write({ "b.ts": "needle\n" }),
    () => write({ ".gitignore": "gen/\n" }),
    () => write({ ".gitignore": "gen/\ndeep/\n" }),
    () => [git("init"), git("add", "--force", "gen/c.ts")],
    () => write({ ".git/info/exclude": "b.ts\n" }),
    () => symlinkSync("gone.ts", at("link.ts")),
    () => [rmSync(at("link.ts")), write({ "link.ts": "needle\n" })],
    () => write({ "node_modules/lib/src/e.js": "" }),
    () => write({ "node_modules/lib/src/e.js": "needle\n" }),
    () => write({ "node_modules/lib/src/f.js": "needle\n" }),
  ];
  let before = await answersOf(workspace);
  for (const change of changes) {
    change();
    const warm = await answersOf(workspace);
    expect(warm, String(change)).toEqual(await answersOf(new Workspace([root])));
    expect(warm, String(change)).not.toEqual(before);
    before = warm;
  }
});

test("an ordinary edit keeps the list of files", async () => {
  const { write, workspace } = await watched({ "a.ts": "" });
  const inventory = () => SearchCache.of(workspace).inventory(targetsOf(workspace, {}).folders[0]);
  const first = await inventory();
  write({ "a.ts": "edited" });
  expect(await inventory()).toBe(first);
  write({ "b.ts": "" });
  expect(await inventory()).not.toBe(first);
});

test("notes a link in a folder with no file, but none that an ignore file names", async () => {
  const { root, write, workspace } = await watched({ ".gitignore": "# output\n/bazel-*\nbuild/\n", "build/a": "" });
  write({ "packages/.gitignore": ".*\nmine\n" });
  const outside = scratchFolder();
  for (const name of ["bazel-bin", "build/out", "packages/mine", "packages/shared"]) {
    symlinkSync(outside, path.join(root, name));
  }
  expect((await listFiles(workspace)).remarks).toEqual([
    "skipped 1 link leading nowhere or outside the workspace: packages/shared",
  ]);
});
