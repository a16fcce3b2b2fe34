import { execFile } from "node:child_process";
import { chmodSync, linkSync, lstatSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import fc from "fast-check";
import { expect, test } from "vitest";
import { editedFile, newFile } from "../../src/change/plan.js";
import { bytesOfEdit } from "../../src/change/writer/bytes.js";
import { writePlan } from "../../src/change/writer/writer.js";
import { decodeText, SourceFile } from "../../src/workspace/source-file.js";
import { editable } from "../support/change.js";
import { BINARY, hostEnvironment, sightline } from "../support/cli.js";
import { scratchFolder } from "../support/project.js";

const SOURCE = "// Größe\nclass A {\n  /** 🙂 */\n  f() {\n    return 1;\n  }\n}\n";
const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");
const FORMS = {
  CRLF: (text) => Buffer.from(text.replaceAll("\n", "\r\n")),
  CR: (text) => Buffer.from(text.replaceAll("\n", "\r")),
  "mixed line ends": (text) => Buffer.from(text.replace("\n", "\r\n")),
  "a BOM": (text) => Buffer.from(`\ufeff${text}`),
  "UTF-16LE": (text) => utf16(text.replaceAll("\n", "\r\n")),
  "UTF-16BE": (text) => utf16(text).swap16(),
  "Latin-1": (text) => Buffer.from(text.replace("🙂", "é").replace(";", "; // ü"), "latin1"),
  tabs: (text) => Buffer.from(text.replaceAll("  ", "\t")),
  "no final newline": (text) => Buffer.from(text.trimEnd()),
};

test.each(Object.entries(FORMS))("a file saved with %s keeps every byte outside the edit", async (_, saved) => {
  const workspace = editable({});
  workspace.write({ "a.ts": saved(SOURCE) });
  const bytes = () => readFileSync(path.join(workspace.root, "a.ts"));
  const rewrite = async (symbol, change) => {
    const { body } = await workspace.json("read_symbol", { path: "a.ts", symbol });
    return workspace.edit({ path: "a.ts", symbol, action: "replace", text: change(body) });
  };
  for (const symbol of ["A", "f"]) expect(await rewrite(symbol, (body) => body)).toMatchObject({ changes: [] });
  const change = (text) => text.replace(/( +|\t+)return 1/, "$1go()\n$1return 2");
  await rewrite("A", change);
  expect(bytes()).toEqual(saved(change(SOURCE)));
  await workspace.refactor("undo");
  expect(bytes()).toEqual(saved(SOURCE));
});

test("any new text can be saved in the form of any old one", () => {
  const text = fc.array(fc.constantFrom("a", "é", "🙂", "\n", "\n", " ")).map((parts) => parts.join(""));
  const forms = [FORMS.CRLF, FORMS["a BOM"], FORMS["UTF-16LE"], FORMS["UTF-16BE"]];
  const fileOf = (content) => new SourceFile("a", "/a", content);
  const saves = (old, next, saved) => {
    const bytes = saved(`a\n${old}`);
    expect(bytesOfEdit(bytes, fileOf(decodeText(bytes)), fileOf(next))).toEqual(saved(next));
  };
  fc.assert(fc.property(text, text, fc.constantFrom(...forms), saves), { numRuns: 2000 });
});

const TWO = { "a.js": "function f() {}\n", "b.js": "function g() {}\n" };
const BOTH = ["f", "g"].map((symbol) => ({ symbol, action: "replace", text: `function ${symbol}(x) {}` }));
const CHANGED = { "a.js": "function f(x) {}\n", "b.js": "function g(x) {}\n" };

test("the mode stays, and so do symbolic and hard links", async () => {
  const workspace = editable(TWO);
  const [at, other] = [(name) => path.join(workspace.root, name), path.join(scratchFolder(), "b.js")];
  chmodSync(at("a.js"), 0o775);
  symlinkSync("a.js", at("link.js"));
  linkSync(at("b.js"), other);
  await workspace.edit([{ ...BOTH[0], path: "link.js" }, BOTH[1]]);
  expect(workspace.now()).toEqual(CHANGED);
  expect([statSync(at("a.js")).mode & 0o777, lstatSync(at("link.js")).isSymbolicLink()]).toEqual([0o775, true]);
  expect(readFileSync(other, "utf8")).toBe(CHANGED["b.js"]);
});

test("one read-only file stops all", async () => {
  const workspace = editable(TWO);
  chmodSync(path.join(workspace.root, "b.js"), 0o444);
  await expect(workspace.edit(BOTH)).rejects.toThrow("b.js is read-only");
  expect(workspace.now()).toEqual(TWO);
});

test("a file that changed after the snapshot stops all", async () => {
  const workspace = editable(TWO);
  const snapshot = workspace.engine.workspace.snapshot();
  const files = Object.keys(TWO).map((name) => editedFile(snapshot.read(name), [{ start: 0, end: 0, text: "\n" }]));
  workspace.write({ "b.js": "// mine\n" });
  const writing = writePlan(workspace.engine.workspace.fence, { title: "", files }, new AbortController().signal);
  await expect(writing).rejects.toThrow("b.js changed while");
  expect(workspace.now()).toEqual({ ...TWO, "b.js": "// mine\n" });
});

test.each([
  [".git/hooks/pre-commit", "belongs to git"],
  ["sub/.sightline.json", "Sightline's own"],
  [".env", "denied"],
  ["../outside.js", "not inside the workspace"],
])("no plan writes %s", async (name, message) => {
  const workspace = editable(TWO);
  const files = [newFile({ path: name, absolute: path.join(workspace.root, name) }, "")];
  const writing = writePlan(workspace.engine.workspace.fence, { title: "", files }, new AbortController().signal);
  await expect(writing).rejects.toThrow(message);
  expect(workspace.now()).toEqual(TWO);
});

test("undo goes back one change at a time, unless a file changed since", async () => {
  const workspace = editable(TWO);
  await workspace.edit(BOTH);
  await workspace.refactor("move_file", { path: "a.js", to: "deep/er/a.js" });
  workspace.write({ "deep/er/a.js": "// mine\n" });
  await expect(workspace.refactor("undo")).rejects.toThrow("deep/er/a.js changed since");
  workspace.write({ "deep/er/a.js": CHANGED["a.js"] });
  await workspace.refactor("undo");
  expect(await workspace.refactor("undo", { dryRun: true })).toMatchObject({ applied: false, changes: [{}, {}] });
  expect(workspace.now()).toEqual(CHANGED);
  await workspace.refactor("undo");
  expect(workspace.now()).toEqual(TWO);
  await expect(workspace.refactor("undo")).rejects.toThrow("no change to undo");
});

/** Runs the command, and lets `fault` happen at the nth call of a file function on a path in the root. */
function runWithFault(root, args, name, nth, fault) {
  const preload = path.join(scratchFolder(), "fault.mjs");
  writeFileSync(
    preload,
    `import fs from "node:fs"; import { syncBuiltinESMExports } from "node:module";
    const real = fs.${name}; let calls = 0;
    fs.${name} = (...args) => { if (String(args[0]).startsWith(${JSON.stringify(root)}) && ++calls === ${nth}) { ${fault} } return real(...args); };
    syncBuiltinESMExports();`,
  );
  const command = ["--import", pathToFileURL(preload).href, BINARY, "--root", root, ...args];
  return new Promise((resolve) =>
    execFile(process.execPath, command, { env: hostEnvironment() }, (_, __, stderr) => resolve(stderr)),
  );
}

const EDIT_BOTH = ["call", "edit_symbol", JSON.stringify({ edits: BOTH, semantic: "off" })];
const KILL = 'process.kill(process.pid, "SIGKILL");';
const failing = (code) => `throw Object.assign(new Error("${code}"), { code: "${code}" });`;

test.each([
  ["writeFileSync", "ENOSPC"],
  ["renameSync", "EPERM"],
])("a failure of the second %s (%s) leaves all as it was", async (name, code) => {
  const workspace = editable(TWO);
  expect(await runWithFault(workspace.root, EDIT_BOTH, name, 2, failing(code))).toContain(
    `(${code}), so nothing was changed`,
  );
  expect(workspace.now()).toEqual(TWO);
});

test("the next start rolls back what a killed process left, and says so once", async () => {
  const workspace = editable(TWO);
  await runWithFault(workspace.root, EDIT_BOTH, "renameSync", 2, KILL);
  expect(workspace.now()).toMatchObject({ ...TWO, "a.js": CHANGED["a.js"] });
  const read = async () =>
    (await sightline(["read", "a.js", "f"], { cwd: "/", env: { CLAUDE_PROJECT_DIR: workspace.root } })).stdout;
  expect(await read()).toMatch(
    /f\(\) \{\}\nnote: "replace f and 1 more" was interrupted while writing, and has been rolled back/,
  );
  expect(workspace.now()).toEqual(TWO);
  expect(await read()).not.toContain("interrupted");
});

test("a recovery leaves what someone wrote after the kill, and keeps the text from before", async () => {
  const workspace = editable(TWO);
  await runWithFault(workspace.root, EDIT_BOTH, "renameSync", 2, KILL);
  workspace.write({ "a.js": "// mine\n" });
  const { notes } = await workspace.json("text_search", { pattern: "mine" });
  expect(workspace.now()).toEqual({ ...TWO, "a.js": "// mine\n" });
  expect(readFileSync(/is in (.*)$/.exec(notes.at(-1))[1], "utf8")).toBe(TWO["a.js"]);
});

test("a second process waits for a writer, and does not take it for dead", async () => {
  const workspace = editable(TWO);
  const pause = "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1000);";
  const writing = runWithFault(workspace.root, EDIT_BOTH, "renameSync", 2, pause);
  await expect.poll(() => workspace.read("a.js"), { timeout: 30_000, interval: 10 }).toBe(CHANGED["a.js"]);
  expect(await workspace.json("read_symbol", { path: "b.js", symbol: "g" })).toMatchObject({
    body: "function g(x) {}",
    notes: [],
  });
  expect(await writing).toBe("");
});
