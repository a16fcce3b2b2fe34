import { symlinkSync } from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { project, scratchFolder, writeFiles } from "../support/project.js";
import { answerOf, answersAbout, SOURCE, usePatience } from "./every-tool.js";

const SECRET = "onlyOutside";

function besideAnOutside() {
  usePatience();
  const outside = scratchFolder();
  writeFiles(outside, { "a.ts": `${SOURCE}export function ${SECRET}(run) { later(run); setTimeout(run, 9); }\n` });
  const up = `../${path.basename(outside)}`;
  const imports = [`${up}/a`, `${outside}/a`, "./folder/a", "./file"].map((module) => `export * from "${module}";\n`);
  const workspace = project({ "a.ts": SOURCE + imports.join("") });
  const links = { folder: outside, "file.ts": `${outside}/a.ts`, "dangling.ts": "gone.ts", loop: "." };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, path.join(workspace.root, name));
  return { workspace, outside, up };
}

test("no tool follows a path, a link, an import or a glob out of the workspace", async () => {
  const { workspace, outside, up } = besideAnOutside();
  for (const way of [`${up}/a.ts`, up, "..", `${outside}/a.ts`, outside, "folder", "folder/a.ts", "file.ts"]) {
    for (const [question, { refusal }] of Object.entries(await answersAbout(workspace, way))) {
      expect.soft(refusal, `${question} of ${way}`).toBe("outside-root");
    }
  }
  const globs = [`${up}/*.ts`, `${outside}/**`, "folder/**", "file.ts"];
  const answers = [
    await answersAbout(workspace, "."),
    await answersAbout(workspace, "a.ts"),
    await answerOf(workspace, "ast_grep_search", { pattern: "function $A($$$) { $$$ }", lang: "typescript", globs }),
    await answerOf(workspace, "ast_grep_outline", { paths: ["."], globs, noIgnore: true }),
    await answerOf(workspace, "symbol_search", {}),
    await answerOf(workspace, "lsp_navigation", { operation: "workspaceSymbols", query: "only", path: "a.ts" }),
    await answerOf(workspace, "lsp_navigation", { operation: "incomingCalls", symbol: "later", path: "a.ts" }),
  ];
  for (const answer of answers) expect.soft(JSON.stringify(answer)).not.toContain(SECRET);
  for (const [question, { result, text }] of Object.entries(answers[0])) {
    if (result) expect.soft(text, question).toContain("a.ts");
  }
});

const SYNTAX = [
  ...`" ' \` \\ * % _ ( ) [ ] { } : ; ^ - -- + . / @ ~ # ? $ | , NEAR( AND OR NOT x1: __proto__ constructor later`.split(
    " ",
  ),
  ...[" ", "\n", "\0", "\ud83d", "🙂", "'); drop table units; --"],
];

test("any text in any parameter gets an answer or a clear refusal, and leaves the index whole", async () => {
  usePatience();
  const workspace = project({ "a.ts": SOURCE });
  const before = await workspace.json("symbol_search", {});
  const askWith = (text) => [
    ["symbol_search", { query: text }],
    ["symbol_search", { query: text, exact: true }],
    ["symbol_search", { kinds: [text] }],
    ["symbol_search", { language: text }],
    ["symbol_search", { paths: [text] }],
    ["read_symbol", { symbol: text }],
    ["read_symbol", { symbol: text, path: "a.ts", kind: text }],
    ["read_enclosing", { path: "a.ts", line: 8, kinds: [text] }],
    ["module_report", { path: "a.ts", focus: text, semantic: "off" }],
    ["module_report", { path: ".", focus: text }],
    ["trace", { symbol: text, direction: "references", semantic: "off" }],
    ["text_search", { pattern: text }],
    ["text_search", { pattern: text, regex: true }],
    ["ast_grep_search", { pattern: text, lang: "typescript" }],
    ["ast_grep_search", { rule: text, lang: "typescript" }],
    ["ast_grep_search", { preset: text, globs: [text] }],
    ["ast_grep_outline", { paths: ["a.ts"], match: text }],
    ["ast_grep_dump", { lang: text, source: text }],
    ["ast_search", { query: text, paths: ["a.ts"] }],
    ["get_node_types", { language: "typescript", match: text }],
    ["list_presets", { name: text }],
  ];
  const anyText = fc.string({ unit: fc.constantFrom(...SYNTAX), minLength: 1, maxLength: 5 });
  const texts = [
    "",
    "\0",
    "constructor",
    '"',
    "-h",
    "a ".repeat(100_000),
    ...fc.sample(anyText, { seed: 1, numRuns: 12 }),
  ];
  for (const [tool, args] of texts.flatMap(askWith)) {
    const question = `${tool} ${JSON.stringify(args).slice(0, 100)}`;
    const { text } = await answerOf(workspace, tool, args).catch((error) => ({ text: `thrown: ${error.stack}` }));
    expect.soft(text.slice(0, 600), question).not.toMatch(/^$|^thrown|sqlite|fts5|the index (cannot|is kept)/i);
    expect.soft(Buffer.byteLength(text), question).toBeLessThanOrEqual(16_384);
  }
  expect(await workspace.json("symbol_search", {})).toEqual(before);
});
