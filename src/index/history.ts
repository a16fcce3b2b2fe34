import { SightlineError } from "../model/errors.js";
import { Git } from "../search/git.js";
import type { Workspace } from "../workspace/workspace.js";

const COMMITS = 1_000;
const LONGEST_WAIT_MS = 1_500;
const KEPT_MS = 600_000;

/** How often each file changed in git. It is a small ranking signal, so without git all files count the same. */
export class History {
  private latest?: { at: number; changes: Promise<Map<string, number>> };

  constructor(private readonly workspace: Workspace) {}

  changes(): Promise<ReadonlyMap<string, number>> {
    if (!this.latest || Date.now() - this.latest.at > KEPT_MS) this.latest = { at: Date.now(), changes: this.read() };
    return this.latest.changes;
  }

  private async read(): Promise<Map<string, number>> {
    const changes = new Map<string, number>();
    const signal = AbortSignal.timeout(LONGEST_WAIT_MS);
    const git = Git.at(this.workspace, this.workspace.root, signal);
    // A repository's own settings must start no program.
    const quiet = ["--no-show-signature", "--no-ext-diff", "--no-textconv", "--no-renames", "--no-merges"];
    try {
      await git?.run(["log", `-${COMMITS}`, "-z", "--format=", "--name-only", "--relative", ...quiet], {
        onRecord: (record) => changes.set(record.toString(), (changes.get(record.toString()) ?? 0) + 1),
      });
    } catch (error) {
      if (!(error instanceof SightlineError) && !signal.aborted) throw error;
    }
    return changes;
  }
}
