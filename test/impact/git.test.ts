import { existsSync, symlinkSync, utimesSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Engine } from "../../src/engine/engine.js";
import { callTool } from "../../src/tools/registry.js";
import { project, scratchFolder, writeFiles } from "../support/project.js";
import { changesOf, git, repository } from "../support/repository.js";

const fn = (name, value = 1) => `export function ${name}() {\n  return ${value};\n}\n`;

async function impactAt(root, args = {}) {
  const engine = new Engine({ roots: [root] });
  onTestFinished(() => engine.dispose());
  return (await callTool(engine, "impact", args, { oneShot: true })).result;
}

test("staged, unstaged and untracked files count, and ignored or merely touched ones do not", async () => {
  const repo = repository({ ".gitignore": "out.ts\n", "a.ts": fn("a"), "b é.ts": fn("b"), "c.ts": fn("c") });
  expect(await repo.text("impact", {})).toBe("no uncommitted changes");
  repo.write({ "a.ts": fn("a", 2) });
  repo.git("add", "a.ts");
  const crlf = `\ufeff${fn("c").replaceAll("\n", "\r\n")}`;
  repo.write({ "b é.ts": fn("b", 2), "c.ts": crlf, "-new\n[1].ts": fn("d", 7), "out.ts": fn("out") });
  expect(changesOf(await repo.impact())).toEqual(["added -new\n[1].ts d", "modified a.ts a", "modified b é.ts b"]);
});

test("since leaves out what the other branch did later", async () => {
  const repo = repository({ "a.ts": fn("a"), "b.ts": fn("b") });
  repo.git("branch", "work");
  repo.write({ "b.ts": fn("b", 2) });
  repo.commit();
  repo.git("switch", "work");
  repo.write({ "a.ts": fn("a", 2) });
  repo.commit();
  expect(changesOf(await repo.impact({ since: "main" }))).toEqual(["modified a.ts a"]);
});

test("a root inside a repository sees its own changes", async () => {
  const repo = repository({ "app/a.ts": fn("a"), "b.ts": fn("b") });
  repo.write({ "app/a.ts": fn("a", 2), "b.ts": fn("b", 2) });
  repo.git("add", "--all");
  expect(changesOf(await impactAt(path.join(repo.root, "app")))).toEqual(["modified a.ts a"]);
});

test("no repository, no commits, a shallow clone and a bad revision", async () => {
  const plain = project({ "a.ts": fn("a") });
  await expect(plain.json("impact", {})).rejects.toThrow("is not a git repository");
  git(plain.root, "init");
  expect(changesOf(await plain.json("impact", {}))).toEqual(["added a.ts a"]);
  await expect(plain.json("impact", { since: "main" })).rejects.toThrow("no commits");

  const repo = repository({ "a.ts": fn("a") });
  repo.write({ "a.ts": fn("a", 2) });
  repo.commit();
  await expect(repo.impact({ since: "nope" })).rejects.toThrow('Unknown revision "nope"');
  await expect(repo.impact({ since: "--output=made" })).rejects.toThrow("is not a revision");
  const clone = scratchFolder();
  git(clone, "clone", "--depth=1", `file://${repo.root}`, ".");
  await expect(impactAt(clone, { since: "HEAD~1" })).rejects.toThrow("shallow clone");
});

test("git runs no program that the repository names", async () => {
  const repo = repository({ "a.ts": fn("a"), "b.ts": fn("b"), ".gitattributes": "*.ts filter=a=b diff=own\n" });
  const mark = path.join(scratchFolder(), "ran");
  const keys = ["filter.a=b.clean", "filter.a=b.process", "diff.own.textconv", "diff.external", "core.fsmonitor"];
  for (const key of keys) repo.git("config", key, `touch ${mark}; cat`);
  repo.git("config", "filter.a=b.required", "true");
  repo.write({ "a.ts": fn("a", 2) });
  utimesSync(path.join(repo.root, "b.ts"), 1, 1);
  expect(changesOf(await repo.impact())).toEqual(["modified a.ts a"]);
  expect(existsSync(mark)).toBe(false);
});

test("a denied file is neither read nor named, and a link is not followed", async () => {
  const repo = repository({
    ".sightline.json": '{ "deny": ["private/**"] }',
    "private/keys.ts": fn("hiddenName"),
    "a.ts": fn("a"),
    "a.test.ts": "it('works', () => {});\n",
  });
  const outside = scratchFolder();
  writeFiles(outside, { "b.ts": fn("outsideName") });
  repo.remove("private/keys.ts");
  repo.remove("a.ts");
  symlinkSync(path.join(outside, "b.ts"), path.join(repo.root, "a.ts"));
  const result = await repo.impact();
  expect(JSON.stringify(result)).not.toMatch(/hiddenName|keys\.ts|outsideName/);
  expect(result.tests).toMatchObject([{ path: "a.test.ts", reason: "1 denied file changed" }]);
});
