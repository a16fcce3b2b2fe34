// Git worktrees, each of which is a root of its own. Hooks load this file, so it imports no package.
import { fs, path } from "./builtins.js";

/** The worktree of the checkout at `root` that contains `start`, if there is one. */
export function worktreeAround(start: string, root: string): string | undefined {
  for (let folder = start; folder !== root && folder !== path.dirname(folder); folder = path.dirname(folder)) {
    const marker = path.join(folder, ".git");
    if (!fs.existsSync(marker) || !fs.statSync(marker).isFile()) continue;
    const pointer = /^gitdir: (.*)[\\/]\.git[\\/]worktrees[\\/][^\\/]+$/.exec(
      fs.readFileSync(marker, "utf8").trim(),
    )?.[1];
    const main = pointer === undefined ? undefined : path.resolve(folder, pointer);
    if (main && [main, root].every(fs.existsSync) && fs.realpathSync.native(main) === fs.realpathSync.native(root))
      return folder;
  }
  return undefined;
}

/**
 * The root that the host names in the environment. That variable keeps naming the main checkout when the agent moves to
 * a worktree, so the worktree is looked up here.
 */
export function rootFromHost(folder: string): string | undefined {
  const root = process.env.CLAUDE_PROJECT_DIR && path.resolve(process.env.CLAUDE_PROJECT_DIR);
  return root ? (worktreeAround(folder, root) ?? root) : undefined;
}
