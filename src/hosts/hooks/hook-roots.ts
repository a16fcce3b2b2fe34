import { worktreeAround } from "../../workspace/worktree.js";
import { rootsAt } from "../roots.js";
import type { Place } from "./event.js";

/** A file in a worktree is judged among the files of that worktree. */
export function rootsOf({ cwd, file, roots }: Place): [string, ...string[]] {
  const [first = cwd, ...others] = rootsAt(cwd, roots) ?? [];
  return [worktreeAround(file, first) ?? first, ...others];
}
