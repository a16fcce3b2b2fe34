import { constants, readdirSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import spawn from "cross-spawn";
import { packagePath } from "../../workspace/package.js";
import { findProgram, isAccessible } from "../../workspace/programs.js";
import type { Launch, ServerEnvironment } from "../launch.js";

export interface Prepared {
  launch: Launch;
  /** The folders that packages are installed into. */
  packageFolders?: string[];
}

const PROBE_MS = 10_000;

export const withEnv = (launch: Launch, env: NodeJS.ProcessEnv): Launch => ({
  ...launch,
  env: { ...launch.env, ...env },
});

/**
 * Runs a toolchain program and returns its output lines. Without trust it runs outside the project, so that no project
 * file can tell a version manager what to start.
 */
export function runProbe(
  { env, trusted, root }: ServerEnvironment,
  names: readonly string[],
  args: string[],
): string[] {
  const [program] = names.flatMap((name) => findProgram(name, env.PATH?.split(path.delimiter) ?? []) ?? []);
  if (!program) return [];
  const cwd = trusted ? root : packagePath("servers");
  const { status, stdout } = spawn.sync(program, args, {
    cwd,
    env,
    encoding: "utf8",
    timeout: PROBE_MS,
    windowsHide: true,
  });
  return status === 0 ? stdout.trim().split(/\r?\n/) : [];
}

const isReadable = (file: string) => isAccessible(file, constants.R_OK);

export const namesIn = (folder: string): string[] =>
  isReadable(folder) && statSync(folder).isDirectory() ? readdirSync(folder) : [];

export const textOf = (file: string): string =>
  isReadable(file) && statSync(file).isFile() ? readFileSync(file, "utf8") : "";
