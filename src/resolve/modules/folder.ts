import { readdirSync } from "node:fs";
import path from "node:path";
import { remember } from "../../model/collections.js";
import { foldersAbove, isFolder, type Strategy, type StrategyContext } from "./strategy.js";

/** Modules that are whole folders, named by a manifest's `module` line and their path below it. */
export function folderStrategy({ rules, root, snapshot }: StrategyContext): Strategy {
  const { extensions = [], manifest = "", privateEndings = [] } = rules;
  const listings = new Map<string, string[]>();
  const manifests = new Map<string, Map<string, string>>();
  const sourcesIn = (folder: string) =>
    remember(listings, folder, () =>
      (isFolder(folder) ? readdirSync(folder) : [])
        .filter((name) => extensions.includes(path.extname(name)))
        .map((name) => path.join(folder, name)),
    );
  const isPrivate = (file: string) => privateEndings.some((ending) => file.endsWith(ending));

  /** The module of a folder's manifest, and those that it replaces by local folders. */
  const modulesAt = (folder: string) =>
    remember(manifests, folder, () => {
      const file = snapshot.tryRead(path.join(folder, manifest));
      const text = file.ok ? file.value.text : "";
      const own = [...text.matchAll(/^module\s+"?([^\s"]+)/gm)].map(([, name = ""]) => [name, folder] as const);
      const replaced = [...text.matchAll(/(\S+)(?:[ \t]+v\S+)?[ \t]+=>[ \t]+(\.\S*)/g)];
      return new Map([...own, ...replaced.map(([, name = "", to = ""]) => [name, path.join(folder, to)] as const)]);
    });

  return {
    resolve(from, specifier) {
      const modules = foldersAbove(from, root).flatMap((folder) => [...modulesAt(folder)]);
      const [name, top] =
        modules.filter(([each]) => `${specifier}/`.startsWith(`${each}/`)).sort(([a], [b]) => b.length - a.length)[0] ??
        [];
      if (name === undefined || top === undefined) return [];
      return sourcesIn(path.join(top, specifier.slice(name.length))).filter((file) => !isPrivate(file));
    },
    neighbours: (from) =>
      sourcesIn(path.dirname(from)).filter((file) => file !== from && (isPrivate(from) || !isPrivate(file))),
  };
}
