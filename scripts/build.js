// Builds `dist`. pi installs a git URL without dev dependencies, so there those of the build are fetched for its time.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";

/** The tools, and what is packed or copied into `dist`. */
const BUILD_PACKAGES = [
  "@cursorless/tree-sitter-wasms",
  "@modelcontextprotocol/node",
  "@modelcontextprotocol/server",
  "@repomix/tree-sitter-wasms",
  "@types/node",
  "commander",
  "esbuild",
];
const SOURCES = ["src", "scripts", "grammars", "servers", "tsconfig.json"];

const require = createRequire(import.meta.url);
const readJson = (file) => JSON.parse(readFileSync(file, "utf8"));

function build(cwd) {
  const compiler = path.join(path.dirname(require.resolve("typescript-native/package.json")), "bin", "tsc");
  const steps = [
    [compiler, "--noCheck"],
    ["scripts/bundle.js"],
    ["scripts/copy-grammars.js"],
    ["scripts/finish-build.js"],
  ];
  for (const step of steps) execFileSync(process.execPath, step, { cwd, stdio: "inherit" });
}

/** In a folder inside this one, from which the runtime dependencies are found too. */
function buildWithFetchedPackages() {
  const stage = mkdtempSync(path.resolve(".build-"));
  try {
    for (const name of [...SOURCES, "package.json"]) cpSync(name, path.join(stage, name), { recursive: true });
    const { packages } = readJson("package-lock.json");
    const locked = BUILD_PACKAGES.map((name) => [name, packages[`node_modules/${name}`].version]);
    writeFileSync(path.join(stage, "package.json"), JSON.stringify({ dependencies: Object.fromEntries(locked) }));
    // The lockfile pins what those packages need in turn.
    cpSync("package-lock.json", path.join(stage, "package-lock.json"));
    const args = ["install", "--prefix", stage, "--global=false", "--ignore-scripts", "--no-audit", "--no-fund"];
    if (require("cross-spawn").sync("npm", args, { cwd: stage, stdio: ["ignore", 2, 2] }).status !== 0) {
      throw new Error("the packages that build Sightline could not be installed");
    }
    cpSync("package.json", path.join(stage, "package.json"));
    build(stage);
    rmSync("dist", { recursive: true, force: true });
    renameSync(path.join(stage, "dist"), "dist");
  } finally {
    rmSync(stage, { recursive: true, force: true });
  }
}

/** For `npm install --global git+URL`, as pre-commit runs it, npm prepares a clone that has no dependencies at all. */
function installDependencies() {
  const args = ["ci", "--global=false", "--prefix", ".", "--ignore-scripts", "--no-audit", "--no-fund"];
  execFileSync(process.execPath, [process.env.npm_execpath, ...args], { stdio: ["ignore", 2, 2] });
}

const isInstalled = (name) => require.resolve.paths(name).some((folder) => existsSync(path.join(folder, name)));

if (!isInstalled("typescript-native")) installDependencies();
if (BUILD_PACKAGES.every(isInstalled)) build(".");
else buildWithFetchedPackages();
