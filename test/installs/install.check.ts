// Installs the package outside the checkout in each way that docs/hosts.md gives, and runs the main job with it.
import { cpSync, createReadStream, existsSync, readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { parse as parseToml } from "smol-toml";
import { expect, test } from "vitest";
import { HOST_NAMES } from "../../src/hosts/install/host-names.js";
import { packagePath } from "../../src/workspace/package.js";
import { newMcpClient } from "../support/cli.js";
import { homeEnvironment } from "../support/home.js";
import { NEW_NODE, PI, startPi } from "../support/pi.js";
import { project, scratchFolder } from "../support/project.js";
import { freshClone, newNodePath, run, serve } from "./support.js";

const MAIN_JOB = ["module_report", { path: "index.ts", focus: "stale ctx timer", semantic: "wait" }];
const FOUND = /resetService: captures ctx\.ui.*setTimeout 240s turn\.ts:\d+ \(confirmed\)/s;

function exampleProject() {
  const root = scratchFolder();
  cpSync(packagePath("fixtures/stale-callback"), root, { recursive: true });
  return root;
}

async function expectMainJob(sightline) {
  const root = exampleProject();
  const call = (tool, args) => run(sightline, ["call", tool, JSON.stringify(args), "--root", root]);
  expect(await call(...MAIN_JOB)).toMatch(FOUND);
  // Each of these runs on a prebuilt binary from a dependency.
  expect(await call("symbol_search", { query: "idle reset" })).toContain("scheduleIdleReset");
  expect(await call("text_search", { pattern: "setTimeout" })).toContain("scheduleIdleReset");
  expect(await call("ast_grep_search", { pattern: "setTimeout($$$)", lang: "typescript" })).toContain(
    "scheduleIdleReset",
  );
}

async function expectMainJobInPi(home) {
  const pi = startPi(exampleProject(), [], { home });
  expect((await pi.call(...MAIN_JOB)).text).toMatch(FOUND);
  expect(await pi.systemPrompt()).toContain("<name>sightline</name>");
  expect(await pi.quit()).toEqual({ code: 0, stderr: "" });
}

/** The commands of the manual's code block that holds `words`. */
function documented(words) {
  const blocks = readFileSync(packagePath("docs/hosts.md"), "utf8").matchAll(/```sh\n(.*?)```/gs);
  return [...blocks].map(([, commands]) => commands).find((commands) => commands.includes(words));
}

const shell = (commands, options) => run("sh", ["-ec", commands], options);
const piInstall = (source, home, cwd) =>
  run(NEW_NODE, [PI, "install", source], {
    cwd,
    env: { PATH: newNodePath(), PI_CODING_AGENT_DIR: `${home}/.pi/agent` },
  });

test("from a clone: globally, into pi, and into Claude Code", async () => {
  const [clone, prefix, home] = [await freshClone(), scratchFolder(), scratchFolder()];
  await piInstall(".", home, clone);
  const unbuilt = startPi(exampleProject(), [], { home });
  await unbuilt.systemPrompt();
  expect(unbuilt.records.find(({ method }) => method === "notify").message).toContain(`run npm ci in ${clone}`);

  await shell(documented("npm install --global ."), { cwd: clone, env: { npm_config_prefix: prefix } });
  await expectMainJob(`${prefix}/bin/sightline`);
  await expectMainJobInPi(home);

  const env = { HOME: home, PATH: `${prefix}/bin:${newNodePath()}`, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" };
  const claude = (commands, cwd = clone) => shell(commands, { cwd, env, bare: true });
  await claude("claude plugin validate --strict .");
  await claude(documented("claude plugin install"));
  await claude("sightline install claude --yes");
  // Claude Code connects only in a folder that a person has trusted. test/hosts/plugins.test.ts runs these servers.
  const servers = await claude("claude mcp list", exampleProject());
  expect(servers).toMatch(/^plugin:sightline:sightline: node .*\/plugins\/run\.cjs mcp/m);
  expect(servers).toMatch(/^sightline: .*sightline\.cjs mcp/m);
});

test("from a tarball, with scripts and without", async () => {
  const folder = scratchFolder();
  const tarball = (await run("npm", ["pack", "--silent", "--pack-destination", folder], { cwd: packagePath() })).trim();
  for (const options of [[], ["--ignore-scripts"]]) {
    const [prefix, home] = [scratchFolder(), scratchFolder()];
    await run("npm", ["install", "--global", "--prefix", prefix, ...options, `./${tarball}`], { cwd: folder });
    await expectMainJob(`${prefix}/bin/sightline`);
    await piInstall(`${prefix}/lib/node_modules/sightline`, home, folder);
    await expectMainJobInPi(home);
    rmSync(prefix, { recursive: true });
  }
});

test("an installed tarball sets up every host in a home, and answers through each config", async () => {
  const [folder, prefix, home, root] = [scratchFolder(), scratchFolder(), scratchFolder(), exampleProject()];
  const tarball = (await run("npm", ["pack", "--silent", "--pack-destination", folder], { cwd: packagePath() })).trim();
  await run("npm", ["install", "--global", "--prefix", prefix, `./${tarball}`], { cwd: folder });
  const installed = `${prefix}/lib/node_modules/sightline`;
  expect(["esbuild", "@repomix", "zod"].filter((name) => existsSync(`${installed}/node_modules/${name}`))).toEqual([]);
  await run(process.execPath, ["--input-type=module", "-e", 'import "sightline"'], { cwd: `${prefix}/lib` });

  const setUp = async (action) => {
    const args = [action, ...HOST_NAMES, "--yes", "--format", "json"];
    return JSON.parse(await run(`${prefix}/bin/sightline`, args, { env: homeEnvironment(home) })).changes;
  };
  const changes = await setUp("install");
  expect(changes.map(({ host }) => host)).toEqual(HOST_NAMES);
  for (const { host, file } of changes.filter((each) => each.host !== "pi")) {
    const config = (host === "codex" ? parseToml : JSON.parse)(readFileSync(file, "utf8"));
    const entry = (config.mcpServers ?? config.mcp_servers ?? config.servers ?? config.mcp).sightline;
    const [command, ...args] = [entry.command, entry.args ?? []].flat();
    const client = newMcpClient();
    await client.connect(
      new StdioClientTransport({ command, args, cwd: root, env: { HOME: home, PATH: "", SIGHTLINE_DAEMON: "off" } }),
    );
    expect(await client.text(...MAIN_JOB), host).toMatch(FOUND);
    await client.close();
  }
  await expectMainJobInPi(home);
  await setUp("uninstall");
  expect(changes.filter(({ file }) => existsSync(file) && readFileSync(file, "utf8").includes("sightline"))).toEqual(
    [],
  );
});

test("from a git URL, by npm and by pi", async () => {
  const served = scratchFolder();
  await run("git", ["clone", "--quiet", "--bare", await freshClone(), `${served}/owner/sightline.git`]);
  await run("git", ["update-server-info"], { cwd: `${served}/owner/sightline.git` });
  const address = await serve((request, response) => {
    const file = path.join(served, new URL(request.url, "file:").pathname);
    if (existsSync(file)) createReadStream(file).pipe(response);
    else response.writeHead(404).end();
  });
  const url = `${address}/owner/sightline.git`;

  const { root } = project({ "package.json": "{}" });
  await run("npm", ["install", "--save-dev", `git+${url}`], { cwd: root });
  await expectMainJob(`${root}/node_modules/.bin/sightline`);

  const home = scratchFolder();
  await piInstall(url, home, root);
  await expectMainJobInPi(home);
});
