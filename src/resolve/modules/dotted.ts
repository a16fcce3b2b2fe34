import path from "node:path";
import { foldersAbove, isFile, type Strategy, type StrategyContext } from "./strategy.js";

/** Modules named by dotted paths from a source folder, or from the importer if the name starts with a dot. */
export function dottedStrategy({ rules, root }: StrategyContext): Strategy {
  const { extensions = [], folderFiles = [], sourceFolders = [] } = rules;
  const isPackage = (folder: string) => folderFiles.some((name) => isFile(path.join(folder, name)));
  const fileAt = (base: string) =>
    [...folderFiles.map((name) => path.join(base, name)), ...extensions.map((ending) => base + ending)].find(isFile);
  return {
    resolve(from, specifier) {
      const dots = specifier.search(/[^.]|$/);
      const steps = specifier.slice(dots).split(".");
      const bases =
        dots > 0
          ? [path.join(from, ...Array(dots).fill(".."))]
          : foldersAbove(from, root)
              .filter((folder) => !isPackage(folder))
              .flatMap((folder) => [folder, ...sourceFolders.map((name) => path.join(folder, name))]);
      return bases.flatMap((base) => fileAt(path.join(base, ...steps)) ?? []).slice(0, 1);
    },
    submodule: (specifier, name) => (specifier.endsWith(".") ? specifier + name : `${specifier}.${name}`),
  };
}
