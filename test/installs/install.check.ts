// Installs the package outside the checkout in each way that docs/hosts.md gives, and runs the main job with it.
import { cpSync, createReadStream, existsSync, readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { packagePath } from "../../src/workspace/package.js";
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
  await claude(documented("claude mcp add"));
  // Claude Code connects only in a folder that a person has trusted. test/hosts/plugins.test.ts runs these servers.
  const servers = await claude("claude mcp list", exampleProject());
  expect(servers).toMatch(/^plugin:sightline:sightline: node .*\/plugins\/run\.cjs mcp/m);
  expect(servers).toMatch(/^sightline: sightline mcp/m);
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
