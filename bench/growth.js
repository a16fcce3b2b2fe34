// Runs the tools on projects that strain one thing each, and prints CPU times at a large size, a tenth of it and three
// times it. It fails where the last step costs far more than three times as much. Each size gets a process of its own.
// Usage: node bench/growth.js [SHAPE...]. Run `npm run build` first.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { Engine } from "../dist/engine/engine.js";
import { Ledger } from "../dist/guard/ledger/ledger.js";
import { reviewEdit } from "../dist/guard/review.js";
import { Sightline } from "../dist/hosts/library.js";
import { scratchProject } from "./strain/scratch.js";
import { SHAPES } from "./strain/shapes.js";

const FILE = "main.ts";
const WARM_UP_SIZE = 10;
/** For three times the input: linear work takes 3 times as long, and quadratic work 9. */
const MOST_RATIO = 5;
/** One collection of garbage can take this long, so a shorter time says nothing. */
const NOISE_MS = 300;

const inFile = { path: FILE, semantic: "off" };
const paths = [FILE];

/** The index comes first, or it would take a small file's facts from the reads and parse only a large one. */
const callsAt = (line) => ({
  "index build": ["workspace_index", { action: "build" }],
  read_enclosing: ["read_enclosing", { path: FILE, line }],
  read_symbol: ["read_symbol", { path: FILE, symbol: "main" }],
  module_report: ["module_report", inFile],
  "module_report, full": ["module_report", { ...inFile, view: "full", focus: "needle" }],
  diagnostics: ["diagnostics", { paths, sources: ["lifecycle", "syntax"] }],
  "diagnostics, all files": ["diagnostics", { paths: ["."], sources: ["lifecycle"] }],
  symbol_search: ["symbol_search", { query: "notify needle" }],
  text_search: ["text_search", { pattern: "needle" }],
  "trace callees": ["trace", { ...inFile, symbol: "main", direction: "callees", depth: 3 }],
  "trace references": ["trace", { ...inFile, symbol: "main", direction: "references" }],
  ast_grep_search: ["ast_grep_search", { paths, pattern: "$F($$$)", lang: "typescript" }],
  ast_grep_outline: ["ast_grep_outline", { paths }],
  ast_search: ["ast_search", { paths, query: "(call_expression) @call", language: "typescript" }],
  analyze_complexity: ["analyze_complexity", { paths }],
});

/** Milliseconds of CPU for each call and its text, parser threads included and child processes not. */
async function timeCalls(sightline, root, files) {
  for (const [name, text] of Object.entries(files)) writeFileSync(path.join(root, name), text);
  const line = files[FILE].split("\n").findLastIndex((text) => text.includes("needle")) + 1;
  const times = {};
  for (const [label, [tool, args]] of Object.entries(callsAt(line))) {
    const before = process.cpuUsage();
    (await sightline.call(tool, args)).text();
    const { user, system } = process.cpuUsage(before);
    times[label] = Math.round((user + system) / 1000);
  }
  times["edit gate"] = await timeGate(root, files[FILE]);
  await sightline.call("workspace_index", { action: "delete" });
  return times;
}

/** The gate looks for the callers of a function whose parameters change. */
async function timeGate(root, text) {
  const engine = new Engine({ roots: [root] });
  const before = process.cpuUsage();
  const host = { ledger: new Ledger({ host: "bench", session: `${process.pid}` }), read: () => "", oneShot: true };
  await reviewEdit(engine, host, { path: FILE, text: text.replace("main(", "main(added, "), replacements: [] });
  const { user, system } = process.cpuUsage(before);
  await engine.dispose();
  return Math.round((user + system) / 1000);
}

async function measure(shape, size) {
  const root = scratchProject();
  const sightline = new Sightline({ roots: [root] });
  await timeCalls(sightline, root, shape.files(WARM_UP_SIZE));
  const times = await timeCalls(sightline, root, shape.files(size));
  await sightline.dispose();
  return { ...times, "peak MB": Math.round(process.resourceUsage().maxRSS / 1024) };
}

function compare(name) {
  const { size } = SHAPES[name];
  const [tenth, whole, triple] = [size / 10, size, size * 3].map((each) =>
    JSON.parse(execFileSync(process.execPath, [process.argv[1], name, "--size", `${each}`], { encoding: "utf8" })),
  );
  const ratio = (large, small) => Number((large / Math.max(1, small)).toFixed(1));
  const rowOf = (label) => ({
    tenth: tenth[label],
    whole: whole[label],
    triple: triple[label],
    "whole / tenth": ratio(whole[label], tenth[label]),
    "triple / whole": ratio(triple[label], whole[label]),
  });
  const labels = Object.keys(whole);
  console.log(`${name}: ${size}`);
  console.table(Object.fromEntries(labels.map((label) => [label, rowOf(label)])));
  for (const label of labels.filter((each) => triple[each] > whole[each] * MOST_RATIO + NOISE_MS)) {
    console.log(`FAILED: ${label} grows faster than the ${name}`);
    process.exitCode = 1;
  }
}

const { values, positionals } = parseArgs({ options: { size: { type: "string" } }, allowPositionals: true });
if (values.size) console.log(JSON.stringify(await measure(SHAPES[positionals[0]], Number(values.size))));
else for (const name of positionals.length > 0 ? positionals : Object.keys(SHAPES)) compare(name);
