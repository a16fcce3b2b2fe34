// A server's first call waits longest for a parser, which can start while the rest of the server loads.
import { readdirSync } from "node:fs";
import path from "node:path";
import type { Engine } from "../engine/engine.js";
import { groupBy } from "../model/collections.js";
import { systemCodeOf } from "../model/errors.js";

const SAMPLED_FOLDERS = 30;

/** Starts a parser for the language that the first call is likeliest to need. */
export function warmUp(engine: Engine): void {
  try {
    const language = commonestLanguage(engine);
    if (language) engine.syntax.prepare(language);
  } catch (error) {
    // An unreadable folder only makes the guess worse.
    if (!systemCodeOf(error)) throw error;
  }
}

/** Judged by the files in the root and one folder down. */
function commonestLanguage({ workspace: { root }, languages }: Engine) {
  const entriesOf = (folder: string) =>
    readdirSync(path.join(root, folder), { withFileTypes: true }).filter(({ name }) => !name.startsWith("."));
  const top = entriesOf(".");
  const folders = top.filter((entry) => entry.isDirectory()).slice(0, SAMPLED_FOLDERS);
  const files = [...top, ...folders.flatMap(({ name }) => entriesOf(name))].filter((entry) => entry.isFile());
  const byEnding = [...groupBy(files, ({ name }) => path.extname(name)).values()];
  const [file] = byEnding.sort((a, b) => b.length - a.length)[0] ?? [];
  return file && languages.forPath(file.name);
}
