import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { packageJson } from "../../src/workspace/package.js";
import { project, scratchFolder, writeFiles } from "../support/project.js";

const search = (workspace, args) => workspace.json("ast_grep_search", args);
const placesOf = ({ hits }) => hits.map(({ path, line }) => `${path}:${line}`);

test("a hit carries its metavariables, and reads that work as given", async () => {
  const workspace = project({ "a.ts": "function start() {\n  later(() => {\n    send(to, 1,\n  2);\n  });\n}\n" });
  const [hit] = (await search(workspace, { pattern: "send($TO, $$$REST)" })).hits;
  expect(hit).toMatchObject({
    line: 3,
    endLine: 4,
    enclosing: "start/later",
    metavariables: { TO: "to", REST: "1, 2" },
  });
  expect(hit.readSlice).toEqual({ path: "a.ts", offset: 1, limit: 6 });
  expect((await workspace.json("read_enclosing", hit.readEnclosing)).handle).toBe("start/later");
});

test.each([{ pattern: "send($A)" }, { rule: "pattern: send($A)" }])(
  "a file gives the same hits however it was saved: %o",
  async (question) => {
    const text = 'on("😀😀😀😀😀😀😀😀", () => send(1), () => 0); on("b", () => send([\n2]));\n';
    const workspace = project({
      "clean.ts": text,
      "crlf.ts": text.replaceAll("\n", "\r\n"),
      "bom.ts": `\ufeff${text}`,
      "utf16.ts": Buffer.from(`\ufeff${text}`, "utf16le"),
      "latin1.ts": Buffer.concat([Buffer.from(text), Buffer.from("// é", "latin1")]),
    });
    const { hits, status } = await search(workspace, question);
    const hitsIn = (file) =>
      hits
        .filter(({ path }) => path === file)
        .map(({ enclosing, text, metavariables }) => [enclosing, text, metavariables]);
    expect(status).toBe("complete");
    expect(hitsIn("clean.ts")[1]).toEqual(['on("b")', "send([\n2])", { A: "[\n2]" }]);
    for (const file of Object.keys(workspace.files)) expect(hitsIn(file), file).toEqual(hitsIn("clean.ts"));
  },
);

test("pages follow one another with nothing lost or repeated", async () => {
  const files = Object.fromEntries(Array.from({ length: 30 }, (_, at) => [`f${at}.js`, "a(a(1));\na(2);\n"]));
  const workspace = project(files);
  const all = await search(workspace, { pattern: "a($X)", limit: 5000 });
  const pages = await Promise.all(
    [0, 7, 14].map((offset) => search(workspace, { pattern: "a($X)", limit: 7, offset })),
  );
  expect(pages.map(({ total }) => total)).toEqual([90, 90, 90]);
  expect(pages.flatMap(({ hits }) => hits)).toEqual(all.hits.slice(0, 21));
});

test("a long page is cut to the result limit, and names the next", async () => {
  const workspace = project({ "a.js": "send(1);\n".repeat(3000) });
  const text = await workspace.text("ast_grep_search", { pattern: "send($A)", limit: 5000 });
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(16 * 1024);
  expect(text).toMatch(/^3000 matches in 1 file\n.*more \(cut by limits.resultBytes\): offset=\d+$/s);
});

test("dashes, quotes and odd file names stay data", async () => {
  const odd = "app/[id]/my page #1%.ts";
  const workspace = project({ "--rewrite=x.ts": "--count;\n", [odd]: "--count;\n" });
  const result = await search(workspace, { pattern: "--$N", paths: ["--rewrite=x.ts", odd] });
  expect(placesOf(result)).toEqual(["--rewrite=x.ts:1", `${odd}:1`]);
  await expect(search(workspace, { pattern: "a\0" })).rejects.toThrow("holds a NUL");
  await expect(workspace.json("ast_grep_dump", { lang: "ts", source: "a;".repeat(9000) })).rejects.toThrow("smaller");
});

test("the project's own config, a rule's fix and a linter's comments change nothing", async () => {
  const source = "// ast-grep-ignore\neval(code);\n// ast-grep-ignore\nsafe();\n";
  const workspace = project({ "sgconfig.yml": "ruleDirs: [missing\n", "a.ts": source });
  expect(placesOf(await search(workspace, { pattern: "eval($A)" }))).toEqual(["a.ts:2"]);
  expect(placesOf(await search(workspace, { preset: "dynamic-eval" }))).toEqual(["a.ts:2"]);
  const rule = "language: ts\nseverity: error\nrule: {pattern: eval($A)}\nfix: $A";
  expect(placesOf(await search(workspace, { rule }))).toEqual(["a.ts:2"]);
  expect(readFileSync(path.join(workspace.root, "a.ts"), "utf8")).toBe(source);
  expect(readdirSync(workspace.root).sort()).toEqual(["a.ts", "sgconfig.yml"]);
});

test("a rule keeps its constraints, files and ignores", async () => {
  const workspace = project({ "src/a.ts": "f(a); f(1);", "src/a.test.ts": "f(2);", "b.ts": "f(3);" });
  const rule = "rule: {pattern: f($A)}\nconstraints: {A: {kind: number}}\nfiles: [src/**]\nignores: ['*.test.ts']";
  expect((await search(workspace, { rule })).hits.map(({ text }) => text)).toEqual(["f(1)"]);
});

test("a pattern for code passes over prose, unless prose is what was asked for", async () => {
  const workspace = project({ "a.ts": "send(1, 2);", "notes.md": "# Title\n\nUse it (as in `$A`, `$B`) here.\n" });
  expect(placesOf(await search(workspace, { pattern: "send($A, $B)" }))).toEqual(["a.ts:1"]);
  expect(placesOf(await search(workspace, { rule: "kind: atx_heading", lang: "md" }))).toEqual(["notes.md:1"]);
});

test("nothing outside the root is searched", async () => {
  const outside = scratchFolder();
  writeFiles(outside, { "secret.ts": "send(1);" });
  const workspace = project({ "a.ts": "" });
  symlinkSync(path.join(outside, "secret.ts"), path.join(workspace.root, "link.ts"));
  expect(await search(workspace, { pattern: "send($A)" })).toMatchObject({
    total: 0,
    notes: expect.arrayContaining([expect.stringContaining("skipped 1 link")]),
  });
  await expect(search(workspace, { pattern: "send($A)", paths: ["link.ts"] })).rejects.toThrow("outside");
  await expect(workspace.json("ast_grep_outline", { paths: [outside] })).rejects.toThrow("outside");
});

test("a file named outright is searched although it is ignored or has no ending", async () => {
  const workspace = project({ ".gitignore": "out/", "out/a.py": "send(1)", run: "send(2)" });
  const result = await search(workspace, { pattern: "send($A)", lang: "python", paths: ["out/a.py", "run"] });
  expect(placesOf(result)).toEqual(["out/a.py:1", "run:1"]);
});

test("a search that skips a file or runs out of time is partial", async () => {
  const files = { "a.ts": "send(1);", "big.ts": "send(2);".repeat(100) };
  const small = project({ ...files, ".sightline.json": '{"limits": {"fileBytes": 200}}' });
  expect(await search(small, { pattern: "send($A)" })).toMatchObject({ status: "partial", total: 1 });
  const hurried = project({ ...files, ".sightline.json": '{"limits": {"callMs": 1}}' });
  expect(await search(hurried, { pattern: "send($A)" })).toMatchObject({
    status: "partial",
    notes: [expect.stringContaining("limits.callMs")],
  });
});

test("the suggested dump works as given, and no tree comes unasked", async () => {
  const workspace = project({ "a.py": "send(1, 2)\n" });
  const { suggestedDump, debug } = await search(workspace, { pattern: "send($A)" });
  expect(debug).toBeUndefined();
  expect((await workspace.json("ast_grep_dump", suggestedDump)).tree).toContain('integer "2"');
  const text = await workspace.text("ast_grep_search", { pattern: "send($A)" }, { toolName: () => undefined });
  expect(text).not.toContain("ast_grep_dump");
});

test("a long sample gets no tree, and a large tree is cut", async () => {
  const workspace = project({ "a.js": "a(b, c);\n".repeat(100) });
  const debugged = (endLine) =>
    search(workspace, { pattern: "a()", debugOnNoMatch: true, sampleRange: { startLine: 1, endLine } });
  expect((await debugged(100)).debug.sourceTree).toBeUndefined();
  expect((await debugged(30)).debug.sourceTree).toMatch(/^(.*\n){50}… \d+ more nodes$/);
});

test("ast-grep takes every language of the table", async () => {
  const workspace = project({});
  for (const lang of Object.keys(packageJson("grammars", "ast-grep.json"))) {
    expect((await workspace.json("ast_grep_dump", { lang, source: "a" })).tree, lang).not.toBe("");
  }
});

test.each([
  ["a.c", "send($A)", "int f() { return send(1); }"],
  ["a.css", "color: $A", "p { color: red; margin: 0 }"],
  ["a.dart", "send($A)", "void f() { send(1); }"],
  ["a.go", "log.Print($A)", "func f() { log.Print(1) }"],
  ["a.js", "catch ($E) { $$$ }", "try { a() } catch (error) { b() }"],
  ["a.js", "async run($$$) { $$$ }", "class A { async run(a) { b() } }"],
  ["a.js", "if ($A) { $$$ }", "if (a) { b() }"],
  ["a.json", '"name": "$A"', '{ "name": "a", "size": 1 }'],
  ["a.py", "except $E: pass", "try:\n  a()\nexcept OSError:\n  pass"],
  ["a.sol", "require($$$)", "contract A { function f() public { require(a, b); } }"],
  ["a.vue", "send($A)", '<script setup lang="ts">\nsend(a as B)\n</script>'],
])("a pattern that is only part of a %s file matches: %s", async (file, pattern, source) => {
  expect((await search(project({ [file]: source }), { pattern })).total).toBe(1);
});

test("every entry of an outline reads its own lines", async () => {
  const source = "import os\n\nclass Store:\n    @cached\n    def size(self):\n        return 1\n";
  const workspace = project({ "a.py": source, "b.py": Buffer.from(`\ufeff${source}`, "utf16le") });
  const { entries, syntaxOnly } = await workspace.json("ast_grep_outline", { paths: ["a.py", "b.py"], items: "all" });
  expect(syntaxOnly).toBe(true);
  for (const path of ["a.py", "b.py"]) {
    const [imported, store] = entries.filter((entry) => entry.path === path);
    expect(imported.read).toEqual({ path, offset: 1, limit: 1 });
    const { handle, read } = store.members[0];
    expect(await workspace.json("read_symbol", { path, symbol: handle })).toMatchObject({ startLine: 4, read });
  }
});
