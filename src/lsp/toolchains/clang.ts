import { copyFileSync, existsSync, mkdirSync, realpathSync, statSync } from "node:fs";
import path from "node:path";
import { systemCodeOf } from "../../model/errors.js";
import { isWithin } from "../../workspace/within.js";
import type { Launch } from "../launch.js";
import { namesIn, type Prepared } from "./probe.js";

const DATABASE = "compile_commands.json";
const BUILD_FOLDER = /^(_?build|out$|cmake-build-)/;

/** Finds `compile_commands.json` in the root, or up to two levels down in a build folder. */
export function compilationDatabase(root: string): string | undefined {
  const inside = (folder: string) =>
    namesIn(folder)
      .sort()
      .map((name) => path.join(folder, name));
  const builds = inside(root).filter((folder) => BUILD_FOLDER.test(path.basename(folder)));
  return [root, ...builds, ...builds.flatMap(inside)]
    .map((folder) => path.join(folder, DATABASE))
    .find((file) => existsSync(file) && statSync(file).isFile());
}

/**
 * clangd writes its index beside the database. Pointing it at a copy in our cache keeps the index out of the project.
 */
export function clang(launch: Launch): Prepared {
  const { root, cache, command, server, trusted, project } = launch;
  const database = compilationDatabase(root);
  if (!database || !cache || command.some((word) => word.includes("-compile-commands-dir"))) return { launch };
  const findsItself = [root, path.join(root, "build")].includes(path.dirname(database));
  if (trusted ? findsItself : !isWithin(project, realpathSync.native(database))) return { launch };
  try {
    mkdirSync(cache, { recursive: true, mode: 0o700 });
    copyFileSync(database, path.join(cache, DATABASE));
  } catch (error) {
    if (systemCodeOf(error)) return { launch };
    throw error;
  }
  const others = command.filter((word) => !/^--?background-index(=|$)/.test(word));
  return {
    launch: {
      ...launch,
      command: [...others, "--background-index", `--compile-commands-dir=${cache}`],
      server: { ...server, ready: { when: "progress-ends" }, untrustedLimit: undefined },
    },
  };
}
