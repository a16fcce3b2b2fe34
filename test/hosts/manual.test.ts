import { expect, test } from "vitest";
import { buildProgram } from "../../src/hosts/cli/program.js";
import { packagePath } from "../../src/workspace/package.js";
import { mcpClient } from "../support/cli.js";
import { page, shellWords } from "../support/manual.js";
import { project } from "../support/project.js";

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

test("the manual of the command line is current", async () => {
  const program = buildProgram();
  const [written] = /^.*-->\n/s.exec(page("docs/cli.md"));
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
  const lists = page("docs/hosts.md").match(/\[("sightline", )?"mcp".*?\]/g);
  expect(lists).toHaveLength(4);
  for (const list of new Set(lists.map((each) => each.replace('"sightline", ', "")))) {
    const [, ...args] = JSON.parse(list.replace(/\$\{workspaceFolder}/, root));
    const client = await mcpClient(args, { cwd: args.includes(root) ? "/" : root });
    expect(await client.text("text_search", { pattern: "text" })).toContain("the text");
  }
});
