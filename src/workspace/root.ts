import { existsSync, realpathSync, statSync } from "node:fs";
import path from "node:path";
import { SightlineError } from "../model/errors.js";
import { PROJECT_SETTINGS_FILE } from "./folders.js";
import { packageJson } from "./package.js";

/**
 * The project around a folder. A checkout or a settings file wins over a nearer manifest,
 * so that one package of a monorepo still sees its siblings.
 */
export function findRoot(start: string): string | undefined {
  const manifests = packageJson<string[]>("grammars", "project-markers.json");
  return nearestWith(start, [".git", PROJECT_SETTINGS_FILE]) ?? nearestWith(start, manifests);
}

export const checkoutAround = (start: string): string | undefined => nearestWith(start, [".git"]);

function nearestWith(start: string, markers: readonly string[]): string | undefined {
  for (let folder = path.resolve(start); ; folder = path.dirname(folder)) {
    if (markers.some((marker) => existsSync(path.join(folder, marker)))) return folder;
    if (folder === path.dirname(folder)) return undefined;
  }
}

/** The real path of a folder that was named as a root. */
export function realRoot(folder: string): string {
  if (!existsSync(folder) || !statSync(folder).isDirectory()) {
    throw new SightlineError("no-root", `The root ${folder} is not a folder`, "Name the project's folder.");
  }
  return realpathSync.native(folder);
}
