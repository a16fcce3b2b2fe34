import { expect, test } from "vitest";
import { project, useUserSettings } from "../support/project.js";
import { outlineAt } from "../support/views.js";

const handlesIn = async (workspace, path) => (await outlineAt(workspace, path)).units.map(({ handle }) => handle);
const patient = () => useUserSettings({ limits: { parseMs: 120_000, callMs: 170_000 } });

test("a grammar that traps fails one file, and the next is parsed afresh", async () => {
  const workspace = project({ "deep.md": `${"> ".repeat(300)}quote\n`, "plain.md": "# Title\n" });
  expect((await outlineAt(workspace, "deep.md")).gaps).toEqual([expect.stringContaining("deep.md: the parser failed")]);
  expect(await outlineAt(workspace, "plain.md")).toMatchObject({ gaps: [], units: [{ handle: "Title" }] });
});

test("a file that overruns names the limit", async () => {
  useUserSettings({ limits: { parseMs: 1 } });
  const workspace = project({ "big.js": "run(() => [a, b, c]);\n".repeat(50_000) });
  expect((await outlineAt(workspace, "big.js")).gaps).toEqual(["big.js: parsing took over 1 ms (limits.parseMs)"]);
});

test("more files than workers are all answered, each with its own facts", async () => {
  const names = Array.from({ length: 20 }, (_, index) => `f${index}`);
  const workspace = project(Object.fromEntries(names.map((name) => [`${name}.js`, `function ${name}() {}`])));
  expect((await Promise.all(names.map((name) => handlesIn(workspace, `${name}.js`)))).flat()).toEqual(names);
});

test.each([
  ["brackets", (depth) => `const deep = ${"[(".repeat(depth)}1${")]".repeat(depth)};`],
  ["blocks", (depth) => `function deep() ${"{".repeat(depth)}${"}".repeat(depth)}`],
  ["a chain of calls", (depth) => `const deep = a${".b()".repeat(depth)};`],
  ["a sum", (depth) => `const deep = a${" + a".repeat(depth)};`],
])("nesting 5,000 deep in %s loses nothing", async (_, nested) => {
  patient();
  expect(await handlesIn(project({ "a.js": `${nested(5_000)}\nfunction after() {}` }), "a.js")).toEqual([
    "deep",
    "after",
  ]);
});

test("the innermost of 5,000 nested callbacks has a short handle that reads back", async () => {
  patient();
  const workspace = project({
    "a.js": `function f(ctx) {\n${"run(() => {\n".repeat(5_000)}ctx.ui;\n${"});\n".repeat(5_000)}}`,
  });
  const { handle, captures } = await workspace.json("read_enclosing", { path: "a.js", line: 5_002 });
  expect({ captures, isShort: handle.length < 60 }).toEqual({ captures: ["ctx.ui"], isShort: true });
  expect(await workspace.json("read_symbol", { path: "a.js", symbol: handle })).toMatchObject({ startLine: 5_001 });
});

test("each of 5,000 callbacks has its own handle, and a late one is found by line and by handle", async () => {
  patient();
  const lines = Array.from({ length: 5_000 }, (_, index) => `bus.on("tick", () => count(${index % 4_000}));`);
  const workspace = project({ "a.js": lines.join("\n") });
  expect(new Set(await handlesIn(workspace, "a.js")).size).toBe(5_000);
  const { handle } = await workspace.json("read_enclosing", { path: "a.js", line: 4_999 });
  expect(await workspace.json("read_symbol", { path: "a.js", symbol: handle })).toMatchObject({ startLine: 4_999 });
});
