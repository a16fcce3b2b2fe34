// The roots and settings of a hook's event. This loads the settings' schema, so a hook imports it only when it must.
import { keepsReads } from "../../guard/ledger/keeps-reads.js";
import { worktreeAround } from "../../workspace/worktree.js";
import { rootsAt } from "../roots.js";
import type { Place } from "./event.js";

/** A file in a worktree is judged among the files of that worktree. */
export function rootsOf({ cwd, file, roots }: Place): [string, ...string[]] {
  const [first = cwd, ...others] = rootsAt(cwd, roots) ?? [];
  return [worktreeAround(file, first) ?? first, ...others];
}

export const keepsReadsAt = (place: Place): boolean => keepsReads(rootsOf(place)[0]);
