// Runs the README's commands on its example. `npm test -- readme -u` rewrites the output that it shows.
import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { packagePath } from "../../src/workspace/package.js";
import { sightline } from "../support/cli.js";
import { codeBlocks, exampleProject, page, shellWords } from "../support/manual.js";
import { scratchFolder } from "../support/project.js";

const README = page("README.md");
const sectionOf = (heading) => README.split(/^## /m).find((section) => section.startsWith(heading));

async function outputOf(command, cwd) {
  const { code, stdout, stderr } = await sightline(shellWords(command), { cwd });
  expect({ command, code, stderr }).toEqual({ command, code: 0, stderr: "" });
  return stdout;
}

test("the command to try it finds the bug", async () => {
  const [, command] = /^npm ci && npx --no sightline (.*)/.exec(codeBlocks(README, "sh")[1]);
  expect(await outputOf(command, packagePath())).toMatch(/captures ctx\.ui.*setTimeout 240s/s);
});

test("the test command is what CI runs", () => {
  const commands = codeBlocks(README, "sh")[2].replace(" && ", "\n");
  expect(page(".ci/run")).toContain(`\n${commands}`);
});

/** A checkout of one of the examples. */
function checkoutOf(name) {
  const root = scratchFolder();
  cpSync(packagePath("fixtures", name), root, { recursive: true });
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  for (const args of ["init -q", "add -A", "commit -qm start"])
    execFileSync("git", [...identity, ...args.split(" ")], { cwd: root });
  return root;
}

test("the walk-throughs show real output", async () => {
  let [current, cwd] = [README, ""];
  for (const [shown, folder, command] of README.matchAll(/^\$ (?:cd (.*)|sightline (.*))\n(?:(?!```|\$ ).*\n)*/gm)) {
    if (folder) cwd = checkoutOf(path.basename(folder));
    const output = command && (await outputOf(command, cwd));
    if (command) current = current.replace(shown, () => `$ sightline ${command}\n${output}`);
  }
  expect(current).toContain("run: node --test test/cart.test.js\n");
  expect(current).toContain("(confirmed)");
  await expect(current).toMatchFileSnapshot(packagePath("README.md"));
});

test("each command for your own code answers in full", async () => {
  const { root } = exampleProject();
  const commands = sectionOf("Your own code").match(/(?<=^\| .* \| `sightline ).*?(?=` \|)/gm);
  expect(commands).toHaveLength(12);
  for (const command of commands) {
    const { code, stdout, stderr } = await sightline(shellWords(command), { cwd: root });
    expect({ command, code, stderr }).toEqual({ command, code: command.startsWith("check") ? 1 : 0, stderr: "" });
    expect(stdout).toMatch(/scheduleIdleReset|handleTurnEnd/);
    // The example has no tests, which is the one gap that `impact` has there.
    expect(stdout).not.toMatch(/^(partial|unavailable): (?!no file looks like a test)/m);
  }
});

test("the line that installs it is that of docs/hosts.md, which the tests of installs run", () => {
  expect(page("docs/hosts.md")).toContain(codeBlocks(README, "sh")[0]);
});
