// Where each host keeps its user-level settings, and the entry that Sightline needs there.
import { existsSync, readFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import { packageJson, packagePath } from "../../workspace/package.js";
import { findProgram } from "../../workspace/programs.js";
import type { ConfigEdit, ConfigFile } from "./config-file.js";
import { valueAt } from "./format.js";
import type { HostName } from "./host-names.js";

const NAME = "sightline";

export interface Host {
  /** Its command, which shows that the host is installed even before it has a settings folder. */
  program: string;
  folder: string;
  /** The files that it reads. A new entry goes into the first that exists, else into the last. */
  files: string[];
  /** The key that holds the entry. */
  section: string;
  install(config: ConfigFile): ConfigEdit[];
  uninstall(config: ConfigFile): ConfigEdit[];
}

export function describeHosts(): Record<HostName, Host> {
  const { env, platform } = process;
  const home = os.homedir();
  const folder = (named: string | undefined, inHome: string) => path.resolve(named || path.join(home, inHome));
  const within = (base: string, ...names: string[]) => ({
    folder: base,
    files: names.map((name) => path.join(base, name)),
  });
  const xdg = folder(env.XDG_CONFIG_HOME, ".config");
  const appData =
    platform === "win32"
      ? folder(env.APPDATA, "AppData/Roaming")
      : platform === "darwin"
        ? folder("", "Library/Application Support")
        : xdg;
  const typed = (command: string[]) => ({ type: "stdio", ...commandAndArgs(command) });
  return {
    claude: {
      program: "claude",
      folder: folder(env.CLAUDE_CONFIG_DIR, ".claude"),
      files: [path.join(folder(env.CLAUDE_CONFIG_DIR, ""), ".claude.json")],
      ...mcpEntry("mcpServers", typed),
    },
    codex: { program: "codex", ...within(folder(env.CODEX_HOME, ".codex"), "config.toml"), ...mcpEntry("mcp_servers") },
    cursor: { program: "cursor", ...within(folder("", ".cursor"), "mcp.json"), ...mcpEntry("mcpServers") },
    vscode: { program: "code", ...within(path.join(appData, "Code"), "User/mcp.json"), ...mcpEntry("servers", typed) },
    opencode: {
      program: "opencode",
      ...within(path.join(xdg, "opencode"), "opencode.jsonc", "opencode.json"),
      ...mcpEntry("mcp", (command) => ({ type: "local", command })),
    },
    gemini: {
      program: "gemini",
      ...within(path.join(folder(env.GEMINI_CLI_HOME, ""), ".gemini"), "settings.json"),
      ...mcpEntry("mcpServers"),
    },
    kimi: {
      program: "kimi",
      ...within(folder(env.KIMI_CODE_HOME, ".kimi-code"), "mcp.json"),
      ...mcpEntry("mcpServers"),
    },
    pi: { program: "pi", ...within(folder(env.PI_CODING_AGENT_DIR, ".pi/agent"), "settings.json"), ...PI_PACKAGE },
  };
}

export function isPresent({ program, folder, files }: Host): boolean {
  const folders = (process.env.PATH ?? "").split(path.delimiter).filter((each) => path.isAbsolute(each));
  return [folder, ...files].some((each) => existsSync(each)) || findProgram(program, folders) !== undefined;
}

type Entry = Pick<Host, "section" | "install" | "uninstall">;

const commandAndArgs = ([command, ...args]: string[]) => ({ command, args });

/** An entry that is there keeps the user's own keys, and the flags after `mcp`. */
function mcpEntry(section: string, shape: (command: string[]) => object = commandAndArgs): Entry {
  const keys = [section, NAME];
  return {
    section,
    install(config) {
      const old = config.table(keys);
      // The user has pointed it at a shared server.
      if (old?.url ?? old?.httpUrl) return [];
      const words = [old?.command, old?.args].flat().filter((word) => typeof word === "string");
      const program = [lastingPath(process.execPath), packagePath(packageJson<Manifest>("package.json").bin.sightline)];
      const wanted = shape([...program, ...(words.includes("mcp") ? words.slice(words.indexOf("mcp")) : ["mcp"])]);
      if (!old) return [{ keys, value: wanted }];
      const changed = Object.entries(wanted).filter(([key, value]) => !isDeepStrictEqual(old[key], value));
      return changed.map(([key, value]) => ({ keys: [...keys, key], value }));
    },
    uninstall: (config) => (config.table([section])?.[NAME] === undefined ? [] : [{ keys }]),
  };
}

interface Manifest {
  bin: { sightline: string };
}

/** Homebrew and Snap delete a version's folder on an upgrade, and keep a link to the current one. */
export const lastingPath = (program: string): string =>
  program.replace(/\/Cellar\/([^/]+)\/[^/]+\//, "/opt/$1/").replace(/^(\/snap\/[^/]+)\/\d+\//, "$1/current/");

/** pi loads the package itself. A second copy of it would register every tool twice. */
const PI_PACKAGE: Entry = {
  section: "packages",
  install(config) {
    const own = path.resolve(packagePath());
    const copies = copiesInPi(config);
    const [first] = copies;
    if (!first) return [{ keys: ["packages", config.list(["packages"]).length], value: own }];
    return copies.some(({ folder }) => folder === undefined || folder === own)
      ? []
      : [{ keys: first.keys, value: own }];
  },
  uninstall: (config) =>
    copiesInPi(config)
      .map(({ keys }) => ({ keys: keys.slice(0, 2) }))
      .reverse(),
};

/** A source is a string or a table's `source`. One that pi fetches has no folder. */
function copiesInPi(config: ConfigFile): { keys: (string | number)[]; folder?: string }[] {
  return config.list(["packages"]).flatMap((entry, index) => {
    const keys = ["packages", index, ...(typeof entry === "string" ? [] : ["source"])];
    const source = valueAt(config.value, keys);
    if (typeof source !== "string") return [];
    if (/^[a-z]{2,}[:@]/.test(source)) return /(^npm:|\/)sightline(\.git)?([@#].*)?$/.test(source) ? [{ keys }] : [];
    const folder = path.resolve(path.dirname(config.path), source.replace(/^~(?=[/\\])/, os.homedir()));
    const manifest = path.join(folder, "package.json");
    const isCopy = existsSync(manifest)
      ? /"name"\s*:\s*"sightline"/.test(readFileSync(manifest, "utf8"))
      : path.basename(folder) === NAME;
    return isCopy ? [{ keys, folder }] : [];
  });
}
