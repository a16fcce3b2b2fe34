// The git queries needed to find a change. Paths are relative to the workspace's root.
import { SightlineError } from "../../model/errors.js";
import { Git, type GitRun } from "../../search/git.js";
import { inBatches } from "../../search/program.js";
import type { Workspace } from "../../workspace/workspace.js";

const LINES = { separator: 0x0a };
const NEWLINE = Buffer.from("\n");
const WITHOUT_GIT = "Without git, impact can still be asked about a symbol.";

export interface Base {
  /** Absent in a repository with no commits. */
  commit?: string;
  remarks: string[];
}

export interface TreeEntry {
  /** False for a link or a submodule. */
  isFile: boolean;
  id: string;
  bytes: number;
}

export class Repository {
  private constructor(
    private readonly git: Git,
    private readonly isShallow: boolean,
  ) {}

  static async open(workspace: Workspace, signal: AbortSignal): Promise<Repository> {
    const { root } = workspace;
    const git = Git.at(workspace, root, signal);
    if (!git) throw new SightlineError("unavailable", "git is not on PATH", `Install it. ${WITHOUT_GIT}`);
    const { records, errors } = await git.run(["rev-parse", "--is-inside-work-tree", "--is-shallow-repository"], LINES);
    const [isInside, isShallow] = records.map((record) => record === "true");
    if (isInside) return new Repository(git, isShallow === true);
    const [cause = ""] = errors.filter((line) => !line.includes("not a git repository"));
    const problem = cause ? `git cannot read ${root} (${cause})` : `${root} is not a git repository, nor inside one`;
    throw new SightlineError("unavailable", problem, `There is no change to compare. ${WITHOUT_GIT}`);
  }

  /** The merge base of a revision and HEAD, so that later work on that branch does not count as part of the change. */
  async baseOf(revision: string): Promise<Base> {
    if (/^[-^]|[\0\n]|\.\./.test(revision)) {
      const fix = "Name one commit, branch or tag, such as main or HEAD~3.";
      throw new SightlineError("bad-argument", `${JSON.stringify(revision)} is not a revision`, fix);
    }
    const head = await this.commitOf("HEAD");
    if (revision === "HEAD") return head ? { commit: head, remarks: [] } : this.unborn();
    const commit = await this.commitOf(revision);
    if (!commit) {
      const fix = this.isShallow
        ? "This is a shallow clone: fetch that revision first, or run git fetch --unshallow."
        : head
          ? "Name a commit, branch or tag; a remote's branch is origin/NAME."
          : "The repository has no commits yet.";
      throw new SightlineError("not-found", `Unknown revision ${JSON.stringify(revision)}`, fix);
    }
    const [fork] = head ? (await this.git.run(["merge-base", commit, head], LINES)).records : [];
    if (fork) return { commit: fork, remarks: [] };
    const where = this.isShallow ? " in this shallow clone" : "";
    return { commit, remarks: [`${revision} shares no history with HEAD${where}, so every difference from it counts`] };
  }

  /** Staged, unstaged and untracked paths. Some may turn out to be unchanged. */
  async pathsChangedSince(commit: string | undefined): Promise<string[]> {
    const settings = await this.withoutFilters();
    const staged = commit
      ? ["diff-index", "--cached", "-z", "--name-only", "--relative", "--no-renames", commit, "--"]
      : ["ls-files", "-z", "--cached"];
    const unstaged = ["ls-files", "-z", "--modified", "--others", "--exclude-standard"];
    const lists = await Promise.all([staged, unstaged].map((args) => this.output(args, { settings })));
    // A trailing slash marks another repository.
    return [...new Set(lists.flat())].filter((path) => !path.endsWith("/")).sort();
  }

  untrackedPaths(): Promise<string[]> {
    return this.output(["ls-files", "-z", "--others", "--exclude-standard"]);
  }

  async isRootIgnored(): Promise<boolean> {
    return (await this.git.run(["check-ignore", "--quiet", "."])).code === 0;
  }

  async entriesIn(commit: string, paths: readonly string[]): Promise<Map<string, TreeEntry>> {
    const entries = new Map<string, TreeEntry>();
    for (const batch of inBatches(paths)) {
      const records = await this.output(["--literal-pathspecs", "ls-tree", "-r", "-l", "-z", commit, "--", ...batch]);
      for (const record of records) {
        const [, mode = "", id = "", bytes, path = ""] = /^(\d+) \w+ (\w+) +(\S+)\t(.*)$/s.exec(record) ?? [];
        entries.set(path, { isFile: mode.startsWith("100"), id, bytes: Number(bytes) });
      }
    }
    return entries;
  }

  /** The stored bytes, with no filter applied. */
  async blobs(ids: readonly string[]): Promise<Map<string, Buffer>> {
    const blobs = new Map<string, Buffer>();
    let open: { id: string; left: number; parts: Buffer[] } | undefined;
    const onRecord = (line: Buffer) => {
      if (!open) {
        const [id = "", type, bytes] = line.toString().split(" ");
        if (type === "blob") open = { id, left: Number(bytes) + 1, parts: [] };
        return;
      }
      open.parts.push(line, NEWLINE);
      open.left -= line.length + 1;
      if (open.left > 0) return;
      blobs.set(open.id, Buffer.concat(open.parts).subarray(0, -1));
      open = undefined;
    };
    if (ids.length > 0)
      await this.output(["cat-file", "--batch"], { ...LINES, input: `${ids.join("\n")}\n`, onRecord });
    if (ids.every((id) => blobs.has(id))) return blobs;
    const fix = "Sightline never fetches: run git diff against that revision once, or clone without --filter.";
    throw new SightlineError("unavailable", "This partial clone lacks the earlier text of the changed files", fix);
  }

  private unborn(): Base {
    return { remarks: ["the repository has no commits, so every file is new"] };
  }

  async commitOf(revision: string): Promise<string | undefined> {
    const args = ["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`];
    const { code, records } = await this.git.run(args, LINES);
    return code === 0 ? records.at(-1) : undefined;
  }

  /**
   * Settings that disable filters. git runs them to compare a file with the index, and a project can choose the
   * program.
   */
  private async withoutFilters(): Promise<Record<string, string>> {
    const { records } = await this.git.run(["config", "-z", "--name-only", "--get-regexp", "^filter\\."]);
    return Object.fromEntries(records.map((key) => [key, key.endsWith(".required") ? "false" : ""]));
  }

  private async output(args: readonly string[], run?: GitRun): Promise<string[]> {
    const { code, records, errors } = await this.git.run(args, run);
    if (code === 0) return records;
    const fix = "Check the repository with git status. Sightline never fetches what a partial clone lacks.";
    throw new SightlineError("unavailable", `git failed (${errors.at(-1) ?? `exit code ${code}`})`, fix);
  }
}
