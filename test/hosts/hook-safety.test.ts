import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { mcpClient, sightline } from "../support/cli.js";
import { givePatience } from "../support/gates.js";
import { project, scratchFolder, writeFiles } from "../support/project.js";

const CODE = "export function greet() {\n  return 'hunter2 is the word';\n}\n";
const SILENT = { code: 0, stdout: "", stderr: "" };

/** A conversation in Claude Code, with a cache folder of its own. */
function conversation(files, { cwd = ".", event = {}, cache = scratchFolder() } = {}) {
  const workspace = project({ ".git/HEAD": "", "a.ts": CODE, ...files });
  const base = { session_id: randomUUID(), cwd: path.join(workspace.root, cwd), ...event };
  const env = { SIGHTLINE_CACHE_DIR: cache, CLAUDE_PROJECT_DIR: workspace.root };
  const send = (more) => sightline(["hook", "claude"], { input: JSON.stringify({ ...base, ...more }), env });
  const tool = (hook_event_name, tool_name, name, input, more) =>
    send({ hook_event_name, tool_name, tool_input: { file_path: path.resolve(base.cwd, name), ...input }, ...more });
  return {
    workspace,
    send,
    tool,
    session: base.session_id,
    read: (name, more) =>
      tool("PostToolUse", "Read", name, {}, { tool_response: { file: { startLine: 1, numLines: 9 } }, ...more }),
    edit: (old_string, new_string, more) => tool("PreToolUse", "Edit", "a.ts", { old_string, new_string }, more),
    stored: () =>
      readdirSync(cache, { recursive: true })
        .map((name) => path.join(cache, name))
        .filter((file) => file.includes("gates") && statSync(file).isFile())
        .map((file) => readFileSync(file, "utf8")),
  };
}

test("the ledger holds no text of what was read or written", async () => {
  givePatience();
  const outside = scratchFolder();
  writeFiles(outside, { "keys.txt": "hunter2\n" });
  const { read, edit, stored } = conversation({});
  await read("a.ts");
  await read(`${outside}/keys.txt`);
  expect(await edit("the word", "hunter2")).toEqual(SILENT);
  expect(stored().length).toBeGreaterThan(0);
  expect(stored().join()).not.toMatch(/hunter2|keys\.txt/);
});

test("with the gates off, nothing is stored", async () => {
  const gates = { syntax: "off", edit: "off", lifecycle: "off" };
  const { read, edit, tool, stored } = conversation({ ".sightline.json": JSON.stringify({ gates }) });
  await read("a.ts");
  await edit("the word", "a word");
  await tool("PostToolUse", "Edit", "a.ts", { new_string: "a word" });
  expect(stored()).toEqual([]);
});

test.each([
  ["an unknown key", '{ "gate": {}, "gates": { "edit": "off", "sintax": "off" } }', "unknown key"],
  ["a missing brace", '{ "gates": { "edit": "off" }', "on line 1"],
])("the gates run in spite of %s in the settings, and say what is wrong", async (_, settings, cause) => {
  givePatience();
  const { edit, tool } = conversation({ ".sightline.json": settings });
  expect((await edit("return", "return (")).code).toBe(2);
  expect(await edit("the word", "a word")).toEqual(SILENT);
  expect((await tool("PostToolUse", "Edit", "a.ts", {})).stdout).toContain(cause);
});

test("with a cache that cannot be written, broken syntax is still refused, and the rest is said", async () => {
  givePatience();
  const cache = `${project({ file: "" }).root}/file`;
  const { read, edit, workspace } = conversation({}, { cache });
  expect((await read("a.ts")).code).toBe(0);
  expect((await edit("return", "return (")).code).toBe(2);
  expect(await edit("the word", "a word")).toMatchObject({ code: 0, stdout: expect.stringContaining("did not check") });
  const doctor = await sightline(["doctor"], { cwd: workspace.root, env: { SIGHTLINE_CACHE_DIR: cache } });
  expect(doctor).toMatchObject({ code: 1, stdout: expect.stringContaining(`${cache} cannot be written`) });
});

test("a gate that runs out of time says that it did not check", async () => {
  const { edit, tool } = conversation({ ".sightline.json": '{ "limits": { "gateMs": 1 } }' });
  expect((await edit("return", "return (")).code).toBe(0);
  expect((await tool("PostToolUse", "Edit", "a.ts", {})).stdout).toMatch(/syntax.* did not check.*limits\.gateMs/);
});

test("a compaction ends the reads of the agent that was compacted, and of no other", async () => {
  givePatience();
  const folder = scratchFolder();
  const { read, edit, send, session } = conversation({}, { event: { transcript_path: `${folder}/main.jsonl` } });
  const helper = { agent_id: "helper" };
  const compact = (transcript) => {
    const boundary = { type: "system", subtype: "compact_boundary", timestamp: new Date().toISOString() };
    writeFiles(folder, { [transcript]: `{}\n${JSON.stringify(boundary)}\n{}\n` });
    return send({ hook_event_name: "SessionStart", source: "compact" });
  };
  const codes = async () => [(await edit("the", "a")).code, (await edit("the", "a", helper)).code];
  writeFiles(folder, { "main.jsonl": "{}\n" });
  await Promise.all([read("a.ts"), read("a.ts", helper)]);
  await compact(`${session}/subagents/agent-helper.jsonl`);
  expect(await codes()).toEqual([0, 2]);
  await compact("main.jsonl");
  expect(await codes()).toEqual([2, 0]);
});

const TREE = ".claude/worktrees/fix";
const WORKTREE = {
  [`${TREE}/.git`]: "gitdir: ../../../.git/worktrees/fix\n",
  [`${TREE}/a.ts`]: CODE.replace("hunter2", "branch"),
  [`${TREE}/b.ts`]: 'import { greet } from "./a";\ngreet();\n',
};

test("in a worktree, the gates use its files and not those of the main checkout", async () => {
  givePatience();
  const { read, edit } = conversation(WORKTREE, { cwd: TREE });
  await read("a.ts");
  expect(await edit("greet", "hail")).toMatchObject({ code: 2, stderr: expect.stringContaining(" b.ts:2") });
});

test("so do the command line and MCP, when started there or given a path there", async () => {
  const { root } = project({ ".git/HEAD": "", "a.ts": CODE, ...WORKTREE });
  const [env, cwd] = [{ CLAUDE_PROJECT_DIR: root }, `${root}/${TREE}`];
  expect((await sightline(["grep", "is the word"], { cwd, env })).stdout).toContain("branch");
  const search = { pattern: "is the word" };
  expect(await (await mcpClient([], { cwd, env })).text("text_search", search)).toContain("branch");
  const offered = await mcpClient([], { cwd: root, env, roots: () => [`file://${cwd}`] });
  expect(await offered.text("text_search", search)).toContain("branch");
  const moved = await mcpClient([], { cwd: root, env });
  await moved.text("read_symbol", { path: `${cwd}/a.ts`, symbol: "greet" });
  expect(await moved.text("text_search", search)).toMatch(/branch.*worktree/s);
  await moved.text("read_symbol", { path: `${root}/a.ts`, symbol: "greet" });
  expect(await moved.text("text_search", search)).toContain("hunter2");
});
