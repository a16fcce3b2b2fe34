import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { packagePath } from "../../src/workspace/package.js";
import { project } from "../support/project.js";

function checkLayers(files) {
  const args = [packagePath("scripts/check-layers.js"), project(files).root];
  const { status, stderr } = spawnSync(process.execPath, args, { encoding: "utf8" });
  return { status, complaints: stderr.split("\n").filter(Boolean).sort() };
}

test("imports of earlier layers pass", () => {
  const files = { "tools/a.ts": 'import "../model/b.js";', "search/a.ts": 'import "@vscode/ripgrep";' };
  expect(checkLayers(files)).toEqual({ status: 0, complaints: [] });
});

test("a circle fails, even one of types", () => {
  const files = { "model/a.ts": 'import "./b.js";', "model/b.ts": 'import type { A } from "./a.js";' };
  expect(checkLayers(files)).toEqual({
    status: 1,
    complaints: ["model/a.ts leads to an import circle: model/a.ts > model/b.ts > model/a.ts"],
  });
});

test("an import of a later layer, another layer's package and an unknown layer each fail", () => {
  const files = {
    "model/a.ts": 'await import("../hosts/b.js");',
    "tools/a.ts": 'import type { Node } from "web-tree-sitter";',
    "misc/a.ts": "",
  };
  expect(checkLayers(files)).toEqual({
    status: 1,
    complaints: [
      "misc/a.ts is in no known layer",
      "model/a.ts imports ../hosts/b.js from the later layer hosts",
      "tools/a.ts imports web-tree-sitter, which only syntax may use",
    ],
  });
});
