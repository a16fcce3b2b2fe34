import fc from "fast-check";
import { expect, test } from "vitest";
import { stepsOf } from "../../src/outline/lookup/steps.js";
import { project } from "../support/project.js";

const SOURCE = `export function parse(text: string): Tree;
export function parse(bytes: Uint8Array): Tree;
export function parse(input) {
  input.on("data", () => "🙂".length);
  input.on("data", () => 2);
  input.on("data", () => 2);
  return { "a.b/c @1": () => input, [key]: () => 3 };
}
app.get("/a/:id~beef", async ({ id }) => void (await load(id)).then(() => 1, () => 2));
test('says "hi" (twice)', () => {});
`;

async function entriesOf(workspace) {
  const { symbols, callbacks } = await workspace.json("module_report", { path: "a.ts", view: "full", semantic: "off" });
  return [...symbols, ...callbacks];
}

const read = (workspace, symbol) => workspace.json("read_symbol", { path: "a.ts", symbol });

test("every handle reads its own lines, also after lines are added above and the file is saved with CRLF and a BOM", async () => {
  const workspace = project({ "a.ts": SOURCE });
  const entries = await entriesOf(workspace);
  expect(new Set(entries.map(({ handle }) => handle)).size).toBe(entries.length);
  workspace.write({ "a.ts": `\ufeff// one\nconst two = 2;\n${SOURCE}`.replaceAll("\n", "\r\n") });
  for (const { handle, startLine, endLine } of entries) {
    const body = SOURCE.split("\n")
      .slice(startLine - 1, endLine)
      .join("\n");
    expect(await read(workspace, handle)).toMatchObject({ handle, startLine: startLine + 2, body });
  }
});

test("a twin's handle outlives its twin, and never leads to another", async () => {
  const workspace = project({ "a.ts": "setTimeout(() => one());\nsetTimeout(() => two());\n" });
  const [first, second] = await entriesOf(workspace);
  workspace.write({ "a.ts": "setTimeout(() => two());\n" });
  expect(await read(workspace, second.handle)).toMatchObject({ body: "setTimeout(() => two());" });
  await expect(read(workspace, first.handle)).rejects.toThrow("Nearest: setTimeout");
});

test("a line chooses only among the candidates that hold it", async () => {
  const workspace = project({ "a.ts": "setTimeout(() => one());\n\nsetTimeout(() => two());\n" });
  expect(await read(workspace, "setTimeout@3")).toMatchObject({ startLine: 3 });
  expect((await read(workspace, "setTimeout@2")).candidates).toHaveLength(2);
});

test("any text can be split into steps", () => {
  const steps = fc.property(fc.string({ unit: "binary" }), (text) => stepsOf(text).every((step) => step.length > 0));
  fc.assert(steps, { seed: 1 });
});
