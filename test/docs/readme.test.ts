// Runs the README's commands on its example. `npm test -- readme -u` rewrites the output that it shows.
import { expect, test } from "vitest";
import { packagePath } from "../../src/workspace/package.js";
import { sightline } from "../support/cli.js";
import { codeBlocks, EXAMPLE, exampleProject, page, shellWords } from "../support/manual.js";

const README = page("README.md");
const sectionOf = (heading) => README.split(/^## /m).find((section) => section.startsWith(heading));

async function outputOf(command, cwd) {
  const { code, stdout, stderr } = await sightline(shellWords(command), { cwd });
  expect({ command, code, stderr }).toEqual({ command, code: 0, stderr: "" });
  return stdout;
}

test("the first command finds the bug", async () => {
  const [, command] = /^npm ci && npx --no sightline (.*)/.exec(codeBlocks(README, "sh")[0]);
  expect(await outputOf(command, packagePath())).toMatch(/captures ctx\.ui.*setTimeout 240s/s);
});

test("the second is what CI runs", () => {
  const commands = codeBlocks(README, "sh")[1].replace(" && ", "\n");
  expect(page(".ci/run")).toContain(`\n${commands}`);
});

test("the hunt shows real output", async () => {
  let current = README;
  for (const [shown, command] of README.matchAll(/^\$ sightline (.*)\n(?:(?!```|\$ ).*\n)*/gm)) {
    const output = await outputOf(command, EXAMPLE);
    current = current.replace(shown, () => `$ sightline ${command}\n${output}`);
  }
  expect(current).toContain("(confirmed)");
  await expect(current).toMatchFileSnapshot(packagePath("README.md"));
});

test("each command for your own code answers in full", async () => {
  const { root } = exampleProject();
  const commands = sectionOf("Your own code").match(/(?<=^\| .* \| `sightline ).*?(?=` \|)/gm);
  expect(commands).toHaveLength(10);
  for (const command of commands) {
    const { code, stdout, stderr } = await sightline(shellWords(command), { cwd: root });
    expect({ command, code, stderr }).toEqual({ command, code: command.startsWith("check") ? 1 : 0, stderr: "" });
    expect(stdout).toMatch(/scheduleIdleReset|handleTurnEnd/);
    expect(stdout).not.toMatch(/^(partial|unavailable):/m);
  }
});

test("the set-up lines are those of docs/hosts.md, which the tests of installs run", () => {
  const section = sectionOf("Set-up");
  const commands = [...codeBlocks(section, "sh"), ...section.match(/(?<=`)(pi|claude|\/plugins) [^`]+/g)];
  expect(commands).toHaveLength(5);
  for (const command of commands) expect(page("docs/hosts.md")).toContain(command);
});
