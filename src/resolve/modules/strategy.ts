import { existsSync, statSync } from "node:fs";
import path from "node:path";
import type { ModuleRules } from "../../languages/language.js";
import { isWithin } from "../../workspace/within.js";

export interface StrategyContext {
  rules: ModuleRules;
  root: string;
  /** The text of a manifest or a source file. Empty where it cannot be read, since it then declares nothing. */
  textOf(absolute: string): string;
}

/** One way in which imports lead to files. Paths are absolute, and the caller fences them. */
export interface Strategy {
  /** The files that make up the module. None for a package from outside the project. */
  resolve(from: string, specifier: string): string[];
  /** The specifier that an imported name would have if it were a submodule. */
  submodule?(specifier: string, name: string): string;
  /** The specifier of the file that declares a name of a module, where each name has its own. */
  declaring?(specifier: string, name: string): string;
  /** For a large barrel, the files behind it that export a name. */
  exporters?(module: string, name: string): string[];
  /** A specifier that is written inside a file's inner modules, as the file's top level would write it. */
  fromTopLevel?(specifier: string, depth: number): string;
  /** The files whose top-level names `from` sees without an import. */
  neighbours?(from: string): string[];
}

export function isFile(absolute: string): boolean {
  return statOf(absolute)?.isFile() ?? false;
}

export function isFolder(absolute: string): boolean {
  return statOf(absolute)?.isDirectory() ?? false;
}

function statOf(absolute: string) {
  // `statSync` throws, even when asked not to, for a path below a file or one that is too long.
  return existsSync(absolute) ? statSync(absolute, { throwIfNoEntry: false }) : undefined;
}

/** The folder of a file and those above it, up to the root. */
export function foldersAbove(file: string, root: string): string[] {
  const folders = [path.dirname(file)];
  for (let at = path.dirname(file); at !== root && isWithin(root, at); at = path.dirname(at)) {
    folders.push(path.dirname(at));
  }
  return folders;
}
