import { expect, test } from "vitest";
import { recordReceipt } from "../../src/guard/ledger/receipt.js";
import { project } from "../support/project.js";

const FILES = {
  "a.ts": "export function one() {\n\n  return 1;\n}\nexport function twin() {}\nconst x = 1;\n",
  "b.ts": 'export function two() {\n  return 2;\n}\nexport function twin() {}\nlisten("a.ts:1 up", () => {});\n',
};

test.each([
  [{ symbol: "a.ts:1-4" }, "a.ts:1-4 one\nexport function one() {\n\n  return 1;\n}"],
  [{ symbol: "b.ts:2-3 in two" }, "b.ts:2-3 in two 1-3\n  return 2;\n}"],
  [{ symbol: "5-99", path: "a.ts" }, "a.ts:5-6 window\nexport function twin() {}\nconst x = 1;"],
  [{ path: "b.ts:2" }, "b.ts:1-3 two\nexport function two() {\n  return 2;\n}"],
  [{ symbol: 'listen("a.ts:1 up")' }, 'b.ts:5 listen("a.ts:1 up")\nlisten("a.ts:1 up", () => {});'],
])("%j is read", async (args, text) => {
  expect(await project(FILES).text("read_symbol", args)).toBe(text);
});

test.each([
  ["a.ts:9-12", "past the end"],
  ["a.ts:3-2", "not a range"],
  ["c.ts:1-2", "c.ts does not exist"],
])("the range %s is refused", async (symbol, cause) => {
  await expect(project(FILES).json("read_symbol", { symbol })).rejects.toThrow(cause);
});

test("several symbols come in order, and a bad one costs no other", async () => {
  const { status, reads } = await project(FILES).json("read_symbol", { symbols: ["two", "none", "twin", "a.ts:3-3"] });
  expect(status).toBe("partial");
  expect(reads).toMatchObject([
    { handle: "two" },
    { symbol: "none", error: expect.stringContaining("no entry named none") },
    { candidates: [{ path: "a.ts" }, { path: "b.ts" }] },
    { body: "  return 1;" },
  ]);
});

test("each excerpt of several counts as read, and a list of candidates does not", async () => {
  const workspace = project(FILES);
  const args = { symbols: ["one", "twin", "none", "two"] };
  for (const output of [
    await workspace.text("read_symbol", args),
    JSON.stringify(await workspace.json("read_symbol", args)),
  ]) {
    const seen = [];
    recordReceipt({ see: (_file, { text }) => seen.push(text) }, output, [workspace.root]);
    expect(seen).toEqual(["export function one() {\n\n  return 1;\n}", "export function two() {\n  return 2;\n}"]);
  }
});

test("several symbols share one budget, in which the short ones stay whole", async () => {
  const long = (name) => `function ${name}() {\n${"  step();\n".repeat(400)}}\n`;
  const workspace = project({
    ...FILES,
    "c.ts": long("first") + long("second"),
    ".sightline.json": '{ "limits": { "resultBytes": 3000 } }',
  });
  const text = await workspace.text("read_symbol", { symbols: ["first", "second", "two"] });
  expect(text.length).toBeLessThan(3000);
  expect(text.match(/read on with/g)).toHaveLength(2);
  expect(text).toContain("  return 2;\n}");
});

test("an exact search gives the definition, not the callbacks that are passed to it", async () => {
  const workspace = project({
    "a.ts": "export function wrap(f) {}\nwrap(() => {});\nother(() => {});\nuse({ wrap: () => {} });\n",
  });
  const lines = async (query) =>
    (await workspace.json("symbol_search", { query, exact: true })).entries.map(({ startLine }) => startLine);
  expect(await lines("wrap")).toEqual([1, 4]);
  expect(await lines("other")).toEqual([3]);
});
