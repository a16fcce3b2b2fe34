// Past a limit, an answer says what it lacks, and the next call is right. bench/limits.js measures the cost.

import { expect, test, vi } from "vitest";
import { withCall } from "../../src/engine/call.js";
import { analyseBySyntax } from "../../src/findings/lifecycle.js";
import { hitsAt } from "../../src/outline/hits.js";
import { project } from "../support/project.js";
import { useQuickServer } from "../support/servers.js";
import { answerOf, usePatience } from "./every-tool.js";

const repeated = (times, line) => Array.from({ length: times }, (_, index) => line(index)).join("\n");

test("a file whose parse overran is tried again by the next question", async () => {
  usePatience();
  const workspace = project(
    { "big.js": `function last() {}\n${"run(() => [a, b, c]);\n".repeat(1_000)}` },
    { sharesParsers: false },
  );
  const { limits } = workspace.engine.workspace.settings;
  const { parseMs } = limits;
  const search = () => workspace.json("symbol_search", { query: "last", exact: true });
  limits.parseMs = 1;
  expect(await search()).toMatchObject({ status: "partial", notes: [expect.stringContaining("limits.parseMs")] });
  limits.parseMs = parseMs;
  expect(await search()).toMatchObject({ status: "complete", entries: [{ path: "big.js", handle: "last" }] });
});

test("of 600 callbacks through one helper, those that are not followed or confirmed are named as such", async () => {
  usePatience();
  const workspace = project({
    "a.ts": `function later(run) { setTimeout(run, 9000); }\n${repeated(600, (n) => `later(() => ${n});`)}`,
  });
  const { status, notes, retention } = await workspace.json("module_report", { path: "a.ts", semantic: "wait" });
  expect({ status, notes, chains: retention.length }).toEqual({
    status: "partial",
    notes: ["88 functions could not be followed through a helper that takes too many"],
    chains: 512,
  });
  expect(retention[0].hops[0].state).toBe("confirmed");
  expect(retention.at(-1).hops[0]).toMatchObject({ state: "unchecked", reason: "a call asks about 500 hops at most" });
});

test("a file that overran is named by every tool, and is neither parsed again nor given to a server", async () => {
  useQuickServer({ limits: { parseMs: 1 } });
  const workspace = project({ "a.ts": `function main() {}\n${"run(() => [a, b, c]);\n".repeat(5_000)}` });
  const jobs = vi.spyOn(workspace.engine.syntax.pool, "run");
  const [path, paths] = ["a.ts", ["a.ts"]];
  const answers = [await answerOf(workspace, "read_enclosing", { path, line: 1 })];
  const others = [
    ["read_symbol", { path, symbol: "absent" }],
    ["text_search", { pattern: "main" }],
    ["symbol_search", { query: "main" }],
    ["diagnostics", { paths, sources: ["syntax", "lifecycle"] }],
    ["analyze_complexity", { paths }],
  ];
  answers.push(...(await Promise.all(others.map(([tool, args]) => answerOf(workspace, tool, args)))));
  for (const { text } of answers) expect.soft(text).toContain("limits.parseMs");
  const parses = jobs.mock.calls.filter(([, , text]) => text === workspace.files[path]).length;
  expect({ parses, servers: workspace.engine.servers.running() }).toEqual({ parses: 1, servers: [] });
});

test("a call that is out of time parses no more files, and keeps its hits", async () => {
  const { engine } = project({ "a.ts": "function a() {}\n", "b.ts": "function b() {}\n" });
  const signal = AbortSignal.abort();
  const call = { engine, snapshot: engine.workspace.snapshot(), signal };
  expect(await hitsAt(call, [{ path: "a.ts", line: 1 }])).toMatchObject({ hits: [{ enclosing: "a" }], gaps: [] });
  await expect
    .poll(() => hitsAt(call, [{ path: "b.ts", line: 1 }]), { timeout: 30_000 })
    .toMatchObject({
      hits: [{ path: "b.ts", enclosing: undefined }],
      gaps: [expect.stringContaining("limits.callMs")],
    });
});

test("a report that a fixed bound cut short is not worked out again", async () => {
  usePatience();
  const workspace = project({
    "a.ts": `function later(run) { setTimeout(run, 9000); }\n${repeated(600, (n) => `later(() => ${n});`)}`,
  });
  const analyse = () =>
    withCall(workspace.engine, {}, (call) => analyseBySyntax(call, { paths: ["a.ts"], follow: "callbacks" }));
  const first = await analyse();
  expect({ gaps: first.program.gaps.length, isSame: (await analyse()) === first }).toEqual({ gaps: 1, isSame: true });
});

test("a query of a tree that is too deep for tree-sitter says so, and the other files answer", async () => {
  usePatience();
  const workspace = project({ "deep.js": `${"[".repeat(66_000)}a${"]".repeat(66_000)}`, "flat.js": "a;\n" });
  expect(await workspace.json("ast_search", { paths: ["."], query: "(identifier) @name" })).toMatchObject({
    status: "partial",
    notes: [expect.stringMatching(/^deep\.js: .*over 65000 nodes deep/)],
    hits: [{ path: "flat.js" }],
  });
});

test.each([
  ["text_search", { pattern: "hit" }],
  ["ast_grep_search", { pattern: "hit()", lang: "javascript" }],
  ["ast_search", { query: "(call_expression) @call", paths: ["."] }],
])("%s counts 50,000 hits, and names the next page", async (tool, args) => {
  usePatience();
  const workspace = project(
    Object.fromEntries([...Array(100).keys()].map((n) => [`f${100 + n}.js`, "hit();\n".repeat(500)])),
  );
  expect(await workspace.text(tool, args)).toMatch(/^50,?000 matches in 100 files[\s\S]*49950 more: offset=50/);
  expect(await workspace.json(tool, { ...args, offset: 49_999 })).toMatchObject({
    total: 50_000,
    hits: [{ path: "f199.js", line: 500 }],
  });
});
