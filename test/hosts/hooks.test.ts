import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { mcpClient, sightline } from "../support/cli.js";
import { givePatience } from "../support/gates.js";
import { project } from "../support/project.js";

const steps = (count) => Array.from({ length: count }, (_, index) => `  step("number ${index + 1}");\n`).join("");
const FILES = {
  ".git": "",
  "a.ts": `function short() {\n  return 'it’s';\n}\nfunction long() {\n${steps(200)}}\n`,
  "b.txt": steps(1100),
};

/** One conversation's events, as a host sends them. */
function hooksOf(host, files = FILES) {
  givePatience();
  const workspace = project(files);
  const base = { session_id: randomUUID(), cwd: workspace.root };
  const send = (event, options = {}) =>
    sightline(["hook", host], { input: JSON.stringify({ ...base, ...event }), ...options });
  const named = (name) => (host === "claude" ? { file_path: `${workspace.root}/${name}` } : { path: name });
  const before = (tool_name, name, input, more = {}) =>
    send({ hook_event_name: "PreToolUse", tool_name, tool_input: { ...named(name), ...input }, ...more });
  return {
    workspace,
    send,
    named,
    before,
    edit: (name, old_string, more) => before("Edit", name, { old_string, new_string: `${old_string}0` }, more),
    after: (tool_name, tool_input, more) => send({ hook_event_name: "PostToolUse", tool_name, tool_input, ...more }),
  };
}
const SILENT = { code: 0, stdout: "", stderr: "" };

test("a broken write is blocked by exit code 2, and a good one gets no answer", async () => {
  const { before, workspace } = hooksOf("claude");
  const blocked = await before("Write", "a.ts", { content: "f(1;\n" });
  expect(blocked).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining("a.ts was not changed") });
  expect(readFileSync(`${workspace.root}/a.ts`, "utf8")).toBe(FILES["a.ts"]);
  expect(await before("Write", "new/b.ts", { content: "f(1);\n" })).toEqual(SILENT);
});

test("Claude Code's edits are matched as it matches them", async () => {
  const { before } = hooksOf("claude", { ...FILES, ".sightline.json": '{ "gates": { "edit": "off" } }' });
  const code = async (input) => (await before("Edit", "a.ts", input)).code;
  expect(await code({ old_string: "it's", new_string: "it's not" })).toBe(0);
  expect(await code({ old_string: "return 'it's';\r\n}", new_string: "return 1;" })).toBe(2);
  expect(await code({ old_string: "step(", new_string: "step((" })).toBe(0);
  expect(await code({ old_string: "step(", new_string: "step((", replace_all: true })).toBe(2);
});

test("a read counts for its own agent, until the conversation is compacted", async () => {
  const { after, edit, send, named } = hooksOf("claude");
  const file = { startLine: 5, numLines: 2, totalLines: 205 };
  expect(await after("Read", named("a.ts"), { tool_response: { type: "text", file } })).toEqual(SILENT);
  await send({ hook_event_name: "SessionStart", source: "resume" });
  expect(await edit("a.ts", 'long() {\n  step("number 1')).toEqual(SILENT);
  expect((await edit("a.ts", 'long() {\n  step("number 1', { agent_id: "helper" })).code).toBe(2);
  await send({ hook_event_name: "SessionStart", source: "compact" });
  const { code, stderr } = await edit("a.ts", 'long() {\n  step("number 1');
  expect(code).toBe(2);
  expect(stderr).toMatch(
    /^Send the same edit again.*a.ts:5 long → Read \{"file_path":".*a.ts","offset":1,"limit":15\}/s,
  );
});

test("a note reaches the result of an edit that ran, and its lines count as read", async () => {
  const { before, after, edit, named, workspace } = hooksOf("claude", {
    ".sightline.json": '{ "gates": { "syntax": "warn" } }',
  });
  const [content, call] = ["f(1;\n", { tool_use_id: "one" }];
  expect(await before("Write", "a.ts", { content }, call)).toEqual(SILENT);
  workspace.write({ "a.ts": content });
  const { stdout } = await after("Write", { ...named("a.ts"), content }, call);
  expect(JSON.parse(stdout)).toEqual({
    hookSpecificOutput: { hookEventName: "PostToolUse", additionalContext: expect.stringContaining("')' expected") },
  });
  expect(await edit("a.ts", "f(1")).toEqual(SILENT);
});

test.each([
  ["claude", "text", (text) => ({ tool_response: [{ type: "text", text }] })],
  ["claude", "json", (text) => ({ tool_response: text })],
  ["kimi", "text", (text) => ({ tool_output: text.slice(0, 2000) })],
])("%s credits the lines of an MCP read in %s, and not the tail that was cut", async (host, format, resultOf) => {
  const { after, edit, workspace } = hooksOf(host);
  const client = await mcpClient(["--format", format], { cwd: workspace.root });
  const input = { path: "a.ts", symbol: "long", maxLines: 151 };
  await after("mcp__plugin_sightline_sightline__read_symbol", input, resultOf(await client.text("read_symbol", input)));
  expect(await edit("a.ts", "number 150")).toEqual(SILENT);
  expect((await edit("a.ts", "number 151")).code).toBe(2);
});

test("Kimi Code's reads count from either end up to its limit, and its appends are judged whole", async () => {
  const { after, edit, before, send } = hooksOf("kimi");
  await after("Read", { path: "b.txt" });
  await after("Read", { path: "b.txt", line_offset: -2 });
  await after("Bash", { command: "sed -n 1050p b.txt" }, { tool_output: '  step("number 1050");\n' });
  for (const line of [1000, 1099, 1050]) expect(await edit("b.txt", `number ${line}`)).toEqual(SILENT);
  expect((await edit("b.txt", "number 1001")).code).toBe(2);
  await send({ hook_event_name: "PostCompact" });
  expect((await edit("b.txt", "number 1000")).code).toBe(2);
  expect(await before("Write", "a.ts", { content: "short();\n", mode: "append" })).toEqual(SILENT);
  expect((await before("Write", "a.ts", { content: "}\n", mode: "append" })).stderr).toContain("\n206:1 ");
});

test("a hook that fails says why and lets the edit through", async () => {
  const garbled = await sightline(["hook", "claude"], { input: "{" });
  expect(garbled).toMatchObject({ code: 1, stderr: expect.stringMatching(/^sightline hook: .*JSON/) });
});
