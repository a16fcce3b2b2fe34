import { expect, test } from "vitest";
import { buildProgram } from "../../src/hosts/cli/program.js";
import { packagePath } from "../../src/workspace/package.js";
import { page, shellWords } from "../support/manual.js";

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

/** The help, less what every command repeats. */
function sectionOf(command) {
  const rows = [...command.registeredArguments, ...command.options].map((each) => {
    const help = command.createHelp();
    const [term, text] = each.flags
      ? [each.flags, help.optionDescription(each)]
      : [each.name(), help.argumentDescription(each)];
    return `- \`${term}\`: ${text.replaceAll('"', "")}\n`;
  });
  const usage = `sightline ${command.name()} ${command.usage().replace(/^\[options] ?/, "")}`.trim();
  const description = command.description().replace(/^./, (first) => first.toUpperCase());
  const own = rows.filter((row) => !/^- `--(limit|offset|dry-run|force)\b/.test(row));
  return `\n### ${command.name()}\n\n\`${usage}\`. ${description}.\n${own.length > 0 ? "\n" : ""}${own.join("")}`;
}

test("the manual of the command line is current", async () => {
  const program = buildProgram();
  const [written] = /^.*-->\n/s.exec(page("docs/cli.md"));
  const sections = program.commands.map(sectionOf);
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
