import path from "node:path";
import { remember } from "../../model/collections.js";
import { pathStrategy } from "./path.js";
import { foldersAbove, isFile, type Strategy, type StrategyContext } from "./strategy.js";

/** `"Shop\\": "src/"` or `"Shop\\": ["src/", "lib/"]`. Matching only these also works on a half-edited manifest. */
const MAPPING = /"((?:\w+\\\\)+)"\s*:\s*("[^"]*"|\[[^\]]*\])/g;

/**
 * One file for each class, below the folder that the manifest maps its namespace prefix to. Anything else is a path.
 */
export function autoloadStrategy(context: StrategyContext): Strategy {
  const { rules, root, textOf } = context;
  const { extensions = [], manifest = "" } = rules;
  const paths = pathStrategy(context);
  const manifests = new Map<string, { prefix: string; folder: string }[]>();
  const mappingsAt = (top: string) =>
    remember(manifests, top, () => {
      const mappings = [...textOf(path.join(top, manifest)).matchAll(MAPPING)];
      return mappings.flatMap(([, prefix = "", folders = ""]) =>
        [...folders.matchAll(/"([^"]*)"/g)].map(([, folder = ""]) => ({
          prefix: prefix.replaceAll("\\\\", "\\"),
          folder: path.join(top, folder),
        })),
      );
    });
  return {
    resolve(from, specifier) {
      const mapped = foldersAbove(from, root)
        .flatMap(mappingsAt)
        .filter(({ prefix }) => specifier.startsWith(prefix))
        .map(({ prefix, folder }) => path.join(folder, ...specifier.slice(prefix.length).split("\\")))
        .flatMap((base) => extensions.map((ending) => base + ending))
        .find(isFile);
      return mapped ? [mapped] : paths.resolve(from, specifier);
    },
    declaring: (specifier, name) => `${specifier}\\${name}`,
  };
}
