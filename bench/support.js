// What the benchmarks share. They run the built product in this process, with a cache of their own.
import { createHash } from "node:crypto";
import { cpSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { Engine } from "../dist/engine/engine.js";
import { callTool } from "../dist/tools/registry.js";

export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(path.join(os.tmpdir(), "sightline-bench-")));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function open(root) {
  process.env.SIGHTLINE_CACHE_DIR ||= scratchFolder();
  const engine = new Engine({ roots: [root] });
  return { engine, call: async (tool, args) => (await callTool(engine, tool, args)).result };
}

/** Spread evenly over the list, so that every run takes the same ones. */
export function sampleOf(items, size) {
  const amount = Math.min(size, items.length);
  return Array.from({ length: amount }, (_, index) => items[Math.floor(((index + 0.5) * items.length) / amount)]);
}

/** A copy of a project, which a benchmark may change. */
export function copyOf(folder) {
  const copy = scratchFolder();
  cpSync(folder, copy, { recursive: true, verbatimSymlinks: true, filter: (each) => path.basename(each) !== ".git" });
  return copy;
}

/** One hash of every name and byte under a folder. Links are not followed. */
export function stateOf(folder) {
  const hash = createHash("sha1");
  for (const entry of readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const absolute = path.join(folder, entry.name);
    hash.update(`${entry.name}\0`);
    if (entry.isDirectory()) hash.update(stateOf(absolute));
    else if (entry.isFile()) hash.update(readFileSync(absolute));
  }
  return hash.digest("hex");
}
