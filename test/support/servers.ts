import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { packageJson, packagePath } from "../../src/workspace/package.js";
import { project, scratchFolder, useUserSettings } from "./project.js";

export const NATIVE_COMMAND = [
  process.execPath,
  packagePath("node_modules/typescript-native/bin/tsc"),
  "--lsp",
  "--stdio",
];

/** The bundled server that starts in a moment, for tests in which any real one will do. */
export function useQuickServer(settings = {}, server = {}) {
  useUserSettings({ ...settings, servers: { "typescript-native": { enabled: true, ...server }, ...settings.servers } });
}

/** How many processes of a server's group live, its children's children included. */
export function livingInGroup(pid) {
  const rows = execFileSync("ps", ["-A", "-o", "pgid=", "-o", "stat="], { encoding: "utf8" }).split("\n");
  return rows
    .map((row) => row.trim().split(/\s+/))
    .filter(([group, state]) => group === `${pid}` && !state.startsWith("Z")).length;
}

/** For expected text that must be the same whichever servers the machine has. */
export function useBundledServersOnly() {
  const outside = readdirSync(packagePath("servers")).filter((name) => packageJson("servers", name).install);
  const absent = outside.map((name) => [path.basename(name, ".json"), { command: ["no-such-server"] }]);
  useUserSettings({ servers: Object.fromEntries(absent) });
}

/** A project whose server notes its process id at each start, after `wait` seconds of silence. */
export function withNotedServer(wait = 0) {
  const log = `${scratchFolder()}/pids`;
  useQuickServer(
    {},
    { command: ["/bin/sh", "-c", `echo $$ >> "$0"; sleep ${wait}; exec "$@"`, log, ...NATIVE_COMMAND] },
  );
  const { root } = project({ "tsconfig.json": "{}", "a.ts": "export function one() {}\n" });
  const started = () => (existsSync(log) ? readFileSync(log, "utf8").trim().split("\n").map(Number) : []);
  return { root, started, living: () => started().filter((pid) => livingInGroup(pid) > 0) };
}
