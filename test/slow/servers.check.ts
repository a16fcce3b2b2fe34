import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { expect } from "vitest";
import { contentsOf, PATIENT, testScenario } from "../lsp/scenario.js";
import { testWith } from "../support/programs.js";
import { project, useUserSettings } from "../support/project.js";

/** A rustup proxy may be on PATH with no server behind it. */
const testWithRust = testWith("rust-analyzer", spawnSync("rust-analyzer", ["--version"]).status === 0);

testScenario(testWith("ty"), "ty", "python");
// It runs Python in the project, and so these modules, which is why it needs trust.
testScenario(testWith("pyrefly"), "pyrefly", "python", { leaveOut: ["json.py", "sitecustomize.py"] });
// It renames only with a licence key.
testScenario(testWith("intelephense"), "intelephense", "php", { renames: false });
testScenario(testWith("vue-language-server"), "vue-language-server", "vue");
testScenario(testWith("svelteserver"), "svelte-language-server", "svelte");
testScenario(testWith("dart"), "dart", "dart");
testScenario(testWith("jdtls"), "jdtls", "java");
testScenario(testWith("kotlin-language-server"), "kotlin-language-server", "kotlin");
testScenario(testWithRust, "rust-analyzer", "rust");

testWith("jdtls")("with no build file, jdtls gives callers, signatures, methods and a library's text", async () => {
  const workspace = project({
    "src/app/Lib.java":
      "package app;\npublic class Lib {\n  public static String greet(String name) { return name.trim(); }\n}\n",
    "src/app/Main.java": 'package app;\nclass Main {\n  String run() { return Lib.greet(«argument»"a"); }\n}\n',
  });
  useUserSettings({ trust: [workspace.root], limits: PATIENT });
  const nav = (operation, args) => workspace.json("lsp_navigation", { operation, path: "src/app/Lib.java", ...args });
  expect(await nav("incomingCalls", { symbol: "greet" })).toMatchObject({
    hits: [{ path: "src/app/Main.java", line: 3 }],
  });
  const { path, line, column } = workspace.markers.argument;
  expect((await nav("signatureHelp", { path, line, column })).signatures[0].label).toContain("String name");
  expect((await nav("workspaceSymbols", { query: "greet" })).hits).toMatchObject([
    { line: 3, confidence: "confirmed" },
  ]);
  const [trim] = (await nav("definition", { line: 3, symbol: "trim" })).hits;
  expect(trim.path).toMatch(/^<java>\/java\.base\/java\.lang\/String\./);
  expect(trim.excerpt.text).toContain("String trim()");
});

testWith("vue-language-server")("in a Vue project, references from a script reach templates", async () => {
  const workspace = project({
    "package.json": '{ "dependencies": { "vue": "3" } }',
    "tsconfig.json": '{ "include": ["**/*"] }',
    "lib.ts": "export function greet() {}\n",
    "App.vue":
      '<script setup lang="ts">\nimport { greet } from "./lib";\n</script>\n<template>{{ greet() }}</template>\n',
  });
  useUserSettings({ trust: [workspace.root] });
  const { status, hits } = await workspace.json("lsp_navigation", {
    operation: "references",
    path: "lib.ts",
    symbol: "greet",
  });
  expect([status, hits.at(-1)]).toMatchObject(["complete", { path: "App.vue", line: 4, confidence: "confirmed" }]);
});

testWith("vue-language-server")("a variable in a Vue template does not lead to the helper that wraps it", async () => {
  const workspace = project({
    "package.json": '{ "dependencies": { "vue": "3" } }',
    "tsconfig.json": '{ "include": ["**/*"] }',
    // The second name is as long as that of the helper, `__VLS_unwrap`.
    "App.vue":
      '<script setup lang="ts">\nlet size = 1;\nlet selectedSize = 2;\n</script>\n<template>{{ size }} {{ selectedSize }}</template>\n',
  });
  useUserSettings({ trust: [workspace.root] });
  for (const symbol of ["size", "selectedSize"]) {
    const pathsOf = async (operation) =>
      (await workspace.json("lsp_navigation", { operation, path: "App.vue", line: 5, symbol })).hits.map(
        ({ path }) => path,
      );
    expect(await pathsOf("references")).toEqual(["App.vue", "App.vue"]);
    expect(await pathsOf("definition")).toEqual(["App.vue"]);
  }
});

testWith("clangd")("references cover the compilation database without trust, and no index is left behind", async () => {
  const workspace = project({
    "lib.h": "int greet(void);\n#define HELLO() greet()\n",
    "a.c": '#include "lib.h"\nint greet(void) { return 1; }\n',
    "b.c": '#include "lib.h"\nint other(void) { return HELLO(); }\n',
  });
  const commands = ["a.c", "b.c"].map((file) => ({ directory: workspace.root, file, command: `cc -c ${file}` }));
  workspace.write({ "out/debug/compile_commands.json": JSON.stringify(commands) });
  const before = contentsOf(workspace.root);
  const { hits, notes } = await workspace.json("lsp_navigation", {
    operation: "references",
    path: "a.c",
    symbol: "greet",
  });
  expect(hits).toContainEqual(expect.objectContaining({ path: "b.c", confidence: "confirmed" }));
  expect(notes.join()).not.toContain("sightline trust");
  await workspace.engine.dispose();
  expect(contentsOf(workspace.root)).toEqual(before);
});

testWithRust("only trust lets a build script run, and an answer says so until then", async () => {
  const files = {
    "Cargo.toml": '[package]\nname = "app"\nversion = "0.1.0"\nedition = "2021"\n',
    "build.rs": 'fn main() { std::fs::write("ran", "").unwrap(); }\n',
    "src/lib.rs": "pub fn greet() {}\npub fn run() { greet(); }\n",
  };
  const [before, after] = [project(files), project(files)];
  useUserSettings({ trust: [after.root] });
  const args = { operation: "references", path: "src/lib.rs", symbol: "greet" };
  expect(await before.json("lsp_navigation", args)).toMatchObject({
    status: "partial",
    total: 2,
    notes: [expect.stringContaining(`sightline trust ${before.root}`)],
  });
  expect(await after.json("lsp_navigation", args)).toMatchObject({ total: 2, notes: [] });
  expect([before, after].map(({ root }) => readdirSync(root).includes("ran"))).toEqual([false, true]);
});

testWithRust("without the standard library's source, `None` is not reported as a variable", async () => {
  const workspace = project({
    "Cargo.toml": '[package]\nname = "app"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": "pub fn count(x: Option<u8>) -> u8 {\n    match x { Some(n) => n, None => 0 }\n}\n",
  });
  useUserSettings({ trust: [workspace.root], limits: PATIENT });
  const { status, findings, notes } = await workspace.json("diagnostics", { paths: ["src/lib.rs"], sources: ["lsp"] });
  expect(findings).toEqual([]);
  // Which of the two depends on the machine's toolchain.
  expect([status, ...notes].join()).toMatch(/^complete$|^partial,.*rustup component add rust-src/);
});
