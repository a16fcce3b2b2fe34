import { createHash } from "node:crypto";
import { constants, existsSync, readdirSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import type { Outcome } from "../model/result.js";
import { wildcardPattern } from "../model/text.js";
import { cacheFolder } from "../workspace/folders.js";
import { findProgram, isAccessible, searchPath } from "../workspace/programs.js";
import { howToTrust } from "../workspace/trust.js";
import { isWithin } from "../workspace/within.js";
import type { Workspace } from "../workspace/workspace.js";
import type { ServerDescription } from "./catalog.js";

/** All that is needed to start one server, with its paths filled in. */
export interface Launch {
  server: ServerDescription;
  root: string;
  /**
   * Whether the user trusts its root. If not, it runs in a scratch folder, with the project's folders removed from
   * PATH.
   */
  trusted: boolean;
  /** The workspace root that contains `root`: the folder that the user would have to trust. */
  project: string;
  /** Whether the server may be told about a file. One that runs code must not see files of an untrusted root. */
  admits(absolute: string): boolean;
  /** The program's full path comes first. Empty for a socket. */
  command: string[];
  env: NodeJS.ProcessEnv;
  initializationOptions?: object;
  settings: object;
  /** The folder that `{cache}` stands for, if the server uses it. */
  cache?: string;
}

/** Variables that list the folders from which code is loaded. */
const LOAD_PATHS = /^((DY)?LD_\w+_|NODE_|PYTHON)PATH$/;

export const NEEDS_TRUST = "so it needs trust";

/** The folder and environment in which a server's toolchain runs. Known even if the server is not installed. */
export type ServerEnvironment = Pick<Launch, "root" | "trusted" | "env">;

/** The outermost folder above a file that has a root marker, so that the modules of one build share a server. */
export function rootFor({ rootMarkers = [] }: ServerDescription, absolute: string, workspace: Workspace): string {
  const top = projectOf(absolute, workspace);
  let folder = top;
  for (const name of path.relative(top, absolute).split(path.sep)) {
    if (rootMarkers.some((marker) => holds(folder, marker))) return folder;
    folder = path.join(folder, name);
  }
  return top;
}

function holds(folder: string, marker: string): boolean {
  if (!marker.includes("*")) return existsSync(path.join(folder, marker));
  const pattern = wildcardPattern(marker);
  return isAccessible(folder, constants.R_OK) && readdirSync(folder).some((name) => pattern.test(name));
}

/** Fails, with the fix, for a server that is not installed or may not run here. */
export function planLaunch(described: ServerDescription, root: string, workspace: Workspace): Outcome<Launch> {
  const { id, install, needsTrust, socket, helper } = described;
  const missing = { ok: false, reason: `${id} is not installed${install ? ` (${install})` : ""}` } as const;
  const folders = programFolders(described, root, workspace);
  const helperFolder = helper && !socket ? packageOf(helper, folders) : "";
  if (helperFolder === undefined) return missing;
  const rootHash = createHash("sha1").update(root).digest("hex").slice(0, 12);
  const paths = {
    root,
    helper: helperFolder,
    cache: path.join(cacheFolder(), "servers", `${id}-${rootHash}`),
    cmd: process.platform === "win32" ? ".cmd" : "",
    node: process.versions.bun ? "node" : process.execPath,
  };
  const { command = [], env, initializationOptions, settings = {} } = withPaths(described, paths);
  const cache =
    JSON.stringify(described).includes("{cache}") || described.toolchain === "clang" ? paths.cache : undefined;
  const trusted = workspace.trusts(root);
  const runsCode = trusted && Boolean(needsTrust ?? described.needsTrustWhere ?? described.trusted);
  const admits = (absolute: string) => !runsCode || workspace.trusts(absolute);
  const launch = {
    server: described,
    root,
    trusted,
    project: projectOf(root, workspace),
    admits,
    command: [],
    env: {},
    initializationOptions,
    settings,
    cache,
  };

  const [name = "", ...args] = command;
  const program = socket ? "" : findProgram(name, folders);
  if (program === undefined) return missing;
  const waitsFor = `${NEEDS_TRUST}; ${howToTrust(launch.project)}`;
  if (needsTrust && !trusted) return { ok: false, reason: `${id} ${needsTrust}, ${waitsFor}` };
  const hazard = trusted ? undefined : unsafeFileIn(root, described, workspace);
  if (hazard) return { ok: false, reason: `${hazard} can make ${id} run a program, ${waitsFor}` };
  if (socket) return { ok: true, value: launch };
  const environment = { ...environmentOf(described, root, workspace).env, ...env };
  return { ok: true, value: { ...launch, command: [program, ...args], env: environment } };
}

export function environmentOf(server: ServerDescription, root: string, workspace: Workspace): ServerEnvironment {
  const trusted = workspace.trusts(root);
  const inherited = Object.entries(trusted ? process.env : guardedEnvironment(workspace));
  // Windows spells it `Path`, and a child would get only one of the two.
  const others = inherited.filter(([name]) => process.platform !== "win32" || name.toUpperCase() !== "PATH");
  const PATH = programFolders(server, root, workspace).join(path.delimiter);
  return { root, trusted, env: { ...Object.fromEntries(others), PATH } };
}

/** The workspace root that contains a path. */
const projectOf = (absolute: string, { fence }: Workspace) =>
  fence.roots.find((root) => isWithin(root, absolute)) ?? fence.root;

/** The server's PATH. A host started from the desktop may lack Node on its own, so add it for servers from npm. */
function programFolders(
  { programFolders = [], install }: ServerDescription,
  root: string,
  workspace: Workspace,
): string[] {
  const folders = [...programFolders.map((folder) => path.join(root, folder)), ...searchPath(workspace)];
  const lacksNode = install?.startsWith("npm ") && !findProgram("node", folders);
  return lacksNode ? [...folders, path.dirname(process.execPath)] : folders;
}

/** Finds an npm package from its program, which is a link into the package or (Windows, pnpm) a script near it. */
function packageOf(helper: { program: string; package: string }, folders: readonly string[]): string | undefined {
  const program = findProgram(helper.program, folders);
  const searched = program ? createRequire(realpathSync.native(program)).resolve.paths(helper.package) : [];
  const found = searched?.map((folder) => path.join(folder, helper.package)).find((folder) => existsSync(folder));
  return found && realpathSync.native(found);
}

/** Our environment, with the project's folders removed from the variables that load code. */
function guardedEnvironment(workspace: Workspace): NodeJS.ProcessEnv {
  const lists = Object.keys(process.env).filter((name) => LOAD_PATHS.test(name));
  const cleaned = lists.map((name) => [name, searchPath(workspace, name).join(path.delimiter) || undefined]);
  // Without this, Windows looks for a program in the current folder first.
  return { ...process.env, ...Object.fromEntries(cleaned), NoDefaultCurrentDirectoryInExePath: "1" };
}

/** The first `needsTrustWhere` file in this folder or above it: one that could make the server run a program. */
function unsafeFileIn(folder: string, server: ServerDescription, workspace: Workspace): string | undefined {
  if (!workspace.fence.contains(folder)) return undefined;
  const found = server.needsTrustWhere?.find(({ file, matches }) => {
    if (!existsSync(path.join(folder, file))) return false;
    const read = workspace.snapshot().tryRead(path.join(folder, file));
    return !read.ok || new RegExp(matches).test(read.value.text);
  });
  if (found) return workspace.fence.display(path.join(folder, found.file));
  return folder === path.dirname(folder) ? undefined : unsafeFileIn(path.dirname(folder), server, workspace);
}

function withPaths(server: ServerDescription, paths: Record<string, string>): ServerDescription {
  const fill = (text: string) =>
    text
      .replace(/\{package:([^}]+)\}/g, (_, name) =>
        path.dirname(createRequire(import.meta.url).resolve(`${name}/package.json`)),
      )
      .replace(/\{(root|cache|node|cmd|helper)\}/g, (whole, name) => paths[name] ?? whole);
  return JSON.parse(JSON.stringify(server), (_, value) => (typeof value === "string" ? fill(value) : value));
}
