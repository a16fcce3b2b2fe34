// Runs git so that a repository's own settings start no program and no fetch.
import path from "node:path";
import { findProgram, searchPath } from "../workspace/programs.js";
import type { Workspace } from "../workspace/workspace.js";
import { type Run, runProgram } from "./program.js";

const NUL = 0;
const SAFE_OPTIONS = ["-c", "core.fsmonitor=", "-c", "core.hooksPath=/dev/null"];
/** Git hooks set these variables. They are removed, so that the folder alone chooses the repository. */
const REPOSITORY_VARIABLE = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|OBJECT_DIRECTORY|\w+_PATHSPECS)$/;

export interface GitRun extends Partial<Pick<Run, "input" | "separator" | "onRecord">> {
  /** These override the repository's. */
  settings?: Record<string, string>;
}

export interface GitOutput {
  code: number;
  /** The output, split at NUL or the run's `separator`. Empty if `onRecord` is given. */
  records: string[];
  errors: string[];
}

export class Git {
  private constructor(
    private readonly program: string,
    private readonly folder: string,
    private readonly signal?: AbortSignal,
  ) {}

  /** Undefined where git is not installed. */
  static at(workspace: Workspace, folder: string, signal?: AbortSignal): Git | undefined {
    const program = findProgram("git", searchPath(workspace));
    return program === undefined ? undefined : new Git(program, folder, signal);
  }

  async run(args: readonly string[], { settings = {}, ...run }: GitRun = {}): Promise<GitOutput> {
    const [records, errors]: [string[], string[]] = [[], []];
    const code = await runProgram(this.program, [...SAFE_OPTIONS, "-C", this.folder, ...args], {
      cwd: path.dirname(this.program),
      env: environmentWith(settings),
      signal: this.signal,
      separator: NUL,
      onRecord: (record) => records.push(record.toString()),
      onErrorLine: (line) => errors.push(line),
      ...run,
    });
    return { code, records, errors };
  }
}

/** Settings go in the environment, since `-c` cannot take a name that contains an equals sign. */
function environmentWith(settings: Record<string, string>): NodeJS.ProcessEnv {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !REPOSITORY_VARIABLE.test(name)));
  let count = Number(env.GIT_CONFIG_COUNT) || 0;
  for (const [key, value] of Object.entries(settings)) {
    env[`GIT_CONFIG_KEY_${count}`] = key;
    env[`GIT_CONFIG_VALUE_${count++}`] = value;
  }
  const offline = { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "none" };
  return { ...env, ...offline, GIT_CONFIG_COUNT: `${count}`, GIT_OPTIONAL_LOCKS: "0", LC_ALL: "C" };
}
