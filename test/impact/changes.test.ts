import { describe, expect, test } from "vitest";
import { changesOf, pathsOf, repository } from "../support/repository.js";

const lines = ({ broken }) => broken.map(({ path, line }) => `${path}:${line}`);

const SHOP = {
  "package.json": '{ "devDependencies": { "vitest": "4" } }',
  "src/price.ts": `export const RATE = 2;
export function price(amount: number) {
  return amount * RATE;
}
export function label(name: string) {
  return "a " + name;
}
`,
  "src/index.ts": 'export * from "./price.js";\nexport * from "./cart.js";\n',
  "src/cart.ts": `import { price } from "./price.js";
export class Cart {
  total() {
    return price(1);
  }
  clear() {}
}
`,
  "src/server.ts": `import express from "express";
import { Cart } from "./index.js";
const app = express();
app.get("/total", (_request, response) => {
  response.json(new Cart().total());
});
`,
  "test/cart.test.ts": 'import { Cart } from "../src/index.js";\nit("totals", () => {\n  new Cart().total();\n});\n',
  "test/price.test.ts": 'import { price } from "../src/index.js";\nit("doubles", () => {\n  price(2);\n});\n',
  "test/label.test.ts": 'import { label } from "../src/index.js";\nit("labels", () => {\n  label("x");\n});\n',
};

describe("changed units", () => {
  test("an answer has each part, and a barrel selects no test", async () => {
    const shop = repository(SHOP);
    shop.replace("src/price.ts", "amount: number", "amount: number, tax: number");
    shop.replace("src/cart.ts", "clear() {}", "clear() { return 0; }");
    shop.replace("test/price.test.ts", "price(2)", "price(2, 0)");
    expect(await shop.text("impact", {}, { oneShot: true })).toMatchInlineSnapshot(`
      "changed (3):
       src/cart.ts: Cart.clear
       src/price.ts: price (signature)
       test/price.test.ts: it("doubles")
      broken (1):
       price has another signature
        src/cart.ts:4 return price(1);
      affected (2):
       src/cart.ts: Cart.total
       src/server.ts: app.get("/total") (GET /total)
      tests (2 of 3):
       test/price.test.ts
       test/cart.test.ts > Cart.total > price
      run: npx vitest run test/price.test.ts test/cart.test.ts
      untested (1):
       src/cart.ts: Cart.clear"
    `);
  });

  test("comments and layout are no change, but white space in a string or an indent is", async () => {
    const shop = repository({
      ...SHOP,
      "a.py": "def f(x):\n    if x:\n        g()\n        h()\n\ndef k(a):\n    return (a,)\n",
    });
    shop.replace(
      "src/price.ts",
      '(name: string) {\n  return "a " + name;',
      "(\r\n  name: string, // who\r\n) {\r\n  return ('a ' +\r\n name)",
    );
    shop.replace("a.py", "def f(x):\n", 'def f(x):\n    """Doc."""\n');
    expect(await shop.impact()).toMatchObject({ status: "complete", changed: [], tests: [] });
    shop.replace("src/price.ts", "'a '", "'a  '");
    shop.replace("a.py", "        h()", "    h()");
    shop.replace("a.py", "(a,)", "(a)");
    expect(changesOf(await shop.impact())).toEqual([
      "modified a.py f",
      "modified a.py k",
      "modified src/price.ts label",
    ]);
  });

  test("a new function with its import selects only its own tests", async () => {
    const shop = repository(SHOP);
    shop.replace("src/cart.ts", "{ price }", "{ label, price }");
    shop.replace("src/cart.ts", "  clear() {}\n", '  clear() {}\n  title() {\n    return label("cart");\n  }\n');
    const result = await shop.impact();
    expect(changesOf(result)).toEqual(["added src/cart.ts Cart.title"]);
    expect(result).toMatchObject({ tests: [], untested: [{ handle: "Cart.title" }] });
  });

  test("a constant selects the tests of its users, and a statement those that load its file", async () => {
    const shop = repository(SHOP);
    shop.replace("src/price.ts", "RATE = 2", "RATE = 3");
    expect(pathsOf((await shop.impact()).tests)).toEqual(["test/price.test.ts", "test/cart.test.ts"]);
    shop.replace("src/price.ts", "RATE = 3;", "RATE = 2;\nconsole.log(RATE);");
    const { tests, notes } = await shop.impact();
    expect(tests).toHaveLength(3);
    expect(notes).toEqual([expect.stringContaining("a module-level statement of src/price.ts changed")]);
  });
});

describe("broken uses", () => {
  test("of a renamed function, also through a barrel", async () => {
    const shop = repository({ ...SHOP, "src/other.ts": "function price() {}\nprice();\n" });
    shop.replace("src/price.ts", "function price", "function cost");
    const result = await shop.impact();
    expect(result.changed).toMatchObject([{ change: "renamed", handle: "cost", from: { handle: "price" } }]);
    expect(lines(result)).toEqual(["src/cart.ts:1", "src/cart.ts:4", "test/price.test.ts:1", "test/price.test.ts:3"]);
    expect(pathsOf(result.tests)).toEqual(expect.arrayContaining(["test/price.test.ts", "test/cart.test.ts"]));
  });

  test("of a removed method", async () => {
    const shop = repository(SHOP);
    shop.replace("src/cart.ts", "  total() {\n    return price(1);\n  }\n", "");
    const result = await shop.impact();
    expect(changesOf(result)).toEqual(["removed src/cart.ts Cart.total"]);
    expect(lines(result)).toEqual(["src/server.ts:5", "test/cart.test.ts:3"]);
  });

  test("of a file that moved, with or without git", async () => {
    const shop = repository(SHOP);
    shop.remove("src/cart.ts");
    shop.write({ "src/basket.ts": SHOP["src/cart.ts"] });
    for (const stage of [() => {}, () => shop.git("add", "--all")]) {
      stage();
      const result = await shop.impact();
      expect(result.changed).toMatchObject([
        { change: "renamed", path: "src/basket.ts", from: { path: "src/cart.ts" } },
      ]);
      expect(lines(result)).toContain("src/index.ts:2");
      expect(result.tests).toHaveLength(3);
    }
  });

  test("none for an optional parameter, or another default", async () => {
    const shop = repository(SHOP);
    shop.replace("src/price.ts", "amount: number", "amount: number, tax = 0");
    expect(await shop.impact()).toMatchObject({ changed: [{ change: "signature" }], broken: [] });
    shop.commit();
    shop.replace("src/price.ts", "tax = 0", "tax = 5");
    expect(await shop.impact()).toMatchObject({ changed: [{ change: "signature" }], broken: [] });
  });

  test("of a parameter at the end of a long signature", async () => {
    const many = Array.from({ length: 30 }, (_, index) => `option_${index}=1`).join(", ");
    const long = repository({ "a.py": `def send(${many}, *, last=1):\n    pass\n\nsend()\n` });
    long.replace("a.py", "last=1", "last");
    expect(lines(await long.impact())).toEqual(["a.py:4"]);
  });

  test("of another type, only where a checker may reject the call", async () => {
    const typed = repository({
      "tsconfig.json": '{ "compilerOptions": { "strict": true } }',
      "a.ts": "export function size(text: string): number | null {\n  return 1;\n}\n",
      "b.ts": 'import { size } from "./a";\nsize("a");\nexport const one = size("b");\n',
      "c.py": "def size(text: List[str], most: int = 1) -> int:\n    return 1\n\nsize([])\n",
    });
    const brokenBy = async (file, old, text, args) => {
      typed.git("checkout", ".");
      typed.replace(file, old, text);
      return lines(await typed.impact(args));
    };
    expect(await brokenBy("c.py", "List[str], most: int = 1) -> int", "list[str], most=2) -> float")).toEqual([]);
    expect(await brokenBy("c.py", "most: int = 1", "most: int")).toEqual(["c.py:4"]);
    expect(await brokenBy("a.ts", "text: string): number | null", "text?: URL | string): number")).toEqual([]);
    expect(await brokenBy("a.ts", "number | null", "bigint | number")).toEqual(["b.ts:3"]);
    expect(await brokenBy("a.ts", "string", '"a"')).toEqual(["b.ts:2", "b.ts:3"]);
    expect(await brokenBy("a.ts", "string", '"a"', { semantic: "wait" })).toEqual(["b.ts:3"]);
  });

  test("in Python and Go", async () => {
    const both = repository({
      "pkg/__init__.py": "",
      "pkg/util.py": "def keep():\n    pass\n\ndef drop():\n    return 1\n",
      "pkg/json.py": "def own():\n    pass\n",
      "pkg/other.py": "import json\n\njson.own()\n",
      "pkg/extra.py": "def more():\n    return 2\n",
      "pkg/use.py": "from . import extra, util\n\ndef run():\n    return util.drop()\n",
      "go.mod": "module example.com/m\n",
      "lib/a.go": "package lib\n\nfunc Drop() {}\n",
      "lib/b.go": "package lib\n\nfunc Keep() { Drop() }\n",
      "main.go": 'package main\n\nimport "example.com/m/lib"\n\nfunc main() { lib.Drop() }\n',
    });
    both.replace("pkg/util.py", "\ndef drop():\n    return 1\n", "");
    both.remove("pkg/extra.py");
    both.remove("pkg/json.py");
    both.remove("lib/a.go");
    expect(lines(await both.impact())).toEqual(["lib/b.go:3", "main.go:5", "pkg/use.py:1", "pkg/use.py:4"]);
  });

  test("a server's new errors, and not its old ones", async () => {
    const typed = repository({
      "tsconfig.json": '{ "compilerOptions": { "strict": true } }',
      "a.ts": "export interface Item { size: number }\n",
      "b.ts":
        'import type { Item } from "./a";\nexport const old: number = "";\nexport const item: Item = { size: 1 };\n',
    });
    typed.replace("a.ts", "number", "string");
    const result = await typed.impact({ semantic: "wait" });
    expect(result.broken).toMatchObject([{ path: "b.ts", line: 3, error: expect.stringContaining("not assignable") }]);
    expect(result.affected).toMatchObject([{ handle: "item" }]);
  });
});

describe("what cannot be followed", () => {
  test.each([
    ["package.json", "{}", 3, "is a manifest"],
    ["test/data/input.txt", "x", 3, "is a fixture"],
    ["src/rates.yaml", "a: 1", 3, "it is not known which code reads"],
    ["src/price.ts", "export function price( {", 3, "does not parse"],
    ["README.md", "# Shop", 0, undefined],
  ])("%s", async (file, text, selected, reason) => {
    const shop = repository(SHOP);
    shop.write({ [file]: text });
    const { tests, notes } = await shop.impact();
    expect(tests).toHaveLength(selected);
    expect(notes).toEqual(reason ? expect.arrayContaining([expect.stringContaining(reason)]) : []);
  });

  test("a project with no known test is no complete answer", async () => {
    const bare = repository({ "a.ts": "export function a() {}\n" });
    expect(await bare.impact({ symbol: "a" })).toMatchObject({ status: "partial", tests: [] });
  });
});
