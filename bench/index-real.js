// Indexes a large real project from nothing, and asks about one of its symbols during the build and after it.
// Usage: node bench/index-real.js FOLDER NAME
import { readdirSync, statSync } from "node:fs";
import path from "node:path";
import { cacheFolder } from "../dist/workspace/folders.js";
import { open } from "./support.js";

const [folder, name] = process.argv.slice(2);
const { engine, call } = open(folder);

async function timed(what, tool, args) {
  const start = performance.now();
  const { status, entries: [first] = [] } = await call(tool, args);
  console.log(`${what}: ${Math.round(performance.now() - start)} ms, ${status} ${first?.handle ?? ""}`);
}

await timed("first ranked search", "symbol_search", { query: name });
await timed("first lookup by name", "symbol_search", { query: name, exact: true });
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
const stored = readdirSync(path.join(cacheFolder(), "facts"), { recursive: true, withFileTypes: true });
const bytes = stored.reduce((sum, { parentPath, name }) => sum + statSync(path.join(parentPath, name)).size, 0);
console.log(`stored parses: ${Math.round(bytes / 2 ** 20)} MB`);
console.log(`index: ${Math.round(statSync(file).size / 2 ** 20)} MB`);
