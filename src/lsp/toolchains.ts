// What a server needs of its language's toolchain, found without running anything of the project.
import { constants, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import spawn from "cross-spawn";
import { packagePath } from "../workspace/package.js";
import { findProgram, isAccessible } from "../workspace/programs.js";
import { checkoutAround } from "../workspace/root.js";
import type { Launch } from "./launch.js";

export interface Toolchain {
  /** Added to the server's environment. */
  env: NodeJS.ProcessEnv;
  /** The folders that packages are installed into. */
  packageFolders: string[];
}

const QUESTION_MS = 10_000;
const VENV_NAMES = [".venv", "venv", "env", ".env"];
const PYTHON_QUESTION = "import sys; print(*sys.version_info[:3], sep='.'); print(*sys.path[1:], sep='\\n')";

export function toolchainOf(launch: Launch): Toolchain {
  const { toolchain, socket } = launch.server;
  return toolchain && !socket ? { go, python }[toolchain](launch) : { env: {}, packageFolders: [] };
}

/** The lines that a program prints. Without trust it runs elsewhere, where no file tells a version manager what to start. */
function ask({ env, trusted, root }: Launch, names: readonly string[], args: string[]): string[] {
  const [program] = names.flatMap((name) => findProgram(name, env.PATH?.split(path.delimiter) ?? []) ?? []);
  if (!program) return [];
  const cwd = trusted ? root : packagePath("servers");
  const { status, stdout } = spawn.sync(program, args, {
    cwd,
    env,
    encoding: "utf8",
    timeout: QUESTION_MS,
    windowsHide: true,
  });
  return status === 0 ? stdout.trim().split(/\r?\n/) : [];
}

/** The server runs `go` inside the project, so the real one must come before a version manager's. */
function go(launch: Launch): Toolchain {
  const [home] = launch.trusted ? [] : ask(launch, ["go"], ["env", "GOROOT"]);
  return { env: home ? { PATH: path.join(home, "bin") + path.delimiter + launch.env.PATH } : {}, packageFolders: [] };
}

/** The variables are the answers of grammars/python/stand-in. */
function python(launch: Launch): Toolchain {
  const venv = venvOf(launch);
  const config = venv ? textOf(path.join(venv, "pyvenv.cfg")) : "";
  const hasGlobals = !venv || /^include-system-site-packages *= *true/im.test(config);
  const [globalVersion, ...globals] = hasGlobals ? ask(launch, ["python3", "python"], ["-c", PYTHON_QUESTION]) : [];
  const sites = venv ? sitePackagesOf(venv) : [];
  const version = /^version(?:_info)? *= *(\d+(?:\.\d+){1,2})/m.exec(config)?.[1] ?? globalVersion;
  const [major, minor, micro = 0] = version?.split(".").map(Number) ?? [];
  const paths = [...sites, ...sites.flatMap(linkedFolders), ...globals];
  const env = {
    SIGHTLINE_PYTHON_PATHS: JSON.stringify({ path: paths, prefix: venv ?? "" }),
    SIGHTLINE_PYTHON_VERSION: JSON.stringify(version ? [major, minor, micro, "final", 0] : []),
  };
  return { env, packageFolders: paths.filter((folder) => /(site|dist)-packages$/.test(folder)) };
}

/** The one in the server's root, else the active one, else one above it in the checkout. */
function venvOf({ root, env }: Launch): string | undefined {
  const top = checkoutAround(root) ?? root;
  const inside = (folder: string) => VENV_NAMES.map((name) => path.join(folder, name));
  const candidates = inside(root).concat(env.VIRTUAL_ENV ?? []);
  for (let folder = root; folder !== top; folder = path.dirname(folder))
    candidates.push(...inside(path.dirname(folder)));
  return candidates.find((folder) => existsSync(path.join(folder, "pyvenv.cfg")));
}

function sitePackagesOf(venv: string): string[] {
  const versions = namesIn(path.join(venv, "lib")).map((name) => path.join("lib", name));
  return [...versions, "Lib"].map((lib) => path.join(venv, lib, "site-packages")).filter((site) => existsSync(site));
}

/** The folders that .pth files add, as for an editable install. Python would also run their `import` lines. */
function linkedFolders(site: string): string[] {
  return namesIn(site)
    .filter((name) => name.endsWith(".pth"))
    .flatMap((name) => textOf(path.join(site, name)).split(/\r?\n/))
    .filter((line) => !/^(#|import\s|\s*$)/.test(line))
    .map((line) => path.resolve(site, line.trim()))
    .filter((folder) => existsSync(folder));
}

const isReadable = (file: string) => isAccessible(file, constants.R_OK);
const namesIn = (folder: string) => (isReadable(folder) && statSync(folder).isDirectory() ? readdirSync(folder) : []);
const textOf = (file: string) => (isReadable(file) && statSync(file).isFile() ? readFileSync(file, "utf8") : "");
