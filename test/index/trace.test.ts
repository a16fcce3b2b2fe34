import { expect, test } from "vitest";
import { mermaidOf } from "../../src/hosts/cli/mermaid.js";
import { project } from "../support/project.js";
import { useQuickServer } from "../support/servers.js";

const SHOP = {
  "tsconfig.json": '{"compilerOptions": {"strict": true}}',
  "types.ts": `export class Cart { save() {} }
export class Draft { save() {} }
export const wrap = <T>(item: T): { inner: T } => ({ inner: item });`,
  "app.ts": `import { Cart, Draft, wrap } from "./types";
export function run(cart: Cart) {
  cart.save();
  wrap(cart).inner.save();
  wrap(new Draft()).inner.save();
}`,
};

const verdicts = ({ hits }) =>
  hits
    .filter(({ name }) => name === "save")
    .map(({ line, confidence, target }) => `${line} ${target.handle} ${confidence}`);

test("a language server confirms callers, and refutes those of a namesake", async () => {
  useQuickServer();
  const workspace = project(SHOP);
  const ask = (semantic) => workspace.json("trace", { symbol: "Cart.save", direction: "callers", semantic });
  const cold = await ask("off");
  expect(verdicts(cold)).toEqual(["3 Cart.save exact", "4 Cart.save name-only", "5 Cart.save name-only"]);
  expect(cold.hits[0]).toMatchObject({
    language: "typescript",
    receiver: "cart",
    resolvedBy: "declared type",
    enclosing: "run",
  });
  const warm = await ask("wait");
  expect(verdicts(warm)).toEqual(["3 Cart.save confirmed", "4 Cart.save confirmed"]);
  expect(warm).toMatchObject({ status: "complete", refuted: [{ path: "app.ts", line: 5 }] });
});

test("a language server says where calls lead", async () => {
  useQuickServer();
  const callees = await project(SHOP).json("trace", { symbol: "run", direction: "callees", semantic: "wait" });
  expect(verdicts(callees)).toEqual(["3 Cart.save confirmed", "4 Cart.save confirmed", "5 Draft.save confirmed"]);
});

test("a language server adds a caller that syntax takes for another's", async () => {
  useQuickServer();
  const narrowed = `import { Cart, Draft } from "./types";
export function run(item: Draft) {
  if (item instanceof Cart) item.save();
}`;
  const workspace = project({ ...SHOP, "app.ts": narrowed });
  const ask = (semantic) => workspace.json("trace", { symbol: "Cart.save", direction: "callers", semantic });
  expect((await ask("off")).hits).toEqual([]);
  expect((await ask("wait")).hits).toMatchObject([{ line: 3, confidence: "confirmed", resolvedBy: "language server" }]);
});

test("cycles of re-exports, assignments and inheritance end", async () => {
  const workspace = project({
    "a.js": 'export * from "./b";\nexport class A extends B {}\nexport function found() {}',
    "b.js": 'export * from "./a";\nimport { A } from "./a";\nexport class B extends A {}',
    "c.js":
      'import { found, lost, B } from "./b";\nlet x = y.next, y = x.next ?? new B();\nx.found();\nlost();\nfound();',
  });
  const { hits } = await workspace.json("trace", { symbol: "found", direction: "callers", semantic: "off" });
  expect(hits.map(({ line, confidence }) => [line, confidence])).toEqual([
    [5, "exact"],
    [3, "name-only"],
  ]);
});

test("in a diagram, source text stays text", async () => {
  const workspace = project({ "a.js": 'function go() {}\non("x\\"] --> <b>`#1;", () => {\n  go();\n});' });
  const traced = await workspace.json("trace", { symbol: "go", direction: "callers", semantic: "off" });
  const lines = mermaidOf(traced).split("\n");
  expect(lines).toHaveLength(4);
  expect(lines[2]).toMatch(/^ {2}n1\["on\((#\d+;|[\w -])+\)<br>a\.js"\]$/);
  expect(lines[3]).toBe('  n1 -->|"line 3"| n0');
});

test("a diagram draws a retention chain hop by hop", () => {
  const hops = [
    { step: "schedule", path: "a.ts", line: 3, state: "confirmed" },
    { step: "setTimeout", path: "b.ts", line: 9, state: "unchecked" },
  ];
  expect(mermaidOf({ status: "complete", notes: [], retention: [{ from: "reset", hops }] }).split("\n")).toEqual([
    "flowchart LR",
    '  n0["reset"]',
    '  n1["schedule<br>a.ts:3"]',
    '  n2["setTimeout<br>b.ts:9"]',
    '  n0 -->|"confirmed"| n1',
    '  n1 -.->|"unchecked"| n2',
  ]);
});

test.each([
  ["a.py", "@overload\ndef parse(a: int): ...\n@overload\ndef parse(a: str): ...\ndef parse(a): pass\nparse(1)\n"],
  ["a.ts", "function parse(a: number);\nfunction parse(a: string);\nfunction parse(a) {}\n\n\nparse(1);\n"],
])("each overload in %s has the callers of all", async (path, source) => {
  const workspace = project({ [path]: source });
  const { entries } = await workspace.json("symbol_search", { query: "parse", exact: true });
  expect(entries).toHaveLength(3);
  for (const { handle } of entries) {
    const { hits } = await workspace.json("trace", { symbol: handle, direction: "callers", semantic: "off" });
    expect(hits).toMatchObject([{ line: 6, confidence: "exact" }]);
  }
});

test("a type that only shares a method's name does not implement an interface", async () => {
  const workspace = project({
    "a.ts": `interface Job { id: string; run(): void }
interface Step { id: string; run(): void }
class Clock { run() {} }
class Backup { id = "backup"; run() {} }
function all(step: Step, clock: Clock, backup: Backup) {
  step.run();
  clock.run();
  backup.run();
}`,
  });
  const { hits } = await workspace.json("trace", { symbol: "Job.run", direction: "callers", semantic: "off" });
  expect(hits).toMatchObject([{ line: 8, resolvedBy: "interface" }]);
});

test.each([
  {
    files: {
      "main.rs": `use std::sync::Arc;
struct Pool;
impl Pool { fn new() -> Pool { Pool } }
fn main() {
    let pool = Pool::new();
    Arc::new(pool);
}`,
    },
    symbol: "Pool.new",
    expected: [[5, "exact"]],
  },
  {
    files: {
      "menu.py": `import click
class Menu(click.Group):
    def entries(self):
        return super().entries()
class Shop(Menu):
    def stock(self):
        return super().entries()
`,
    },
    symbol: "Menu.entries",
    expected: [
      [7, "exact"],
      [4, "name-only"],
    ],
  },
])("a library's method is not taken for $symbol", async ({ files, symbol, expected }) => {
  const { hits } = await project(files).json("trace", { symbol, direction: "callers", depth: 1, semantic: "off" });
  expect(hits.map(({ line, confidence }) => [line, confidence])).toEqual(expected);
});

test("a ring of 1,000 files that pass on each other's exports and results can be traced", {
  timeout: 120_000,
}, async () => {
  const files = Object.fromEntries(
    Array.from({ length: 1_000 }, (_, at) => {
      const next = (at + 1) % 1_000;
      const imports = `import { f${next} } from "./m${next}";\nexport * from "./m${next}";\n`;
      return [`m${at}.ts`, `${imports}export function f${at}() { return f${next}(); }\n`];
    }),
  );
  files["main.ts"] = 'import { f0, absent } from "./m0";\nexport function main() { f0().run(); absent(); }\n';
  const args = { path: "main.ts", symbol: "main", direction: "callees", depth: 1, semantic: "off" };
  const { hits } = await project(files).json("trace", args, { oneShot: true });
  expect(hits).toMatchObject([{ confidence: "exact", target: { handle: "f0" } }]);
});

test("the titles of tests are cut as far as each still reads its own test", async () => {
  const workspace = project({
    "price.ts": "export function price() {}\n",
    "price.test.ts": `import { price } from "./price";
describe("the price of a basket with several items", () => {
  it("is rounded to the nearest cent before any tax is added", () => price());
  it("is the same whichever currency the basket was opened in", () => price());
  it("is the same whichever order the items were added in", () => price());
  it("is never below zero", () => price());
});
describe("the price of an empty basket", () => {
  it("is never below zero", () => price());
});`,
  });
  const args = { symbol: "price", direction: "callers", semantic: "off" };
  const printed = [...(await workspace.text("trace", args)).matchAll(/^← \S+ (.*?) {2}/gm)].map(([, handle]) => handle);
  const whole = (await workspace.json("trace", args)).hits.map(({ enclosing }) => enclosing);
  expect(printed).toEqual([
    'it("is rounded to the nearest…")',
    'it("is the same whichever currency…")',
    'it("is the same whichever order…")',
    'describe("the price of a basket with several items")/it("is never below zero")',
    'describe("the price of an empty basket")/it("is never below zero")',
  ]);
  for (const path of ["price.test.ts", undefined]) {
    const read = await Promise.all(printed.map((symbol) => workspace.json("read_symbol", { path, symbol })));
    expect(read.map(({ handle }) => handle)).toEqual(whole);
  }
});

test("a chain that is too long to follow leaves its nearer links known", async () => {
  const chain = Array.from({ length: 260 }, (_, at) => `const v${at + 1} = v${at};\n`).join("");
  const source = `class A { run() {} }\nconst v0 = new A();\n${chain}function main() {\n  v260.run();\n  v150.run();\n}\n`;
  const args = { symbol: "A.run", direction: "references", semantic: "off" };
  const { hits } = await project({ "a.ts": source }).json("trace", args);
  expect(Object.fromEntries(hits.map(({ context, confidence }) => [context.trim(), confidence]))).toMatchObject({
    "v150.run();": "exact",
    "v260.run();": "name-only",
  });
});

test("many guesses are given as a count, with the offset that lists them", async () => {
  const guesses = Array.from({ length: 6 }, (_, at) => `export const g${at} = (it) => it.run();\n`).join("");
  const workspace = project({ "a.ts": "class A { run() {} }\nnew A().run();\n", "b.ts": guesses });
  const ask = (offset) => workspace.text("trace", { symbol: "A.run", direction: "callers", semantic: "off", offset });
  expect((await ask(0)).split("\n")).toEqual([
    "a.ts:1 A.run: 1 call site (exact)",
    "← a.ts:2 (top level)  new A().run();",
    "6 more by name only, in b.ts: offset=1",
  ]);
  expect((await ask(1)).match(/\[name-only\]/g)).toHaveLength(6);
});

test.each([
  {
    kind: "an interface that another file adds to",
    files: {
      "a.ts": "export interface Theme {}",
      "b.ts": 'import "./a";\ndeclare module "./a" {\n  interface Theme { dark: boolean }\n}',
    },
    subject: { path: "a.ts", symbol: "Theme" },
    expected: ["b.ts:3 declaration"],
  },
  {
    kind: "a constant that repeats another package's",
    files: {
      "go.mod": "module shop",
      "mime/mime.go": 'package mime\nconst JSON = "json"',
      "a.go": 'package shop\nimport "shop/mime"\nconst JSON = mime.JSON',
      "b.go": "package shop\nfunc kind() string { return JSON }",
    },
    subject: { path: "a.go", symbol: "JSON" },
    expected: ["b.go:2 value"],
  },
])("references are found of $kind", async ({ files, subject, expected }) => {
  const { hits } = await project(files).json("trace", { ...subject, direction: "references", semantic: "off" });
  expect(hits.map(({ path, line, usage }) => `${path}:${line} ${usage}`)).toEqual(expected);
});
