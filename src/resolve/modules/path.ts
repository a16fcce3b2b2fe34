import path from "node:path";
import { foldersAbove, isFile, type Strategy, type StrategyContext } from "./strategy.js";

/** Modules named by a path: from the importer, from a folder above it, or from a source folder of one of those. */
export function pathStrategy({ rules, root }: StrategyContext): Strategy {
  const { extensions = [], folderFiles = [], sourceFolders = [], rewrites = {}, lowerCase } = rules;
  const filesFor = (base: string) => [
    ...extensions.map((ending) => base + ending),
    base,
    ...folderFiles.map((name) => path.join(base, name)),
  ];
  return {
    resolve(from, specifier) {
      const rewritten = Object.entries(rewrites).reduce(
        (text, [pattern, replacement]) => text.replace(new RegExp(pattern, "g"), replacement),
        specifier,
      );
      if (path.isAbsolute(rewritten)) return [];
      const bases = /^\.\.?\//.test(specifier)
        ? [path.dirname(from)]
        : foldersAbove(from, root).flatMap((folder) => [
            folder,
            ...sourceFolders.map((name) => path.join(folder, name)),
          ]);
      const found = bases
        .flatMap((base) => filesFor(path.join(base, lowerCase ? rewritten.toLowerCase() : rewritten)))
        .find((file) => file !== from && isFile(file));
      return found ? [found] : [];
    },
  };
}
