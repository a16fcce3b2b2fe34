// What every tool that leans on a language server says when that server is cold, slow or dies.
import { writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { project, scratchFolder } from "../support/project.js";
import { NATIVE_COMMAND, useQuickServer } from "../support/servers.js";
import { answerOf, SOURCE, usePatience } from "../whole/every-tool.js";

const later = { path: "a.ts", symbol: "later" };
const QUESTIONS = [
  ["lsp_navigation", { ...later, operation: "references" }],
  ["lsp_navigation", { ...later, operation: "renamePreview", newName: "soon" }],
  ["diagnostics", { paths: ["a.ts"], sources: ["lsp"] }],
  ["trace", { ...later, direction: "callers", semantic: "wait" }],
  ["trace", { path: "a.ts", symbol: 'pi.on("turn_end")/later', direction: "retention", semantic: "wait" }],
  ["module_report", { path: "a.ts", semantic: "wait" }],
];
const EVENTUALLY = { timeout: 90_000, interval: 200 };

/** The real server, which starts once the returned function has been called. */
function useHeldServer(limits) {
  const gate = path.join(scratchFolder(), "gate");
  const script = 'until [ -e "$0" ]; do sleep 0.1; done; exec "$@"';
  useQuickServer({ limits }, { command: ["sh", "-c", script, gate, ...NATIVE_COMMAND] });
  return () => writeFileSync(gate, "");
}

const askAll = (workspace) => Promise.all(QUESTIONS.map(([tool, args]) => answerOf(workspace, tool, args)));
const statuses = async (workspace) => (await askAll(workspace)).map(({ result }) => result.status);
const ALL_COMPLETE = QUESTIONS.map(() => "complete");

test("while a server starts, each answer names the wait, syntax answers, and the server is used later", async () => {
  const release = useHeldServer({ serverWaitMs: 1_000 });
  const workspace = project({ "a.ts": SOURCE });
  for (const { result, text } of await askAll(workspace)) {
    expect.soft(result.status, text).not.toBe("complete");
    expect.soft(text).toContain("limits.serverWaitMs");
  }
  expect(await workspace.json("read_symbol", later)).toMatchObject({ status: "complete", startLine: 3 });
  release();
  await expect.poll(() => statuses(workspace), EVENTUALLY).toEqual(ALL_COMPLETE);
});

test("where the call's time ends the wait for a server, each answer names that limit", async () => {
  useHeldServer({ callMs: 3_000 });
  for (const { text } of await askAll(project({ "a.ts": SOURCE }))) {
    expect.soft(text).toContain("limits.callMs");
    expect.soft(text).not.toContain("limits.serverWaitMs");
  }
});

test.each(QUESTIONS)(
  "%s %j says that the server died under it, and the next call has a new one",
  async (tool, args) => {
    usePatience();
    const workspace = project({ "a.ts": SOURCE });
    await workspace.json("lsp_navigation", { ...later, operation: "hover" });
    await workspace.json("workspace_index", { action: "build" });
    const { servers } = workspace.engine;
    const [{ pid }] = servers.running();
    process.kill(-pid, "SIGSTOP");
    const pending = answerOf(workspace, tool, args);
    await expect.poll(() => [...servers.slots.values()][0].client.inFlight, EVENTUALLY).toBeGreaterThan(0);
    process.kill(-pid, "SIGKILL");
    const { result, text } = await pending;
    expect.soft(result.status, text).not.toBe("complete");
    expect.soft(text).toContain("crashed");
    expect(await workspace.json(tool, args)).toMatchObject({ status: "complete" });
  },
);

test.each([
  ["lsp_navigation", { operation: "references" }],
  ["lsp_navigation", { operation: "incomingCalls" }],
  ["trace", { direction: "references", semantic: "wait" }],
  ["trace", { direction: "callers", semantic: "off" }],
])("asked first thing, %s %j has the uses in sibling packages", async (tool, args) => {
  usePatience();
  const user = 'import { shared } from "../core";\nexport function use() {\n  shared();\n}\n';
  const workspace = project({
    ...Object.fromEntries(["core", "one", "two"].map((name) => [`${name}/tsconfig.json`, "{}"])),
    "core/index.ts": "export function shared() {}\n",
    "one/index.ts": user,
    "two/index.ts": user,
  });
  const { hits } = await workspace.json(tool, { path: "core/index.ts", symbol: "shared", ...args });
  expect(
    hits
      .filter(({ line }) => line === 3)
      .map(({ path }) => path)
      .sort(),
  ).toEqual(["one/index.ts", "two/index.ts"]);
});
