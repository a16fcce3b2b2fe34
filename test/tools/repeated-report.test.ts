import { expect, test } from "vitest";
import { project } from "../support/project.js";

const files = {
  "tsconfig.json": "{}",
  "globals.ts": "function requestIdle(run: () => void) { run(); }\n",
  ".sightline.json": '{ "models": [{ "symbols": { "requestIdle": { "effect": "schedules" } } }] }',
  "index.ts": 'export default (pi: any) => pi.on("turn_end", (_: any, ctx: any) => requestIdle(() => ctx.ui));\n',
};
const report = (workspace, semantic) => workspace.json("module_report", { path: "index.ts", semantic });

test("a repeated report follows the server, also through an edit that only the server reads", async () => {
  const workspace = project(files);
  const risks = async (semantic) => (await report(workspace, semantic)).risks.length;
  expect([await risks("if-ready"), await risks("wait")]).toEqual([1, 0]);
  expect([await risks("if-ready"), await risks("if-ready"), await risks("off")]).toEqual([0, 0, 1]);
  expect(await risks("if-ready")).toBe(0);
  workspace.write({ "globals.ts": "declare function requestIdle(run: () => void): void;\n" });
  expect(await risks("if-ready")).toBe(1);
});

test("a caller that changes its result does not change the next one", async () => {
  const workspace = project(files);
  const first = await report(workspace, "off");
  const expected = structuredClone(first);
  first.risks[0].hops.length = 0;
  first.retention.length = 0;
  expect(await report(workspace, "off")).toEqual(expected);
});
