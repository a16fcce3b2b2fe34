import { readdirSync } from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import path from "node:path";
import { isFolder, type Strategy, type StrategyContext } from "./strategy.js";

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

  return {
    resolve(from, specifier) {
      if (isBuiltin(specifier)) return [];
      const found = (specifier.startsWith(".") ? undefined : inWorkspace(specifier)) ?? find(from, specifier);
      return found && !isInstalled(path.relative(context.root, found)) ? [found] : [];
    },
  };
}

/** Folders by package name. */
function workspacePackages({ root, snapshot }: StrategyContext): Map<string, string> {
  const textOf = (...steps: string[]) => {
    const file = snapshot.tryRead(path.join(...steps));
    return file.ok ? file.value.text : "";
  };
  const declared = /"workspaces"\s*:[^[]*\[([^\]]*)/.exec(textOf(root, "package.json"))?.[1] ?? "";
  const globs = [
    ...declared.matchAll(/"([^"]+)"/g),
    ...textOf(root, "pnpm-workspace.yaml").matchAll(/^\s*- ["']?([^\s"']+)/gm),
  ];
  const folders = globs.flatMap(([, glob = ""]) => glob.split("/").reduce(expand, [root]));
  return new Map(
    folders.flatMap((folder) => {
      const name = /"name"\s*:\s*"([^"]+)"/.exec(textOf(folder, "package.json"))?.[1];
      return name === undefined ? [] : [[name, folder] as const];
    }),
  );
}

function expand(folders: string[], step: string): string[] {
  if (!step.includes("*")) return folders.map((folder) => path.join(folder, step));
  const below = (from: string[]) =>
    from.filter(isFolder).flatMap((folder) =>
      readdirSync(folder)
        .filter((name) => !isInstalled(name))
        .map((name) => path.join(folder, name)),
    );
  const children = below(folders);
  return step === "**" ? [...children, ...below(children)] : children;
}
