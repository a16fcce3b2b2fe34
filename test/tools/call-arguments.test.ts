import { expect, test } from "vitest";
import { checkedArguments } from "../../src/tools/call-arguments.js";
import { TOOLS } from "../../src/tools/registry.js";

const checked = (name, args) =>
  checkedArguments(
    TOOLS.find((tool) => tool.name === name),
    args,
  );

test.each([
  ["text_search", { pattern: 404, paths: '["a.ts", "b"]' }, { pattern: "404", paths: ["a.ts", "b"] }],
  ["text_search", { query: "[1]", path: "[id]/a,b.ts" }, { pattern: "[1]", paths: ["[id]/a,b.ts"] }],
  ["text_search", '{"pattern":"a","regex":"true","limit":"5"}', { pattern: "a", regex: true, limit: 5 }],
  ["read_enclosing", { file_path: "a.ts", line: "2", max_lines: 9 }, { path: "a.ts", line: 2, maxLines: 9 }],
  ["read_enclosing", { paths: ["a.ts"], line: 2, kinds: "a, b" }, { path: "a.ts", line: 2, kinds: ["a", "b"] }],
  ["read_symbol", { name: "f", filePath: "a.ts", kind: null }, { symbol: "f", path: "a.ts" }],
  ["read_symbol", { symbol: ["f", "g"] }, { symbols: ["f", "g"] }],
  ["read_symbol", { symbols: "f" }, { symbols: ["f"] }],
  ["diagnostics", { file: "a.ts", sources: "syntax,lsp" }, { paths: ["a.ts"], sources: ["syntax", "lsp"] }],
])("%s takes %j", (name, sent, meant) => {
  expect(checked(name, sent)).toEqual(meant);
});

test("a synonym never replaces another argument", () => {
  expect(() => checked("module_report", { path: "a.ts", file: "b.ts" })).toThrow('unknown key "file"');
  expect(() => checked("module_report", { file: "a.ts", filePath: "b.ts" })).toThrow('unknown key "filePath"');
  expect(() => checked("module_report", { paths: ["a.ts", "b.ts"] })).toThrow('path: expected "string", got array');
});

test("one error names every mistake", () => {
  expect(() => checked("read_enclosing", { line: "two", context: -1, maxLine: 3 })).toThrow(
    /"path" is missing; line: expected "integer", got string; context: .*; unknown key "maxLine" \(did you mean "maxLines"/,
  );
  expect(() => checked("read_symbol", { maxLines: 0 })).toThrow(/"symbol" is missing; maxLines: /);
});
