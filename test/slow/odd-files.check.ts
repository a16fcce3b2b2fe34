// However a file is named, saved, reached or changed, every tool answers as it does for a plain one.
import { execSync } from "node:child_process";
import { rmSync, symlinkSync, truncateSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { Engine } from "../../src/engine/engine.js";
import { callTool, TOOLS } from "../../src/tools/registry.js";
import { project, scratchFolder } from "../support/project.js";
import { answersAbout, mapValues, questionsAbout, SOURCE, usePatience } from "../whole/every-tool.js";

const PLAIN = "plain.ts";

const NAMES = [
  "app/[id]/my page #1%.ts",
  "-rf/--help.ts",
  "naïve/文件 🙂.ts",
  `it's "100%_done"; drop table files; --.ts`,
  "!{a,b}/*?$HOME`x`.ts",
  "a%20b:12:3.ts",
  ".hidden/(group)/@scope+x.ts",
];

const SAVED_AS = {
  CRLF: SOURCE.replaceAll("\n", "\r\n"),
  "a BOM": `\ufeff${SOURCE}`,
  "UTF-16LE": Buffer.from(`\ufeff${SOURCE.replaceAll("\n", "\r\n")}`, "utf16le"),
  "UTF-16BE": Buffer.from(`\ufeff${SOURCE}`, "utf16le").swap16(),
  "no final newline": SOURCE.trimEnd(),
};

/** Each tool's result, as it would be if the file had the plain name. */
async function resultsAbout(workspace, name) {
  const spelled = JSON.stringify(name).slice(1, -1);
  return mapValues(await answersAbout(workspace, name), ({ result, text }) =>
    JSON.parse(JSON.stringify(result ?? text).replaceAll(spelled, PLAIN)),
  );
}

async function plainProject(files = {}) {
  usePatience();
  const workspace = project({
    ...files,
    [PLAIN]: SOURCE,
    "package.json": "{}",
    "other.test.ts": 'test("a", () => {});\n',
  });
  await workspace.json("workspace_index", { action: "build" });
  return { workspace, plain: await resultsAbout(workspace, PLAIN) };
}

test("the questions reach every tool that takes a path", () => {
  const withPaths = TOOLS.filter(({ parameters: { properties } }) => properties.path ?? properties.paths);
  expect(new Set(questionsAbout(PLAIN).map(([tool]) => tool))).toEqual(new Set(withPaths.map(({ name }) => name)));
});

test("a file's name, its encoding and a link to the root change no answer", async () => {
  const { workspace, plain } = await plainProject();
  for (const [question, { result, text }] of Object.entries(await answersAbout(workspace, PLAIN))) {
    expect({ question, status: result?.status, text }).toMatchObject({
      status: "complete",
      text: expect.stringContaining("later"),
    });
  }
  for (const [way, bytes] of Object.entries(SAVED_AS)) {
    workspace.write({ [PLAIN]: bytes });
    expect.soft(await resultsAbout(workspace, PLAIN), way).toEqual(plain);
  }
  rmSync(path.join(workspace.root, PLAIN));
  for (const name of NAMES) {
    workspace.write({ [name]: SOURCE });
    expect.soft(await resultsAbout(workspace, name), name).toEqual(plain);
    rmSync(path.join(workspace.root, name));
  }
  workspace.write({ [PLAIN]: SOURCE });
  const link = path.join(scratchFolder(), "link");
  symlinkSync(workspace.root, link);
  const engine = new Engine({ roots: [link] });
  await callTool(engine, "workspace_index", { action: "build" });
  const linked = await resultsAbout({ engine }, path.join(link, PLAIN)).finally(() => engine.dispose());
  expect(linked).toEqual(plain);
});

test("lines that end in CR alone change no answer but that of a text search", async () => {
  const { workspace, plain } = await plainProject();
  workspace.write({ [PLAIN]: SOURCE.replaceAll("\n", "\r") });
  expect({ ...(await resultsAbout(workspace, PLAIN)), text_search: plain.text_search }).toEqual(plain);
});

test("in a file whose lines end in CR alone, a text search gives every match on its own line", async () => {
  const workspace = project({ "a.txt": "one\rtwo\rtwo\r" });
  expect(await workspace.json("text_search", { pattern: "two" })).toMatchObject({
    notes: [],
    hits: [
      { line: 2, context: "two" },
      { line: 3, context: "two" },
    ],
  });
});

test("a file that is ignored, or in another worktree, answers when it is named and stays out otherwise", async () => {
  usePatience();
  const hidden = ["out/a.ts", "tree/a.ts"];
  const workspace = project({
    ...Object.fromEntries([PLAIN, ...hidden].map((name) => [name, SOURCE])),
    ".gitignore": "out/\n",
    "tree/.git": "gitdir: /repo/.git/worktrees/tree\n",
  });
  for (const name of hidden) {
    for (const [question, { refusal, text }] of Object.entries(await answersAbout(workspace, name))) {
      expect.soft(refusal ?? text, `${question} of ${name}`).toMatch(/later/);
      expect.soft(text, `${question} of ${name}`).not.toMatch(/^no /i);
    }
  }
  for (const [question, { text }] of Object.entries(await answersAbout(workspace, "."))) {
    expect.soft(text, question).not.toMatch(/(out|tree)\/a\.ts/);
  }
});

test("a file of 200 MB is refused by name, and noted among others", async () => {
  usePatience();
  const workspace = project({ [PLAIN]: SOURCE, "huge.ts": SOURCE.repeat(100) });
  truncateSync(path.join(workspace.root, "huge.ts"), 200_000_000);
  for (const [question, { text }] of Object.entries(await answersAbout(workspace, "huge.ts"))) {
    expect.soft(text, question).toContain("limits.fileBytes");
  }
  for (const [question, { result, text }] of Object.entries(await answersAbout(workspace, "."))) {
    if (result) expect.soft(text, question).toMatch(/plain\.ts[\s\S]*limits\.fileBytes/);
  }
});

test("what a shell command does shows in the very next answer of every tool", async () => {
  const { workspace, plain } = await plainProject();
  const shell = (command) => execSync(command, { cwd: workspace.root });
  shell("cp plain.ts kept && sed s/later/other/g kept > plain.ts");
  for (const [question, { result }] of Object.entries(await answersAbout(workspace, PLAIN))) {
    expect.soft(JSON.stringify(result ?? ""), question).not.toMatch(/later\((run|\(\))/);
  }
  shell("mkdir lib && mv kept lib/moved.ts && rm plain.ts");
  expect.soft(await resultsAbout(workspace, "lib/moved.ts")).toEqual(plain);
  for (const [question, { refusal }] of Object.entries(await answersAbout(workspace, PLAIN))) {
    expect.soft(refusal, question).toBe("not-found");
  }
});

test("a branch switch shows in the very next answer of every tool", async () => {
  const { workspace, plain } = await plainProject();
  const git = (command) =>
    execSync(`git -c user.name=test -c user.email=test@example.test ${command}`, {
      cwd: workspace.root,
      stdio: "pipe",
    });
  for (const command of ["init -b first", "add -A", "commit -m first", "checkout -b second"]) git(command);
  workspace.write({ [PLAIN]: `\n\n${SOURCE}` });
  git("commit -am second");
  for (const [question, result] of Object.entries(await resultsAbout(workspace, PLAIN))) {
    expect.soft(result, question).not.toEqual(plain[question]);
  }
  git("checkout first");
  expect(await resultsAbout(workspace, PLAIN)).toEqual(plain);
});

test("a dangling link is refused by name, and noted by every tool that lists its folder", async () => {
  usePatience();
  const workspace = project({ [PLAIN]: SOURCE });
  symlinkSync("gone.ts", path.join(workspace.root, "dangling.ts"));
  for (const [question, { refusal }] of Object.entries(await answersAbout(workspace, "dangling.ts"))) {
    expect.soft(refusal, question).toBe("not-found");
  }
  const answers = await answersAbout(workspace, ".");
  const listers = ["text_search", "diagnostics", "ast_grep_search", "ast_grep_outline", "ast_search"];
  const texts = listers.map((question) => [question, answers[question].text]);
  texts.push(["workspace_index", await workspace.text("workspace_index", { action: "build" })]);
  for (const [question, text] of texts) expect.soft(text, question).toMatch(/skipped 1 link.*dangling\.ts/);
});
