import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import net from "node:net";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test, vi } from "vitest";
import { packagePath } from "../../src/workspace/package.js";
import { project, scratchFolder, useUserSettings } from "../support/project.js";
import { livingInGroup, NATIVE_COMMAND, useQuickServer } from "../support/servers.js";

const FILES = { "tsconfig.json": "{}", "a.ts": "export const answer = 42;\n" };
const NAME = { line: 1, column: 14 };
const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 100 });

async function open(engine, path = "a.ts", signal = undefined, snapshot = engine.workspace.snapshot()) {
  const file = snapshot.read(path);
  const session = await engine.servers.session(file, { semantic: "wait", snapshot, signal });
  return () => (session.ok ? session.value.hover(file, NAME) : session);
}
const hover = async (...args) => (await open(...args))();
const ANSWERED = { ok: true, value: "const answer: 42" };
const pidOf = (engine) => engine.servers.running()[0].pid;
/** The real server, behind a line of shell. */
const after = (script, ...args) => ({ command: ["sh", "-c", `${script}; exec "$@"`, ...args, ...NATIVE_COMMAND] });

test("the folder that {cache} stands for is there when the server starts", async () => {
  useQuickServer({}, after('test -d "$0" || exit 1', "{cache}"));
  expect(await hover(project(FILES).engine)).toEqual(ANSWERED);
});

test("50 calls at once start one server, each gets the answer about its own text, and nothing is left", async () => {
  const starts = `${scratchFolder()}/starts`;
  useQuickServer({}, after('echo start >> "$0"', starts));
  const { engine } = project(FILES);
  const numbers = [...Array(50).keys()];
  const answers = numbers.map((number) => {
    const snapshot = engine.workspace.snapshot();
    snapshot.overlay("a.ts", `export const answer = ${number};`);
    return hover(engine, "a.ts", undefined, snapshot);
  });
  expect(await Promise.all(answers)).toEqual(numbers.map((number) => ({ ok: true, value: `const answer: ${number}` })));
  expect(await hover(engine)).toEqual(ANSWERED);
  expect(readFileSync(starts, "utf8")).toBe("start\n");
  const pid = pidOf(engine);
  expect(livingInGroup(pid)).toBeGreaterThan(0);
  await engine.dispose();
  await eventually(() => expect(livingInGroup(pid)).toBe(0));
});

test("a server that dies in mid-request is reported, takes its children along, and is restarted", async () => {
  const { engine } = project(FILES);
  const ask = await open(engine);
  expect(await ask()).toEqual(ANSWERED);
  const pid = pidOf(engine);
  process.kill(-pid, "SIGSTOP");
  const pending = ask();
  setTimeout(() => process.kill(pid, "SIGKILL"), 50);
  expect(await pending).toEqual({ ok: false, reason: "typescript-language-server crashed (killed by SIGKILL)" });
  await eventually(() => expect(livingInGroup(pid)).toBe(0));
  expect(await hover(engine)).toEqual(ANSWERED);
});

test("a server that outlives its core counts as crashed, and its empty answers are not passed on", async () => {
  const { engine } = project(FILES);
  const ask = await open(engine);
  await ask();
  const core = Number(execFileSync("pgrep", ["-P", `${pidOf(engine)}`], { encoding: "utf8" }));
  process.kill(core, "SIGSTOP");
  const pending = ask();
  setTimeout(() => process.kill(core, "SIGKILL"), 50);
  expect((await pending).reason).toMatch(/^typescript-language-server crashed .*SIGKILL/);
  expect(await hover(engine)).toEqual(ANSWERED);
});

test("a server that keeps failing gives its last words, and is then left alone for a while", async () => {
  useQuickServer({}, { command: ["sh", "-c", "echo no licence >&2; exit 3"] });
  const { engine } = project(FILES);
  const failure = "typescript-native failed to start (exit code 3: no licence)";
  expect([(await hover(engine)).reason, (await hover(engine)).reason]).toEqual([failure, failure]);
  expect((await hover(engine)).reason).toBe(`${failure}, 2 times in a row; the next try is in 1 s`);
  await eventually(async () => expect((await hover(engine)).reason).toBe(failure));
});

test("a stalled start ends the wait, and the same process answers later", async () => {
  const gate = `${scratchFolder()}/gate`;
  useQuickServer({ limits: { serverWaitMs: 300 } }, after('until [ -e "$0" ]; do sleep 0.1; done', gate));
  const { engine } = project(FILES);
  expect((await hover(engine)).reason).toMatch(/^typescript-native is still starting; .*limits.serverWaitMs/);
  const pid = pidOf(engine);
  writeFileSync(gate, "");
  await eventually(async () => expect(await hover(engine)).toEqual(ANSWERED));
  expect(pidOf(engine)).toBe(pid);
});

test("a cancelled request returns while the server is stuck, and the server stays usable", async () => {
  useQuickServer();
  const { engine } = project(FILES);
  const cancel = new AbortController();
  const ask = await open(engine, "a.ts", cancel.signal);
  await ask();
  process.kill(-pidOf(engine), "SIGSTOP");
  const pending = ask();
  cancel.abort();
  expect((await pending).reason).toContain("did not answer in time");
  process.kill(-pidOf(engine), "SIGCONT");
  expect(await hover(engine)).toEqual(ANSWERED);
});

test.each(["is killed", "ends without disposing"])("a host that %s leaves no process, even a deaf one", async (end) => {
  useQuickServer({}, after("trap '' TERM HUP; sleep 600 </dev/null >/dev/null 2>&1 & true", "sh"));
  const script = `
    const { Engine } = await import(${JSON.stringify(pathToFileURL(packagePath("dist/engine/engine.js")))});
    const engine = new Engine({ roots: [process.argv[1]] });
    const snapshot = engine.workspace.snapshot();
    await engine.servers.session(snapshot.read("a.ts"), { semantic: "wait", snapshot });
    process.stdout.write(String(engine.servers.running()[0].pid));
    process.stdin.resume();`;
  const host = spawn(process.execPath, ["--input-type=module", "-e", script, project(FILES).root]);
  onTestFinished(() => host.kill("SIGKILL"));
  const pid = Number(await once(host.stdout, "data"));
  expect(livingInGroup(pid)).toBeGreaterThan(1);
  if (end === "is killed") host.kill("SIGKILL");
  else host.stdin.end();
  await once(host, "exit");
  await eventually(() => expect(livingInGroup(pid)).toBe(0));
});

test("at the cap the stalest server makes room, and an idle one is stopped", async () => {
  useQuickServer({ limits: { servers: 1, serverIdleMs: 3_000 } }, { rootMarkers: ["tsconfig.json"] });
  const { engine, root } = project({
    "one/tsconfig.json": "{}",
    "one/a.ts": FILES["a.ts"],
    "two/tsconfig.json": "{}",
    "two/a.ts": FILES["a.ts"],
  });
  expect(await hover(engine, "one/a.ts")).toEqual(ANSWERED);
  const first = pidOf(engine);
  expect(await hover(engine, "two/a.ts")).toEqual(ANSWERED);
  expect(engine.servers.running()).toMatchObject([{ root: `${root}/two`, state: "ready" }]);
  const second = pidOf(engine);
  await eventually(() => expect([livingInGroup(first), livingInGroup(second)]).toEqual([0, 0]));
  expect(engine.servers.running()).toEqual([]);
});

test("a server behind a socket is used within the bounds, and left running", async () => {
  const socket = `${scratchFolder()}/server.sock`;
  const server = spawn(NATIVE_COMMAND[0], NATIVE_COMMAND.slice(1), { detached: true });
  onTestFinished(() => process.kill(-server.pid, "SIGKILL"));
  const open = { now: 0, most: 0 };
  const asked = { now: 0, most: 0 };
  let sent = "";
  const add = (tally, amount) =>
    Object.assign(tally, { now: tally.now + amount, most: Math.max(tally.most, tally.now + amount) });
  const listener = net.createServer((connection) => {
    connection.on("data", (data) => {
      sent += data;
      for (const [method] of `${data}`.matchAll(/(?<=textDocument\/)(didOpen|didClose|hover)/g)) {
        if (method === "hover") add(asked, 1);
        else add(open, method === "didOpen" ? 1 : -1);
      }
      server.stdin.write(data);
    });
    server.stdout
      .on("data", (data) => add(asked, -(`${data}`.match(/"result":(null|\{"contents")/g)?.length ?? 0)))
      .pipe(connection);
  });
  await once(listener.listen(socket), "listening");
  onTestFinished(() => listener.close());
  useUserSettings({
    limits: { serverDocuments: 3, serverRequests: 2 },
    servers: { editor: { socket, files: { ".ts": "typescript" } } },
  });
  const names = [...Array(12).keys()].map((number) => `${number}.ts`);
  const { engine } = project({ ...FILES, ...Object.fromEntries(names.map((name) => [name, FILES["a.ts"]])) });

  expect(await Promise.all(names.map((name) => hover(engine, name)))).toEqual(names.map(() => ANSWERED));
  expect(asked.most).toBeLessThanOrEqual(2);
  expect(open.most).toBe(3);
  await engine.dispose();
  await eventually(() => expect(open.now).toBe(0));
  expect(sent).not.toMatch(/"method":"(shutdown|exit)"/);
  expect(livingInGroup(server.pid)).toBeGreaterThan(0);
});

test("a server whose guard dies is ended, so that disposing cannot hang", async () => {
  useQuickServer();
  const { engine } = project(FILES);
  expect(await hover(engine)).toEqual(ANSWERED);
  const pid = pidOf(engine);
  const guard = execFileSync("pgrep", ["-P", `${process.pid}`, "-f", `sightline-guard ${pid} `], { encoding: "utf8" });
  process.kill(Number(guard), "SIGKILL");
  await eventually(() => expect(livingInGroup(pid)).toBe(0));
  await engine.dispose();
});
