import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { packagePath } from "../../src/workspace/package.js";
import { hostEnvironment, sightline } from "../support/cli.js";
import { scratchFolder } from "../support/project.js";
import { git, repository } from "../support/repository.js";

const hazard = (event, use = "ctx.ui.show()") =>
  `  pi.on("${event}", (_, ctx) => {\n    setTimeout(() => ${use}, 5);\n  });\n`;
const extension = (...handlers) => `export default function main(pi) {\n${handlers.join("")}}\n`;
const OLD = { "a.js": extension(hazard("turn_end")) };
const linesOf = ({ findings }) => findings.map(({ path, line, rule }) => `${path}:${line} ${rule}`);

test("an old warning stays old when it moves, is reworded, or its file is renamed", async () => {
  const repo = repository(OLD);
  const news = async () =>
    linesOf(await repo.json("diagnostics", { paths: ["."], sources: ["lifecycle"], since: "HEAD" }));
  repo.write({ "a.js": `\n\n${extension(hazard("turn_end", "ctx.ui.hide()"))}` });
  expect(await news()).toEqual([]);
  repo.git("mv", "a.js", "b.js");
  expect(await news()).toEqual([]);
  repo.write({ "c.js": extension(hazard("turn_end", "ctx.ui.clear()")) });
  expect(await news()).toEqual(["c.js:3 stale-value"]);
  expect(linesOf(await repo.impact())).toEqual(["c.js:3 stale-value"]);
});

test("a warning is new in a file that did not change, and not when a file on its chain only moves", async () => {
  const main = (module) =>
    `import { later } from "./${module}.js";\n${extension('  pi.on("turn_end", (_, ctx) => later(() => ctx.ui.show()));\n')}`;
  const repo = repository({ "a.js": main("later"), "later.js": "export function later(run) {\n  run();\n}\n" });
  const news = async () =>
    linesOf(await repo.json("diagnostics", { paths: ["."], sources: ["lifecycle"], since: "HEAD" }));
  repo.replace("later.js", "run();", "setTimeout(run, 5);");
  expect(await news()).toEqual(["a.js:3 stale-value"]);
  expect(linesOf(await repo.impact())).toEqual(["a.js:3 stale-value"]);
  repo.commit();
  repo.git("mv", "later.js", "timers.js");
  repo.write({ "a.js": main("timers") });
  expect(await news()).toEqual([]);
});

test("the pre-commit hook's command fails only on a new warning", async () => {
  const [{ entry }] = parse(readFileSync(packagePath(".pre-commit-hooks.yaml"), "utf8"));
  const repo = repository({ ...OLD, "broken.js": "function (" });
  const run = () => sightline(entry.split(" ").slice(1), { cwd: repo.root });
  expect(await run()).toMatchObject({ code: 0, stdout: expect.stringContaining("left out 1 problem from before") });
  repo.write({ "draft.js": extension(hazard("turn_start", "ctx.ui.clear()")), "sketch.js": "class {" });
  expect(await run()).toMatchObject({ code: 0 });
  repo.write({ "a.js": extension(hazard("turn_start"), hazard("turn_end")) });
  expect(await run()).toMatchObject({ code: 1, stdout: expect.stringMatching(/^a\.js:3 warning.*\n1 problem\n/s) });
});

test("the action compares a shallow checkout with its base branch", () => {
  const repo = repository(OLD);
  repo.git("switch", "--create", "work");
  repo.write({ "b.js": extension(hazard("turn_start", "ctx.ui.clear()")) });
  repo.commit();
  const cwd = scratchFolder();
  git(cwd, "clone", "--depth=1", `file://${repo.root}`, ".");
  const { run, env: names } = parse(readFileSync(packagePath("action.yml"), "utf8")).runs.steps.at(-1);
  const sarif = path.join(scratchFolder(), "new.sarif");
  const given = { BASE_BRANCH: "main", SARIF_FILE: sarif };
  expect(Object.keys(names)).toEqual(expect.arrayContaining(Object.keys(given)));
  const env = hostEnvironment({ ...given, GITHUB_ACTION_PATH: packagePath() });
  const { status, stdout } = spawnSync("bash", ["-c", run], { cwd, env, encoding: "utf8" });
  expect({ status, stdout }).toEqual({ status: 1, stdout: expect.stringMatching(/^b\.js:3 warning/) });
  expect(JSON.parse(readFileSync(sarif, "utf8")).runs[0].results).toHaveLength(1);
});

test("impact --tests prints only paths", async () => {
  const repo = repository({
    "a.ts": "export const a = () => 1;\n",
    "a.test.ts": 'import { a } from "./a";\nit("is one", () => a());\n',
  });
  const run = (...args) => sightline(["impact", "--tests", ...args], { cwd: repo.root });
  repo.write({ "package.json": "{}" });
  expect(await run()).toMatchObject({ code: 0, stdout: "a.test.ts\n", stderr: expect.stringContaining("manifest") });
  expect(await run("--since", "nope")).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining("nope") });
});
