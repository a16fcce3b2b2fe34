// Parses the working directory's sources on Sightline's own workers, and runs no query: the floor under `check`.
import { Engine } from "../../dist/engine/engine.js";
import { sourcesIn } from "./sources.js";

const engine = new Engine({ roots: [process.cwd()] });
const snapshot = engine.workspace.snapshot();
await Promise.all(
  sourcesIn(".").map(async (path) => {
    const file = snapshot.read(path);
    const parsed = await engine.syntax.pool.run("parseErrors", engine.languages.of(file), file.text);
    if (!parsed.ok) throw new Error(`${path}: ${parsed.reason}`);
  }),
);
await engine.dispose();
