import { once } from "node:events";
import http from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { testWith } from "../support/programs.js";
import { project, useUserSettings } from "../support/project.js";
import { useQuickServer } from "../support/servers.js";

const FILES = {
  "tsconfig.json": "{}",
  "lib.ts": "export const size = 1;\n",
  "use.ts": 'import { size } from "./lib";\nexport function area(): number {\n  return size;\n}\n',
};

test.each(["typescript-language-server", "typescript-native"])(
  "%s: an edit to one file shows in another's findings",
  async (id) => {
    useUserSettings({ servers: { [id]: { enabled: true } } });
    const workspace = project(FILES);
    const args = { paths: ["use.ts"] };
    expect(await workspace.text("diagnostics", args)).toBe(
      "no findings (syntax: 1 file, lifecycle: 1 file, lsp: 1 file)",
    );
    workspace.write({ "lib.ts": 'export const size = "big";\n' });
    expect(await workspace.json("diagnostics", args)).toMatchObject({
      status: "complete",
      total: 1,
      findings: [
        {
          source: "lsp",
          rule: "2322",
          severity: "error",
          enclosing: "area",
          readEnclosing: { path: "use.ts", line: 3 },
        },
      ],
    });
  },
);

test("a dependency that is installed meanwhile is seen", async () => {
  const workspace = project({ "tsconfig.json": "{}", "a.ts": 'import { run } from "dep";\nrun();\n' });
  const total = async () => (await workspace.json("diagnostics", { paths: ["a.ts"], sources: ["lsp"] })).total;
  expect(await total()).toBe(1);
  workspace.write({ "node_modules/dep/index.d.ts": "export function run(): void;\n" });
  expect(await total()).toBe(0);
});

test("parse errors need no server, and a folder waits for none unasked", async () => {
  const workspace = project({ ...FILES, "bad.ts": "export function f() {\n  call(1;\n}\n" });
  expect(await workspace.text("diagnostics", { paths: ["bad.ts", "lib.ts", "use.ts"], sources: ["syntax"] })).toBe(
    "1 error (syntax: 3 files)\nbad.ts\n f\n  2: error ')' expected [syntax missing-token]\n    call(1;",
  );
  expect((await workspace.json("diagnostics", { paths: ["."] })).notes.join()).toContain('only with sources=["lsp"]');
  expect(workspace.engine.servers.running()).toEqual([]);
});

test("a file that nothing can check is never called clean", async () => {
  useQuickServer({ servers: { pyright: { command: ["no-such-server"] } } });
  const workspace = project({ "a.py": "x = 1\n", "notes.cob": "" });
  expect(await workspace.text("diagnostics", { paths: ["a.py"], sources: ["lsp"] })).toBe(
    "unavailable: pyright is not installed (npm install -g pyright); not checked: a.py",
  );
  expect((await workspace.json("diagnostics", { paths: ["notes.cob"] })).status).toBe("unavailable");
});

testWith("clangd")("what a server has not yet published is pending", async () => {
  useUserSettings({ limits: { serverWaitMs: 3_000 } });
  const workspace = project({ "a.c": "int a;\n", "b.c": "int b = missing;\n" });
  const check = (path) => workspace.json("diagnostics", { paths: [path], sources: ["lsp"] });
  await expect.poll(async () => (await check("a.c")).status, { timeout: 60_000 }).toBe("complete");
  const [{ pid }] = workspace.engine.servers.running();
  process.kill(pid, "SIGSTOP");
  expect(await check("b.c")).toMatchObject({ status: "unavailable", notes: [expect.stringMatching(/^pending: /)] });
  process.kill(pid, "SIGCONT");
  await expect.poll(() => check("b.c"), { timeout: 60_000 }).toMatchObject({ status: "complete", total: 1 });
});

testWith("yaml-language-server")("a schema is fetched only for a trusted project", async () => {
  let requests = 0;
  const server = http.createServer((_, response) => response.end(++requests && '{ "required": ["name"] }'));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  const files = {
    "a.yaml": `# yaml-language-server: $schema=http://127.0.0.1:${server.address().port}/s.json\nsize: 1\n`,
  };
  const [before, after] = [project(files), project(files)];
  useUserSettings({ trust: [after.root] });
  const args = { paths: ["a.yaml"], sources: ["lsp"] };
  expect(await before.text("diagnostics", args)).toContain('"trust" setting');
  expect(requests).toBe(0);
  expect(await after.text("diagnostics", args)).toContain('Missing property "name"');
});

test("a script with no ending is checked by its shebang", async () => {
  const workspace = project({
    "bin/serve": "#!/usr/bin/env python3\nimport asyncio\nasyncio.create_task(run())\n",
    "bin/broken": "#!/usr/bin/env node\ncall(1;\n",
    LICENSE: "function (\n",
  });
  const { findings } = await workspace.json("diagnostics", { paths: ["."], sources: ["lifecycle", "syntax"] });
  expect(findings.map(({ path, source }) => `${path} ${source}`)).toEqual(["bin/broken syntax", "bin/serve lifecycle"]);
});
