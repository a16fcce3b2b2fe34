import { expect, test } from "vitest";
import { findRoot } from "../../src/workspace/root.js";
import { loadSettings } from "../../src/workspace/settings.js";
import { PROJECT_SETTINGS_SCHEMA, USER_SETTINGS_SCHEMA } from "../../src/workspace/settings-schema.js";
import { project, useUserSettings } from "../support/project.js";
import { useQuickServer } from "../support/servers.js";

const load = (text) => loadSettings(project({ ".sightline.json": text }).root);

test("the project's settings lie over the user's", () => {
  useUserSettings({ ignore: ["a"], limits: { parseMs: 1, callMs: 2 } });
  expect(load('\ufeff{ "ignore": ["b"], "limits": { "callMs": 3 } }')).toMatchObject({
    ignore: ["a", "b"],
    limits: { parseMs: 1, callMs: 3, servers: 4 },
  });
});

test("comments and trailing commas are read", () => {
  expect(load('// ours\n{ "ignore": ["b",], /* more */ }')).toMatchObject({ ignore: ["b"] });
});

test("a project cannot loosen or starve a gate that the user has set", () => {
  useUserSettings({ gates: { syntax: "block", strict: true, lifecycle: "off" } });
  const gates = { syntax: "off", edit: "warn", strict: false, lifecycle: "warn" };
  expect(load(JSON.stringify({ gates, limits: { gateMs: 1, fileBytes: 1, parseMs: 9_000 } }))).toMatchObject({
    gates: { syntax: "block", edit: "warn", strict: true, lifecycle: "warn" },
    limits: { gateMs: 8_000, fileBytes: 4_194_304, parseMs: 9_000 },
  });
});

test("a time limit beyond what a timer takes does not run out at once", async () => {
  useQuickServer({ limits: { callMs: 1e12, serverWaitMs: 1e12, fileBytes: 1e12 } });
  const workspace = project({ "a.ts": "export const answer = 42;\n" });
  const answer = await workspace.json("lsp_navigation", { operation: "hover", path: "a.ts", symbol: "answer" });
  expect(answer).toMatchObject({ status: "complete", hover: "const answer: 42" });
  expect(loadSettings(workspace.root).limits.fileBytes).toBe(1e12);
});

test.each([
  ['{ "limits": { "fileByte": 1 } }', 'unknown key "limits.fileByte" (did you mean "fileBytes"?)'],
  ['{ "limits": { "parseMs": "1" } }', 'limits.parseMs: expected "integer", got string'],
  ['{ "trust": ["/"] }', 'unknown key "trust"'],
  ["{ oops", ".sightline.json: "],
])("%s is refused with its cause", (text, cause) => {
  expect(() => load(text)).toThrow(cause);
});

test("the published schemas are the ones in use", async () => {
  const published = (schema) => `${JSON.stringify(schema, null, 2)}\n`;
  await expect(published(USER_SETTINGS_SCHEMA)).toMatchFileSnapshot("../../schemas/user-settings.json");
  await expect(published(PROJECT_SETTINGS_SCHEMA)).toMatchFileSnapshot("../../schemas/project-settings.json");
});

test("the root is the nearest checkout or worktree, else the nearest manifest", () => {
  const { root } = project({
    "repo/.git/HEAD": "",
    "repo/packages/a/package.json": "{}",
    "repo/trees/fix/.git": "gitdir: ../../.git",
    "plain/go.mod": "",
  });
  expect(findRoot(`${root}/repo/packages/a`)).toBe(`${root}/repo`);
  expect(findRoot(`${root}/repo/trees/fix/src`)).toBe(`${root}/repo/trees/fix`);
  expect(findRoot(`${root}/plain/cmd`)).toBe(`${root}/plain`);
});
