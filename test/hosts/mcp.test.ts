import { once } from "node:events";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { TOOLS } from "../../src/tools/registry.js";
import { packagePath } from "../../src/workspace/package.js";
import { mcpClient, startSightline } from "../support/cli.js";
import { project, scratchFolder, useUserSettings } from "../support/project.js";

const marked = (name) => project({ ".git": "", "src/a.ts": `export function ${name}() {}\n` });
const FIND = ["text_search", { pattern: "function" }];
const PROTOCOLS = [undefined, "2026-07-28"];

test.each(PROTOCOLS)(
  "a real client lists and calls the tools, and survives bad calls (protocol %s)",
  async (protocol) => {
    const workspace = marked("one");
    const client = await mcpClient(["--root", workspace.root], { protocol });
    expect(client.getInstructions()).toContain("read_enclosing");
    expect((await client.listTools()).tools).toMatchObject(
      TOOLS.filter(({ writes }) => !writes).map(({ name, parameters }) => ({
        name,
        inputSchema: parameters,
        annotations: { readOnlyHint: true },
      })),
    );
    expect(await client.text("read_enclosing", { path: "src/a.ts" })).toMatch(/^error: .*"line" is missing/);
    expect(await client.text("text_serch", {})).toMatch(/^error: .*Did you mean text_search/);
    expect(await client.text("read_enclosing", { path: "../x", line: 1 })).toMatch(/^error: .*outside the workspace/);
    const answer = await client.callTool({ name: FIND[0], arguments: FIND[1] });
    expect(answer.content).toEqual([{ type: "text", text: await workspace.text(...FIND) }]);
    expect(answer.structuredContent).toBeUndefined();
  },
);

test("--format json gives the result, and a changed setting holds from the next call on", async () => {
  const workspace = marked("one");
  const client = await mcpClient(["--format", "json"], { cwd: `${workspace.root}/src` });
  expect(JSON.parse(await client.text(...FIND))).toEqual(await workspace.json(...FIND));
  workspace.write({ ".sightline.json": '{ "ignor": [] }' });
  expect(await client.text(...FIND)).toMatch(/^error: .*did you mean "ignore"/);
  workspace.write({ ".sightline.json": '{ "ignore": ["src"] }' });
  expect(JSON.parse(await client.text(...FIND)).total).toBe(0);
});

test("the tools setting and --tools choose what is listed, called and recommended", async () => {
  useUserSettings({ tools: ["read_symbol"] });
  const cwd = marked("one").root;
  const names = async (client) => (await client.listTools()).tools.map(({ name }) => name);
  const bySetting = await mcpClient([], { cwd });
  expect(await names(bySetting)).toEqual(["read_symbol"]);
  expect(await bySetting.text(...FIND)).toMatch(/^error: There is no tool named text_search/);
  expect(bySetting.getInstructions()).not.toContain("text_search");
  expect(await names(await mcpClient(["--tools", "text_search,read_enclosing"], { cwd }))).toEqual([
    "read_enclosing",
    "text_search",
  ]);
});

test.each(PROTOCOLS)(
  "the client's roots beat the working directory, and may change (protocol %s)",
  async (protocol) => {
    const [here, first, second] = ["here", "first", "second"].map(marked);
    let offered = first;
    const client = await mcpClient([], { cwd: here.root, protocol, roots: () => [pathToFileURL(offered.root).href] });
    expect(await client.text(...FIND)).toContain("first");
    offered = second;
    if (!protocol) await client.sendRootsListChanged();
    expect(await client.text(...FIND)).toContain("second");
  },
);

test("CLAUDE_PROJECT_DIR is the root, and an absolute path does not lead out of a root", async () => {
  const [here, named] = ["here", "named"].map(marked);
  const outside = (root) => ["read_enclosing", { path: `${root}/src/a.ts`, line: 1 }];
  const claude = await mcpClient([], { cwd: here.root, env: { CLAUDE_PROJECT_DIR: named.root } });
  expect(await claude.text(...FIND)).toContain("named");
  expect(await claude.text(...outside(here.root))).toContain("outside the workspace");
  expect(await (await mcpClient([], { cwd: here.root })).text(...outside(named.root))).toContain(
    "outside the workspace",
  );
});

test("in the plugin's folder, an absolute path selects its own marked project for the calls that follow", async () => {
  const [first, second] = ["first", "second"].map(marked);
  const unmarked = project({ "a.ts": "secret" }).root;
  const client = await mcpClient([], { cwd: packagePath(), env: { HOME: scratchFolder() } });
  const read = (path) => client.text("read_enclosing", { path, line: 1 });
  expect(await client.text(...FIND)).toMatch(/^error: .*Give an absolute path/);
  expect(await read(`${unmarked}/a.ts`)).toMatch(/^error: .*is in no project/);
  expect(await read(`${first.root}/src/a.ts`)).toContain("first");
  expect(await client.text("text_search", { pattern: "function", paths: [second.root] })).toContain("second");
  expect(await read("src/a.ts")).toContain("second");
  expect(await read(`${unmarked}/a.ts`)).toContain("outside the workspace");
});

test.each([
  ["its input ends", (server) => server.stdin.end(), 0],
  ["it is told to stop", (server) => server.kill("SIGTERM"), 143],
])("a server with warm workers exits when %s", async (_, stop, code) => {
  const server = startSightline(["mcp", "--root", marked("one").root]);
  const request = async (id, method, params) => {
    server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);
    return JSON.parse((await once(server.stdout, "data"))[0]).result;
  };
  const hello = { protocolVersion: "2024-11-05", capabilities: {}, clientInfo: { name: "old", version: "1" } };
  expect((await request(1, "initialize", hello)).protocolVersion).toBe("2024-11-05");
  expect((await request(2, "tools/call", { name: FIND[0], arguments: FIND[1] })).content[0].text).toContain("one");
  stop(server);
  expect(await once(server, "close")).toEqual([code, null]);
});
