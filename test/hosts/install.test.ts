import * as fs from "node:fs";
import path from "node:path";
import { parse } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { expect, onTestFinished, test, vi } from "vitest";
import { HOST_NAMES } from "../../src/hosts/install/host-names.js";
import { describeHosts, lastingPath } from "../../src/hosts/install/hosts.js";
import { planInstall, planUninstall } from "../../src/hosts/install/plan.js";
import { decodeText } from "../../src/workspace/source-file.js";
import { BINARY, sightline } from "../support/cli.js";
import { homeEnvironment } from "../support/home.js";
import { scratchFolder, writeFiles } from "../support/project.js";

const ENTRY = { command: lastingPath(process.execPath), args: [BINARY, "mcp"] };

/** A host in a scratch home, with one config. */
function hostWith(name, content?) {
  for (const [variable, value] of Object.entries(homeEnvironment(scratchFolder()))) vi.stubEnv(variable, value);
  onTestFinished(() => vi.unstubAllEnvs());
  const host = describeHosts()[name];
  const file = host.files.at(-1);
  if (content !== undefined) writeFiles(path.dirname(file), { [path.basename(file)]: content });
  const run = (plan) =>
    plan(host)
      .filter(({ edits }) => edits.length > 0)
      .map(({ apply }) => apply()).length;
  const text = () => decodeText(fs.readFileSync(file));
  const value = () => JSON.parse(JSON.stringify(name === "codex" ? parseToml(text()) : parse(text())));
  return { file, text, value, install: () => run(planInstall), uninstall: () => run(planUninstall) };
}

const SAVED_AS = [
  (text) => Buffer.from(text),
  (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`),
  (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
];

test.each([
  ["cursor", "{}"],
  ["cursor", '{ "mcpServers": {} }\n'],
  ["cursor", '{"a":1e400,"mcpServers":{"other":{"command":"é"}}}'],
  [
    "cursor",
    '// top\n{\n\t"mcpServers": {\n\t\t"other": {} // why\n\t\t// "old": {}\n\t}, /* after */\n\t"z": [1,2]\n}\n',
  ],
  ["cursor", '{\n    "mcpServers": {\n        "other": {},\n    },\n}\n'],
  ["cursor", '{\n  "mcpServers": {\n    // none yet\n  }\n}\n'],
  ["cursor", '{\n  "mcpServers": {},\n  "mcpServers": { "other": {} }\n}\n'],
  ["codex", ""],
  ["codex", 'model = "a" # why'],
  ["codex", 'note = """\n[mcp_servers.sightline]\n"""\n\n[mcp_servers.other]\nargs = [\n  "a", # one\n]\n\n# end\n'],
  ["codex", 'mcp_servers = { other = { command = "#" } } # inline\n'],
  ["codex", 'mcp_servers.other.command = "a"\n[[list]]\nat = 1979-05-27\n'],
])("%s: %j gets the entry once, and its bytes back", (name, text) => {
  for (const save of SAVED_AS) {
    const host = hostWith(name, save(text));
    expect([host.install(), host.install()]).toEqual([1, 0]);
    expect((host.value().mcpServers ?? host.value().mcp_servers).sightline).toEqual(ENTRY);
    expect([host.uninstall(), host.uninstall()]).toEqual([1, 0]);
    expect(fs.readFileSync(host.file)).toEqual(save(text));
  }
});

test.each([
  [
    "cursor",
    '{ "mcpServers": { "sightline": { "command": "sightline", /* kept */ "args": ["mcp", "--edit"], "env": { "A": "1" } }, "z": {} } }',
  ],
  [
    "codex",
    '[mcp_servers."sightline"]\ncommand = "sightline" # kept\nargs = [\n"mcp", "--edit"]\n[mcp_servers.sightline.env]\nA = "1"\n[mcp_servers.z]\n',
  ],
  ["codex", '[mcp_servers]\nsightline = { args = ["mcp", "--edit"], env = { A = "1" } } # kept\nz = {}\n'],
  ["codex", '[mcp_servers]\nsightline.args = ["mcp", "--edit"] # kept\nsightline.env.A = "1"\nz = {}\n'],
])("%s: the entry in %j keeps the user's flags and keys", (name, text) => {
  const host = hostWith(name, text);
  const servers = () => host.value().mcpServers ?? host.value().mcp_servers;
  host.install();
  expect(servers()).toEqual({ sightline: { ...ENTRY, args: [...ENTRY.args, "--edit"], env: { A: "1" } }, z: {} });
  expect(host.text()).toContain("kept");
  host.uninstall();
  expect(servers()).toEqual({ z: {} });
});

test.each(HOST_NAMES)("%s: a file that install made goes with uninstall", (name) => {
  const host = hostWith(name);
  expect([host.install(), host.install(), host.uninstall(), fs.existsSync(host.file)]).toEqual([1, 0, 1, false]);
});

test("pi gets this copy in place of an older one", () => {
  const host = hostWith("pi", '{ "packages": ["npm:other", { "source": "../gone/sightline", "skills": [] }] }');
  host.install();
  expect(host.value().packages).toEqual(["npm:other", { source: path.resolve(BINARY, "../../.."), skills: [] }]);
  host.uninstall();
  expect(host.text()).toBe('{ "packages": ["npm:other"] }');
});

test.skipIf(process.platform === "win32")("a link stays a link, and its target keeps its mode", () => {
  const host = hostWith("claude");
  const target = path.join(scratchFolder(), "claude.json");
  fs.writeFileSync(target, "{}", { mode: 0o640 });
  fs.symlinkSync(path.relative(path.dirname(host.file), target), host.file);
  host.install();
  expect([fs.lstatSync(host.file).isSymbolicLink(), fs.statSync(target).mode & 0o777]).toEqual([true, 0o640]);
  expect(host.value().mcpServers.sightline).toMatchObject(ENTRY);
});

test.each([
  ["cursor", '{\n"a": }', "value expected on line 2"],
  ["cursor", "[]", "does not hold an object"],
  ["cursor", '{ "mcpServers": [] }', "mcpServers is not an object"],
  ["pi", '{ "packages": "a" }', "packages is not a list"],
  ["codex", 'key = "secret"\n[broken', /^(?!.*secret).* on line 2/s],
])("%s: %j is refused with its cause", (name, text, cause) => {
  const host = hostWith(name, text);
  expect(host.install).toThrow(cause);
  expect(host.uninstall).toThrow(cause);
  expect(host.text()).toBe(text);
});

test("the command finds the hosts, writes only when told to, and goes on past a broken config", async () => {
  const home = scratchFolder();
  writeFiles(home, { ".codex/config.toml": "[broken", ".gemini/settings.json": '{ "key": "secret" }' });
  const run = (...args) => sightline(args, { env: { ...homeEnvironment(home), PATH: "" } });
  const gemini = () => fs.readFileSync(path.join(home, ".gemini/settings.json"), "utf8");
  const printed = await run("install", "gemini", "--print", "--yes");
  expect(printed).toMatchObject({ code: 0, stdout: expect.stringContaining("+ mcpServers.sightline = ") });
  expect(printed.stdout).not.toContain("secret");
  expect(await run("install", "gemini")).toMatchObject({ code: 2, stderr: expect.stringContaining("--yes") });
  expect(gemini()).not.toContain("sightline");
  expect(await run("install", "--yes")).toMatchObject({ code: 1, stderr: expect.stringContaining("config.toml") });
  expect(parse(gemini())).toEqual({ key: "secret", mcpServers: { sightline: ENTRY } });
  expect(fs.readdirSync(home).sort()).toEqual([".codex", ".gemini"]);
});

test("the path of Node outlasts an upgrade", () => {
  expect(lastingPath("/opt/homebrew/Cellar/node@22/22.1.0/bin/node")).toBe("/opt/homebrew/opt/node@22/bin/node");
  expect(lastingPath("/snap/node/9999/bin/node")).toBe("/snap/node/current/bin/node");
});
