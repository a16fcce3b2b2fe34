// Extracts each language's fixture in one process, and prints that process's peak memory.
// Usage: node bench/grammar-memory.js. Run `npm run build` first.
import { readFileSync } from "node:fs";
import { Languages } from "../dist/languages/languages.js";
import { ParserPool } from "../dist/syntax/parser-pool.js";
import { packagePath } from "../dist/workspace/package.js";
import { DEFAULT_LIMITS } from "../dist/workspace/settings-schema.js";

const languages = new Languages();
const pool = new ParserPool(DEFAULT_LIMITS);

async function extractFixture(name) {
  const [, source] = readFileSync(packagePath("fixtures", "languages", `${name}.txt`), "utf8").split(/^-- .+ --\n/m);
  const facts = await pool.run("extract", languages.named(name), source.replace(/«.+?»/g, ""));
  if (!facts.ok) console.error(facts.reason);
  return facts.ok;
}

const loaded = await Promise.all(languages.names.map(extractFixture));
const peakMb = Math.round(process.resourceUsage().maxRSS / 1024);
console.log({ node: process.version, workers: pool.size, languages: loaded.filter(Boolean).length, peakMb });
await pool.dispose();
