// Past a limit, an answer says what it lacks, and the next call is right. bench/growth.js measures the cost.
import { expect, test } from "vitest";
import { project } from "../support/project.js";
import { usePatience } from "./every-tool.js";

const repeated = (times, line) => Array.from({ length: times }, (_, index) => line(index)).join("\n");

test("a file whose parse overran is tried again by the next question", async () => {
  usePatience();
  const workspace = project({ "big.js": `function last() {}\n${"run(() => [a, b, c]);\n".repeat(1_000)}` });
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
