import { expect, test } from "vitest";
import { project, useUserSettings } from "../support/project.js";

const STAMP = { range: "ast-grep", name: ["ast-grep"] };
const report = (workspace, path) => workspace.json("module_report", { path, view: "full" });

test("a language with no grammar gets its entries from an ast-grep rule", async () => {
  const bucket = 'resource "bucket" "logs" {\n  versioning {\n    enabled = true\n  }\n}';
  const workspace = project({ "main.tf": `variable "region" {}\n\n${bucket}\n` });
  const { symbols } = await report(workspace, "main.tf");
  expect(symbols.map(({ handle }) => handle)).toEqual(["variable.region", "resource.bucket.logs"]);
  expect(await workspace.json("read_symbol", { path: "main.tf", symbol: "bucket.logs" })).toMatchObject({
    language: "hcl",
    body: bucket,
    provenance: STAMP,
  });
});

test("ast-grep's outline stands in where the grammar overruns, and the answer stays partial", async () => {
  useUserSettings({
    servers: { "typescript-language-server": { enabled: false }, "typescript-native": { enabled: false } },
  });
  const source = `class Store {\n  close() {\n    flush();\n  }\n}\n${"fill([1, 2, 3]);\n".repeat(5000)}`;
  const workspace = project({ "store.js": source, ".sightline.json": '{"limits": {"parseMs": 1}}' });
  expect(await report(workspace, "store.js")).toMatchObject({
    status: "partial",
    symbols: [
      { handle: "Store", startLine: 1, endLine: 5, provenance: STAMP },
      { handle: "Store.close", startLine: 2, endLine: 4, provenance: STAMP },
    ],
  });
});

test("a file that declares nothing stays empty, and one with entries keeps only its own", async () => {
  const workspace = project({ "all.ts": 'export * from "./a.js";\nimport "./b.js";\n', "a.ts": "function f() {}\n" });
  expect(await report(workspace, "all.ts")).toMatchObject({ status: "complete", symbols: [] });
  expect((await report(workspace, "a.ts")).symbols).toMatchObject([{ provenance: { range: "tree-sitter" } }]);
});
