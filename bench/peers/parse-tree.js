// Parses the files that `check` reads, on Sightline's own workers, and runs no query: the floor under `check`.
import { Engine } from "../../dist/engine/engine.js";
import { listFiles } from "../../dist/search/ripgrep.js";
import { optimiseLater } from "../../dist/syntax/tuning.js";

optimiseLater();
const engine = new Engine({ roots: [process.cwd()] });
const { languages, syntax, workspace } = engine;
const snapshot = workspace.snapshot();
const { files } = await listFiles(workspace, {});
const code = new Set(languages.names.filter((name) => languages.capabilities(name).callbacks));
await Promise.all(
  files
    .filter((path) => code.has(languages.forPath(path)?.name))
    .map(async (path) => {
      const file = snapshot.read(path);
      // Each file goes to the first thread that is free, which is the quickest order when nothing else runs.
      const parsed = await syntax.pool.run("parseErrors", languages.of(file), file.text, "background");
      // `check` passes over a file whose optional grammar is missing too.
      if (!parsed.ok && !parsed.reason.includes("optional")) throw new Error(`${path}: ${parsed.reason}`);
    }),
);
await engine.dispose();
