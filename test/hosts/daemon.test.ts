// The engine that commands, hooks and MCP servers share.
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import path from "node:path";
import { text } from "node:stream/consumers";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { allRecords, MOST_DAEMONS, recordFile, recordsFolder } from "../../src/hosts/daemon/records.js";
import { DaemonServer } from "../../src/hosts/daemon/server.js";
import { mcpClient, sightline, startSightline } from "../support/cli.js";
import { givePatience } from "../support/gates.js";
import { project, scratchFolder, useUserSettings, writeFiles } from "../support/project.js";
import { livingInGroup, withNotedServer } from "../support/servers.js";

const PATIENT = { timeout: 60_000 };
const FILES = { "package.json": "{}", "a.ts": "export function one() {\n  return 1;\n}\n" };

beforeEach(() => {
  const cache = scratchFolder();
  vi.stubEnv("SIGHTLINE_CACHE_DIR", cache);
  vi.stubEnv("SIGHTLINE_DAEMON", "");
  vi.stubEnv("CI", "");
  onTestFinished(async () => {
    await sightline(["stop", "--all"]);
    vi.unstubAllEnvs();
  });
});

const pids = () => allRecords().map(({ record }) => record.pid);
const isAlive = (pid) => livingInGroup(pid) > 0;
const run = async (root, ...args) => (await sightline(args, { cwd: root })).stdout;

test("commands and an MCP server share one engine and one language server, until it is stopped", async () => {
  const { root, started, living } = withNotedServer();
  expect(await run(root, "nav", "hover", "a.ts", "one")).toContain("one(): void");
  expect(await run(root, "nav", "references", "one")).toContain("a.ts");
  const client = await mcpClient(["--root", root]);
  expect(await client.text("lsp_navigation", { operation: "hover", path: "a.ts", symbol: "one" })).toContain("void");
  expect([pids().length, started().length, living().length]).toEqual([1, 1, 1]);

  const [daemon] = pids();
  expect(await run(root, "stop")).toBe("stopped 1 engine\n");
  expect(living()).toEqual([]);
  await expect.poll(() => isAlive(daemon), PATIENT).toBe(false);
  expect(await run(root, "stop")).toBe("no engine is running\n");
  expect(await client.text("read_symbol", { symbol: "one" })).toContain("function one");
});

test("answers, errors and exit codes are those of a command on its own, after every kind of change", async () => {
  const { root, write } = project({
    ...FILES,
    "b.ts": 'import { one } from "./a";\nsetInterval(async () => one());\n',
  });
  execFileSync("git", ["init", "-q"], { cwd: root });
  const expectSame = async (...args) => {
    const shared = await sightline(args, { cwd: root });
    expect(shared).toEqual(await sightline([...args, "--no-daemon"], { cwd: root }));
    return shared.stdout + shared.stderr;
  };
  expect(await expectSame("trace", "one", "--format", "json")).toContain("b.ts");
  expect(await expectSame("read", "nowhere.ts:1")).toContain("does not exist");
  write({ "c.ts": 'import { one } from "./a";\none();\n' });
  expect(await expectSame("trace", "one")).toContain("c.ts");
  write({ ".git/info/exclude": "c.ts\n" });
  expect(await expectSame("search", "--kinds", "function", "one")).toContain("a.ts");
  expect(await expectSame("trace", "one")).not.toContain("c.ts");
  execFileSync("git", ["add", "-f", "c.ts"], { cwd: root });
  expect(await expectSame("trace", "one")).toContain("c.ts");
  useUserSettings({ deny: ["a.ts"] });
  expect(await expectSame("read", "a.ts:1")).toContain("denied");
  expect(pids()).toHaveLength(1);
});

test("a hook's edit is judged by the shared engine, against the reads that other hooks recorded", async () => {
  givePatience();
  const { root } = project(FILES);
  const base = { session_id: randomUUID(), cwd: root };
  const send = (event) => sightline(["hook", "claude"], { input: JSON.stringify({ ...base, ...event }) });
  const tool_input = { file_path: path.join(root, "a.ts"), old_string: "return 1", new_string: "return 2" };
  const edit = () => send({ hook_event_name: "PreToolUse", tool_name: "Edit", tool_input });
  expect(await edit()).toMatchObject({ code: 2, stderr: expect.stringContaining("a.ts") });
  const tool_response = { file: { startLine: 1, numLines: 3 } };
  await send({ hook_event_name: "PostToolUse", tool_name: "Read", tool_input, tool_response });
  expect(await edit()).toEqual({ code: 0, stdout: "", stderr: "" });
  expect(pids()).toHaveLength(1);
});

test("twenty commands at once start one, and the next call works after it is killed", async () => {
  const { root } = project(FILES);
  const starts = path.join(scratchFolder(), "starts");
  const noter = path.join(scratchFolder(), "note.cjs");
  const isDaemon = `require("node:worker_threads").isMainThread && process.argv[1].endsWith("daemon.js")`;
  writeFileSync(noter, `if (${isDaemon}) require("node:fs").appendFileSync(${JSON.stringify(starts)}, "x");`);
  vi.stubEnv("NODE_OPTIONS", `--require ${noter}`);
  const answers = await Promise.all(Array.from({ length: 20 }, () => run(root, "read", "a.ts:2")));
  expect([...new Set(answers)]).toEqual([expect.stringContaining("return 1")]);
  expect(readFileSync(starts, "utf8")).toBe("x");

  const [{ record }] = allRecords();
  process.kill(record.pid, "SIGKILL");
  expect(await run(root, "read", "a.ts:2")).toBe(answers[0]);
  expect(pids()).toEqual([expect.not.toSatisfy((pid) => pid === record.pid)]);
  expect(existsSync(path.dirname(record.socket))).toBe(false);
});

test("a call whose engine is killed midway is answered by the next, but a change is not repeated", async () => {
  const { root, started } = withNotedServer(3);
  const killedDuring = async (...args) => {
    const before = started().length;
    const answer = sightline(args, { cwd: root });
    await expect.poll(() => started().length, PATIENT).toBe(before + 1);
    process.kill(pids()[0], "SIGKILL");
    return answer;
  };
  expect((await killedDuring("nav", "hover", "a.ts", "one")).stdout).toContain("one(): void");
  await run(root, "stop");
  expect((await killedDuring("rename", "one", "two")).stderr).toContain("was ended during this change");
  expect(await run(root, "read", "a.ts:1")).toContain("function one");
});

test("an interrupted command leaves the engine to serve the next", async () => {
  const { root, started } = withNotedServer(600);
  const waiting = startSightline(["nav", "hover", "a.ts", "one"], { cwd: root });
  await expect.poll(started, PATIENT).toHaveLength(1);
  const before = pids();
  waiting.kill("SIGINT");
  expect((await once(waiting, "close"))[0]).toBe(130);
  expect(await run(root, "read", "a.ts:1")).toContain("function one");
  expect(pids()).toEqual(before);
});

test("another PATH gets another engine, and only a few run at once", async () => {
  const { root } = project(FILES);
  const readWithNewPath = async () => {
    const PATH = `${process.env.PATH}${path.delimiter}${scratchFolder()}`;
    for (const UNRELATED of ["one", "another"])
      expect((await sightline(["read", "a.ts:1"], { cwd: root, env: { PATH, UNRELATED } })).stdout).toContain("one()");
    return pids();
  };
  for (let count = 1; count <= MOST_DAEMONS; count++) expect(await readWithNewPath()).toHaveLength(count);
  const inUse = pids();
  expect(await readWithNewPath()).toEqual(inUse);

  const { file, record: idle } = allRecords().at(-1);
  utimesSync(file, new Date(0), new Date(0));
  expect(await readWithNewPath()).toEqual([expect.any(Number), ...inUse.slice(0, -1)]);
  await expect.poll(() => isAlive(idle.pid), PATIENT).toBe(false);
});

test("it ends when its root is deleted, and a new folder of that name gets a new one", async () => {
  const { root } = project(FILES);
  expect(await run(root, "search", "one")).toContain("a.ts");
  const [first] = pids();
  rmSync(root, { recursive: true });
  writeFiles(root, { "package.json": "{}", "b.ts": "export function one() {}\n" });
  expect(await run(root, "search", "one")).toContain("b.ts");
  await expect.poll(() => isAlive(first), PATIENT).toBe(false);
  const [second] = pids();
  rmSync(root, { recursive: true });
  await expect.poll(() => isAlive(second), PATIENT).toBe(false);
  expect(pids()).toEqual([]);
});

test("it ends when it has been idle", async () => {
  mkdirSync(recordsFolder());
  const server = new DaemonServer(recordFile("idle"), [project(FILES).root], 10);
  await server.listen();
  expect(pids()).toEqual([process.pid]);
  await server.ended;
  expect(pids()).toEqual([]);
});

test("only its user can reach it, and only with the token of its record", async () => {
  const { root } = project(FILES);
  await run(root, "index");
  const [{ file, record }] = allRecords();
  expect([file, path.dirname(record.socket)].map((each) => statSync(each).mode & 0o077)).toEqual([0, 0]);
  const socket = connect(record.socket);
  await once(socket, "data");
  const question = { tool: "read_symbol", args: { symbol: "one" } };
  socket.write(`${JSON.stringify({ token: "wrong", kind: "call", question })}\n`);
  expect(await text(socket)).toBe("");
});

test.each([
  ["--no-daemon", ["--no-daemon"], {}],
  ["CI", [], { CI: "true" }],
  ["a cache that cannot be written", [], { SIGHTLINE_CACHE_DIR: "/dev/null/cache" }],
])("with %s, a command answers alone and leaves no process behind", async (_, flags, env) => {
  const { root, started, living } = withNotedServer();
  const { stdout } = await sightline(["nav", "hover", "a.ts", "one", ...flags], { cwd: root, env });
  expect(stdout).toContain("one(): void");
  expect([started().length, living(), pids()]).toEqual([1, [], []]);
});
