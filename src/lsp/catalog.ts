import { readdirSync } from "node:fs";
import path from "node:path";
import { SightlineError } from "../model/errors.js";
import { wildcardPattern } from "../model/text.js";
import { packageJson, packagePath } from "../workspace/package.js";
import type { ServerSettings } from "../workspace/server-schema.js";
import { userSettingsFile } from "../workspace/settings.js";
import type { Snapshot } from "../workspace/snapshot.js";
import type { Workspace } from "../workspace/workspace.js";

export interface ServerDescription extends ServerSettings {
  id: string;
  files: Record<string, string>;
  programFolders?: string[];
  /** The user gave its command, so a missing program is reported instead of falling back to another server. */
  hasOwnCommand?: boolean;
}

/** The built-in servers merged with the user's settings, for a trusted or an untrusted project. */
export function loadCatalog({ settings }: Workspace, trusted: boolean): ServerDescription[] {
  const builtIn = new Map<string, ServerSettings>();
  const own = new Map(Object.entries(settings.servers ?? {}));
  for (const name of readdirSync(packagePath("servers")).sort()) {
    const id = path.basename(name, ".json");
    const server = packageJson<ServerSettings>("servers", name);
    const isSafe = server.safeWithoutTrust ?? own.get(id)?.safeWithoutTrust;
    builtIn.set(id, {
      ...server,
      needsTrust: isSafe ? undefined : (server.needsTrust ?? "may run the project's code"),
    });
  }
  const withTrust = (server: ServerSettings = {}) =>
    trusted ? { ...server, ...server.trusted, untrustedLimit: undefined } : server;
  return [...new Set([...own.keys(), ...builtIn.keys()])].flatMap((id) => {
    const { files, ...server } = { ...withTrust(builtIn.get(id)), ...withTrust(own.get(id)) };
    if (server.enabled === false) return [];
    if (!files || !(server.command?.length || server.socket)) {
      const problem = `${userSettingsFile()}: servers.${id} is not a built-in server`;
      throw new SightlineError("bad-settings", problem, 'Give it "files", and a "command" or a "socket".');
    }
    return [
      {
        ...server,
        id,
        files,
        enabled: server.enabled || !builtIn.has(id),
        hasOwnCommand: own.get(id)?.command !== undefined,
      },
    ];
  });
}

/** The LSP language id for a file, if the server handles it. */
export function languageIdOf({ files }: ServerDescription, file: string): string | undefined {
  const name = path.basename(file);
  const key = [name, path.extname(name), path.extname(name).toLowerCase()].find((each) => Object.hasOwn(files, each));
  return key === undefined ? undefined : files[key];
}

/** Whether a change to the file can change the server's answers. */
export function affectsServer(server: ServerDescription, file: string): boolean {
  const name = path.basename(file);
  return Boolean(
    languageIdOf(server, file) || server.rootMarkers?.some((marker) => wildcardPattern(marker).test(name)),
  );
}

/** Whether the code of `user` could refer to a symbol of `file`. */
export function canUse(catalog: readonly ServerDescription[], user: string, file: string): boolean {
  const takesUser = (server: ServerDescription) =>
    languageIdOf(server, user) || server.usedFrom?.includes(path.extname(user));
  return (
    path.extname(user) === path.extname(file) ||
    catalog.some((server) => languageIdOf(server, file) && takesUser(server))
  );
}

/** A file extension for a language, which may be given as an id or as an extension. */
export function extensionFor(catalog: readonly ServerDescription[], language: string): string | undefined {
  const wanted = language.toLowerCase().replace(/^\./, "");
  const endings = catalog.flatMap(({ files }) => Object.entries(files)).filter(([key]) => key.startsWith("."));
  return (endings.find(([key]) => key === `.${wanted}`) ?? endings.find(([, id]) => id === wanted))?.[0];
}

/** The servers for a file, best first: those that the user enabled, then those that the project's manifest asks for. */
export function serversFor(
  catalog: readonly ServerDescription[],
  file: string,
  snapshot: Snapshot,
): ServerDescription[] {
  const isWantedByProject = ({ onlyWhere }: ServerDescription) => {
    const manifest = onlyWhere && snapshot.tryRead(onlyWhere.file);
    return onlyWhere && manifest?.ok && new RegExp(onlyWhere.matches).test(manifest.value.text);
  };
  const candidates = catalog.filter((server) => languageIdOf(server, file));
  const anywhere = candidates.filter(({ onlyWhere }) => !onlyWhere || onlyWhere.except?.includes(path.extname(file)));
  const ranks = [
    candidates.filter((each) => each.enabled),
    // A server that also handles a framework's files (such as .vue) finds more references.
    candidates.filter((each) => each.onlyWhere?.except && isWantedByProject(each)),
    candidates.filter(isWantedByProject),
    anywhere.filter((each) => !each.fallback),
    anywhere.some((each) => each.hasOwnCommand && !each.fallback) ? [] : anywhere,
  ];
  return [...new Set(ranks.flat())];
}
