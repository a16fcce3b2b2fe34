import { execFileSync } from "node:child_process";
import { readdirSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { project, scratchFolder, useUserSettings, writeFiles } from "../support/project.js";
import { useQuickServer } from "../support/servers.js";

const SHOP = {
  "tsconfig.json": '{ "compilerOptions": { "strict": true } }',
  "cart.ts": `export interface Priced { price(): number }
/** Adds up. */
export function total(items: Priced[], tip = 0): number {
  return items.reduce((sum, item) => sum + item.price(), tip);
}
export class Book implements Priced {
  price() { return 7; }
}
`,
  "shop.ts": `import { Book, total } from "./cart";
const book = new Book();
export function open(bus: { on(name: string, handler: () => void): void }) {
  bus.on("pay", () => {
    // The total is logged.
    console.log("total", total([book]));
  });
}
`,
  "README.md": "Call total.\n",
};

function navigator(files) {
  const workspace = project(files);
  const call = (form) => (operation, args) => workspace[form]("lsp_navigation", { operation, ...args });
  return { workspace, text: call("text"), json: call("json") };
}
const places = ({ hits }, confidence = "confirmed") =>
  hits.filter((hit) => hit.confidence === confidence).map(({ path, line }) => `${path}:${line}`);

test("each operation answers in a few lines", async () => {
  const { text, workspace } = navigator(SHOP);
  const calls = [
    ["references", { symbol: "total" }],
    ["definition", { path: "shop.ts", line: 6, symbol: "total" }],
    ["definition", { path: "cart.ts", line: 4, symbol: "items.reduce" }],
    ["typeDefinition", { path: "shop.ts", line: 6, column: 33 }],
    ["declaration", { path: "shop.ts", line: 6, symbol: "total" }],
    ["implementation", { symbol: "Priced.price" }],
    ["hover", { path: "cart.ts", line: 3 }],
    ["incomingCalls", { symbol: "total" }],
    ["outgoingCalls", { path: "shop.ts", symbol: "open" }],
    ["signatureHelp", { path: "shop.ts", line: 6, symbol: "total" }],
    ["completion", { source: 'import { Book } from "./cart";\nnew Book().pr', language: "typescript" }],
    ["codeActions", { path: "shop.ts", source: "export const sum = total([]);\n", line: 1, query: "import" }],
    ["renamePreview", { symbol: "total", newName: "sum" }],
    ["renamePreview", { path: "cart.ts", line: 4, symbol: "reduce", newName: "fold" }],
    ["references", { symbol: "price" }],
    ["documentSymbols", { path: "shop.ts" }],
    ["workspaceSymbols", { query: "book" }],
    ["capabilities", { path: "cart.ts" }],
  ];
  let transcript = "";
  for (const [operation, args] of calls)
    transcript += `$ ${operation} ${JSON.stringify(args)}\n${await text(operation, args)}\n\n`;
  await expect(transcript.replace(/(<typescript>[^\s:]+(?::|\n ))\d+/g, "$1N")).toMatchFileSnapshot(
    "lsp-navigation.expected.txt",
  );
  expect(readdirSync(workspace.root).sort()).toEqual(Object.keys(SHOP).sort());
});

describe.each(["typescript-language-server", "typescript-native"])("%s", (id) => {
  test("references cross sibling projects, and what it cannot confirm is listed apart", async () => {
    useUserSettings({ servers: { [id]: { enabled: true } }, limits: { serverDocuments: 4 } });
    const { json, workspace } = navigator({
      "core/tsconfig.json": "{}",
      "core/index.ts": "export function shared() {}\n",
      "one/tsconfig.json": "{}",
      "one/index.ts": 'import { shared } from "../core";\nshared();\n',
      "two/tsconfig.json": '{ "include": ["index.ts"] }',
      "two/index.ts": 'import { shared as aliased } from "../core";\naliased();\n',
      "two/outside.ts": 'import * as core from "../core";\ncore.shared();\n',
      "two/namesake.ts": "function shared() {}\nshared();\nexport {};\n",
    });
    const uses = [
      "core/index.ts:1",
      "one/index.ts:1",
      "one/index.ts:2",
      "two/index.ts:1",
      "two/index.ts:2",
      "two/outside.ts:2",
    ];
    const target = { path: "core/index.ts", symbol: "shared" };
    const whole = await json("references", target);
    expect([whole.status, ...new Set(places(whole))]).toEqual(["complete", ...uses]);
    expect(places(await json("workspaceSymbols", { query: "shared" }))).toEqual(
      expect.arrayContaining(["core/index.ts:1", "two/namesake.ts:1"]),
    );

    workspace.write({
      "core/dist/index.d.ts": "export declare function shared(): void;\n",
      "one/built.ts": 'import { shared } from "../core/dist";\nshared();\n',
      "one/lost.ts": 'import { shared } from "@nowhere/core";\nshared();\n',
      "one/untyped.ts": "export const run = (core: any) => core.shared();\n",
      "one/view.vue": "<script>shared()</script>\n",
    });
    const doubtful = await json("references", target);
    expect([doubtful.status, ...new Set(places(doubtful))]).toEqual(["partial", ...uses]);
    expect(places(doubtful, "name-only")).toEqual([
      "core/dist/index.d.ts:1",
      ...["built.ts:1", "built.ts:2", "lost.ts:1", "lost.ts:2", "untyped.ts:1", "view.vue:1"].map(
        (place) => `one/${place}`,
      ),
    ]);
    const rename = await json("renamePreview", { ...target, newName: "common" });
    expect([rename.status, rename.left.map(({ path }) => path)]).toEqual([
      "partial",
      expect.arrayContaining(["one/built.ts"]),
    ]);
  });

  test("a branch switch shows in the very next answer, and unsaved text in none but its own", async () => {
    useUserSettings({ servers: { [id]: { enabled: true } } });
    const { json, workspace } = navigator({
      "tsconfig.json": "{}",
      "main.ts": 'import { value } from "./lib";\nexport const seen = value;\n',
      "lib.ts": "export const value = 1;\n",
    });
    const git = (...args) =>
      execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.test", ...args], {
        cwd: workspace.root,
        stdio: "pipe",
      });
    const commit = () => [git("add", "-A"), git("commit", "-m", "work")];
    git("init", "-b", "first");
    commit();
    git("checkout", "-b", "second");
    git("rm", "lib.ts");
    workspace.write({
      "lib/index.ts": 'export * from "./deep/value";\n',
      "lib/deep/value.ts": "export const value = 2;\n",
    });
    commit();
    const seen = async (args) => (await json("hover", { path: "main.ts", symbol: "seen", ...args })).hover;
    for (const [branch, value] of [
      ["first", 1],
      ["second", 2],
      ["first", 1],
    ]) {
      git("checkout", branch);
      expect(await seen()).toBe(`const seen: ${value}`);
    }
    await json("hover", { path: "lib.ts", source: "export const value = 3;", symbol: "value" });
    expect(await seen()).toBe("const seen: 1");
  });
});

test("a definition is excerpted from a dependency, and from no other place outside", async () => {
  useQuickServer();
  const outside = scratchFolder();
  writeFiles(outside, {
    "secret.ts": "export const key = 'hunter2';\n",
    "node_modules/dep/index.d.ts": "export declare const size: 4;\n",
  });
  const { text, json, workspace } = navigator({
    "tsconfig.json": "{}",
    "a.ts": 'import { key } from "./link";\nimport { size } from "dep";\n[key, size];\n',
  });
  symlinkSync(`${outside}/secret.ts`, `${workspace.root}/link.ts`);
  symlinkSync(`${outside}/node_modules`, `${workspace.root}/node_modules`);
  expect(await text("definition", { path: "a.ts", line: 3, symbol: "size" })).toBe(
    "<node_modules>/dep/index.d.ts:1\nexport declare const size: 4;",
  );
  expect((await json("definition", { path: "a.ts", line: 3, symbol: "key" })).hits).toEqual([
    { path: `${outside}/secret.ts`, line: 1, column: 14, context: "", confidence: "confirmed" },
  ]);
});

test("inline code is shown as <source>, with no read handles", async () => {
  useQuickServer();
  const { json } = navigator({ "tsconfig.json": "{}" });
  const inline = { source: "function f() {}\nf();", language: "js" };
  const { hits } = await json("references", { ...inline, symbol: "f" });
  expect(hits).toMatchObject([
    { path: "<source>", line: 1 },
    { path: "<source>", line: 2 },
  ]);
  expect(JSON.stringify(hits)).not.toContain("read");
  await expect(json("hover", { ...inline, line: 9, column: 1 })).rejects.toThrow("past the end of <source>,");
});

test("a missing server gives its install command and the answer of syntax", async () => {
  useUserSettings({ servers: { pyright: { command: ["no-such-server"] } } });
  const { text } = navigator({ "a.py": "def greet():\n    pass\n", "b.py": "def main():\n    greet()\n" });
  const reason = "partial: pyright is not installed (npm install -g pyright)";
  expect(await text("definition", { path: "b.py", line: 2, symbol: "greet" })).toBe(
    `a.py:1 greet (by name only)\ndef greet():\n    pass\n${reason}`,
  );
  expect(await text("references", { symbol: "greet" })).toBe(
    `unconfirmed, by name only:\na.py\n greet\n  1: def greet():\nb.py\n main\n  2: greet()\n${reason}`,
  );
  expect(await text("workspaceSymbols", { query: "greet" })).toContain(`1: def greet():\n${reason}`);
});

test.each([
  [{ operation: "hover" }, "hover needs a file"],
  [{ operation: "hover", path: "cart.ts" }, "Give symbol, line and symbol, or line and column"],
  [{ operation: "hover", path: "cart.ts", line: 99, column: 1 }, "Give a line from 1 to 8"],
  [{ operation: "hover", path: "cart.ts", line: 5, column: 9 }, "Column 9 is past the end of line 5"],
  [
    { operation: "hover", path: "cart.ts", line: 5, symbol: "total" },
    "total is not on line 5 of cart.ts: }. It is on line 3.",
  ],
  [{ operation: "hover", path: "cart.ts", symbol: "totl" }, "Nearest: total"],
  [{ operation: "hover", source: "1", line: 1 }, "source has no language"],
  [{ operation: "hover", source: "1", language: "cobol" }, "No language server is set up for cobol"],
  [{ operation: "hover", source: "1", path: "../a.ts" }, "outside the workspace"],
  [{ operation: "renamePreview", symbol: "total" }, "Give newName"],
  [{ operation: "workspaceSymbols" }, "needs a query"],
])("%j is refused with its fix", async (args, message) => {
  useQuickServer();
  await expect(project(SHOP).json("lsp_navigation", args)).rejects.toThrow(message);
});
