import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { buildProgram } from "../../src/hosts/cli/program.js";
import { packagePath } from "../../src/workspace/package.js";
import { mcpClient } from "../support/cli.js";
import { project } from "../support/project.js";

const page = (name) => readFileSync(packagePath("docs", name), "utf8");

function helpOf(command) {
  const parts = [];
  command.configureOutput({
    writeOut: (text) => parts.push(text),
    getOutHelpWidth: () => 116,
    getOutHasColors: () => false,
  });
  command.configureHelp({ showGlobalOptions: false }).outputHelp();
  return parts.join("");
}

const shellWords = (line) =>
  execFileSync("sh", ["-c", `printf '%s\\0' ${line}`], { encoding: "utf8" })
    .split("\0")
    .slice(0, -1);

test("the manual of the command line is current", async () => {
  const program = buildProgram();
  const [written] = /^.*-->\n/s.exec(page("cli.md"));
  const sections = program.commands.map(
    (command) => `\n### ${command.name()}\n\n\`\`\`text\n${helpOf(command)}\`\`\`\n`,
  );
  await expect(written + sections.join("")).toMatchFileSnapshot(packagePath("docs/cli.md"));
});

test("every command has examples, and each is a command line that it takes", () => {
  const program = buildProgram();
  const reached = [];
  for (const command of program.commands) command.action(() => void reached.push(command.name()));
  const examples = [program, ...program.commands].flatMap(
    (command) => helpOf(command).match(/(?<=^ {2}sightline ).*/gm) ?? [],
  );
  for (const example of examples) program.parse(shellWords(example.replace(/ [|<>] .*/, "")), { from: "user" });
  expect(new Set(reached)).toEqual(new Set(program.commands.map((command) => command.name())));
});

test("the config of each MCP host starts a server in the project", async () => {
  const { root } = project({ ".git": "", "a.txt": "the text" });
  const lists = page("hosts.md").match(/\[("sightline", )?"mcp".*?\]/g);
  expect(lists).toHaveLength(4);
  for (const list of new Set(lists.map((each) => each.replace('"sightline", ', "")))) {
    const [, ...args] = JSON.parse(list.replace(/\$\{workspaceFolder}/, root));
    const client = await mcpClient(args, { cwd: args.includes(root) ? "/" : root });
    expect(await client.text("text_search", { pattern: "text" })).toContain("the text");
  }
});
