import { expect, test } from "vitest";
import { editable } from "../support/change.js";
import { testWith } from "../support/programs.js";

test("code actions add an import, organise imports and extract a function", async () => {
  const workspace = editable({
    "tsconfig.json": "{}",
    "a.ts": "export const a = 1;\nexport const b = 2;\n",
    "m.ts": 'import { b } from "./a";\nexport function f() {\n  console.log(a);\n  console.log(b);\n}\n',
    "n.ts": 'import { b, a } from "./a";\nconsole.log(a, b);\n',
  });
  const act = (path, line, title, more = {}) => workspace.refactor("code_action", { path, line, title, ...more });
  await act("m.ts", 3, "Update import from");
  expect(workspace.read("m.ts")).toContain('import { a, b } from "./a";');

  const listed = await workspace.json("lsp_navigation", { operation: "codeActions", path: "n.ts", line: 1 });
  await act("n.ts", 1, listed.actions.find(({ title }) => /^organize/i.test(title)).title);
  expect(workspace.read("n.ts")).toBe('import { a, b } from "./a";\nconsole.log(a, b);\n');

  const before = workspace.now();
  await expect(act("m.ts", 3, "Tidy")).rejects.toThrow('Give one of "');
  // The server itself would create the file.
  await expect(act("a.ts", 1, "Move to a new file")).rejects.toThrow("may write files");
  await act("m.ts", 3, "Extract to function in module scope", { endLine: 4, dryRun: true });
  expect(workspace.now()).toEqual(before);
  await act("m.ts", 3, "Extract to function in module scope", { endLine: 4 });
  expect(workspace.read("m.ts")).toMatch(
    /f\(\) \{\n\s+newFunction\(\);\n\}\s+function newFunction\(\) \{\n\s+console.log\(a\);/,
  );
});

testWith("gopls")("gopls extracts a function, and runs no test", async () => {
  const workspace = editable({
    "go.mod": "module m\n",
    "a_test.go": 'package m\n\nimport "testing"\n\nfunc TestA(t *testing.T) {\n\tprintln(1)\n\tprintln(2)\n}\n',
  });
  const act = (title, line, endLine) => workspace.refactor("code_action", { path: "a_test.go", title, line, endLine });
  await expect(act("Run tests", 5, 8)).rejects.toThrow(/run programs|No single action/);
  await act("Extract function", 6, 7);
  expect(workspace.read("a_test.go")).toContain("func newFunction() {\n\tprintln(1)\n\tprintln(2)\n}");
});

test("a pattern is rewritten under the paths, however each file was saved", async () => {
  const files = {
    "src/a.ts": '\ufeff"🙂"; log(1, 2);\r\nlog();\r\n',
    "src/b.ts": "log(log(3));\n",
    "c.ts": "log(4);\n",
  };
  const workspace = editable(files);
  const rewrite = (pattern, replacement) =>
    workspace.refactor("rewrite", { pattern, replacement, lang: "ts", paths: ["src"] });
  await expect(rewrite("log($A)", "out($B)")).rejects.toThrow("does not capture $B");
  await expect(rewrite("nothing($A)", "out($A)")).rejects.toThrow("matches nothing");
  await expect(rewrite("log($$$A)", "out($$$A")).rejects.toThrow("syntax error");
  const { notes } = await rewrite("log($$$A)", "out($$$A)");
  expect(notes).toEqual(["src/b.ts has matches inside matches; only the outer ones were rewritten"]);
  expect(workspace.now()).toEqual({
    ...files,
    "src/a.ts": '\ufeff"🙂"; out(1, 2);\r\nout();\r\n',
    "src/b.ts": "out(log(3));\n",
  });
});
