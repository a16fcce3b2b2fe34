import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { cacheFolder } from "../../src/workspace/folders.js";
import { agentIn } from "../support/gates.js";

const CART = `const limit = 10;

function total(items) {
  const sum = items.reduce((all, item) => all + item.price, 0);
  return Math.min(sum, limit);
}

setTimeout(() => {
  flush("cart");
}, 50);
`;
const agent = (gates = {}) => agentIn({ "cart.ts": CART, ".sightline.json": JSON.stringify({ gates }) });

test("an edit of unread lines pauses once for its symbol, and the pause is traced", async () => {
  const { edit, absolute } = agent();
  expect((await edit("cart.ts", "Math.min", "Math.max")).stop).toMatchInlineSnapshot(`
    "Send the same edit again to apply it; cart.ts was not changed. Check these first.
    The edit changes lines that you have not read:
     cart.ts:5 total → read_enclosing {"path":"cart.ts","line":5}"
  `);
  expect(await edit("cart.ts", "Math.min", "Math.max")).toEqual({});
  expect(await edit("cart.ts", "item.price", "item.cost")).toEqual({});
  expect((await edit("cart.ts", '"cart"', '"all"')).stop).toContain("cart.ts:9 setTimeout");

  const folder = path.join(cacheFolder(), "gates", "v2");
  const log = readFileSync(
    path.join(
      folder,
      readdirSync(folder).find((name) => name.startsWith("trace-")),
    ),
    "utf8",
  );
  const events = log
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(events[0]).toMatchObject({ event: "pause", path: absolute("cart.ts"), symbols: ["total"] });
});

test("what counts is the range that was read", async () => {
  const { read, edit } = agent();
  read("cart.ts", 1, 5);
  expect(await edit("cart.ts", "Math.min", "Math.max")).toEqual({});
  expect((await edit("cart.ts", '"cart"', '"all"')).stop).toBeDefined();
});

test("a read outlasts a formatter, but not another's change of the line", async () => {
  const { read, edit, workspace } = agent();
  read("cart.ts");
  workspace.write({ "cart.ts": `// new\n${CART.replaceAll("  ", "\t").replaceAll('"', "'").replace("min", "floor")}` });
  expect(await edit("cart.ts", "'cart'", "'all'")).toEqual({});
  expect((await edit("cart.ts", "sum, limit", "sum")).stop).toContain("cart.ts:6 total");
});

test("new files, additions at the end and the agent's own lines need no read", async () => {
  const { read, write, edit } = agent();
  expect(await write("new.ts", "function f() {\n  return 1;\n}\n")).toEqual({});
  expect(await edit("new.ts", "return 1", "return 2")).toEqual({});
  expect(await edit("cart.ts", "}, 50);\n", "}, 50);\nstart();\n")).toEqual({});
  read("cart.ts", 1, 1);
  expect(await edit("cart.ts", "10", "50")).toEqual({});
  expect(await edit("cart.ts", "limit = 50", "limit = 60")).toEqual({});
});

test("an insertion needs a line beside it to have been read", async () => {
  const { read, edit } = agent();
  read("cart.ts", 4, 4);
  expect(await edit("cart.ts", "  return", "  check(sum);\n  return")).toEqual({});
  expect((await edit("cart.ts", "  flush", "  wait();\n  flush")).stop).toContain("setTimeout");
});

test("overwriting an unread file of many symbols asks for one read", async () => {
  const text = Array.from({ length: 30 }, (_, index) => `function f${index}() {}\n`).join("");
  const { write } = agentIn({ "a.ts": text });
  expect((await write("a.ts", "// gone\n")).stop).toMatch(/not read:\n a.ts:1-30 → read a.ts 1 30$/);
  expect(await write("a.ts", "// gone\n")).toEqual({});
});

test("a call that both gates stop passes when it comes again", async () => {
  const { edit } = agentIn({ "a.el": "(a)\n" });
  expect((await edit("a.el", "(a)", "(b")).stop).toMatch(/missing \).*have not read/s);
  expect(await edit("a.el", "(a)", "(b")).toEqual({});
});

test("set to warn, the gate writes and says so; set to off, it is silent", async () => {
  expect((await agent({ edit: "warn" }).edit("cart.ts", "min", "max")).note).toContain("cart.ts:5 total");
  expect(await agent({ edit: "off" }).edit("cart.ts", "min", "max")).toEqual({});
});
