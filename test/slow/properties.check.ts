// What must hold for every file of every fixture. The random choices are seeded.
import { readdirSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { compileGrammar } from "../../src/syntax/wasm.js";
import { packagePath } from "../../src/workspace/package.js";
import { fixture } from "../support/fixture.js";
import { project } from "../support/project.js";
import { usePatience } from "../whole/every-tool.js";

const WHOLE = 10_000;

/** All fixtures as one project, each in a folder of its name. */
function everyFixture(isWanted = (_path) => true) {
  usePatience();
  const names = readdirSync(packagePath("fixtures"), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".txt"))
    .map((name) => name.slice(0, -".txt".length));
  const files = names.flatMap((name) => Object.entries(fixture(name)).map(([path, text]) => [`${name}/${path}`, text]));
  const workspace = project(Object.fromEntries(files.filter(([path]) => isWanted(path))));
  const sources = Object.keys(workspace.files).filter((path) => {
    const language = workspace.engine.languages.forPath(path);
    return language && compileGrammar(language).ok;
  });
  return { workspace, sources: sources.sort() };
}

async function entriesOf(workspace, path, semantic = "off") {
  const { symbols, callbacks } = await workspace.json("module_report", { path, view: "full", semantic });
  return [...symbols, ...callbacks];
}

const placeOf = ({ handle, startLine, endLine }) => ({ handle, startLine, endLine });
const isFromSyntax = ({ provenance }) => provenance.range === "tree-sitter";
const linesOf = (text) => text.replace(/\n$/, "").split("\n");

async function everyLineIsEnclosed(workspace, path) {
  const lines = linesOf(workspace.files[path]);
  for (let line = 1; line <= lines.length && workspace.files[path] !== ""; line++) {
    const { shown, body } = await workspace.json("read_enclosing", { path, line }, { oneShot: true });
    expect
      .soft({ holds: shown.startLine <= line && line <= shown.endLine, body }, `${path}:${line}`)
      .toEqual({ holds: true, body: lines.slice(shown.startLine - 1, shown.endLine).join("\n") });
  }
}

async function everyEntryReadsBack(workspace, path, entries) {
  expect(
    entries.map(({ handle }) => handle),
    path,
  ).not.toContain("");
  for (const entry of entries) {
    const { offset, limit } = entry.read;
    const body = linesOf(workspace.files[path]).slice(offset - 1, offset - 1 + limit);
    expect
      .soft(await workspace.json("read_symbol", { path, symbol: entry.handle, maxLines: WHOLE }), path)
      .toMatchObject({ ...placeOf(entry), body: body.join("\n") });
  }
}

/** Adds blank lines above an outermost entry, which no language minds. */
async function handlesOutlastAnEdit(workspace, path, entries) {
  const isOutermost = ({ read }) =>
    !entries.some((other) => other.read.offset < read.offset && read.offset <= other.endLine);
  const [{ read }] = fc.sample(fc.constantFrom(...entries.filter(isOutermost)), { seed: path.length, numRuns: 1 });
  const edited = linesOf(workspace.files[path]).toSpliced(read.offset - 1, 0, "", "");
  workspace.write({ [path]: `${edited.join("\n")}\n` });
  for (const { handle, startLine } of entries) {
    expect
      .soft(await workspace.json("read_symbol", { path, symbol: handle }), path)
      .toMatchObject({ handle, startLine: startLine + (startLine >= read.offset ? 2 : 0) });
  }
  workspace.write({ [path]: workspace.files[path] });
}

/** Every place that a result gives for a further call. */
function* leadsIn(value) {
  if (typeof value !== "object" || value === null) return;
  if (value.readEnclosing) yield ["read_enclosing", value.readEnclosing, {}];
  for (const handle of [value.handle, value.enclosing]) {
    if (handle && value.path) yield ["read_symbol", { path: value.path, symbol: handle }, { handle }];
  }
  for (const part of Object.values(value)) yield* leadsIn(part);
}

async function everyLeadWorks(workspace, sources) {
  const { entries } = await workspace.json("symbol_search", { limit: 5000 });
  const traces = fc
    .sample(fc.tuple(fc.constantFrom(...entries), fc.constantFrom("callers", "callees", "references")), { seed: 1 })
    .map(([{ path, handle }, direction]) => ["trace", { path, symbol: handle, direction, semantic: "off" }]);
  const questions = [
    ["text_search", { pattern: "(", limit: 500 }],
    ["diagnostics", { paths: sources, sources: ["lifecycle", "syntax"], limit: 5000 }],
    ["analyze_complexity", { paths: ["."], limit: 200 }],
    ...traces,
  ];
  const leads = [...leadsIn(entries)];
  for (const [tool, args] of questions) leads.push(...leadsIn(await workspace.json(tool, args)));
  expect(leads.length).toBeGreaterThan(1000);
  for (const [tool, args, expected] of new Map(leads.map((lead) => [JSON.stringify(lead), lead])).values()) {
    expect.soft(await workspace.json(tool, args), JSON.stringify(args)).toMatchObject(expected);
  }
}

test("every line and handle of every fixture reads the file's own text, also after an edit elsewhere", async () => {
  const { workspace, sources } = everyFixture();
  expect(sources.length).toBeGreaterThan(100);
  for (const path of sources) {
    await everyLineIsEnclosed(workspace, path);
    const entries = (await entriesOf(workspace, path)).filter(isFromSyntax);
    await everyEntryReadsBack(workspace, path, entries);
    if (entries.length > 0) await handlesOutlastAnEdit(workspace, path, entries);
  }
  await everyLeadWorks(workspace, sources);
}, 600_000);

test("a warm language server moves no handle or range, and each name that it gives reads back", async () => {
  const { workspace, sources } = everyFixture((path) => /\.[jt]sx?$/.test(path));
  let named = 0;
  for (const path of sources) {
    const cold = (await entriesOf(workspace, path)).filter(isFromSyntax);
    const warm = (await entriesOf(workspace, path, "wait")).filter(isFromSyntax);
    expect.soft(warm.map(placeOf), path).toEqual(cold.map(placeOf));
    for (const entry of warm.filter(({ provenance }) => provenance.name.includes("lsp"))) {
      const read = await workspace.json("read_symbol", { path, symbol: entry.name });
      expect.soft((read.candidates ?? [read]).map(placeOf), `${entry.name} in ${path}`).toContainEqual(placeOf(entry));
      named++;
    }
  }
  expect(named).toBeGreaterThan(0);
}, 600_000);
