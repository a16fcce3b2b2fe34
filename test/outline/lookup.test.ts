import { expect, test } from "vitest";
import { project } from "../support/project.js";

const TS = { "lib.ts": "export function inner() {}\nexport default class Box { open() {} }\n" };

test.each([
  ["a re-export", { ...TS, "index.ts": 'export { inner as outer } from "./lib";\n' }, "index.ts"],
  ["an export", { "a.js": "function inner() {}\nexport { inner as outer };\n" }, "a.js"],
  [
    "a chain",
    { ...TS, "b.ts": 'export { inner as mid } from "./lib";\n', "c.ts": 'export { mid as outer } from "./b";\n' },
    "c.ts",
  ],
  ["CommonJS", { "a.js": "function inner() {}\nmodule.exports = { outer: inner };\n" }, "a.js"],
  ["a CommonJS member", { "a.js": "function inner() {}\nexports.outer = inner;\n" }, "a.js"],
  ["Python", { "p/a.py": "def inner(): pass\n", "p/__init__.py": "from .a import inner as outer\n" }, "p/__init__.py"],
  [
    "Rust",
    { "Cargo.toml": "", "src/a.rs": "pub fn inner() {}\n", "src/lib.rs": "mod a;\npub use a::inner as outer;\n" },
    "src/lib.rs",
  ],
  ["Rust, in one file", { "lib.rs": "mod a { pub fn inner() {} }\npub use self::a::inner as outer;\n" }, "lib.rs"],
  ["Lua", { "a.lua": "local function inner() end\nreturn { outer = inner }\n" }, "a.lua"],
  ["Kotlin", { "p/inner.kt": "package p\nclass inner\n", "b.kt": "import p.inner as outer\n" }, "b.kt"],
])("an alias leads to its definition: %s", async (_kind, files, path) => {
  const workspace = project(files);
  for (const args of [{ symbol: "outer" }, { symbol: "outer", path }]) {
    expect(await workspace.json("read_symbol", args)).toMatchObject({
      name: "inner",
      notes: ["outer is an alias of inner"],
    });
  }
  for (const exact of [true, false]) {
    expect((await workspace.json("symbol_search", { query: "outer", exact })).entries[0].name).toBe("inner");
  }
});

test("an alias leads to members, and that of another package leads nowhere", async () => {
  const workspace = project({
    ...TS,
    "index.ts": 'export { default as Crate } from "./lib";\nexport { inner as foreign } from "other";\n',
  });
  expect((await workspace.json("read_symbol", { symbol: "Crate.open" })).handle).toBe("Box.open");
  await expect(workspace.json("read_symbol", { symbol: "foreign" })).rejects.toThrow("no entry named foreign");
});

const FORM = `import React, { useMemo } from "react";
export const top = debounce(() => 0);
export function Form(rows) {
  const pick = React.useCallback(
    () => setTimeout(() => 1),
    [],
  );
  const total = useMemo(() => 2, []);
  const save = useEvent(_.debounce(() => 3, 9));
  this.load = once(() => 4);
  const ids = rows.map(() => 5);
  const timer = setInterval(() => 6);
}
class Store { total() {} }
`;

test("a wrapped callback is found by its variable, and keeps its handle", async () => {
  const workspace = project({ "a.jsx": FORM });
  const read = (symbol) => workspace.json("read_symbol", { symbol });
  expect(await read("pick")).toMatchObject({ handle: "Form/React.useCallback", shown: { startLine: 4, endLine: 5 } });
  expect((await read("Form/React.useCallback/setTimeout")).startLine).toBe(5);
  const lines = await Promise.all(["top", "Form.total", "save", "load", "total"].map(read));
  expect(lines.map(({ startLine }) => startLine)).toEqual([2, 8, 9, 10, 14]);
  for (const name of ["ids", "timer"]) await expect(read(name)).rejects.toThrow("no entry");
  expect(await workspace.text("symbol_search", { query: "save", exact: true })).toBe("a.jsx:9 Form/_.debounce as save");
});
