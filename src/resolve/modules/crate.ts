import path from "node:path";
import { remember } from "../../model/collections.js";
import { type CrateManifest, readCrateManifest } from "./crate-manifest.js";
import { foldersAbove, isFile, type Strategy, type StrategyContext } from "./strategy.js";

/** `mod name;`, with its `#[path]` attribute if it has one. */
const DECLARATION = /(?:#\[path\s*=\s*"(?<path>[^"\n]+)"[^;{}]*?)?\bmod\s+(?:r#)?(?<name>\w+)\s*;/g;

/** Modules that form a tree below a root file, each declared by its parent and named by a path such as `crate::a::b`. */
export function crateStrategy({ rules, root, textOf }: StrategyContext): Strategy {
  const { extensions = [], folderFiles = [], rootFiles = [], rootFolders = [], manifest = "" } = rules;
  const manifests = new Map<string, CrateManifest>();
  const declarations = new Map<string, RegExpExecArray[]>();
  const manifestAt = (folder: string) =>
    remember(manifests, folder, () => readCrateManifest(folder, textOf(path.join(folder, manifest))));
  const manifestsAbove = (file: string) =>
    foldersAbove(file, root)
      .filter((folder) => isFile(path.join(folder, manifest)))
      .map(manifestAt);

  function isRoot(file: string): boolean {
    if (rootFiles.includes(path.basename(file))) return true;
    const [own] = manifestsAbove(file);
    if (!own) return false;
    return own.targets.includes(file) || rootFolders.some((name) => path.join(own.folder, name) === path.dirname(file));
  }

  const standsForFolder = (file: string) => folderFiles.includes(path.basename(file));
  const withoutEnding = (file: string) => file.slice(0, -path.extname(file).length);
  const filesOfModuleAt = (base: string) => [
    ...extensions.map((ending) => base + ending),
    ...folderFiles.map((name) => path.join(base, name)),
  ];

  function childOf(parent: string, spelled: string): string | undefined {
    const name = spelled.replace(/^r#/, "");
    const declared = remember(declarations, parent, () => [...textOf(parent).matchAll(DECLARATION)]);
    const declaration = declared.find(({ groups }) => groups?.name === name);
    if (!declaration) return undefined;
    const moved = declaration.groups?.path;
    if (moved) return path.join(path.dirname(parent), moved);
    const folder = isRoot(parent) || standsForFolder(parent) ? path.dirname(parent) : withoutEnding(parent);
    return filesOfModuleAt(path.join(folder, name)).find(isFile);
  }

  function parentOf(file: string): string | undefined {
    if (isRoot(file)) return undefined;
    const base = standsForFolder(file) ? path.dirname(file) : withoutEnding(file);
    const folder = path.dirname(base);
    const targets = manifestsAbove(file)[0]?.targets.filter((target) => path.dirname(target) === folder) ?? [];
    const candidates = [...filesOfModuleAt(folder), ...targets, ...rootFiles.map((name) => path.join(folder, name))];
    const existing = candidates.filter((candidate) => candidate !== file && isFile(candidate));
    // A library and a program can share a folder. A module that a macro declares is in neither's text.
    return existing.find((candidate) => childOf(candidate, path.basename(base)) === file) ?? existing[0];
  }

  function rootOf(file: string): string {
    const line = new Set([file]);
    for (const each of line) line.add(parentOf(each) ?? each);
    return [...line].at(-1) ?? file;
  }

  /** The package's own library, or one that it depends on by a path, its own or its workspace's. */
  function libraryNamed(from: string, name: string): string | undefined {
    const above = manifestsAbove(from);
    if (above[0]?.name === name) return above[0].library;
    const folder = above.map(({ dependencies }) => dependencies.get(name)).find(Boolean);
    return folder === undefined ? undefined : manifestAt(folder).library;
  }

  function stepFrom(file: string, step: string, isFirst: boolean): string | undefined {
    if (step === "self") return file;
    if (step === "super") return parentOf(file);
    if (step === "crate") return rootOf(file);
    return childOf(file, step) ?? (isFirst ? libraryNamed(file, step) : undefined);
  }

  return {
    resolve(from, specifier) {
      const steps = specifier.split(/\s*::\s*/).filter(Boolean);
      const found = steps.reduce<string | undefined>(
        (file, step, index) => file && stepFrom(file, step, index === 0),
        from,
      );
      return found === undefined ? [] : [found];
    },
    submodule: (specifier, name) => `${specifier}::${name}`,
    fromTopLevel: (specifier, depth) => specifier.replace(new RegExp(`^super(::super){0,${depth - 1}}\\b`), "self"),
  };
}
