// Indexes a large real project from nothing, and asks about one of its symbols during the build and after it.
// Usage: node bench/index-real.js FOLDER NAME
import { statSync } from "node:fs";
import { open } from "./support.js";

const [folder, name] = process.argv.slice(2);
const { engine, call } = open(folder);

async function timed(what, tool, args) {
  const start = performance.now();
  const { status, total = "" } = await call(tool, args);
  console.log(`${what}: ${Math.round(performance.now() - start)} ms, ${status} ${total}`);
}

await timed("first lookup by name", "symbol_search", { query: name, exact: true });
await timed("first ranked search", "symbol_search", { query: name });
while (engine.index.extent.pending > 0) await call("workspace_index", { action: "build" });
const { user, system } = process.cpuUsage();
const seconds = (ms) => `${Math.round(ms / 1e3)} s`;
console.log(
  `${engine.index.extent.files} files in ${seconds(performance.now())}, ${seconds((user + system) / 1e3)} of CPU`,
);
await timed("ranked search", "symbol_search", { query: name });
await timed("trace", "trace", { symbol: name });
await timed("explore", "explore", { query: `how does ${name} work` });
console.log(`peak memory: ${Math.round(process.resourceUsage().maxRSS / 1024)} MB`);
const { file } = engine.index;
await engine.dispose();
console.log(`index: ${Math.round(statSync(file).size / 2 ** 20)} MB`);
