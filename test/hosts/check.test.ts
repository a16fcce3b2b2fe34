import { createRequire } from "node:module";
import { Validator } from "@cfworker/json-schema";
import { expect, test } from "vitest";
import { packagePath } from "../../src/workspace/package.js";
import { sightline } from "../support/cli.js";
import { project } from "../support/project.js";

const check = (root, ...args) => sightline(["check", "--root", root, ...args], { cwd: root });

test("a warning is listed with its chain, and fails the run", async () => {
  const { code, stdout } = await check(packagePath("fixtures", "stale-callback"));
  expect(code).toBe(1);
  expect(stdout).toMatch(/^index\.ts:26 warning \[stale-value\] captures ctx\.ui/);
  expect(stdout).toContain("└ turn.ts:11 setTimeout 240s\n\n1 problem\n");
});

test("an informational finding passes, and is listed on request", async () => {
  const { root } = project({ "a.js": "try { save(); } catch {}\n" });
  expect(await check(root)).toMatchObject({ code: 0, stdout: "no problems; 1 informational (--info lists them)\n" });
  expect(await check(root, "--info")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("a.js:1 info [empty-catch]"),
  });
  expect(JSON.parse((await check(root, "--format", "json")).stdout)).toMatchObject({
    total: 1,
    findings: [{ rule: "empty-catch" }],
  });
});

test("a project sets the severity of a rule, or turns it off", async () => {
  const { root } = project({
    ".sightline.json": '{ "rules": { "empty-catch": "error", "unhandled-rejection": "off", "lost": "off" } }',
    "a.js": 'try { save(); } catch {}\nsetTimeout(async () => { await fetch("/"); }, 5);\n',
  });
  const { code, stdout } = await check(root, "--format", "json");
  expect(code).toBe(1);
  expect(JSON.parse(stdout).findings).toMatchObject([{ rule: "empty-catch", severity: "error" }]);
  expect(JSON.parse(stdout).notes).toEqual(["the setting rules.lost names no lifecycle rule"]);
});

test("a rule is explained, and an unknown one answered with those that exist", async () => {
  const { root } = project({});
  expect(await check(root, "--explain", "lost-cancel")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("defer cancel()"),
  });
  expect((await check(root, "--explain", "lost")).stderr).toContain("lost-cancel");
});

test("SARIF gives the chain as a code flow, and keeps paths and source text as text", async () => {
  const { root } = project({
    "app/[id]/my page #1%.js":
      'export default (pi) => pi.on("turn_end", (_, ctx) => {\n  setTimeout(() => ctx.ui.show({ a: [0] }), 5);\n});\n',
  });
  const { code, stdout } = await check(root, "--format", "sarif");
  const log = JSON.parse(stdout);
  const { version, runs } = log;
  const schema = createRequire(import.meta.url)("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
  const validator = new Validator(schema, "7");
  expect(validator.validate(log).errors).toEqual([]);
  expect(validator.validate({ ...log, runs: [{}] }).valid).toBe(false);
  const physicalLocation = {
    artifactLocation: { uri: "app/%5Bid%5D/my%20page%20%231%25.js", uriBaseId: "ROOT" },
    region: { startLine: 2 },
  };
  expect({ code, version }).toEqual({ code: 1, version: "2.1.0" });
  expect(runs[0].tool.driver.rules).toMatchObject([
    { id: "stale-value", help: { markdown: expect.stringContaining("```diff") } },
  ]);
  expect(runs[0].results).toMatchObject([
    { ruleId: "stale-value", level: "warning", locations: [{ physicalLocation }] },
  ]);
  expect(runs[0].results[0].codeFlows[0].threadFlows[0].locations.map(({ location }) => location.message.text)).toEqual(
    [
      'pi.on("turn_end")/setTimeout',
      "setTimeout 5ms (unchecked)",
      "setTimeout(() => ctx.ui.show({{ a: \\[0\\] }}), 5);",
    ],
  );
});

test("a check is not cut short by the time limit of a call", async () => {
  const { root } = project({
    ".sightline.json": '{ "limits": { "callMs": 1 } }',
    "a.js": 'export default (pi) => pi.on("turn_end", (_, ctx) => setTimeout(() => ctx.ui));\n',
  });
  expect(await check(root)).toMatchObject({ code: 1, stdout: expect.stringMatching(/1 problem\n$/) });
});
