import path from "node:path";
import { expect, test } from "vitest";
import { editable } from "../support/change.js";
import { mcpClient, sightline } from "../support/cli.js";
import { startPi, testWithPi } from "../support/pi.js";
import { useUserSettings } from "../support/project.js";
import { useQuickServer } from "../support/servers.js";

const FILES = {
  "src/a.ts": "export function f() {}\n",
  "src/b.ts": 'import { f } from "./a";\nf();\n',
  "package.json": "{}",
};
const EDIT = { edits: [{ symbol: "f", action: "replace", text: "export function f(n?) {}" }], semantic: "off" };

async function writersOf(client) {
  const { tools } = await client.listTools();
  return tools
    .filter(({ annotations }) => annotations.destructiveHint && !annotations.readOnlyHint)
    .map(({ name }) => name);
}

test("MCP serves the tools that write only where the user has turned them on", async () => {
  const workspace = editable(FILES);
  const serve = (...args) => mcpClient(["--root", workspace.root, ...args]);
  for (const client of [await serve(), await serve("--tools", "edit_symbol", "trace")]) {
    expect(await writersOf(client)).toEqual([]);
    expect(await client.text("edit_symbol", EDIT)).toContain(
      "error: edit_symbol is off. To turn it on, start Sightline with --edit",
    );
  }
  expect(workspace.now()).toEqual(FILES);
  expect(await writersOf(await serve("--edit", "--tools", "core"))).toEqual(["edit_symbol", "refactor"]);
  useUserSettings({ edit: true });
  expect(await (await serve()).text("edit_symbol", EDIT)).toContain("replace f: 1 file, applied");
});

testWithPi("pi serves them only with --edit", async () => {
  const workspace = editable(FILES);
  expect(await startPi(workspace.root).call("edit_symbol", EDIT)).toMatchObject({ isError: true });
  expect(workspace.now()).toEqual(FILES);
  const edits = [{ ...EDIT.edits[0], path: "@src/a.ts" }];
  const { details } = await startPi(workspace.root, ["--edit"]).call("edit_symbol", { ...EDIT, edits });
  expect(details).toMatchObject({ applied: true });
  expect(workspace.read("src/a.ts")).toBe("export function f(n?) {}\n");
});

test("a project's own settings cannot turn edits on", async () => {
  const { root } = editable({ ...FILES, ".sightline.json": '{ "edit": true }' });
  expect(await writersOf(await mcpClient(["--root", root]))).toEqual([]);
});

test("the commands edit, rename, move and undo", async () => {
  useQuickServer();
  const workspace = editable(FILES);
  const run = async (words, input?) => {
    const { stdout, stderr } = await sightline(words.split(" "), { cwd: path.join(workspace.root, "src"), input });
    return stdout + stderr;
  };
  expect(await run("doctor")).toContain("edits by agents: off; start Sightline with --edit");
  expect(await run("rename f g --dry-run")).toContain("rename f to g: 2 files, not applied");
  await run("edit a.ts f --semantic off", "export function f(n?: number) {}\n");
  await run("rename f g");
  await run("move a.ts lib/ --semantic off");
  await run("move g c.ts --semantic off");
  expect(workspace.now()).toMatchObject({
    "src/lib/a.ts": "export {};\n",
    "src/c.ts": "export function g(n?: number) {}\n",
    "src/b.ts": 'import { g } from "./c";\ng();\n',
  });
  for (const title of ["move g", "move src/a.ts", "rename f", "replace f"])
    expect(await run("undo")).toContain(`undo ${title}`);
  expect(workspace.now()).toEqual(FILES);
});
