import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { layOut } from "../../src/hosts/layout.js";
import { callSummary, resultSummary } from "../../src/hosts/pi/summary.js";
import { callTool } from "../../src/tools/registry.js";
import { packagePath } from "../../src/workspace/package.js";
import { project } from "../support/project.js";

const same = (text) => text;
const MARKED = {
  plain: same,
  path: same,
  number: same,
  quiet: same,
  warning: (text) => `<w>${text}</w>`,
  source: (lines, path) => lines.map((line) => `<${path}>${line}`),
  wholePlaces: true,
};

async function shown(workspace, tool, args) {
  const { result, text } = await callTool(workspace.engine, tool, args, { oneShot: true });
  return { lines: layOut(text(), result, MARKED), summary: resultSummary(result, text()) };
}

test("a report has whole places, and its chain is a tree", async () => {
  const bundled = (name) => [name, readFileSync(packagePath("fixtures/stale-callback", name), "utf8")];
  const workspace = project(Object.fromEntries(["index.ts", "turn.ts"].map(bundled)));
  const { lines, summary } = await shown(workspace, "module_report", { path: "index.ts" });
  const tree = lines.filter((line) => line.includes("└─"));
  expect(tree.map((line) => line.indexOf("└─"))).toEqual([4, 7, 10, 13, 16]);
  expect(tree.at(-1)).toMatch(/└─ setTimeout 240s turn\.ts:\d+ unchecked$/);
  expect(lines.join("\n")).toMatch(/^<w>! <\/w>index\.ts:\d+-\d+<w> pi\.on.*^index\.ts:\d+ workers /ms);
  expect(summary).toMatch(/^1 risk, \d symbols, \d callbacks, 1 retention chain$/);
});

test("source is never taken for layout, and a count is never taken for a line", async () => {
  const workspace = project({ "a.js": "function f() {\n  return `\n12: x\nnote: x \x1b\n`;\n}\n" });
  const read = await shown(workspace, "read_symbol", { path: "a.js", symbol: "f", maxLines: 4 });
  expect(read.lines.slice(3)).toEqual(["<a.js>12: x", "<a.js>note: x \\u001b", expect.stringMatching(/^<w>partial: /)]);
  expect(read.summary).toBe("f, 4 lines");
  const search = await shown(workspace, "text_search", { pattern: "x", limit: 1 });
  expect(search.lines).toEqual(["2 matches in 1 file", "a.js", " f", "  a.js:3: 12: x", "1 more: offset=1"]);
  expect(search.summary).toBe("1 of 2 hits at a.js:3");
});

test("a call is one line, also while its arguments are still arriving", () => {
  expect(callSummary({ path: "a.ts", line: 3, kinds: ["class", "function"] }, ["path", "line"])).toEqual({
    main: "a.ts:3",
    rest: "kinds=class, function",
  });
  expect(callSummary({ source: "a\n  b", range: { line: 1 }, limit: null })).toEqual({
    main: "",
    rest: 'source=a b range={"line":1}',
  });
  expect(callSummary(undefined, ["path"])).toEqual({ main: "", rest: "" });
});
