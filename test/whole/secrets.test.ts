import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { Workspace } from "../../src/workspace/workspace.js";
import { project, useUserSettings } from "../support/project.js";
import { answerOf, answersAbout, SOURCE, usePatience } from "./every-tool.js";

const KEY = "API_KEY=hunter2\n";
const found = async (workspace) =>
  (await workspace.json("text_search", { pattern: "hunter2" })).hits.map(({ path }) => path);

test("the usual secret files are neither read, searched nor written, whatever the project includes", async () => {
  const secrets = [".env", "app/.ENV.local", "tls/server.key", ".aws/credentials", ".ssh/deploy", "id_ed25519"];
  const workspace = project({
    ...Object.fromEntries([...secrets, ".env.example", "org.app.env/notes.txt"].map((name) => [name, KEY])),
    ".gitignore": ".env\n",
    ".sightline.json": '{ "include": [".", ".env"], "deny": ["!.env"] }',
  });
  symlinkSync(".env", `${workspace.root}/innocent.ts`);
  symlinkSync(".env.example", `${workspace.root}/.env.production`);
  for (const path of [...secrets, "innocent.ts", ".env.production"]) {
    expect(await answerOf(workspace, "read_enclosing", { path, line: 1 }), path).toMatchObject({ refusal: "denied" });
  }
  expect(await found(workspace)).toEqual([".env.example", "org.app.env/notes.txt"]);
  expect(() => workspace.engine.workspace.fence.place("new/.env")).toThrow('"deny"');
});

test("no tool reads a file that the settings deny", async () => {
  usePatience();
  const workspace = project({
    "a.ts": `${SOURCE}export * from "./private/b";\n`,
    "private/b.ts": `${SOURCE}export function hunter2() { later(hunter2); }\n`,
    ".sightline.json": '{ "deny": ["private"] }',
  });
  for (const [question, { refusal }] of Object.entries(await answersAbout(workspace, "private/b.ts"))) {
    expect.soft(refusal, question).toBe("denied");
  }
  const answers = [
    await answersAbout(workspace, "."),
    await answersAbout(workspace, "a.ts"),
    await answerOf(workspace, "ast_grep_outline", { paths: ["."], noIgnore: true }),
    await answerOf(workspace, "symbol_search", {}),
    await answerOf(workspace, "lsp_navigation", { operation: "workspaceSymbols", query: "hunt", path: "a.ts" }),
  ];
  for (const answer of answers) expect.soft(JSON.stringify(answer)).not.toContain("hunter2");
});

test("only the user can allow a secret file, and a project can deny it again", async () => {
  useUserSettings({ deny: ["!.env.test", "*.txt"] });
  const files = { ".env.test": KEY, ".env": KEY, "a.txt": KEY };
  expect(await found(project({ ...files, ".sightline.json": '{ "deny": ["!a.txt"] }' }))).toEqual([".env.test"]);
  expect(await found(project({ ...files, ".sightline.json": '{ "deny": [".env.test"] }' }))).toEqual([]);
});

test("a further root's own deny setting holds there", () => {
  const [first, second] = [
    project({ "a.txt": KEY }),
    project({ "a.txt": KEY, ".sightline.json": '{ "deny": ["a.txt"] }' }),
  ];
  const { fence } = new Workspace([first.root, second.root]);
  expect([first, second].map(({ root }) => fence.allows(`${root}/a.txt`))).toEqual([true, false]);
});
