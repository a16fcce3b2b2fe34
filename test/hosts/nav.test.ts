import { expect, test } from "vitest";
import { sightline } from "../support/cli.js";
import { project, scratchFolder } from "../support/project.js";
import { useQuickServer } from "../support/servers.js";

const FILES = { "tsconfig.json": "{}", "a.ts": "export const size = 4;\nexport const twice = size * 2;\n" };

test("nav takes a place, a name or inline code", async () => {
  useQuickServer();
  const { root } = project(FILES);
  const nav = async (args, input) => (await sightline(["nav", ...args], { cwd: root, input })).stdout;
  expect(await nav(["definition", "a.ts:2", "size"])).toBe("a.ts:1 size\nexport const size = 4;\n");
  expect(await nav(["renamePreview", "size", "--to", "width"])).toContain("+export const twice = width * 2;");
  expect(await nav(["hover", ":1:7", "--stdin", "--language", "ts"], "const n = 5;")).toBe("const n: 5\n");
});

test("doctor starts the project's servers, and says what to do about a missing one", async () => {
  useQuickServer({ servers: { pyright: { command: ["no-such-server"] } } });
  const { root } = project({ ...FILES, "a.py": "" });
  const { code, stdout } = await sightline(["doctor"], { cwd: root });
  expect(code).toBe(0);
  expect(stdout).toContain(`root: ${root} (not trusted`);
  expect(stdout).toMatch(/grammars, \d+ of \d+: .*typescript/);
  expect(stdout).toContain("works: typescript-native (1 file)");
  expect(stdout).toContain("for 1 file: pyright is not installed (npm install -g pyright)");
});

test("doctor fails on a broken bundled server, and works outside a project", async () => {
  useQuickServer({}, { command: ["sh", "-c", "exit 3"] });
  const broken = await sightline(["doctor", "--format", "json"], { cwd: project(FILES).root });
  expect([broken.code, JSON.parse(broken.stdout).next]).toEqual([
    1,
    ["typescript-native failed to start (exit code 3)"],
  ]);
  expect((await sightline(["doctor"], { cwd: scratchFolder() })).stdout).toContain("root: none here");
});
