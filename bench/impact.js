// How well `impact` selects tests. Functions of a copy of a project are made to throw, one at a time, and the whole
// suite says which test files then fail.
//
//   node bench/impact.js FOLDER "TEST COMMAND" [--functions 25] [--truth FILE] [--record] [--misses]
//
// The command is vitest's, jest's, pytest's, or `go test` with the flags of a test binary. `--truth` keeps the suite's
// answers, so that a later run needs no suite. `--record` first records the tests' runs, in this process's environment.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { encode } from "gpt-tokenizer";
import { withCall } from "../dist/engine/call.js";
import { Project } from "../dist/impact/project.js";
import { recordRuns } from "../dist/impact/runs/record.js";
import { withIndex } from "../dist/outline/indexed.js";
import { callTool } from "../dist/tools/registry.js";
import { userSettingsFile } from "../dist/workspace/settings.js";
import { functionsIn, mutated } from "./impact/mutants.js";
import { failingFiles } from "./impact/suite.js";
import { copyOf, open, scratchFolder } from "./support.js";

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    functions: { type: "string", default: "25" },
    truth: { type: "string" },
    record: { type: "boolean" },
    misses: { type: "boolean" },
  },
});
const [folder, command] = positionals;
const root = copyOf(folder);
const identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.com"];
for (const args of [["init"], ["add", "."], ["commit", "-m", "base"]]) {
  execFileSync("git", [...identity, ...args], { cwd: root, stdio: "ignore" });
}
process.env.SIGHTLINE_CONFIG_DIR = scratchFolder();
writeFileSync(userSettingsFile(), JSON.stringify({ trust: [root] }));
const { engine } = open(root);
await callTool(engine, "workspace_index", { action: "build" });
const withProject = async (work) =>
  (
    await withCall(engine, {}, (call) =>
      withIndex(call, {}, async (index) => work(new Project(index, await index.importGraph()))),
    )
  ).value;
const [paths, tests] = await withProject((project) => [[...project.languages.keys()], [...project.tests]]);

/** The tests that import a file, directly or not. A Go test imports its package, and a Python test its conftest.py. */
const byImports = (file) =>
  withProject((project) => {
    const reached = new Set([file]);
    for (const each of reached) {
      const beside = paths.filter((other) => other.endsWith(".go") && project.sees(project.files.at(other), each));
      const below = each.endsWith("conftest.py") ? project.testsBelow(path.dirname(each)) : [];
      for (const other of [...project.imports.importersOf(each), ...beside, ...below]) reached.add(other);
    }
    return tests.filter((test) => reached.has(test));
  });

const truth = options.truth && existsSync(options.truth) ? JSON.parse(readFileSync(options.truth, "utf8")) : {};
function failingFor(key) {
  truth[key] ??= failingFiles(root, command, tests);
  if (options.truth) writeFileSync(options.truth, JSON.stringify(truth));
  return truth[key];
}

async function whileThrowing(functions, work) {
  const texts = functions.map(({ path: file }) => readFileSync(path.join(root, file), "utf8"));
  const write = (textOf) => {
    for (const [at, each] of functions.entries()) writeFileSync(path.join(root, each.path), textOf(texts[at], each));
  };
  write(mutated);
  return work().finally(() => write((text) => text));
}

const alreadyFailing = failingFor("");
if (options.record) {
  const start = performance.now();
  const { recorded, skipped } = await recordRuns(engine, []);
  console.log(`recorded ${recorded.length} files in ${Math.round((performance.now() - start) / 1000)} s`, skipped);
}
const functions = await functionsIn(engine, paths);
const cases = [];
for (const each of functions.slice(0, Number(options.functions))) {
  const key = `${each.path} ${each.handle}`;
  await whileThrowing([each], async () => {
    const start = performance.now();
    const { result } = await callTool(engine, "impact", {});
    const ms = performance.now() - start;
    const selected = result.tests.map((test) => test.path);
    const failing = failingFor(key).filter((test) => !alreadyFailing.includes(test));
    const missed = failing.filter((test) => !selected.includes(test));
    const rank = selected.findIndex((test) => failing.includes(test)) + 1;
    cases.push({ failing, missed, rank, ms, selected: selected.length, imports: (await byImports(each.path)).length });
    if (options.misses)
      console.log(`${key}: ${failing.length} fail, ${selected.length} selected, rank ${rank} ${missed}`);
  });
}
const tenFiles = [...new Map(functions.map((each) => [each.path, each])).values()].slice(0, 10);
const text = await whileThrowing(tenFiles, async () => (await callTool(engine, "impact", {})).text());
await engine.dispose();

const sum = (of) => cases.reduce((total, each) => total + of(each), 0);
const median = (of) => cases.map(of).sort((a, b) => a - b)[cases.length >> 1];
const failures = sum(({ failing }) => failing.length);
console.table({
  "test files": tests.length,
  "failing files selected": `${failures - sum(({ missed }) => missed.length)} of ${failures}`,
  "median selection": median(({ selected }) => selected),
  "median by imports": median(({ imports }) => imports),
  "median failing": median(({ failing }) => failing.length),
  "a failure among the first three": `${sum(({ rank }) => rank > 0 && rank <= 3)} of ${sum(({ failing }) => failing.length > 0)}`,
  "median ms": Math.round(median(({ ms }) => ms)),
  [`tokens for ${tenFiles.length} files`]: encode(text).length,
});
if (options.misses) console.log(text);
