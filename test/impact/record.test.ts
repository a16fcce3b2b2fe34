import { readdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { cacheFolder } from "../../src/workspace/folders.js";
import { sightline } from "../support/cli.js";
import { project, useUserSettings } from "../support/project.js";
import { FORMATS, recordable } from "../support/recording.js";
import { git, pathsOf, repository } from "../support/repository.js";

const testOf = (code, imports = '{ render } from "./formats.js"') =>
  `import { test } from "node:test";\nimport ${imports};\ntest("works", () => {\n  ${code};\n});\n`;
const [JSON_TEST, TEXT_TEST] = ["json.test.js", "text.test.js"];
const BOTH = [JSON_TEST, TEXT_TEST];
const FILES = {
  "package.json": '{ "type": "module" }',
  "formats.js": FORMATS,
  [JSON_TEST]: testOf('render("json", 1)'),
  [TEXT_TEST]: testOf('render("text", 1)'),
};

async function recorded(files = {}) {
  const repo = recordable({ ...FILES, ...files });
  expect((await repo.record()).skipped).toEqual([]);
  return repo;
}

test("a recorded run rules out a test that could reach the change but does not, until it is deleted", async () => {
  const repo = recordable(FILES);
  expect(await repo.tests("asJson")).toEqual(BOTH);
  expect(await repo.run()).toMatchObject({ code: 0, stdout: "recorded 2 test files\n" });
  expect(repo.git("status", "--porcelain", "--ignored")).toBe("");
  repo.replace("formats.js", "JSON.stringify(value)", "JSON.stringify([value])");
  expect(await repo.impact()).toMatchObject({
    tests: [{ path: JSON_TEST, via: [{ handle: 'test("works")' }, { handle: "render" }, { handle: "asJson" }] }],
    notes: expect.arrayContaining(["recorded runs rule out 1 test"]),
  });
  expect(await repo.record()).toEqual({ recorded: [JSON_TEST], kept: [TEXT_TEST], skipped: [] });
  expect(await repo.record(TEXT_TEST)).toEqual({ recorded: [TEXT_TEST], kept: [JSON_TEST], skipped: [] });
  await repo.run("--delete");
  expect(await repo.tests()).toEqual(BOTH);
});

test.each([
  ["a function that it runs", "formats.js", "return String(value)", "return asJson(value)"],
  ["a condition", "formats.js", 'format === "json"', 'format !== "xml"'],
  ["the test itself", TEXT_TEST, '"text"', '"json"'],
  ["a manifest", "package.json", "{", '{ "private": true,'],
])("a run no longer counts after a commit that changes %s", async (_, file, old, text) => {
  const repo = await recorded();
  repo.replace(file, old, text);
  repo.commit();
  expect(await repo.tests("asJson")).toEqual(BOTH);
});

test("a run no longer counts after a change of a constant or data file that the test reads", async () => {
  const repo = await recorded({
    "choice.js": 'export const CHOICE = "text";\n',
    "choice.txt": "text",
    [TEXT_TEST]: testOf("render(CHOICE, 1)", '{ render } from "./formats.js";\nimport { CHOICE } from "./choice.js"'),
    "data.test.js": testOf(
      'render(fs.readFileSync("choice.txt", "utf8"), 1)',
      '{ render } from "./formats.js";\nimport fs from "node:fs"',
    ),
  });
  repo.replace("choice.js", "text", "json");
  expect(await repo.tests("asJson")).toEqual(BOTH);
  repo.write({ "choice.txt": "json" });
  expect(await repo.tests("asJson")).toEqual(["data.test.js", ...BOTH]);
});

test("a run outlasts comments, moved lines and changes of code that it does not run", async () => {
  const repo = await recorded();
  repo.write({
    "formats.js": `// Formats.\n\n${FORMATS.replace("JSON.stringify(value)", "JSON.stringify(value, null)")}`,
  });
  repo.commit();
  expect(await repo.tests("asJson")).toEqual([JSON_TEST]);
});

test("a run of uncommitted code counts while that code stays, committed or not", async () => {
  const repo = recordable({ ...FILES, [TEXT_TEST]: FILES[JSON_TEST] });
  repo.write({ [TEXT_TEST]: FILES[TEXT_TEST] });
  await repo.record();
  expect(await repo.tests("asJson")).toEqual([JSON_TEST]);
  repo.git("stash");
  expect(await repo.tests("asJson")).toEqual(BOTH);
  repo.git("stash", "pop");
  repo.commit();
  expect(await repo.tests("asJson")).toEqual([JSON_TEST]);
});

test("a run adds a test that no code shows to reach the change", async () => {
  const repo = recordable({
    ...FILES,
    "hidden.test.js": `import { test } from "node:test";
test("works", () => eval(\`imp\${"ort"}("./for" + "mats.js").then((all) => all["ren" + "der"]("json", 1))\`));\n`,
  });
  expect(await repo.tests("asJson")).toEqual(BOTH);
  await repo.record();
  expect(await repo.tests("asJson")).toEqual(["hidden.test.js", JSON_TEST]);
});

test("a test that starts the program with its own environment stays selected", async () => {
  const repo = await recorded({
    "cli.js": 'import { render } from "./formats.js";\nconsole.log(render(process.argv[2], 1));\n',
    "cli.test.js": testOf(
      'render("text", execFileSync(process.execPath, ["cli.js", "json"], { env: { NODE_V8_COVERAGE: "" } }))',
      '{ render } from "./formats.js";\nimport { execFileSync } from "node:child_process"',
    ),
  });
  expect(await repo.tests("asJson")).toEqual(["cli.test.js", JSON_TEST]);
});

test("a test that fails or cannot be traced is named, and is selected by its code", async () => {
  const repo = recordable({
    ...FILES,
    "fails.test.js": testOf('missing(); render("json", 1)'),
    "ava.test.js":
      'import test from "ava";\nimport { render } from "./formats.js";\ntest("a", () => render("text"));\n',
  });
  expect((await repo.run()).stdout.trim().split("\n")).toEqual([
    "recorded 2 test files",
    "skipped ava.test.js, since ava cannot be traced",
    "skipped fails.test.js, since it fails: node --test fails.test.js",
  ]);
  expect(await repo.tests("asJson")).toEqual(["ava.test.js", "fails.test.js", JSON_TEST]);
});

test("a damaged recording, or one whose commit is gone, is left unused with a note, and can be made again", async () => {
  const repo = await recorded();
  const expectUnused = async (reason) => {
    const { tests, notes } = await repo.impact({ symbol: "asJson" });
    expect(pathsOf(tests).sort()).toEqual(BOTH);
    expect(notes).toContain(`the recorded runs were not used, since ${reason}`);
    expect((await repo.record()).recorded).toEqual(BOTH);
    expect(await repo.tests("asJson")).toEqual([JSON_TEST]);
  };
  const folder = path.join(cacheFolder(), "runs", "v1");
  for (const name of readdirSync(folder)) writeFileSync(path.join(folder, name), '{"baseline":');
  await expectUnused("their file is damaged");
  repo.git("commit", "--amend", "--message", "other");
  repo.git("reflog", "expire", "--expire=now", "--all");
  repo.git("prune");
  await expectUnused("their commit is gone");
});

test("nothing runs without trust, a commit, or a test at the path", async () => {
  const marker = testOf('fs.writeFileSync("ran", "")', 'fs from "node:fs"');
  const refusal = async (root, ...args) => {
    const { code, stderr } = await sightline(["record", ...args], { cwd: root });
    expect(code).not.toBe(0);
    expect(readdirSync(root)).not.toContain("ran");
    return stderr;
  };
  const [repo, bare] = [repository({ ...FILES, "a.test.js": marker }), project({ ...FILES, "a.test.js": marker })];
  expect(await refusal(repo.root)).toContain("needs trust");
  useUserSettings({ trust: [repo.root, bare.root] });
  expect(await refusal(repo.root, "formats.js")).toContain("No test file is in formats.js");
  expect(await refusal(repo.root, "--delete", "a.test.js")).toContain("--delete takes no paths");
  expect(await refusal(bare.root)).toContain("git repository");
  git(bare.root, "init");
  expect(await refusal(bare.root)).toContain("no commits");
});
