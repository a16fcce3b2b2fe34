// Git worktrees: further checkouts of a project, each a root of its own. A hook loads this, so it imports no package.
import { fs, path } from "./builtins.js";

/** The worktree of the checkout at `root` that holds a path, if there is one. */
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

/** The root that the host put in the environment. It stays at the main checkout when the work moves to a worktree. */
export function rootFromHost(folder: string): string | undefined {
  const root = process.env.CLAUDE_PROJECT_DIR && path.resolve(process.env.CLAUDE_PROJECT_DIR);
  return root ? (worktreeAround(folder, root) ?? root) : undefined;
}
