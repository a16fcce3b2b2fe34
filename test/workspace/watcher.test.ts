import { mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { Watcher } from "../../src/workspace/watcher.js";
import { scratchFolder, writeFiles } from "../support/project.js";

describe.each([
  ["with this system's events", process.platform],
  ["without events", "darwin"],
])("%s", (_, platform) => {
  async function watched(files) {
    const root = scratchFolder();
    writeFiles(root, files);
    const watcher = new Watcher([root], platform);
    onTestFinished(() => watcher.dispose());
    const heard = [];
    await watcher.subscribe((changes) =>
      heard.push(...changes.map(({ type, absolute }) => `${type} ${path.relative(root, absolute)}`)),
    );
    const drained = async () => {
      await watcher.drain();
      return heard.splice(0).sort();
    };
    return { root, drained, write: (changed) => writeFiles(root, changed) };
  }
  // A file that was just written may be reported as changed once more.
  const withoutChanged = (changes) => changes.filter((change) => !change.startsWith("changed"));

  test("every edit shows in the very next drain, even one that keeps the size", async () => {
    const { drained, write } = await watched({ "a.ts": "0" });
    for (let edit = 0; edit < 100; edit++) {
      write({ "a.ts": `${edit % 10}` });
      expect(await drained()).toEqual(["changed a.ts"]);
    }
  });

  test("folders that are made, moved and replaced are seen with their files, and stay watched", async () => {
    const { root, drained, write } = await watched({});
    write({ "a/b/c/new.ts": "" });
    expect(await drained()).toEqual(["created a/b/c/new.ts"]);
    renameSync(`${root}/a`, `${root}/z`);
    expect(await drained()).toEqual(["created z/b/c/new.ts", "deleted a/b/c/new.ts"]);
    rmSync(`${root}/z`, { recursive: true });
    write({ "z/b/c/other.ts": "" });
    expect(await drained()).toEqual(["created z/b/c/other.ts", "deleted z/b/c/new.ts"]);
    write({ "z/b/c/other.ts": "edited" });
    expect(await drained()).toEqual(["changed z/b/c/other.ts"]);
    rmSync(`${root}/z/b/c/other.ts`);
    write({ "z/b/c/other.ts/inner.ts": "" });
    expect(await drained()).toEqual(["created z/b/c/other.ts/inner.ts", "deleted z/b/c/other.ts"]);
  });

  test("a change is not lost behind more events than the kernel queues", async () => {
    const { root, drained, write } = await watched({ "0": "", "1": "", "deep/last.ts": "" });
    for (let edit = 0; edit < 17_000; edit++) writeFileSync(`${root}/${edit % 2}`, "x", { flag: "a" });
    write({ "deep/last.ts": "edited" });
    expect(await drained()).toContain("changed deep/last.ts");
  });

  test("history, the depths of dependencies and what links lead to are left out", async () => {
    const { root, drained, write } = await watched({});
    const outside = scratchFolder();
    mkdirSync(`${outside}/inner`);
    writeFiles(outside, { "inner/secret.ts": "" });
    symlinkSync(outside, `${root}/link`);
    write({ ".git/HEAD": "", "node_modules/.package-lock.json": "", "node_modules/a/index.js": "" });
    expect(withoutChanged(await drained())).toEqual([
      "created link",
      "created node_modules/.package-lock.json",
      "created node_modules/a",
    ]);
  });
});
