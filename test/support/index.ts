import { onTestFinished, vi } from "vitest";
import { WorkspaceIndex } from "../../src/index/workspace-index.js";
import { callTool } from "../../src/tools/registry.js";
import { scratchFolder } from "./project.js";

/** Gives the test a cache folder of its own. */
export function useCacheFolder(folder = scratchFolder()) {
  vi.stubEnv("SIGHTLINE_CACHE_DIR", folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  return folder;
}

/** A second index of a project, as another process would open it. It shares the parsers, which are slow to start. */
export function anotherIndex({ engine }) {
  const index = new WorkspaceIndex(engine.workspace, engine.syntax, engine.workspace.watcher);
  onTestFinished(() => index.dispose());
  const other = Object.assign(Object.create(engine), { index });
  return { index, json: async (tool, args, options) => (await callTool(other, tool, args, options)).result };
}

export function numberedFiles(amount) {
  const source = (number) => `def function_${number}():\n    return function_${number + 1}()\n`;
  return Object.fromEntries(Array.from({ length: amount }, (_, number) => [`src/file${number}.py`, source(number)]));
}

export async function namesIn(workspace, options) {
  const { entries, status } = await workspace.json("symbol_search", { limit: 5000 }, options);
  return { status, names: entries.map(({ name }) => name) };
}
