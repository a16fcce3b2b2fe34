import { expect, test } from "vitest";
import { Languages } from "../../src/languages/languages.js";
import { applyMask } from "../../src/syntax/masks.js";
import { project } from "../support/project.js";
import { outlineAt } from "../support/views.js";

const UNKNOWN_TO_THE_GRAMMAR = {
  ts: [
    'let a: import("a").B[];',
    'const a = await load<typeof import("a")>();',
    'export type * from "a";',
    "interface A<out T, in U, in out V> {}",
    'export { a } from "a" with { type: "json" };',
    "interface A<\n  /** why */\n  out T = 1,\n> {}",
    "interface A {\n  <T>(a: T): B<T>\n  // or\n  <T extends C>(a: T): T[]\n}",
    "for (using a of b) {}",
    "class A { static accessor a = 1 }",
    "interface A { abstract: boolean }",
    "for (let i = 0; i < unique.length; i++) {}",
    `const a = "\0${" ".repeat(100)}";`,
  ],
  tsx: ["const a = <a>R&D</a>;", 'const a = <a href="?a=1&b=2" />;'],
  js: ["{ await using file = open(); }"],
};

test.each(Object.entries(UNKNOWN_TO_THE_GRAMMAR))("valid %s costs no symbol and is no error", async (ending, lines) => {
  const workspace = project({});
  for (const code of [...lines, lines.join("\n")]) {
    workspace.write({ [`a.${ending}`]: `function before() {}\n${code}\nfunction after() {}\n` });
    const { units, gaps } = await outlineAt(workspace, `a.${ending}`);
    expect({ code, gaps, ends: [units[0].name, units.at(-1).name] }).toEqual({
      code,
      gaps: [],
      ends: ["before", "after"],
    });
  }
});

test.each([
  ["a.c", "BOOT_TEXT STATUS_T go(VOID)\n{\n}\n"],
  ["a.c", "int CDECL go(void) {}\n"],
  ["a.c", "static status_t __init\ngo(void) {}\n"],
  ["a.c", "UNUSED(static void go(loop_t* loop)) {\n}\n"],
  ["a.c", "typedef ULONG (NTAPI *go)(int a);\n"],
  ["a.cpp", "SEC_TEXT UINT32 go(VOID) {}\n"],
  ["a.kt", "class go<T>\n@Inject\ninternal constructor(a: A.B.() -> Unit) {\n}\n"],
])("%s defines go in %j", async (name, text) => {
  const { units, gaps } = await outlineAt(project({ [name]: text }), name);
  expect({ gaps, handles: units.map(({ handle }) => handle) }).toEqual({ gaps: [], handles: ["go"] });
});

test("a mask for alternative headers leaves a whole member of an #else alone", async () => {
  const header = "#if X\n  void F(int a)\n#else\n  void F(long a)\n#endif\n  {}\n";
  const text = `class A {\n${header}#if X\n  void G() {}\n#else\n  void H() {}\n#endif\n}\n`;
  const { units, gaps } = await outlineAt(project({ "a.cs": text }), "a.cs");
  expect({ gaps, names: units.map(({ name }) => name) }).toEqual({ gaps: [], names: ["A", "F", "G", "H"] });
});

test("names and signatures keep the source's spelling, and real imports stay imports", async () => {
  const text = 'function unique(a: import("a").B[]) { return 1 < unique.length && import("b").then(run); }';
  const { units, facts } = await outlineAt(project({ "a.ts": text }), "a.ts");
  expect(units).toMatchObject([{ name: "unique", signature: 'function unique(a: import("a").B[])' }]);
  expect(facts.flow.imports.map(({ module }) => module)).toEqual(["b"]);
});

test("a real error is named by its lines, beside code that a mask clears", async () => {
  const workspace = project({
    "a.ts": 'export type * from "a";\nfunction good() {}\nfunction bad() {\n  call(1 2);\n}\nfunction last() {}\n',
  });
  const read = (symbol) => workspace.json("read_symbol", { path: "a.ts", symbol });
  expect(await read("bad")).toMatchObject({ status: "partial", endLine: 5 });
  expect((await read("bad")).notes[0]).toContain("a.ts does not parse at 4;");
  expect(await read("last")).toMatchObject({ status: "complete", startLine: 6 });
});

test("an error in a page's script has the page's line", async () => {
  const { gaps } = await outlineAt(project({ "a.html": "<p>\n</p>\n<script>\nf(1 2);\n</script>\n" }), "a.html");
  expect(gaps).toEqual([expect.stringContaining("does not parse at 4;")]);
});

test.each([
  [{ pattern: "b+" }, "a bb c", "a    c"],
  [{ pattern: "b\\nb", with: "x" }, "a b\nb c", "a x\n  c"],
  [{ pattern: "b", with: "longer" }, "a b c", "a l c"],
  [{ pattern: "'.*?'|(?<masked>b😀)", fill: "_" }, "'b😀' b😀", "'b😀' ___"],
])("the mask %j keeps every offset", (mask, text, masked) => {
  expect(applyMask(text, mask)).toBe(masked);
});

test("every built-in mask is a valid pattern that leaves blank text alone", () => {
  const languages = new Languages();
  const masks = languages.names.flatMap((name) => languages.named(name).masks);
  expect(masks.reduce(applyMask, "\n  \n")).toBe("\n  \n");
});
