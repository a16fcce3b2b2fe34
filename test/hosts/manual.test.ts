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

/** The top of the page explains these once. */
const SHARED_OPTIONS = ["--limit", "--offset", "--dry-run", "--force", "--semantic", "--paths", "--language"];

function sectionOf(command) {
  const usage = `sightline ${command.name()} ${command.usage().replace(/^\[options] ?/, "")}`.trim();
  const description = command.description().replace(/^./, (first) => first.toUpperCase());
  const choices = (each) => (each.argChoices ? ` (${each.argChoices.join(", ")})` : "");
  const initial = ({ defaultValue }) => (defaultValue?.length ? ` (default: ${defaultValue})` : "");
  const [shared, own] = [true, false].map((is) =>
    command.options.filter(({ long }) => SHARED_OPTIONS.includes(long) === is),
  );
  const rows = [
    ...command.registeredArguments.filter(choices).map((each) => `\`${each.name()}\`: ${each.argChoices.join(", ")}`),
    ...own.map((each) => `\`${each.flags}\`: ${each.description}${choices(each)}${initial(each)}`),
    ...(shared.length > 0 ? [shared.map(({ long }) => `\`${long}\``).join(", ")] : []),
  ];
  return `\n\`${usage}\`: ${description}.\n${rows.length > 0 ? "\n" : ""}${rows.map((row) => `- ${row}\n`).join("")}`;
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
