// Python's dotted names for files.
import path from "node:path";
import { isFile } from "../../resolve/modules/strategy.js";
import { isWithin } from "../../workspace/within.js";
import { refusal } from "../plan.js";

export const PACKAGE_FILE = "__init__.py";

/** A module's path without its extension, or a package's folder. */
export const modulePathOf = (file: string): string => file.replace(/(?:[\\/]__init__)?\.pyi?$/, "");

export const submoduleOf = (module: string, name: string): string =>
  module.endsWith(".") ? module + name : `${module}.${name}`;

/** The outermost package around a path, which need not exist yet. Outside a package, the path's own folder. */
export function topOf(modulePath: string): { folder: string; isPackage: boolean } {
  let top: string | undefined;
  for (let at = path.dirname(modulePath); at !== path.dirname(at); at = path.dirname(at)) {
    if (isFile(path.join(at, PACKAGE_FILE))) top = at;
    else if (top) break;
  }
  return { folder: top ?? path.dirname(modulePath), isPackage: top !== undefined };
}

function dotted(base: string, modulePath: string): string {
  const steps = path.relative(base, modulePath).split(path.sep).filter(Boolean);
  const unfit = steps.find((step) => !/^[\p{L}_][\p{L}\p{N}_]*$/u.test(step));
  if (unfit) throw refusal(`Python cannot import a module by the name "${unfit}"`, "Give another path.");
  return steps.join(".");
}

/** The folder on the search path from which an absolute specifier resolves to a module. */
export const searchFolderOf = (specifier: string, modulePath: string): string =>
  path.join(modulePath, ...specifier.split(".").map(() => ".."));

/** `searched` is the folder from which the module was found before. */
export function absoluteName(modulePath: string, searched?: string): string {
  const { folder, isPackage } = topOf(modulePath);
  if (isPackage && !(searched && isWithin(searched, path.dirname(folder))))
    return dotted(path.dirname(folder), modulePath);
  return dotted(searched && isWithin(searched, modulePath) ? searched : folder, modulePath);
}

export function relativeName(from: string, modulePath: string): string {
  let [folder, dots] = [path.dirname(from), "."];
  for (; !isWithin(folder, modulePath); folder = path.dirname(folder)) dots += ".";
  return dots + dotted(folder, modulePath);
}
