import { expect, test } from "vitest";
import { project } from "../support/project.js";
import { outlineAt } from "../support/views.js";

const method = (name, body = "g();") => `  void ${name}() {\n    ${body}\n  }\n`;

test.each([
  [
    "a lost brace",
    "A.java",
    `class A {\n${method("a", "if (x) {\n      g();")}${method("b")}}\nclass B {}\n`,
    ["A 1-9", "A.a 2-5", "A.b 6-8", "B 10-10"],
    "4",
  ],
  [
    "an unknown kind of block",
    "A.cs",
    "static class A\n{\n    extension<T>(List<T> a) where T : class\n    {\n        public bool B => true;\n    }\n}\nclass C {}\n",
    ["A 1-7", "A.B 5-5", "C 8-8"],
    "3-4, 6",
  ],
  [
    "a lost bracket",
    "a.py",
    "class A:\n    def a(self):\n        g(1,\n\n    def b(self):\n        pass\n\n    def c(self):\n        pass\n",
    ["A 1-9", "A.a 2-2", "A.b 5-6", "A.c 8-9"],
    "3",
  ],
  [
    "a lost brace in a template",
    "a.php",
    "<?php\nclass A {\n  function a() {\n    if ($x) {\n      g();\n  }\n  public function b() {\n  }\n}\n",
    ["A 2-9", "A.a 3-6", "A.b 7-8"],
    "5",
  ],
])("%s costs no other definition, and is named by its line", async (_cause, name, text, expected, lines) => {
  for (const saved of [text, text.replaceAll("\n", "\r\n")]) {
    const { units, gaps } = await outlineAt(project({ [name]: saved }), name);
    expect(units.map(({ handle, startLine, endLine }) => `${handle} ${startLine}-${endLine}`)).toEqual(expected);
    expect(gaps).toEqual([expect.stringContaining(`does not parse at ${lines};`)]);
  }
});

test("a search and a read say when a name stands in code that does not parse", async () => {
  const workspace = project({
    "a.ts": "export function kept() {\n  shared(1 2);\n}\nexport => lost ( ( %\n// gone\n",
    "b.ts": "export function shared() {}\n",
  });
  const search = (query, exact) => workspace.json("symbol_search", { query, exact });
  const note = "lost may be defined in code that does not parse: a.ts:4";
  for (const exact of [true, false]) {
    expect(await search("lost", exact)).toMatchObject({ status: "partial", notes: expect.arrayContaining([note]) });
  }
  await expect(workspace.json("read_symbol", { symbol: "lost" })).rejects.toThrow(note);
  for (const name of ["kept", "shared", "gone"]) expect((await search(name, true)).status).toBe("complete");
  expect((await search()).notes).toEqual([expect.stringContaining("1 file did not parse: a.ts")]);
});

test("diagnostics calls code broken only on a second witness", async () => {
  const workspace = project({
    "valid.cs": "class A(int b) : B(b);\n",
    "broken.cs": "class A {\n  void f() { g(1; }\n}\n",
    "broken.ts": "f(1 2);\n",
  });
  const { findings, notes } = await workspace.json("diagnostics", { paths: ["."], sources: ["syntax"] });
  expect(findings.map(({ path, line, message }) => `${path}:${line} ${message}`)).toEqual([
    "broken.cs:2 ( meets } on line 2; missing )",
    "broken.ts:1 ',' expected",
  ]);
  expect(notes).toEqual(["the grammar cannot parse 1 file that may be valid: valid.cs:1"]);
});
