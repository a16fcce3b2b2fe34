// File access for recording a host's reads. Hooks use it without loading the engine.
import { fs, path } from "../../workspace/builtins.js";
import { homeFolder } from "../../workspace/folders.js";

const LARGEST_BYTES = 16 * 1024 * 1024;

/** Resolves a path as a shell would, including `~`. */
export function resolveFrom(folder: string, given: string): string {
  return path.resolve(folder, /^~(\/|$)/.test(given) ? homeFolder() + given.slice(1) : given);
}

/** Empty for a file that is missing, huge or not a regular file. */
export function linesOnDisk(file: string): string[] {
  const stats = fs.existsSync(file) ? fs.statSync(file) : undefined;
  if (!stats?.isFile() || stats.size > LARGEST_BYTES) return [];
  const lines = fs
    .readFileSync(file, "utf8")
    .replace(/^\ufeff/, "")
    .split(/\r?\n/);
  return lines.at(-1) === "" ? lines.slice(0, -1) : lines;
}

/** A file that does not exist yet keeps the path that it is given. */
export function realPath(file: string): string {
  return fs.existsSync(file) ? fs.realpathSync.native(file) : file;
}
