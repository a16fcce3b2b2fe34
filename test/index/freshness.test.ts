import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
} from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { filesAbout } from "../../src/index/first-files.js";
import { identifiersIn, patternOfTerm, termsOfText } from "../../src/syntax/indexing/terms.js";
import { packagePath } from "../../src/workspace/package.js";
import { anotherIndex, namesIn, numberedFiles, useCacheFolder } from "../support/index.js";
import { project, scratchFolder, writeFiles } from "../support/project.js";

const FOLDERS = ["", "lib/", "lib/deep/", "out/"];
const NAMES = ["alpha", "betaGamma", "delta"];

const anyFile = fc
  .tuple(fc.constantFrom(...FOLDERS), fc.constantFrom("a", "b", "index"))
  .map((parts) => `${parts.join("")}.js`);
const anyName = fc.constantFrom(...NAMES);
const anyModule = fc.constantFrom("./a", "./b", "../a", "./lib", "./deep/b");
const anyStatement = fc.oneof(
  fc.tuple(anyName, anyName).map(([name, called]) => `export function ${name}() { return ${called}(); }`),
  fc.tuple(anyName, anyModule).map(([name, module]) => `import { ${name} } from "${module}";`),
  anyModule.map((module) => `export * from "${module}";`),
  anyName.map((name) => `setTimeout(() => { ${name}(); }, 1);`),
  fc.constantFrom("// @generated", "function broken( {"),
);
const anyChange = fc.oneof(
  {
    weight: 5,
    arbitrary: fc.record({
      write: anyFile,
      text: fc.array(anyStatement, { maxLength: 4 }).map((lines) => lines.join("\n")),
    }),
  },
  { weight: 2, arbitrary: fc.record({ move: anyFile, to: anyFile }) },
  fc.record({ move: fc.constantFrom("lib", "out", "lib/deep"), to: fc.constantFrom("lib", "out") }),
  fc.record({ remove: fc.oneof(anyFile, fc.constantFrom("lib", ".gitignore")) }),
  fc.record({ write: fc.constantFrom(".gitignore", "lib/.gitignore"), text: fc.constantFrom("out/", "b.js", "") }),
);

function apply(workspace, { write, text, move, to, remove }) {
  const at = (name) => path.join(workspace.root, name);
  if (write) workspace.write({ [write]: text });
  if (remove) rmSync(at(remove), { recursive: true, force: true });
  if (!move || !existsSync(at(move)) || move.startsWith(to)) return;
  rmSync(at(to), { recursive: true, force: true });
  mkdirSync(path.dirname(at(to)), { recursive: true });
  renameSync(at(move), at(to));
}

/** All that the index can be asked, but for where it is kept. */
async function answersOf({ json }) {
  const listing = await json("symbol_search", { limit: 5000 });
  const traces = [];
  for (const { path, handle } of listing.entries) {
    traces.push(await json("trace", { path, symbol: handle, direction: "references", semantic: "off" }));
  }
  const { location, bytes, ...status } = await json("workspace_index", { action: "status" });
  const ranked = await json("symbol_search", { query: "alpha beta" });
  return { listing, traces, status, ranked, stats: await json("workspace_index", { action: "stats" }) };
}

test("after any edits, renames and deletions the index equals one built afresh", async () => {
  const workspace = project({});
  useCacheFolder();
  const kept = anotherIndex(workspace);
  await kept.json("workspace_index", { action: "build" });
  useCacheFolder();
  const fresh = anotherIndex(workspace);
  let hits = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(anyChange, { minLength: 1, maxLength: 6 }), async (changes) => {
      for (const change of changes) apply(workspace, change);
      const followed = await answersOf(kept);
      await fresh.index.delete();
      expect(followed).toEqual(await answersOf(fresh));
      hits += followed.traces.flatMap((trace) => trace.hits).length;
    }),
    // Each run goes on from the files that the last one left, so a failure cannot be shrunk.
    { numRuns: 25, seed: 5, endOnFailure: true },
  );
  expect(hits).toBeGreaterThan(0);
}, 120_000);

test("a restart sees an edit that kept the file's size and time", async () => {
  const workspace = project({ "a.py": "def one(): pass\n" });
  const file = path.join(workspace.root, "a.py");
  expect((await namesIn(workspace)).names).toEqual(["one"]);
  const { atime, mtime } = statSync(file);
  workspace.write({ "a.py": "def two(): pass\n" });
  utimesSync(file, atime, mtime);
  expect((await namesIn(anotherIndex(workspace), { oneShot: true })).names).toEqual(["two"]);
});

test("the files with a question's rare words are indexed before those with its common ones", async () => {
  const { engine } = project({
    "a.py": "def handle(): pass\n",
    "b.py": "def handle(): refundInvoice()\n",
    "c.py": "def handle_refund(): pass\n",
    "d.py": "def the_rest(): pass\n",
  });
  expect(await filesAbout(engine.workspace, "handle the refund of an invoice", {})).toEqual(["b.py", "c.py", "a.py"]);
});

test("a search for a few words is complete once the files with their stems are indexed", async () => {
  const spellings = ["copy_ledger", "copiesOf", "COPYING", "row_id", "rowId"];
  const rare = Object.fromEntries(spellings.map((name, at) => [`zz/rare${at}.py`, `def ${name}(): pass\n`]));
  useCacheFolder();
  const workspace = project({ ...numberedFiles(1000), ...rare });
  const { status, entries, notes } = await workspace.json("symbol_search", { query: "copied rowid" });
  expect([status, entries.map(({ name }) => name).sort()]).toEqual(["complete", spellings.sort()]);
  expect(notes).toEqual([expect.stringMatching(/the index has \d+ of 1005 files so far, so the order may change/)]);
});

test("the pattern of each term matches the identifier that it came from", () => {
  const endings =
    "y ies ied ility ility_ ibly able ably ing ed ational ator ization iveness iviti ency ancy logy e ely";
  const stems = "cop ab sensib hop fil operat relat act us agre troubl ana siz b".split(" ");
  const made = stems.flatMap((stem) => ["", ...endings.split(" ")].map((ending) => stem + ending));
  const manual = readdirSync(packagePath("docs")).filter((name) => name.endsWith(".md"));
  const written = manual.flatMap((name) => identifiersIn(readFileSync(packagePath("docs", name), "utf8")));
  const missed = [...new Set([...made, ...written, "übergabe_Größe"])].filter((word) =>
    termsOfText(word).some((term) => !new RegExp(patternOfTerm(term), "iu").test(word)),
  );
  expect(missed).toEqual([]);
});

test("a large index answers in part while it builds, yet finds a name at once", async () => {
  useCacheFolder();
  const workspace = project({ ...numberedFiles(1000), ".sightline.json": '{"limits": {"indexWaitMs": 1}}' });
  const early = await workspace.json("symbol_search", { query: "function" });
  expect(early.status).toBe("partial");
  expect(early.notes[0]).toMatch(/^the index has \d+ of 1001 files so far/);
  expect(await workspace.json("read_symbol", { symbol: "function_999" })).toMatchObject({
    status: "complete",
    path: "src/file999.py",
  });
  expect((await workspace.json("workspace_index", { action: "status" })).state).toBe("behind");

  const steps = [];
  const built = await workspace.json(
    "workspace_index",
    { action: "build" },
    { onProgress: (step) => steps.push(step) },
  );
  expect(built).toMatchObject({ status: "complete", state: "ready", files: 1001, callSites: 1000, watching: true });
  expect(steps.at(-1).done).toBeGreaterThan(steps[0].done);
}, 120_000);

test("past the limit on files every answer names it", async () => {
  const workspace = project({ ...numberedFiles(4), ".sightline.json": '{"limits": {"indexFiles": 3}}' });
  const { status, notes } = await workspace.json("symbol_search", { query: "function_3", exact: true });
  expect([status, notes[0]]).toEqual(["partial", "only the first 3 of 5 source files are indexed (limits.indexFiles)"]);
});

test("worktrees, installed packages and machine-made files stay out, and the status names the last", async () => {
  const workspace = project({
    "own.js": "function own() {}",
    "copy/.git": "gitdir: /elsewhere/.git/worktrees/copy",
    "copy/own.js": "function copied() {}",
    "node_modules/p/index.js": "function installed() {}",
    "packed.js": "function packed(){}".repeat(200),
    "stub.js": "/* This file was generated. Do not edit. */\nfunction stub() {}",
    "writer.js": 'const HEADER = "generated, do not edit";',
  });
  expect((await namesIn(workspace)).names).toEqual(["own", "HEADER"]);
  expect((await workspace.json("workspace_index", { action: "status" })).skipped).toMatchObject([
    { path: "packed.js", skipped: "minified" },
    { path: "stub.js", skipped: "generated" },
  ]);
});

test("a script with no ending is indexed for as long as it has a shebang", async () => {
  const script = "def main():\n    helper()\n";
  const shebang = "#!/usr/bin/env python3\n";
  const workspace = project({ "lib.py": "def helper(): pass\n", "bin/notes": script, LICENSE: "def none(): pass\n" });
  const outside = scratchFolder();
  writeFiles(outside, { secret: `${shebang}def secret(): pass\n` });
  symlinkSync(path.join(outside, "secret"), path.join(workspace.root, "bin/link"));
  workspace.write({ "bin/tool": `${shebang}from lib import helper\n${script}` });
  const indexed = async () => {
    const { status, entries } = await workspace.json("symbol_search", { limit: 5000 });
    const { files } = await workspace.json("workspace_index", { action: "status" });
    return [status, files, ...entries.map(({ path, name }) => `${path} ${name}`)];
  };
  expect(await indexed()).toEqual(["complete", 2, "bin/tool main", "lib.py helper"]);
  const { hits } = await workspace.json("trace", { symbol: "helper", direction: "callers", semantic: "off" });
  expect(hits).toMatchObject([{ path: "bin/tool", line: 4, enclosing: "main", confidence: "exact" }]);
  expect(await workspace.json("read_symbol", { symbol: "main" })).toMatchObject({ path: "bin/tool", startLine: 3 });

  workspace.write({ "bin/notes": shebang + script, "bin/tool": script });
  expect(await indexed()).toEqual(["complete", 2, "bin/notes main", "lib.py helper"]);
  rmSync(path.join(workspace.root, "bin/notes"));
  expect(await indexed()).toEqual(["complete", 1, "lib.py helper"]);
});

test("a one-shot report uses an index that is there, and builds none", async () => {
  const workspace = project({ "a.py": "def used(): pass\n", "b.py": "from a import used\nused()\n", ".git/HEAD": "" });
  const report = () => workspace.json("module_report", { path: "a.py" }, { oneShot: true });
  expect(await report()).toMatchObject({ status: "complete", usersUnknown: "there is no index yet" });
  expect(workspace.engine.index.exists).toBe(false);
  await anotherIndex(workspace).json("workspace_index", { action: "build" });
  expect(await report()).toMatchObject({
    usedBy: [{ symbol: "used", path: "b.py", line: 2, confidence: "exact" }],
    blastRadius: { direct: ["b.py"], total: 1, tests: 0 },
    symbols: [{ users: 1, complexity: 1, fanOut: 0 }],
  });
});

test("in a checkout, a server's first report starts the build for later ones", async () => {
  const workspace = project({ "a.py": "def used(): pass\n", "b.py": "import a\n", ".git/HEAD": "" });
  const report = () => workspace.json("module_report", { path: "a.py" });
  expect((await report()).usersUnknown).toBe("the index is being built");
  await expect.poll(() => workspace.engine.index.exists, { timeout: 20_000 }).toBe(true);
  await expect
    .poll(async () => (await report()).blastRadius?.direct, { timeout: 20_000, interval: 1_200 })
    .toEqual(["b.py"]);
});
