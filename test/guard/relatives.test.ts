import { expect, test } from "vitest";
import { agentIn } from "../support/gates.js";

const PRICE = `export function price(item, rate) {
  const net = item.cost * item.count;
  const rounded = Math.round(net * rate * 100);
  return rounded / 100;
}

export function label(item) {
  return item.name;
}

export class Tag {
  toString() {
    return [this.name, this.cost, this.count, this.rate, this.unit].join(" ");
  }
}
`;
const FILES = {
  "price.ts": PRICE,
  "cart.ts": `import { price } from "./price.js";

export function total(items) {
  return items.length + price(items[0], 1) + price(items[1], 1);
}
`,
  "guess.ts": "export const guess = (thing) => thing.price(1) + thing.label();\n",
  "other.ts":
    "export function price(ticker) {\n  return exchange.quote(ticker).then((quote) => quote.last.value);\n}\n",
};
const COPY = { "old/price.ts": PRICE.replace("item.count", "(item.count ?? 1)") };

function agent(files = {}, gates = {}) {
  const made = agentIn({ ...FILES, ...files, ".sightline.json": JSON.stringify({ gates }) });
  made.read("price.ts");
  return made;
}

test("a new signature pauses once, for firm callers that are unread and for copies", async () => {
  const { edit } = agent(COPY);
  expect((await edit("price.ts", "item, rate", "item, rate, tax")).stop).toMatchInlineSnapshot(`
    "Send the same edit again to apply it; price.ts was not changed. Check these first.
    price changes its signature, and has callers that you have not read:
     cart.ts:4 total → read_enclosing {"path":"cart.ts","line":4}
    price has what look like copies; port the change if it applies there:
     old/price.ts:1-5 price → read_enclosing {"path":"old/price.ts","line":1}"
  `);
  expect(await edit("price.ts", "item, rate", "item, rate, tax")).toEqual({});
  expect(await edit("price.ts", "rounded / 100", "rounded / tax")).toEqual({});
});

test.each([
  ["a rename", "function price", "function cost", "price is renamed or removed"],
  ["a removal", PRICE.slice(0, PRICE.indexOf("\n\n")), "", "price is renamed or removed"],
  ["a lost export", "export function price", "function price", "price changes its signature"],
])("%s pauses", async (_, oldText, newText, said) => {
  expect((await agent().edit("price.ts", oldText, newText)).stop).toContain(said);
});

test("callers that were read, and a signature that is only laid out anew, stop nothing", async () => {
  const { read, edit } = agent();
  expect(await edit("price.ts", "(item, rate)", "(\n  item,\n  rate,\n)")).toEqual({});
  read("cart.ts", 4, 4);
  expect(await edit("price.ts", "  rate,\n", "")).toEqual({});
  expect(await edit("price.ts", "label(item)", "label(item, short)")).toEqual({});
});

test("a parameter on a line of its own changes the signature", async () => {
  const { edit } = agent({ "price.ts": PRICE.replace("(item, rate)", "(\n  item, // what\n  rate,\n)") });
  expect((await edit("price.ts", "  rate,\n", "  rate,\n  tax,\n")).stop).toContain("changes its signature");
  const plain = agent({ "price.ts": PRICE.replace("(item, rate)", "(\n  item,\n)") });
  expect((await plain.edit("price.ts", "  item,\n", "  item,\n  tax,\n")).stop).toContain("changes its signature");
});

test("a caller that the same edit changes is not listed", async () => {
  const text = "function a() {}\n\nfunction b() {\n  a();\n}\n";
  const { read, write } = agentIn({ "a.ts": text });
  read("a.ts", 1, 1);
  expect((await write("a.ts", text.replaceAll("a(", "c("))).stop).not.toContain("renamed");
});

test("an edit inside a body gets a note once, which leaves the pause for its signature unspent", async () => {
  const { edit } = agent(COPY);
  expect((await edit("price.ts", "Math.round", "Math.floor")).note).toMatchInlineSnapshot(`
    "price has callers that you have not read:
     cart.ts:4 total → read_enclosing {"path":"cart.ts","line":4}
    price has what look like copies; port the change if it applies there:
     old/price.ts:1-5 price → read_enclosing {"path":"old/price.ts","line":1}"
  `);
  expect(await edit("price.ts", "Math.floor", "Math.ceil")).toEqual({});
  expect((await edit("price.ts", "item, rate", "item")).stop).toContain("cart.ts:4");
});

test("porting a change does not point back to where it came from", async () => {
  const { read, edit } = agent(COPY);
  await edit("price.ts", "Math.round", "Math.floor");
  read("old/price.ts");
  expect(await edit("old/price.ts", "Math.round", "Math.floor")).toEqual({});
});

test("toString has no copies", async () => {
  expect(await agent(COPY).edit("price.ts", 'join(" ")', 'join("-")')).toEqual({});
});

test("with the strict setting, an edit inside a body pauses", async () => {
  const { edit } = agent({}, { strict: true });
  expect((await edit("price.ts", "Math.round", "Math.floor")).stop).toMatch(/^Send the same edit again.*cart.ts:4/s);
  expect(await edit("price.ts", "Math.round", "Math.floor")).toEqual({});
});

test("a constructor's callers are those who make its class", async () => {
  const { read, edit } = agentIn({
    "pool.ts": "export class Pool {\n  constructor(size) {}\n}\n",
    "use.ts": 'import { Pool } from "./pool.js";\nexport const pool = new Pool(1);\n',
  });
  read("pool.ts");
  expect((await edit("pool.ts", "(size)", "(size, name)")).stop).toContain("use.ts:2");
});
