import { existsSync } from "node:fs";
import path from "node:path";
import { checkoutAround } from "../../workspace/root.js";
import type { Launch, ServerEnvironment } from "../launch.js";
import { namesIn, type Prepared, runProbe, textOf, withEnv } from "./probe.js";

const VENV_NAMES = [".venv", "venv", "env", ".env"];
const PYTHON_PROBE = "import sys; print(*sys.version_info[:3], sep='.'); print(*sys.path[1:], sep='\\n')";

export interface PythonEnvironment {
  venv?: string;
  version?: string;
  /** Where imports are looked for. */
  paths: string[];
}

/** Sets the variables that grammars/python/stand-in prints when the server runs it instead of the project's Python. */
export function python(launch: Launch): Prepared {
  const { venv, version, paths } = pythonEnvironment(launch);
  const [major, minor, micro = 0] = version?.split(".").map(Number) ?? [];
  const env = {
    SIGHTLINE_PYTHON_PATHS: JSON.stringify({ path: paths, prefix: venv ?? "" }),
    SIGHTLINE_PYTHON_VERSION: JSON.stringify(version ? [major, minor, micro, "final", 0] : []),
    ...(venv && { VIRTUAL_ENV: venv }),
  };
  return {
    launch: withEnv(launch, env),
    packageFolders: paths.filter((folder) => /(site|dist)-packages$/.test(folder)),
  };
}

export function pythonEnvironment(where: ServerEnvironment): PythonEnvironment {
  const venv = venvOf(where);
  const config = venv ? textOf(path.join(venv, "pyvenv.cfg")) : "";
  const hasGlobals = !venv || /^include-system-site-packages *= *true/im.test(config);
  const [globalVersion, ...globals] = hasGlobals ? runProbe(where, ["python3", "python"], ["-c", PYTHON_PROBE]) : [];
  const sites = venv ? sitePackagesOf(venv) : [];
  const version = /^version(?:_info)? *= *(\d+(?:\.\d+){1,2})/m.exec(config)?.[1] ?? globalVersion;
  return { venv, version, paths: [...sites, ...sites.flatMap(linkedFolders), ...globals] };
}

/** The virtual environment in the server's root, else the active one, else one higher up in the checkout. */
function venvOf({ root, env }: ServerEnvironment): string | undefined {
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
