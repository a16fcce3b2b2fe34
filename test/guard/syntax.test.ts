import { chmodSync, existsSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { agentIn } from "../support/gates.js";
import { testWith } from "../support/programs.js";
import { scratchFolder } from "../support/project.js";

const agent = (files = {}, gates = {}) =>
  agentIn({ ...files, ".sightline.json": JSON.stringify({ gates: { edit: "off", ...gates } }) });

function withPath(folders) {
  vi.stubEnv("PATH", folders);
  onTestFinished(() => void vi.unstubAllEnvs());
}

test("a real parser's verdict names each error, and stands when the write comes again", async () => {
  const { write } = agent();
  const broken = 'const a = "😀" + f(1;\nfunction g() {\n  return 1;\n';
  const first = await write("a.ts", broken);
  expect(first.stop).toMatchInlineSnapshot(`
    "a.ts was not changed: this would introduce 2 syntax errors.
    1:21 ')' expected | const a = "😀" + f(1;
    4:1 '}' expected (see line 2) | return 1;"
  `);
  expect(await write("a.ts", broken)).toEqual(first);
});

test("at most ten errors are listed", async () => {
  const { stop } = await agent().write("a.ts", "f(1;\n".repeat(14));
  expect(stop.split("\n")).toHaveLength(12);
  expect(stop).toMatch(/14 syntax errors.*and 4 more$/s);
});

test("valid code that the grammar does not know passes in silence", async () => {
  const { write } = agent();
  const valid = [
    ["a.ts", 'let a: import("a").B[];\nexport type * from "a";\ninterface A<out T> { abstract: boolean }\n'],
    ["b.ts", "for (using a of b) {}\nclass A { static accessor a = 1 }\nif (i < unique.length) {}\n"],
    ["a.tsx", 'const a = <a href="?a=1&b=2">R&D</a>;\n'],
    ["a.js", 'export { a } from "a" with { type: "json" };\nconst b = <a>R&D</a>;\n'],
    ["crlf.ts", "\ufeffconst a = 1;\r\n"],
    ["notes.txt", "((("],
    ["notes.md", "a ( `b\n"],
    ["settings.json", '{\n  // why\n  "a": 1e+5,\n}\n'],
    ["ci.yml", "a: !Ref b\n---\nc: *elsewhere\n"],
    ["a.toml", "a = 9223372036854775807\n"],
  ];
  for (const [name, text] of valid) expect([name, await write(name, text)]).toEqual([name, {}]);
});

test("in a file that was already broken, only a further error stops an edit", async () => {
  const { edit } = agent({ "a.ts": "const a = f(1;\nconst b = 2;\nconst c = g(3;\n" });
  expect(await edit("a.ts", "const a", "// moved\nconst a")).toEqual({});
  expect(await edit("a.ts", "b = 2", "b = 4")).toEqual({});
  const { stop } = await edit("a.ts", "b = 4", "b = [4");
  expect(stop).toMatch(/1 syntax error\b.*\n3:13 .* \| const b = \[4;$/);
  expect(await edit("a.ts", "f(1;", "f(1);")).toEqual({});
});

test("a replacement that matched only the start of a line is named", async () => {
  const { edit } = agent({ "a.ts": "// sum\nfunction sum(a, b) {\n  return a + b;\n}\n" });
  const { stop } = await edit("a.ts", "function sum(a,", "function sum(a, b, c) {");
  expect(stop).toContain("oldText matched only the start of line 2 and left its tail behind: b) {");
});

test("without a real parser, a lost bracket blocks once", async () => {
  withPath("");
  const { write } = agent();
  const broken = "package a\n\nfunc f() {\n\tif x {\n\t\tg()\n}\n\nfunc g() {}\n";
  expect((await write("a.go", broken)).stop).toMatchInlineSnapshot(`
    "a.go was not changed: this would introduce 1 syntax error. If the code is valid, send the same call again and it will pass.
    4:7 { is never closed; missing } | if x {"
  `);
  expect((await write("a.go", `${broken}// another\n`)).stop).toBeDefined();
  expect(await write("a.go", broken)).toEqual({});
});

test.each([
  ["a.rs", "fn f<'a>(a: &'a str) {\n    g(&raw, '{', r#\"(\"\"#); /* /* ( */ ( */\n}\n"],
  ["a.kt", "class A { fun f() = g('(', \"}\") }\n"],
  [
    "a.c",
    "#define OPEN {\nAPI(int) WEAK f(void) {\n#if A\n  if (a) {\n#else\n  if (b) {\n#endif\n    EACH(a, int *) g('}');\n  }\n}\n",
  ],
  ["a.hpp", 'BEGIN_NS\ntemplate <class T> API INLINE auto f(T a) REQUIRES(>) {\n  return R"x(")x" + 1\'000;\n}\n'],
  ["a.cs", 'static class A {\n  extension(string s) {\n    string B => $"{f("(")}{{" + @"\\" + \'{\';\n  }\n}\n'],
  ["a.java", "class A {\n  int f() { return switch (a) { case B.C(int d) -> '{'; case final D e -> 1; }; }\n}\n"],
  ["a.php", "<p>it's (</p><?php\nfunction f() { # (\n  return <<<X\n  it's {\n  X;\n}\n"],
  ["a.dart", "f() {\n  g(r'''\n(''', '(');\n}\n"],
])("in %s, the grammar alone does not block, and a lost delimiter does", async (name, valid) => {
  const { write } = agent();
  expect((await write(name, valid)).stop).toBeUndefined();
  expect((await write(name, valid.replace(/\}\n$/, "\n"))).stop).toContain("missing }");
  expect((await write(name, `${valid}= = 1 +;\n`)).stop).toBeUndefined();
});

test.each([
  ["a.rb", "class A\n  def f(a) = a\n  def g\n    return %w[end (] if a.end\n    while a do b end\n  end\nend\n"],
  ["a.lua", "function f()\n  for i = 1, 2 do g([[end]]) end -- if\nend\n"],
  ["a.ex", "defmodule A do\n  def f, do: fn -> ~r/(/ end\nend\n"],
])("in %s, a lost end blocks", async (name, valid) => {
  const { write } = agent();
  expect(await write(name, valid)).toEqual({});
  expect((await write(name, valid.replace(/end\n$/, ""))).stop).toMatch(/\n1:\d+ \w+ is never closed; missing end/);
});

test("a missing semicolon blocks where the layout shows a new statement", async () => {
  const { write } = agent();
  const { stop } = await write("A.java", "class A {\n  void f() {\n    g()\n    h();\n  }\n}\n");
  expect(stop).toContain("\n3:8 missing ;");
  expect((await write("A.java", "class A {\n  void f() {\n    g() h();\n  }\n}\n")).note).toContain("may have");
});

test("a project that is not trusted supplies no parser", async () => {
  const { write, workspace, absolute } = agent({ "bin/python3": '#!/bin/sh\n: > "$0.ran"\n' });
  chmodSync(absolute("bin/python3"), 0o755);
  withPath(`${workspace.root}/bin`);
  expect(await write("a.py", "a = 1\n")).toEqual({});
  expect(existsSync(absolute("bin/python3.ran"))).toBe(false);
});

testWith("python3")("Python finds the indentation errors that its grammar misses, and runs nothing", async () => {
  const { write, absolute } = agent();
  expect((await write("a.py", "def f():\n    a = 1\n      b = 2\n")).stop).toMatch(
    /\n3:\d unexpected indent \| b = 2$/,
  );
  expect((await write("a.py", "def f():\nreturn 1\n")).stop).toContain("expected an indented block");
  expect((await write("a.py", 'é = "😀" + f(1\n')).stop).toMatch(/\n1:13 '\(' was never closed; missing \)/);
  expect(await write("a.py", `open(${JSON.stringify(absolute("ran"))}, "w")\n`)).toEqual({});
  expect(existsSync(absolute("ran"))).toBe(false);
});

testWith("python3")("syntax that is newer than the Python at hand is not blocked", async () => {
  const { write } = agent();
  const newer = ["def f[T=int](a): pass", "type A = int", 'a = f"{b["c"]}"', 'a = t"{b}"', "try: a\nexcept A, B: b"];
  for (const [index, text] of newer.entries()) expect((await write(`a${index}.py`, `${text}\n`)).stop).toBeUndefined();
});

testWith("gofmt")("gofmt's verdict stands", async () => {
  const { write } = agent();
  const broken = 'package a\n\nvar a = []string{\n\t"é"\n}\n';
  await write("a.go", broken);
  expect((await write("a.go", broken)).stop).toMatch(/\n4:5 missing ','/);
});

testWith("bash")("bash's verdict stands, and nothing is run", async () => {
  const { write, absolute } = agent();
  const broken = `touch ${absolute("ran")}\nif true; then\n  echo "a\nfi\n`;
  await write("a.sh", broken);
  expect((await write("a.sh", broken)).stop).toContain(`3:3 unexpected EOF while looking for matching \`"'`);
  expect(existsSync(absolute("ran"))).toBe(false);
});

test.each([
  ["a.json", '{ "a": [1 }', "1:11 missing ,"],
  ["package.json", '{ "a": 1, }', "1:11 property name expected"],
  ["a.yml", "a:\n  - b\n c: 1\n", "\n3:1 "],
  ["a.toml", 'a = "b\n', "\n1:"],
])("%s is judged by a parser of its format", async (name, broken, fault) => {
  const { write } = agent();
  await write(name, broken);
  expect((await write(name, broken)).stop).toContain(fault);
});

test.each([
  ["chart.yaml", "{{- if .Values.a }}\na: 1\n{{- end }}\n"],
  ["flow.js", "// @flow\nconst a: ?string = null;\n"],
  ["a.zsh", "for a (b c) { echo $a }\n"],
])("%s is a template or a dialect, and only warns", async (name, text) => {
  expect(await agent().write(name, text)).toEqual({ note: expect.stringContaining(`${name} may have`) });
});

test.each([
  ["a.lisp", '(defun f (a) ; )\n  #| ( #| ) |# |# (list #\\( #\\" "(\\"" |a(| [))\n'],
  ["a.el", '(defun ok? (a) ; )\n  (list ?( ?\\) ?" ?; ?\\C-[ "(" [1] a\\())\n'],
  ["a.scm", '(define (f a) #;(b) #| ) |#\n  (let ([c #\\)]) "("))\n'],
  ["a.rkt", '(define a #<<END\n)"\nEND\n  {list #\\[ |)|})\n'],
  ["a.fnl", '(fn f [a] ; )\n  {:b "]" :c #(+ $1 1)})\n'],
  ["a.janet", '(defn f [a] # )\n  (g ;a ``(`"`` @{:b "]"}))\n'],
])("%s has its delimiters paired past comments, strings and characters", async (name, valid) => {
  const { write } = agent();
  expect(await write(name, valid)).toEqual({});
  expect((await write(name, valid.replace(/\)\n$/, "\n"))).stop).toContain("\n1:1 ( is never closed; missing )");
  expect((await write(name, `${valid})`)).stop).toContain(") closes nothing");
  expect((await write(name, `${valid}(f "a)`)).stop).toContain('" is never closed');
});

test("set to warn, the gate writes and says so; set to off, it is silent", async () => {
  const { note } = await agent({}, { syntax: "warn" }).write("a.ts", "f(1;\n");
  expect(note).toBe("a.ts has 1 new syntax error:\n1:4 ')' expected | f(1;");
  expect(await agent({}, { syntax: "off" }).write("a.ts", "f(1;\n")).toEqual({});
});

test("an edit that cannot be judged in time, or lies outside the workspace, goes through", async () => {
  const hurried = agentIn({ ".sightline.json": '{ "limits": { "gateMs": 1 } }' });
  expect(await hurried.write("a.ts", "f(1;\n")).toEqual({
    note: expect.stringContaining("The syntax gate did not check this edit: it ran out of time"),
  });
  const elsewhere = `../${path.basename(scratchFolder())}/a.ts`;
  expect(await agent().write(elsewhere, "f(1;\n")).toEqual({});
});
