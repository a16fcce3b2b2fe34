import { readdirSync, readFileSync } from "node:fs";
import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { expect, test } from "vitest";
import { recordReceipt } from "../../src/guard/ledger/receipt.js";
import { CORE_TOOLS, readCatalogue } from "../../src/tools/catalogue.js";
import { packagePath } from "../../src/workspace/package.js";
import { agentIn } from "../support/gates.js";
import { project } from "../support/project.js";

const steps = (count, line) => Array.from({ length: count }, (_, at) => line(at)).join("\n");

const SHOP = {
  "orders.ts": `import { settle } from "./ledger";
export function refundOrder(id: string) {
  return settle(id, -1);
}
`,
  "ledger.ts": `export function settle(id: string, sign: number) {
${steps(150, (at) => `  if (id === "a${at}") sign += ${at};`)}
  const rounding = Math.round(sign); // currency rounding
${steps(150, (at) => `  if (id === "b${at}") sign -= ${at};`)}
  return rounding;
}
`,
  "admin.ts": 'import { refundOrder } from "./orders";\nexport const undo = (key) => refundOrder(key);\n',
  "orders.test.ts": 'import { refundOrder } from "./orders";\ntest("gives back", () => refundOrder("a"));\n',
  "colours.ts": "export function paint() {}\n",
};

test("a question gets small units whole, the relevant part of large ones, and how they connect", async () => {
  const workspace = project(SHOP);
  const args = { query: "how does an order's refund handle currency rounding?", maxTokens: 900 };
  const { units, paths, users } = await workspace.json("explore", args);
  const shownAs = Object.fromEntries(units.map(({ handle, shown }) => [handle, shown]));
  expect(shownAs).toMatchObject({ refundOrder: "body", settle: "excerpt" });
  expect(shownAs).not.toHaveProperty("paint");
  expect(paths.flat()).toContainEqual(expect.objectContaining({ handle: "settle", calledAt: 3, confidence: "exact" }));
  expect(users).toContainEqual(expect.objectContaining({ handle: "refundOrder", tests: ["orders.test.ts"] }));
  const text = await workspace.text("explore", args);
  expect(text).toContain("152\t  const rounding = Math.round(sign); // currency rounding");
  const { reads } = await workspace.json("read_symbol", { symbols: JSON.parse(/symbols=(.*)/.exec(text)[1]) });
  expect(reads[0]).toMatchObject({ handle: "settle", shown: { startLine: 1, endLine: 304 } });
});

test("a stack frame is shown in a large function, and the graph finds code that shares no word", async () => {
  const workspace = project(SHOP);
  expect(await workspace.text("explore", { query: "TypeError\n    at settle (/srv/ledger.ts:280:3)" })).toContain(
    "280\t",
  );
  const { units } = await workspace.json("explore", { query: "how does refunding work" });
  expect(units.map(({ handle }) => handle)).toContain("settle");
});

test.each([
  ["a word that the code never uses", "how does the shop pick a refund order", "refundOrder"],
  ["a noun for the code's verb", "how does composition work", "compose"],
  ["a constant that the answer reads", "fix: compose (#4380)", "CEILING"],
])("a question is answered in spite of, or with, %s", async (_, query, handle) => {
  const compose = "const CEILING = 3;\nexport function compose(parts) {\n  return parts.slice(0, CEILING);\n}\n";
  const { units } = await project({ "shop/orders.ts": SHOP["orders.ts"], "shop/parts.ts": compose }).json("explore", {
    query,
  });
  expect(units.map((unit) => unit.handle)).toContain(handle);
});

test("a question about something else gets one line", async () => {
  const text = await project(SHOP).text("explore", {
    query: "where is the kubernetes scheduler's pod affinity colour",
  });
  expect(text).toBe("nothing in the project matches that");
});

test("a lifecycle warning on a shown unit comes with it", async () => {
  const folder = packagePath("fixtures", "stale-callback");
  const names = readdirSync(folder).filter((name) => name.endsWith(".ts"));
  const workspace = project(Object.fromEntries(names.map((name) => [name, readFileSync(`${folder}/${name}`, "utf8")])));
  expect(await workspace.text("explore", { query: "resetService on turn_end" })).toMatch(
    /^! index\.ts:\d+ stale-value/m,
  );
});

test.each([200, 700, 4000])("on real source, the text has at most %i tokens and no line twice", async (maxTokens) => {
  const folder = packagePath("src", "resolve");
  const names = readdirSync(folder).filter((name) => name.endsWith(".ts"));
  const workspace = project(Object.fromEntries(names.map((name) => [name, readFileSync(`${folder}/${name}`, "utf8")])));
  const args = { query: "how are the members of an imported module resolved", maxTokens };
  const tokens = encode(await workspace.text("explore", args, { oneShot: true })).length;
  expect(tokens).toBeLessThanOrEqual(maxTokens);
  expect(tokens).toBeGreaterThan(maxTokens / 4);
  const { units } = await workspace.json("explore", args);
  const lines = units.flatMap(({ path, excerpts }) =>
    excerpts.flatMap(({ startLine, body }) => body.split("\n").map((_, at) => `${path}:${startLine + at}`)),
  );
  expect(new Set(lines).size).toBe(lines.length);
});

test.each(["text", "json"])("what it shows as %s counts as read, and what it leaves out does not", async (form) => {
  const agent = agentIn(SHOP);
  const answer = await agent.workspace[form]("explore", { query: "currency rounding", maxTokens: 600 });
  // Some hosts show their hooks only the start of a text.
  recordReceipt(agent.ledger, form === "text" ? answer.slice(0, 200) : JSON.stringify(answer), [agent.workspace.root]);
  expect(await agent.edit("ledger.ts", "Math.round", "Math.floor")).not.toHaveProperty("stop");
  expect(await agent.edit("ledger.ts", "sign += 60;", "sign += 0;")).toHaveProperty("stop");
});

test("paths take globs, and a real name is never one", async () => {
  const workspace = project({ "src/a.ts": "x", "src/a.test.ts": "x", "src/deep/b.js": "x", "app/[id]/c.ts": "x" });
  const found = async (...paths) =>
    (await workspace.json("text_search", { pattern: "x", paths })).hits.map(({ path }) => path);
  expect(await found("src/**/*.ts")).toEqual(["src/a.test.ts", "src/a.ts"]);
  expect(await found("src", "!*.test.ts")).toEqual(["src/a.ts", "src/deep/b.js"]);
  expect(await found("app/[id]", "*.js")).toEqual(["app/[id]/c.ts", "src/deep/b.js"]);
  await expect(found("*.rs")).rejects.toThrow("No file matches *.rs");
});

test("a text search gives context once, and can leave tests out", async () => {
  const workspace = project({ "a.txt": "one\nhit\ntwo\nhit\nthree\nfour\n", "a.test.ts": "hit" });
  const text = await workspace.text("text_search", { pattern: "hit", context: 1, tests: false });
  expect(text.split("\n").slice(1)).toEqual(["a.txt", " 1- one", " 2: hit", " 3- two", " 4: hit", " 5- three"]);
});

test("the list of reading tools stays within its tokens", () => {
  const listed = readCatalogue().filter(({ writes }) => !writes);
  const tokensOf = (tools) =>
    encode(
      JSON.stringify(
        tools.map(({ name, description, parameters }) => ({ name, description, inputSchema: parameters })),
      ),
    ).length;
  expect(listed[0].name).toBe("explore");
  expect(tokensOf(listed)).toBeLessThanOrEqual(2800);
  expect(tokensOf(listed.filter(({ name }) => CORE_TOOLS.includes(name)))).toBeLessThanOrEqual(1700);
});
