import { expect, test } from "vitest";
import { editable } from "../support/change.js";
import { testWith } from "../support/programs.js";
import { useBundledServersOnly, useQuickServer } from "../support/servers.js";

const renamed = (files, from, to) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [name, text.replaceAll(from, to)]));

const BARREL = {
  "tsconfig.json": "{}",
  "a.ts": "export function load() {}\nexport function other() {}\n",
  "index.ts": 'export { load } from "./a";\n',
  "b.ts": 'import { load } from "./index";\nexport function run(taken: number) {\n  load();\n  return Map;\n}\n',
  "c.ts": 'import { load as get } from "./a";\nget();\n',
};

test.each(["typescript-language-server", "typescript-native"])("%s renames through a re-export", async (server) => {
  if (server === "typescript-native") useQuickServer();
  const workspace = editable({
    ...BARREL,
    "d.ts": 'import { load } from "./a";\n// load\nexport const all = { load };\n',
  });
  const result = await workspace.refactor("rename", { symbol: "load", newName: "fetchAll", semantic: "wait" });
  expect(result).toMatchObject({ applied: true, findings: [], handles: [{ path: "a.ts", handle: "fetchAll" }] });
  expect(result.notes).toEqual(["left in comments, strings or other languages: d.ts:2"]);
  expect(workspace.now()).toEqual({
    ...renamed(BARREL, "load", "fetchAll"),
    "d.ts": 'import { fetchAll } from "./a";\n// load\nexport const all = { load: fetchAll };\n',
  });
});

test("a name that is taken, or is no name, is refused", async () => {
  useQuickServer();
  const workspace = editable(BARREL);
  const refusals = {
    other: "collides with that name at a.ts:2",
    taken: "at b.ts:2",
    Map: "at b.ts:4",
    "a b": "is not a name",
    class: /error|cannot be renamed/,
  };
  for (const [newName, message] of Object.entries(refusals)) {
    await expect(workspace.refactor("rename", { symbol: "load", newName }), newName).rejects.toThrow(message);
  }
  expect(workspace.now()).toEqual(BARREL);
});

test("a match that may be a use stops the rename, unless it is forced", async () => {
  useQuickServer();
  const files = { "a.ts": "export class A {\n  close() {}\n}\nexport const end = (x: any) => x.close();\n" };
  const workspace = editable(files);
  await expect(workspace.refactor("rename", { symbol: "close", newName: "stop" })).rejects.toThrow(
    "may be uses: a.ts:4",
  );
  expect(workspace.now()).toEqual(files);
  await workspace.refactor("rename", { symbol: "close", newName: "stop", force: true });
  expect(workspace.read("a.ts")).toBe(files["a.ts"].replace("close", "stop"));
});

test("the side of a shorthand that keeps the name, and the text of markup, are no uses left behind", async () => {
  const files = {
    "tsconfig.json": '{ "compilerOptions": { "jsx": "preserve" } }',
    "a.tsx":
      "class A {\n  go() {}\n}\nexport function f(a: A) {\n  const { go } = a;\n  return [go, a.go, <p>go</p>];\n}\n",
  };
  const workspace = editable(files);
  await workspace.refactor("rename", { symbol: "A.go", newName: "run" });
  expect(workspace.read("a.tsx")).toBe(
    files["a.tsx"].replace("go()", "run()").replace("{ go }", "{ run: go }").replace("a.go", "a.run"),
  );
  await workspace.refactor("undo");
  await workspace.refactor("rename", { path: "a.tsx", line: 5, symbol: "go", newName: "run" });
  expect(workspace.read("a.tsx")).toBe(files["a.tsx"].replace("{ go }", "{ go: run }").replace("[go", "[run"));
});

test("a parameter is renamed by its line", async () => {
  useQuickServer();
  const workspace = editable({ "a.ts": "export const f = (n: number) => n;\nexport const g = (n: number) => n;\n" });
  await workspace.refactor("rename", { path: "a.ts", line: 2, symbol: "n", newName: "m" });
  expect(workspace.read("a.ts")).toBe("export const f = (n: number) => n;\nexport const g = (m: number) => m;\n");
});

const SHAPES = {
  "base.py": "class Base:\n    def area(self):\n        return 0\n\n    def edges(self):\n        return 0\n",
  "square.py":
    "from base import Base\n\n\nclass Square(Base):\n    def area(self):\n        return 1\n\n    def side(self):\n        return self.area()\n",
};

testWith("pyright-langserver")("overrides go along, and none is made by chance", async () => {
  const workspace = editable(SHAPES);
  await expect(workspace.refactor("rename", { symbol: "edges", newName: "side" })).rejects.toThrow("collides");
  await expect(workspace.refactor("rename", { symbol: "side", newName: "edges" })).rejects.toThrow("collides");
  await workspace.refactor("rename", { symbol: "Base.area", newName: "surface" });
  expect(workspace.now()).toEqual(renamed(SHAPES, "area", "surface"));
});

testWith("pyright-langserver")("a method that overrides a library's keeps its name", async () => {
  const files = {
    "a.py": "import io\n\n\nclass A(io.RawIOBase):\n    def readable(self):\n        return True\n",
    "a.ts": 'import { Base } from "lib";\nexport class B extends Base {\n  start() {}\n}\n',
    "node_modules/lib/index.d.ts": "export class Base {\n  start(): void;\n}\n",
  };
  const workspace = editable(files);
  for (const [path, symbol] of [
    ["a.py", "readable"],
    ["a.ts", "start"],
  ]) {
    await expect(workspace.refactor("rename", { path, symbol, newName: "other" })).rejects.toThrow(
      /library|node_modules/,
    );
  }
  expect(workspace.now()).toEqual(files);
});

testWith("pyright-langserver")(
  "a type variable's string goes along, and a variable in unreachable code stays",
  async () => {
    const source = 'import typing as t\n\nSize = t.TypeVar("Size")\n\n\nclass A:\n    def size(self): ...\n';
    const unreachable = "assert False\n\n\ndef f(size):\n    return size\n";
    const workspace = editable({ "a.py": source, "b.py": unreachable });
    await workspace.refactor("rename", { symbol: "Size", newName: "N" });
    await workspace.refactor("rename", { symbol: "A.size", newName: "count" });
    expect(workspace.now()).toEqual({
      "a.py": source.replaceAll("Size", "N").replace("size", "count"),
      "b.py": unreachable,
    });
  },
);

test("with no server, a rename goes ahead only where every use is exact", async () => {
  useBundledServersOnly();
  const files = { ...SHAPES, "use.py": "def count(shape):\n    return shape.edges()\n" };
  const workspace = editable(files);
  await expect(workspace.refactor("rename", { symbol: "edges", newName: "sides" })).rejects.toThrow("use.py:2");
  await expect(workspace.refactor("rename", { symbol: "Base.area", newName: "surface" })).rejects.toThrow("square.py");
  const { notes } = await workspace.refactor("rename", { symbol: "Base", newName: "Shape" });
  expect(notes[0]).toContain("renamed by syntax alone");
  expect(workspace.now()).toEqual(renamed(files, "Base", "Shape"));
});

testWith("gopls")("a server's own objection stands", async () => {
  const files = {
    "go.mod": "module m\n",
    "a.go": "package m\n\nfunc F() {}\n",
    "b.go": "package m\n\nfunc G() { F() }\n",
  };
  const workspace = editable(files);
  await expect(workspace.refactor("rename", { symbol: "F", newName: "G" })).rejects.toThrow(
    /gopls answered.*conflicts/,
  );
  await workspace.refactor("rename", { symbol: "F", newName: "H" });
  expect(workspace.now()).toEqual(renamed(files, "F", "H"));
});

testWith("gopls")("a Go method takes its interface and the other implementations along", async () => {
  const methods = ["A", "B"].map((type) => `type ${type} int\n\nfunc (${type}) Run() {}\n`).join("\n");
  const files = {
    "go.mod": "module m\n",
    "a.go": `package m\n\ntype I interface{ Run() }\n\n${methods}\nvar _ = []I{A(0), B(0)}\n`,
  };
  const workspace = editable(files);
  await workspace.refactor("rename", { symbol: "A.Run", newName: "Go" });
  expect(workspace.now()).toEqual(renamed(files, "Run", "Go"));
});
