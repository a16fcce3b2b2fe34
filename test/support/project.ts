import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { onTestFinished } from "vitest";
import { Engine } from "../../src/engine/engine.js";
import { callTool } from "../../src/tools/registry.js";
import { userSettingsFile } from "../../src/workspace/settings.js";
import { withoutMarkers } from "./fixture.js";
import { useSharedParsers } from "./parsers.js";

/** An empty folder that is removed when the test ends. */
export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(path.join(os.tmpdir(), "sightline-test-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function writeFiles(root, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    writeFileSync(path.join(root, name), content);
  }
}

/** Sets the user's settings until the test ends. */
export function useUserSettings(settings) {
  const file = userSettingsFile();
  writeFiles(path.dirname(file), { [path.basename(file)]: JSON.stringify(settings) });
  onTestFinished(() => rmSync(file, { force: true }));
}

/** Lays files out on disk, with an engine over them that starts on first use and ends with the test. */
export function project(marked, { sharesParsers = true } = {}) {
  const root = scratchFolder();
  const { files, markers } = withoutMarkers(marked);
  writeFiles(root, files);
  let engine: Engine | undefined;
  onTestFinished(() => engine?.dispose());
  return {
    root,
    files,
    markers,
    get engine() {
      if (!engine) {
        engine = new Engine({ roots: [root] });
        if (sharesParsers) useSharedParsers(engine);
      }
      return engine;
    },
    write: (changed) => writeFiles(root, changed),
    async json(tool, args, options) {
      return (await callTool(this.engine, tool, args, options)).result;
    },
    async text(tool, args, options) {
      return (await callTool(this.engine, tool, args, options)).text();
    },
  };
}
