import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { packagePath } from "../../src/workspace/package.js";
import { project, scratchFolder, useUserSettings, writeFiles } from "../support/project.js";
import { outlineAt } from "../support/views.js";

const WASM = packagePath("node_modules", "@cursorless", "tree-sitter-wasms", "out", "tree-sitter-gleam.wasm");
const QUERY = "(function name: (_) @symbol.name body: (_) @symbol.body (#set! kind function)) @symbol";
const hashOf = (file) => createHash("sha256").update(readFileSync(file)).digest("hex");

function withGleam(changes = {}, query = QUERY) {
  const queries = scratchFolder();
  writeFiles(queries, { "outline.scm": query });
  const gleam = { wasm: WASM, sha256: hashOf(WASM).toUpperCase(), queries, extensions: [".gleam"], ...changes };
  useUserSettings({ grammars: { gleam } });
  return project({ "a.gleam": "pub fn double(x) {\n  x * 2\n}\n", "b.py": "def fine(): ..." });
}

test("the settings add a language, which claims no capability", async () => {
  const workspace = withGleam({}, `\ufeff${QUERY}`);
  expect(await workspace.json("read_symbol", { path: "a.gleam", symbol: "double" })).toMatchObject({
    language: "gleam",
    signature: "pub fn double(x)",
    endLine: 3,
  });
  expect(Object.values(workspace.engine.languages.capabilities("gleam"))).not.toContain(true);
});

const NOT_WASM = packagePath("package.json");

test.each([
  ["a wrong hash", { sha256: "0".repeat(64) }, QUERY, `was refused: its SHA-256 is ${hashOf(WASM)}, not 000`],
  ["a missing file", { wasm: "absent.wasm" }, QUERY, "absent.wasm is not installed; correct grammars.gleam"],
  ["a file that is no WASM", { wasm: NOT_WASM, sha256: hashOf(NOT_WASM) }, QUERY, "the gleam grammar was refused"],
  [
    "a wrong query",
    {},
    "(no_such_node) @symbol",
    'the gleam queries are wrong: the grammar has no node type "no_such_node"',
  ],
  ["an unknown tag", {}, "(function) @definition", "captures @definition, but the known tags are"],
])("%s is named, and harms no other language", async (_, changes, query, reason) => {
  const workspace = withGleam(changes, query);
  expect(await outlineAt(workspace, "a.gleam")).toMatchObject({ units: [], gaps: [expect.stringContaining(reason)] });
  expect((await outlineAt(workspace, "b.py")).units).toMatchObject([{ name: "fine" }]);
});

test.each([
  [{ queries: path.dirname(WASM) }, "grammars.gleam has no outline.scm or flow.scm"],
  [{ inherits: ["cobol"] }, "grammars.gleam inherits cobol, which is no language"],
  [{ sha256: "abc" }, "sha256"],
])("%j is refused as a bad setting", (changes, problem) => {
  const workspace = withGleam(changes);
  expect(() => workspace.engine).toThrow(problem);
});

test("a project cannot add a grammar", () => {
  const workspace = project({ ".sightline.json": '{ "grammars": {} }' });
  expect(() => workspace.engine).toThrow("grammars");
});
