// Packs what hosts start into a few files. Node spends more time on finding 500 modules than on running them.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import path from "node:path";
import { build } from "esbuild";

/** One folder below `dist`, like the module that finds the package's root from its own place. */
const FOLDER = "dist/bundle";
/** These look for files beside their own. */
const UNBUNDLED = ["libsql", "web-tree-sitter", "@vscode/ripgrep"];
/** What a command or a hook needs to ask the daemon. These are CommonJS, since Node's loader of ES modules is slow to start. */
const CLIENTS = ["dist/hosts/cli/program.js", "dist/hosts/hooks/ask-gates.js"];
/** What a hook loads only where a setting may turn the edit gate off. */
const HOOK_SETTINGS = "dist/hosts/hooks/keeps-reads.js";
const PROGRAMS = ["hosts/daemon/daemon", "hosts/pi/extension", "syntax/parser-server", "syntax/worker"];

/** A package that is loaded on demand adds nothing to the start, and as CommonJS would lose its named exports here. */
const leaveLazyPackages = {
  name: "leave-lazy-packages",
  setup: (bundler) =>
    bundler.onResolve({ filter: /^[^.]/ }, ({ kind }) => (kind === "dynamic-import" ? { external: true } : undefined)),
};

/** The ES modules to build, by the name of their output. */
const modules = Object.fromEntries(PROGRAMS.map((entry) => [path.basename(entry), `dist/${entry}.js`]));

/** Where CommonJS imports a module on demand, `isApart` says whether that is loaded from an output of its own. */
const loadApart = (isApart) => ({
  name: "load-apart",
  setup(bundler) {
    bundler.onResolve({ filter: /^\./ }, ({ kind, resolveDir, path: specifier }) => {
      const file = path.relative(".", path.resolve(resolveDir, specifier)).replaceAll(path.sep, "/");
      if (kind !== "dynamic-import" || !isApart(file)) return undefined;
      if (CLIENTS.includes(file)) return { path: path.basename(file, ".js"), namespace: "client" };
      const name = file.replace(/^dist\/|\.js$/g, "").replaceAll("/", "-");
      modules[name] = file;
      return { path: `./${name}.js`, external: true };
    });
    bundler.onLoad({ filter: /./, namespace: "client" }, ({ path: name }) => ({
      contents: `module.exports = require("./${name}.cjs");`,
    }));
    bundler.onResolve({ filter: /\.cjs$/, namespace: "client" }, () => ({ external: true }));
  },
});

const common = {
  bundle: true,
  platform: "node",
  target: "node20",
  outdir: FOLDER,
  entryNames: "[name]",
  metafile: true,
};
const commonJs = { ...common, format: "cjs", outExtension: { ".js": ".cjs" } };

rmSync(FOLDER, { recursive: true, force: true });
const clients = await Promise.all([
  // A hook runs around every read, so the command's first file holds it and nothing else.
  build({
    ...commonJs,
    entryPoints: { sightline: "dist/hosts/cli/main.js" },
    plugins: [loadApart((file) => CLIENTS.includes(file) || file === HOOK_SETTINGS)],
  }),
  build({
    ...commonJs,
    entryPoints: CLIENTS,
    plugins: [loadApart(() => true)],
    define: { "import.meta.url": "importMetaUrl" },
    banner: { js: '"use strict";\nconst importMetaUrl = require("node:url").pathToFileURL(__filename).href;' },
  }),
]);
const engine = await build({
  ...common,
  entryPoints: modules,
  format: "esm",
  splitting: true,
  external: UNBUNDLED,
  plugins: [leaveLazyPackages],
  // For the CommonJS packages inside.
  banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
});
const metafiles = [...clients, engine].map(({ metafile }) => metafile);

const { dependencies, peerDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const loaded = metafiles.flatMap(({ outputs }) => Object.values(outputs)).flatMap(({ imports }) => imports);
for (const { path: specifier, external } of loaded) {
  if (!external || isBuiltin(specifier) || specifier.startsWith(".")) continue;
  const [name] = /^(@[^/]+\/)?[^/]+/.exec(specifier);
  if (!(name in { ...dependencies, ...peerDependencies }))
    throw new Error(`${name} is loaded at run time, but is no dependency`);
}

const packages = new Set(
  metafiles
    .flatMap(({ inputs }) => Object.keys(inputs))
    .flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []),
);
const notices = [...packages].sort().map((folder) => {
  const { name, version, license } = JSON.parse(readFileSync(path.join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => /^(licen[sc]e|notice)/i.test(file));
  return [
    `# ${name} ${version} (${license})`,
    ...files.map((file) => readFileSync(path.join(folder, file), "utf8")),
  ].join("\n\n");
});
writeFileSync(path.join(FOLDER, "NOTICES.md"), notices.join("\n\n"));
