// Runs the tools on projects that strain one thing each, at a large size and at a tenth of it, and prints CPU times.
// Work that grows as fast as its input has a ratio of 10 or less. Each project gets a process of its own.
// Usage: node bench/growth.js [SHAPE...]. Run `npm run build` first.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { Sightline } from "../dist/hosts/library.js";
import { scratchProject } from "./strain/scratch.js";
import { SHAPES } from "./strain/shapes.js";

const FILE = "main.ts";
const WARM_UP_SIZE = 10;

const callsAt = (line) => ({
  read_enclosing: ["read_enclosing", { path: FILE, line }],
  read_symbol: ["read_symbol", { path: FILE, symbol: "main" }],
  module_report: ["module_report", { path: FILE, semantic: "off" }],
  "module_report, full": ["module_report", { path: FILE, view: "full", focus: "needle", semantic: "off" }],
  diagnostics: ["diagnostics", { paths: [FILE], sources: ["lifecycle", "syntax"] }],
  "index build": ["workspace_index", { action: "build" }],
  "module_report, indexed": ["module_report", { path: FILE, semantic: "off" }],
  symbol_search: ["symbol_search", { query: "notify needle" }],
  text_search: ["text_search", { pattern: "needle" }],
  "trace callees": ["trace", { path: FILE, symbol: "main", direction: "callees", depth: 3, semantic: "off" }],
});

/** Milliseconds of CPU for each call and its text, parser threads included. */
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
  await sightline.call("workspace_index", { action: "delete" });
  return times;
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
  const [small, large] = [size / 10, size].map((each) =>
    JSON.parse(execFileSync(process.execPath, [process.argv[1], name, "--size", `${each}`], { encoding: "utf8" })),
  );
  const rowOf = (label) => ({
    tenth: small[label],
    whole: large[label],
    ratio: Number((large[label] / Math.max(1, small[label])).toFixed(1)),
  });
  console.log(`${name}: ${size}`);
  console.table(Object.fromEntries(Object.keys(small).map((label) => [label, rowOf(label)])));
}

const { values, positionals } = parseArgs({ options: { size: { type: "string" } }, allowPositionals: true });
if (values.size) console.log(JSON.stringify(await measure(SHAPES[positionals[0]], Number(values.size))));
else for (const name of positionals.length > 0 ? positionals : Object.keys(SHAPES)) compare(name);
