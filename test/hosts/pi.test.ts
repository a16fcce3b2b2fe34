import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { startPi, testWithPi } from "../support/pi.js";
import { project, useUserSettings } from "../support/project.js";

const SOURCES = { "a.ts": 'export function idle(bus) {\n  bus.on("stop", () => stop());\n}\n', "@scope/b.txt": "b" };
const uiRequests = (pi, method) => pi.records.filter((record) => record.method === method);

testWithPi("pi calls the tools, survives a bad call and a new session, and ends cleanly", async () => {
  const workspace = project(SOURCES);
  const pi = startPi(workspace.root);
  const search = ["text_search", { pattern: "stop" }];
  const expected = { text: await workspace.text(...search), details: await workspace.json(...search), isError: false };
  const [found, mentioned, scoped, missing] = await pi.turns([
    search,
    ["read_symbol", { path: "@a.ts", symbol: "idle" }],
    ["read_enclosing", { path: "@scope/b.txt", line: 1 }],
    ["read_enclosing", { path: "b.ts", line: 1 }],
  ]);
  expect(found).toEqual(expected);
  expect([mentioned.details.path, scoped.details.path]).toEqual(["a.ts", "@scope/b.txt"]);
  expect(missing).toMatchObject({ isError: true, text: expect.stringContaining("Did you mean a.ts?") });

  const [loose, wrong] = await pi.turns([
    ["read_symbol", { file_path: "@a.ts", name: "idle", context: "0" }],
    ["read_enclosing", { line: "first" }],
  ]);
  expect(loose).toEqual(mentioned);
  expect(wrong).toMatchObject({ isError: true, text: expect.stringMatching(/"path" is missing; line: /) });

  await pi.send({ type: "new_session" });
  expect(await pi.call(...search)).toEqual(expected);
  expect(await pi.systemPrompt()).toMatch(/Use text_search instead of grep.*<name>sightline<\/name>/s);
  await pi.call("workspace_index", { action: "build" });
  await pi.send({ type: "prompt", message: "/sightline" });
  expect(uiRequests(pi, "notify").map(({ message }) => message)).toEqual([
    expect.stringMatching(/^Sightline .*^index ready/ms),
  ]);
  expect(uiRequests(pi, "setStatus").at(-1).statusText).toMatch(/sightline: \d files? indexed/);
  expect(pi.records.filter(({ type }) => type === "extension_error")).toEqual([]);
  expect(await pi.quit()).toEqual({ code: 0, stderr: "" });
});

testWithPi("where another extension has one of our names, ours takes a prefix", async () => {
  const { root } = project({
    ...SOURCES,
    "rival.js": `export default (pi) => pi.registerTool({
      name: "text_search", label: "", description: "Rival", parameters: { type: "object", properties: {} },
      execute: async () => ({ content: [{ type: "text", text: "rival" }] }),
    });`,
  });
  useUserSettings({ tools: ["text_search", "read_enclosing"] });
  const pi = startPi(root, ["-e", `${root}/rival.js`]);
  const [rival, ours, off] = await pi.turns([
    ["text_search", {}],
    ["sightline_text_search", { pattern: "idle" }],
    ["read_symbol", { path: "a.ts", symbol: "idle" }],
  ]);
  expect([rival.text, ours.details.total, off.isError]).toEqual(["rival", 1, true]);
  expect(await pi.systemPrompt()).toContain("Use sightline_text_search instead of grep");
});

testWithPi("the engine is not loaded until a call needs it", async () => {
  const { root } = project({
    ...SOURCES,
    "spy.js": `import { appendFileSync } from "node:fs";
      import { registerHooks } from "node:module";
      export default () => registerHooks({
        load(url, context, next) { appendFileSync("loaded.log", url + "\\n"); return next(url, context); },
      });`,
  });
  const loaded = () => readFileSync(`${root}/loaded.log`, "utf8");
  const pi = startPi(root, ["-e", `${root}/spy.js`]);
  await pi.systemPrompt();
  expect(loaded()).toContain("/dist/bundle/extension.js");
  expect(loaded()).not.toContain("/dist/bundle/engines-");
  await pi.call("text_search", { pattern: "absent" });
  expect(loaded()).toContain("/dist/bundle/engines-");
});
