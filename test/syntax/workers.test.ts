import { setImmediate as nextTurn } from "node:timers/promises";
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

test.each([
  ["traps", { "bad.md": `${"> ".repeat(300)}quote\n` }, "the parser failed"],
  ["overruns", { "bad.js": "run(() => [a, b, c]);\n".repeat(150_000) }, "limits.parseMs"],
])("the files that wait behind one that %s are parsed all the same", async (_, bad, cause) => {
  useUserSettings({ limits: { parserWorkers: 1, parseMs: 1_500 } });
  const good = { "a.js": "function a() {}", "b.py": "def b(): pass", "c.md": "# c\n" };
  const { engine } = project({ ...bad, ...good });
  const snapshot = engine.workspace.snapshot();
  const paths = [...Object.keys(bad), ...Object.keys(good)];
  const facts = await Promise.all(paths.map((path) => engine.syntax.factsOf(snapshot.read(path))));
  expect(facts.map((each) => each.reason ?? each.value.units[0].name)).toEqual([
    expect.stringContaining(cause),
    "a",
    "b",
    "c",
  ]);
});

test("a job for the index gives way to all that a caller waits for", async () => {
  useUserSettings({ limits: { parserWorkers: 1, parseMs: 120_000 } });
  const { syntax, languages } = project({}).engine;
  const order = [];
  const run = (name, priority) =>
    syntax.pool.run("parseErrors", languages.named("javascript"), name, priority).then(() => order.push(name));
  await Promise.all([run("first", "background"), run("last", "background"), run("second"), run("third")]);
  expect(order).toEqual(["first", "second", "third", "last"]);
});

test("a job that ended while the main thread was busy neither overran nor takes the blame for the next", async () => {
  const parseMs = 1_000;
  useUserSettings({ limits: { parserWorkers: 1, parseMs } });
  const { syntax, languages } = project({}).engine;
  const parse = (text) => syntax.pool.run("parseErrors", languages.named("markdown"), text);
  await parse("");
  await nextTurn();
  const outcomes = Promise.all([parse("# Title\n"), parse(`${"> ".repeat(300)}quote\n`)]);
  const before = process.cpuUsage();
  const spentMs = ({ user, system }) => (user + system) / 1_000;
  while (spentMs(process.cpuUsage(before)) < 2 * parseMs);
  expect(await outcomes).toMatchObject([{ ok: true }, { reason: expect.stringContaining("the parser failed") }]);
});
