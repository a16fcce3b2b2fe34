import { createRequire, isBuiltin } from "node:module";
import path from "node:path";
import { Barrels } from "./barrels.js";
import type { Strategy, StrategyContext } from "./strategy.js";
import { workspacePackages } from "./workspace-packages.js";

export const isInstalled = (file: string) => file.split(/[\\/]/).includes("node_modules");

/** Node's own resolution, with the `paths` of a tsconfig and the packages of a workspace. */
export function nodeStrategy(context: StrategyContext): Strategy {
  const { extensions, compiledExtensions, sourceFolders = [] } = context.rules;
  const { ResolverFactory }: typeof import("oxc-resolver") = createRequire(import.meta.url)("oxc-resolver");
  const options = {
    extensions,
    extensionAlias: compiledExtensions,
    conditionNames: ["source", "import", "require", "node"],
    mainFields: ["source", "module", "main"],
  };
  const configured = new ResolverFactory({ ...options, tsconfig: "auto" });
  // A tsconfig that extends a package which is not installed fails every import, relative ones too.
  const plain = configured.cloneWithOptions(options);
  const find = (from: string, specifier: string) =>
    configured.resolveFileSync(from, specifier).path ?? plain.sync(path.dirname(from), specifier).path;
  let packages: Map<string, string> | undefined;

  /** A sibling package's sources, whether or not it is installed or built. */
  function inWorkspace(specifier: string): string | undefined {
    packages ??= workspacePackages(context);
    const [, name = "", below = ""] = /^((?:@[^/]+\/)?[^/]+)(.*)$/.exec(specifier) ?? [];
    const folder = packages.get(name);
    if (folder === undefined) return undefined;
    const attempts = [...sourceFolders.map((sources) => `./${sources}${below}`), specifier, `.${below}`];
    return attempts.map((attempt) => plain.sync(folder, attempt).path).find(Boolean);
  }

  function resolve(from: string, specifier: string): string[] {
    if (isBuiltin(specifier)) return [];
    const found = (specifier.startsWith(".") ? undefined : inWorkspace(specifier)) ?? find(from, specifier);
    return found && !isInstalled(path.relative(context.root, found)) ? [found] : [];
  }

  const barrels = new Barrels(context.textOf, resolve);
  return { resolve, exporters: (module, name) => barrels.exportersOf(module, name) };
}
