// Builds the index of a generated project, then times lookups and single edits.
// Usage: node bench/index-scale.js [FILES]
import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { open, sampleOf, scratchFolder } from "./support.js";

const FILES_A_FOLDER = 100;
const LOOKUPS = 1_000;
const EDITS = 30;

const fileCount = Number(process.argv[2] ?? 20_000);
const root = scratchFolder();
const numbers = Array.from({ length: fileCount }, (_, number) => number);
const pathOf = (number) => `folder${Math.floor(number / FILES_A_FOLDER)}/module${number}.ts`;

function write(number, extra = "") {
  const next = (number + 1) % fileCount;
  const source = `import { loadItem${next} } from "../${pathOf(next)}";
export function loadItem${number}(id: string) {
  return loadItem${next}(id);
}
export class Store${number} {
  save(id: string) {
    setTimeout(() => loadItem${number}(id), 10);
  }
}
${extra}`;
  const file = path.join(root, pathOf(number));
  if (number % FILES_A_FOLDER === 0) mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, source);
}

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function find(name) {
  const { status, entries } = await call("symbol_search", { query: name, exact: true });
  if (status !== "complete" || entries.length !== 1) throw new Error(`${name} was not found`);
}

function spread(times) {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (share) => sorted[Math.ceil(sorted.length * share) - 1].toFixed(2);
  return `median ${at(0.5)} ms, p95 ${at(0.95)} ms`;
}

for (const number of numbers) write(number);
const { engine, call } = open(root);
const cpuBefore = process.cpuUsage();
const buildMs = await timed(() => call("workspace_index", { action: "build" }));
const { user, system } = process.cpuUsage(cpuBefore);
console.log(
  `build of ${fileCount} files: ${(buildMs / 1e3).toFixed(1)} s, ${((user + system) / 1e6).toFixed(1)} s of CPU`,
);

const lookups = [];
for (const number of sampleOf(numbers, LOOKUPS)) lookups.push(await timed(() => find(`loadItem${number}`)));
console.log(`lookup by name: ${spread(lookups)}`);

const edits = [];
for (const number of sampleOf(numbers, EDITS)) {
  write(number, `export function added${number}() {}\n`);
  edits.push(await timed(() => find(`added${number}`)));
}
console.log(`one changed file visible: ${spread(edits)}`);
console.log(`peak memory: ${(process.resourceUsage().maxRSS / 1024).toFixed(0)} MB`);
await engine.dispose();
