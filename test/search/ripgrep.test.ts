import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { findFiles, findText, listFiles } from "../../src/search/ripgrep.js";
import { Workspace } from "../../src/workspace/workspace.js";
import { project, scratchFolder, writeFiles } from "../support/project.js";

function searchable(files, folder = ".") {
  const { root } = project(files);
  const workspace = new Workspace([path.join(root, folder)]);
  const find = (pattern, query = {}, page = {}) => findText(workspace, { pattern, ...query }, page);
  return {
    root,
    workspace,
    find,
    list: async (scope?) => (await listFiles(workspace, scope)).files,
    places: async (...args) => (await find(...args)).matches.map((match) => `${match.path}:${match.line}`),
  };
}

const needles = (...names) => Object.fromEntries(names.map((name) => [name, "needle\n"]));

test("obeys .gitignore outside git, takes in dotfiles and submodules, and leaves out worktrees", async () => {
  const { list, places } = searchable({
    ...needles(
      "b.ts",
      "a/z.ts",
      ".github/ci.yml",
      "dist/out.js",
      "trees/fix/b.ts",
      "lib/c.ts",
      "lib/.git2",
      "x/.git/HEAD",
    ),
    ".gitignore": "dist/\n",
    "trees/fix/.git": "gitdir: /repo/.git/worktrees/fix\n",
    "lib/.git": "gitdir: ../.git/modules/lib\n",
  });
  expect(await list()).toEqual([".github/ci.yml", ".gitignore", "a/z.ts", "b.ts", "lib/.git2", "lib/c.ts"]);
  expect(await places("needle", { paths: ["dist/out.js", "trees"] })).toEqual(["dist/out.js:1"]);
  expect(await places("needle", { paths: ["trees/fix", "dist"] })).toEqual(["dist/out.js:1", "trees/fix/b.ts:1"]);
});

test("ignore files above a checkout do not reach into it", async () => {
  const { list } = searchable({ ".gitignore": "*\n", "repo/.git/HEAD": "", "repo/a.ts": "" }, "repo");
  expect(await list()).toEqual(["a.ts"]);
});

test("anchored ignore rules hold under each of several folders, and overlaps count once", async () => {
  const { places } = searchable({ ...needles("a/gen/x", "a/y", "b/gen/x", "b/y"), ".gitignore": "/a/gen\nb/gen/x\n" });
  expect(await places("needle", { paths: ["b", "a", "a/y", "."] })).toEqual(["a/y:1", "b/y:1"]);
});

test("the ignore and include settings override .gitignore", async () => {
  const { list } = searchable({
    ...needles("a.ts", "a.snap", "docs/a.md", "src/docs/a.md", "gen/a/b.ts", "gen/b.snap", "one.log", "two.log"),
    ".gitignore": "gen/**\n*.log\n",
    ".sightline.json": JSON.stringify({
      ignore: ["*.snap", "./docs", ".*"],
      include: ["gen", "one.log", "absent", ".."],
    }),
  });
  expect(await list()).toEqual(["a.ts", "gen/a/b.ts", "one.log", "src/docs/a.md"]);
  expect(await list({ paths: ["gen/a"] })).toEqual(["gen/a/b.ts"]);
  expect(await list({ accept: (name) => name.endsWith(".log") })).toEqual(["one.log"]);
});

test("pages through 50,000 matches in a stable order", async () => {
  const files = Object.fromEntries(["c", "a", "e", "b", "d"].map((name) => [name, "needle\n".repeat(10_000)]));
  const { workspace, find, places } = searchable(files);
  expect(await find("needle", {}, { limit: 1 })).toMatchObject({ total: 50_000, matches: [{ path: "a", line: 1 }] });
  expect(await places("needle", {}, { offset: 19_999, limit: 3 })).toEqual(["b:10000", "c:1", "c:2"]);
  expect(await places("needle", {}, { offset: 50_000, limit: 3 })).toEqual([]);
  expect((await findFiles(workspace, { pattern: "needle" })).files[4]).toMatchObject({ path: "e", lines: 10_000 });
});

const CLEAN = "needle\n😀 é needle\n";
test.each([
  ["LF", Buffer.from(CLEAN)],
  ["CRLF", Buffer.from(CLEAN.replaceAll("\n", "\r\n"))],
  ["a UTF-8 BOM", Buffer.from(`\ufeff${CLEAN}`)],
  ["UTF-16LE", Buffer.from(`\ufeff${CLEAN.replaceAll("\n", "\r\n")}`, "utf16le")],
  ["UTF-16BE", Buffer.from(`\ufeff${CLEAN}`, "utf16le").swap16()],
])("a file saved with %s gives the clean file's matches", async (_, bytes) => {
  const { find } = searchable({ "a.ts": bytes });
  for (const pattern of ["^needle$|needle$", "(?<!x)needle$"]) {
    expect((await find(pattern, { regex: true })).matches).toEqual([
      { path: "a.ts", line: 1, column: 1, text: "needle" },
      { path: "a.ts", line: 2, column: 6, text: "😀 é needle" },
    ]);
  }
});

test("patterns and paths stay text", async () => {
  const names = ["-", "--help", "app/[id]/my page #1%.tsx", "line\nbreak:1:.ts"];
  const patterns = ["--version", "=> $(x) `y`", "a.*(", "-e"];
  const { list, places } = searchable(Object.fromEntries(names.map((name) => [name, patterns.join("\n")])));
  expect(await list()).toEqual(names);
  for (const [at, pattern] of patterns.entries()) {
    expect(await places(pattern)).toEqual(names.map((name) => `${name}:${at + 1}`));
    expect(await places(pattern, { paths: [names[at]] })).toEqual([`${names[at]}:${at + 1}`]);
  }
});

test("matches whole words, either case, and any of several patterns", async () => {
  const { places } = searchable({ a: "run\nrunner\nRUN\nstop\n" });
  expect(await places(["run", "stop"], { wholeWord: true })).toEqual(["a:1", "a:4"]);
  expect(await places("run", { ignoreCase: true })).toEqual(["a:1", "a:2", "a:3"]);
});

test("says what it skips, and never reads the outside", async () => {
  const outside = scratchFolder();
  writeFiles(outside, needles("secret.ts"));
  const { root, workspace, find } = searchable({
    ".sightline.json": '{ "limits": { "fileBytes": 500 }, "ignore": ["ignored"] }',
    "stray.ts": `"\0"${" ".repeat(200)}\nneedle\n`,
    "big.ts": "needle\n".repeat(100),
    "big.png": Buffer.alloc(501),
    "small.bin": Buffer.from("\0\0needle"),
  });
  symlinkSync(outside, path.join(root, "out"));
  symlinkSync(outside, path.join(root, "ignored"));
  symlinkSync("gone.ts", path.join(root, "dangling.ts"));
  symlinkSync("stray.ts", path.join(root, "alias.ts"));
  execFileSync("mkfifo", [path.join(root, "pipe")]);
  const omissions = {
    gaps: ["skipped 1 file over 500 bytes (limits.fileBytes): big.ts"],
    remarks: [
      'skipped 1 path under the "ignore" setting: ignored',
      "skipped 2 links leading nowhere or outside the workspace: dangling.ts, out",
    ],
  };
  expect(await find("needle")).toMatchObject({ total: 1, matches: [{ path: "stray.ts", line: 2 }], ...omissions });
  expect(await listFiles(workspace)).toMatchObject({
    files: [".sightline.json", "small.bin", "stray.ts"],
    ...omissions,
  });
  expect((await find("needle", { paths: ["big.ts", "pipe"] })).gaps).toEqual([
    "skipped: big.ts has 700 bytes, over the limit of 500 (limits.fileBytes)",
    "skipped: pipe is not a regular file",
  ]);
  await expect(find("needle", { paths: ["out"] })).rejects.toThrow("leads outside the workspace");
});

test("searches every root, and shows the further ones by their absolute paths", async () => {
  const [first, second] = [project(needles("a")).root, project(needles("b")).root];
  expect((await listFiles(new Workspace([first, second]))).files).toEqual([`${second}/b`, "a"]);
});

test("takes no options from the user's ripgrep config", async () => {
  const { root, places } = searchable({ a: "Needle\nneedle\n", config: "--ignore-case\n" });
  vi.stubEnv("RIPGREP_CONFIG_PATH", path.join(root, "config"));
  onTestFinished(() => vi.unstubAllEnvs());
  expect(await places("needle")).toEqual(["a:2"]);
});

test("a bad pattern or glob is refused with its cause", async () => {
  const { find } = searchable(needles("a"));
  await expect(find("a(", { regex: true })).rejects.toThrow("ripgrep takes: unclosed group. Correct it");
  await expect(find("a\nb")).rejects.toThrow("holds a line break");
  const { list } = searchable({ ".sightline.json": '{ "ignore": ["a{"] }' });
  await expect(list()).rejects.toThrow(/glob 'a\{'.*"ignore" setting/);
});
