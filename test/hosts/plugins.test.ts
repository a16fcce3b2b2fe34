import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import path from "node:path";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, test } from "vitest";
import { schemaProblem } from "../../src/model/schema.js";
import { TOOLS } from "../../src/tools/registry.js";
import { packageJson, packagePath, packageVersion } from "../../src/workspace/package.js";
import { BINARY, hostEnvironment, newMcpClient } from "../support/cli.js";
import { project, scratchFolder } from "../support/project.js";

const kimi = packageJson("kimi.plugin.json");

/** The plugin as a host copies it, unbuilt, and a PATH that has Node and maybe `sightline`. */
function copiedPlugin(installed?) {
  const [folder, bin] = [scratchFolder(), scratchFolder()];
  for (const part of ["plugins", "package.json", "kimi.plugin.json"]) {
    cpSync(packagePath(part), path.join(folder, part), { recursive: true });
  }
  symlinkSync(process.execPath, path.join(bin, "node"));
  if (installed) symlinkSync(installed, path.join(bin, "sightline"));
  return { folder, PATH: bin };
}

test.each([
  ["Claude Code", packageJson(".mcp.json"), (root) => ({ CLAUDE_PROJECT_DIR: root })],
  ["Kimi Code", kimi, () => ({})],
])(
  "the server of the %s plugin runs the installed program, and begins the index",
  async (_, manifest, environmentFor) => {
    const { root } = project({ ".git": "", "a.txt": "the text" });
    const { folder, PATH } = copiedPlugin(BINARY);
    const { command, args } = manifest.mcpServers.sightline;
    const client = newMcpClient();
    const expanded = args.map((each) => each.replace(/\$\{CLAUDE_PLUGIN_ROOT}/, folder));
    const env = hostEnvironment({ PATH, ...environmentFor(root) });
    await client.connect(new StdioClientTransport({ command, args: expanded, cwd: folder, env }));
    expect(await client.text("read_enclosing", { path: `${root}/a.txt`, line: 1 })).toContain("the text");
    expect(await client.text("workspace_index", { action: "status" })).toMatch(/^index (ready|behind)/);
  },
);

test.each([
  ["missing", undefined],
  ["linked but not built", "/absent/dist/bundle/sightline.cjs"],
])("where sightline is %s, a plugin says in one line how to install it, and blocks no edit", (_, installed) => {
  const { folder, PATH } = copiedPlugin(installed);
  const claudeHook = packageJson("hooks/hooks.json").hooks.PreToolUse[0].hooks[0];
  for (const command of [claudeHook.command, kimi.hooks[0].command, "node plugins/run.cjs mcp"]) {
    const env = { PATH, CLAUDE_PLUGIN_ROOT: folder };
    const { status, stderr } = spawnSync("/bin/sh", ["-c", command], { cwd: folder, env, encoding: "utf8" });
    expect(status).toBe(1);
    expect(stderr).toMatch(/^Sightline is not installed.*npm ci && npm install --global \.\n$/);
  }
});

test("the manifests have the package's version, and what they name is shipped", () => {
  const { files, pi } = packageJson("package.json");
  expect([kimi.version, packageJson(".claude-plugin/plugin.json").version]).toEqual([
    packageVersion(),
    packageVersion(),
  ]);
  for (const named of [kimi.systemPromptPath, kimi.skills, kimi.agents, ...pi.extensions, ...pi.skills]) {
    expect(existsSync(packagePath(named))).toBe(true);
    expect(files.some((shipped) => path.normalize(named).startsWith(shipped))).toBe(true);
  }
});

const RECIPES = [...readFileSync(packagePath("skills/sightline/SKILL.md"), "utf8").matchAll(/`(\w+) (\{.*\})`/g)];

test.each(TOOLS.filter(({ name }) => RECIPES.some(([, tool]) => tool === name)))(
  "the skill's recipes fit $name",
  (tool) => {
    for (const [, , args] of RECIPES.filter(([, name]) => name === tool.name)) {
      expect(schemaProblem(tool.parameters, JSON.parse(args))).toBeUndefined();
    }
  },
);

test("the hooks of both plugins block a broken write", () => {
  const { root } = project({ ".git": "", "a.ts": "const a = 1;\n" });
  const { folder, PATH } = copiedPlugin(BINARY);
  const [claude] = packageJson("hooks/hooks.json").hooks.PreToolUse;
  const hooks = [
    [{ ...claude, ...claude.hooks[0] }, "file_path"],
    [kimi.hooks.find(({ event }) => event === "PreToolUse"), "path"],
  ];
  for (const [{ matcher, command }, pathKey] of hooks) {
    const tool_input = { [pathKey]: `${root}/a.ts`, content: "const a = (1;\n" };
    const event = { session_id: "s", cwd: root, hook_event_name: "PreToolUse", tool_name: "Write", tool_input };
    const options = {
      cwd: folder,
      env: hostEnvironment({ PATH, CLAUDE_PLUGIN_ROOT: folder }),
      input: JSON.stringify(event),
    };
    expect(event.tool_name).toMatch(new RegExp(matcher));
    expect(spawnSync("/bin/sh", ["-c", command], options).status).toBe(2);
  }
});
