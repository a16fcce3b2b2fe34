// Packs what hosts start into a few files. Node spends more time on finding 500 modules than on running them.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import path from "node:path";
import { build } from "esbuild";

/** One folder below `dist`, like the module that finds the package's root from its own place. */
const FOLDER = "dist/bundle";
/** These look for files beside their own. */
const UNBUNDLED = ["libsql", "web-tree-sitter", "@vscode/ripgrep"];
/** What the command loads only when it needs the engine. */
const HEAVY = ["./program.js", "./ask-gates.js", "./keeps-reads.js"];

/** A package that is loaded on demand adds nothing to the start, and as CommonJS would lose its named exports here. */
const leaveLazyPackages = {
  name: "leave-lazy-packages",
  setup: (bundler) =>
    bundler.onResolve({ filter: /^[^.]/ }, ({ kind }) => (kind === "dynamic-import" ? { external: true } : undefined)),
};

const common = {
  bundle: true,
  platform: "node",
  target: "node20",
  outdir: FOLDER,
  entryNames: "[name]",
  metafile: true,
};

rmSync(FOLDER, { recursive: true, force: true });
const [{ metafile }] = await Promise.all([
  build({
    ...common,
    entryPoints: [
      "hosts/cli/program",
      "hosts/daemon/daemon",
      "hosts/hooks/ask-gates",
      "hosts/hooks/keeps-reads",
      "hosts/pi/extension",
      "syntax/parser-server",
      "syntax/worker",
    ].map((entry) => `dist/${entry}.js`),
    format: "esm",
    splitting: true,
    external: UNBUNDLED,
    plugins: [leaveLazyPackages],
    // For the CommonJS packages inside.
    banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
  }),
  // A hook runs around every read, and starting Node's loader of ES modules would double what it adds.
  build({
    ...common,
    entryPoints: { sightline: "dist/hosts/cli/main.js" },
    format: "cjs",
    outExtension: { ".js": ".cjs" },
    external: HEAVY,
  }),
]);

const { dependencies, peerDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const loaded = Object.values(metafile.outputs).flatMap(({ imports }) => imports.filter(({ external }) => external));
for (const { path: specifier } of loaded.filter((each) => !isBuiltin(each.path))) {
  const [name] = /^(@[^/]+\/)?[^/]+/.exec(specifier);
  if (!(name in { ...dependencies, ...peerDependencies }))
    throw new Error(`${name} is loaded at run time, but is no dependency`);
}

const packages = new Set(
  Object.keys(metafile.inputs).flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []),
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
