import { expect, test } from "vitest";
import { editable } from "../support/change.js";
import { useQuickServer } from "../support/servers.js";

const CLASS = "class A {\n  /** Runs. */\n  @log()\n  run() {\n    return 1;\n  }\n\n  stop() {}\n}\n";
const PYTHON = "class A:\n    @property\n    def size(self):\n        return 1\n\n    def stop(self):\n        pass\n";
const TIMER = "function start() {\n  setTimeout(() => {\n    tick();\n  }, 10);\n  done();\n}\n";
const replace = (symbol, text) => ({ symbol, action: "replace", text });

test.each([
  [
    "as it was read",
    "a.ts",
    CLASS,
    replace("run", "  /** Runs. */\n  @log()\n  run() {\n    return 2;\n  }"),
    CLASS.replace("1", "2"),
  ],
  [
    "without its indentation",
    "a.ts",
    CLASS,
    replace("run", "/** Runs. */\n@log()\nrun() {\n  return 2;\n}\n"),
    CLASS.replace("1", "2"),
  ],
  [
    "with its first line trimmed",
    "a.ts",
    CLASS,
    replace("run", "run() {\n    return 2;\n  }"),
    CLASS.replace("1", "2"),
  ],
  [
    "with a new doc comment",
    "a.ts",
    CLASS,
    replace("run", "/** New. */\nrun() {\n  return 1;\n}"),
    CLASS.replace("Runs", "New"),
  ],
  [
    "with a new decorator",
    "a.ts",
    CLASS,
    replace("run", "@time\nrun() {\n  return 1;\n}"),
    CLASS.replace("log()", "time"),
  ],
  ["in Python", "a.py", PYTHON, replace("size", "def size(self):\n    return 2"), PYTHON.replace("1", "2")],
  [
    "with tabs, in a file of spaces",
    "a.py",
    PYTHON,
    replace("size", "def size(self):\n\treturn 2"),
    PYTHON.replace("1", "2"),
  ],
  [
    "with spaces, in a file of tabs",
    "a.go",
    "package a\n\n// F is.\nfunc F() {\n\tg()\n}\n",
    replace("F", "func F() {\n    if x {\n        g()\n    }\n}"),
    "package a\n\n// F is.\nfunc F() {\n\tif x {\n\t\tg()\n\t}\n}\n",
  ],
  [
    "under attributes",
    "a.rs",
    "/// Doc.\n#[inline]\n#[cfg(test)]\npub fn f() {}\n",
    replace("f", "pub fn f() { g() }"),
    "/// Doc.\n#[inline]\n#[cfg(test)]\npub fn f() { g() }\n",
  ],
  [
    "under an annotation",
    "A.java",
    "class A {\n  @Override public void f() {}\n}\n",
    replace("f", "public void f() { g(); }"),
    "class A {\n  @Override public void f() { g(); }\n}\n",
  ],
  [
    "with its keywords",
    "a.ts",
    "export const f = () => 1;\n",
    replace("f", "export const f = () => 2;"),
    "export const f = () => 2;\n",
  ],
  [
    "holding a string of several lines",
    "a.ts",
    "class A {\n  f() {}\n}\n",
    replace("f", "f() {\n  return `a\nb`;\n}"),
    "class A {\n  f() {\n    return `a\nb`;\n  }\n}\n",
  ],
  [
    "a callback with its call",
    "a.ts",
    TIMER,
    replace("start/setTimeout", "setInterval(() => {\n  tick();\n}, 20);"),
    TIMER.replace("Timeout", "Interval").replace("10", "20"),
  ],
  [
    "a callback alone",
    "a.ts",
    TIMER,
    replace("start/setTimeout", "() => {\n  tock();\n}"),
    TIMER.replace("tick", "tock"),
  ],
  [
    "a method without its comma",
    "a.js",
    "const o = {\n  f() {},\n  g() {},\n};\n",
    replace("f", "f() { h(); }"),
    "const o = {\n  f() { h(); },\n  g() {},\n};\n",
  ],
  [
    "a text",
    "a.ts",
    CLASS,
    { symbol: "run", action: "replace_text", old: "return 1;", text: "go();\nreturn 2;" },
    CLASS.replace("return 1", "go();\n    return 2"),
  ],
  [
    "a text without its indentation",
    "a.ts",
    CLASS,
    { symbol: "run", action: "replace_text", old: "run() {\n  return 1;", text: "run() {\n  return 2;" },
    CLASS.replace("1", "2"),
  ],
  [
    "insert above a doc comment",
    "a.ts",
    CLASS,
    { symbol: "run", action: "insert_before", text: "init() {\n  go();\n}" },
    CLASS.replace("  /**", "  init() {\n    go();\n  }\n\n  /**"),
  ],
  [
    "insert a decorator",
    "a.py",
    PYTHON,
    { symbol: "stop", action: "insert_before", text: "@final" },
    PYTHON.replace("    def stop", "    @final\n    def stop"),
  ],
  [
    "insert at the end of a file",
    "a.py",
    "def f():\n    pass",
    { symbol: "f", action: "insert_after", text: "def g():\n    pass\n" },
    "def f():\n    pass\n\ndef g():\n    pass",
  ],
  [
    "insert in a list",
    "a.js",
    "const o = {\n  f() {}\n};\n",
    { symbol: "f", action: "insert_after", text: "g() {}" },
    "const o = {\n  f() {},\n  g() {}\n};\n",
  ],
  [
    "insert after a callback",
    "a.ts",
    TIMER,
    { symbol: "start/setTimeout", action: "insert_after", text: "log();" },
    TIMER.replace("  done", "  log();\n  done"),
  ],
  ["delete the first member", "a.ts", CLASS, { symbol: "run", action: "delete" }, "class A {\n  stop() {}\n}\n"],
  ["delete the last member", "a.ts", CLASS, { symbol: "stop", action: "delete" }, CLASS.replace("\n  stop() {}\n", "")],
  [
    "delete a callback's call",
    "a.ts",
    TIMER,
    { symbol: "start/setTimeout", action: "delete" },
    "function start() {\n  done();\n}\n",
  ],
  [
    "delete on a shared line",
    "a.ts",
    "class A { f() {} g() {} }\n",
    { symbol: "f", action: "delete" },
    "class A { g() {} }\n",
  ],
  [
    "delete a local function",
    "a.js",
    "function f() {\n  var g = function () {};\n  h();\n}\n",
    { symbol: "g", action: "delete" },
    "function f() {\n  h();\n}\n",
  ],
  [
    "delete a callback with its key",
    "a.js",
    "on({\n  end: () => {\n    go();\n  },\n  n: 1,\n});\n",
    { symbol: "end", action: "delete" },
    "on({\n  n: 1,\n});\n",
  ],
  [
    "a block that ends in a bracket",
    "a.py",
    PYTHON,
    replace("stop", "def stop(self):\n    go(\n        1,\n    )"),
    PYTHON.replace("pass", "go(\n            1,\n        )"),
  ],
  [
    "without its doc string",
    "a.py",
    'def f():\n    """Doc."""\n    return 1\n',
    replace("f", "def f():\n    return 2"),
    'def f():\n    """Doc."""\n    return 2\n',
  ],
  [
    "with a new doc string",
    "a.py",
    'def f():\n    """Doc."""\n',
    replace("f", 'def f():\n    """New."""'),
    'def f():\n    """New."""\n',
  ],
])("an edit fits its place: %s", async (_, path, before, edit, after) => {
  const workspace = editable({ [path]: before });
  expect(await workspace.edit({ path, ...edit })).toMatchObject({ applied: true, status: "complete" });
  expect(workspace.read(path)).toBe(after);
});

const USED = {
  "a.ts": "export function f() {}\n\nexport function g() {}\n",
  "b.ts": 'import { g } from "./a";\nexport function h() {\n  g();\n}\n',
};

test.each([
  [{ symbol: "g", action: "delete" }, "g still has 2 uses: b.ts:1, b.ts:3 in h"],
  [replace("g", "export function g( {"), "syntax error"],
  [replace("g", " "), "is empty"],
  [{ symbol: "g", action: "replace" }, "has no text"],
  [{ symbol: "g", action: "replace_text", old: "nowhere", text: "" }, "is not in g in a.ts"],
  [{ symbol: "g", action: "replace_text", old: "t", text: "" }, "occurs 2 times"],
  [replace("f", "export function f() { 2; }"), "Two edits overlap at a.ts:1"],
])("one refused edit stops them all: %j", async (edit, message) => {
  const workspace = editable(USED);
  await expect(workspace.edit([replace("f", "export function f() { 1; }"), edit])).rejects.toThrow(message);
  expect(workspace.now()).toEqual(USED);
});

test("a unit is deleted together with its last use", async () => {
  const workspace = editable({ "a.py": "def f():\n    f()\n\n\ndef g():\n    f()\n\n\ndef h():\n    pass\n" });
  await workspace.edit(["f", "g"].map((symbol) => ({ symbol, action: "delete" })));
  expect(workspace.read("a.py")).toBe("def h():\n    pass\n");
});

test("a name that means two units, or shares a declaration, is refused", async () => {
  const workspace = editable({
    "a.ts": "class A { run() {} }\nclass B { run() {} }\nconst c = () => 1,\n  d = () => 2;\n",
  });
  await expect(workspace.edit(replace("run", "run() { 1; }"))).rejects.toThrow(/A\.run[\s\S]*B\.run/);
  await expect(workspace.edit({ symbol: "c", action: "delete" })).rejects.toThrow("shares its declaration with d");
});

test("a dry run gives the diff, and the same text is no change", async () => {
  const workspace = editable(USED);
  const edits = [replace("f", "export function f(a) {}")];
  expect(await workspace.text("edit_symbol", { edits, dryRun: true })).toBe(
    "replace f: 1 file, not applied\na.ts\n@@ -1 +1 @@\n-export function f() {}\n+export function f(a) {}",
  );
  expect(await workspace.edit(replace("f", "export function f() {}"))).toMatchObject({ applied: false, changes: [] });
  expect(workspace.now()).toEqual(USED);
});

test("calls that arrive together each see the one before", async () => {
  const workspace = editable(USED);
  await Promise.all(["f", "g"].map((name) => workspace.edit(replace(name, `export function ${name}(a?) {}`))));
  expect(workspace.read("a.ts")).toBe("export function f(a?) {}\n\nexport function g(a?) {}\n");
});

test("the answer has the new handles, and only the type errors that are new, in importers too", async () => {
  useQuickServer();
  const workspace = editable({ ...USED, "b.ts": `${USED["b.ts"]}const old: number = "";\n`, "tsconfig.json": "{}" });
  const edits = [replace("g", "export function g(n: number) {}\n\nfunction helper() {}")];
  expect(await workspace.text("edit_symbol", { edits })).toBe(
    "replace g: 1 file, applied\na.ts +3 -1\n 3 g\n 5 helper\nintroduced 1 finding:\nb.ts:3 error 2554: Expected 1 arguments, but got 0.",
  );
});

test("a lifecycle warning that an edit introduces is a finding", async () => {
  const source =
    'import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";\nexport default function main(pi: ExtensionAPI) {\n  pi.on("turn_end", (_event, ctx) => {\n    ctx.ui.notify("");\n  });\n}\n';
  const edit = {
    symbol: 'pi.on("turn_end")',
    action: "replace_text",
    old: 'ctx.ui.notify("");',
    text: 'setTimeout(() => ctx.ui.notify(""), 9000);',
  };
  expect((await editable({ "a.ts": source }).edit(edit)).findings).toMatchObject([{ source: "lifecycle", line: 4 }]);
});
