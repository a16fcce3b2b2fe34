import { SightlineError } from "../model/errors.js";
import { runProgram } from "../search/program.js";
import { findProgram, searchPath } from "../workspace/programs.js";
import type { Workspace } from "../workspace/workspace.js";

const COMMITS = 1_000;
const LONGEST_WAIT_MS = 1_500;
const KEPT_MS = 600_000;

/** How often git shows each file changing. It only tips a ranking, so without git all files are alike. */
export class History {
  private latest?: { at: number; changes: Promise<Map<string, number>> };

  constructor(private readonly workspace: Workspace) {}

  changes(): Promise<ReadonlyMap<string, number>> {
    if (!this.latest || Date.now() - this.latest.at > KEPT_MS) this.latest = { at: Date.now(), changes: this.read() };
    return this.latest.changes;
  }

  private async read(): Promise<Map<string, number>> {
    const changes = new Map<string, number>();
    const git = findProgram("git", searchPath(this.workspace));
    if (git === undefined) return changes;
    const signal = AbortSignal.timeout(LONGEST_WAIT_MS);
    // A repository's own settings must start no program and no fetch.
    const quiet = ["--no-show-signature", "--no-ext-diff", "--no-textconv", "--no-renames", "--no-merges"];
    const env = { ...process.env, GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "none" };
    try {
      await runProgram(git, ["log", `-${COMMITS}`, "-z", "--format=", "--name-only", "--relative", ...quiet], {
        cwd: this.workspace.root,
        env,
        signal,
        separator: 0,
        onRecord: (record) => changes.set(record.toString(), (changes.get(record.toString()) ?? 0) + 1),
        onErrorLine: () => {},
      });
    } catch (error) {
      if (!(error instanceof SightlineError) && !signal.aborted) throw error;
    }
    return changes;
  }
}
