import { existsSync, realpathSync } from "node:fs";
import path from "node:path";
import type { Command } from "commander";
import { itemAt } from "../../model/collections.js";
import type { Reply } from "../../tools/registry.js";
import { realRoot } from "../../workspace/root.js";
import { isWithin } from "../../workspace/within.js";
import { Backend } from "../backend.js";
import { absolutePathIn, namedRoots, projectAround } from "../roots.js";
import { rootFlagsOf, usesDaemon } from "./options.js";
import { ProgressLine } from "./output.js";
import { releasing } from "./signals.js";

/** What a command works with until it ends. */
export interface OneShot {
  /** The real path from which relative ones start. */
  root: string;
  roots: string[];
  call(tool: string, args: unknown): Promise<Reply>;
  /** A path as typed: from the working directory if it exists there inside the workspace, else from the root. */
  typedPath(given: string): string;
}

/** Runs `work` on the command's workspace. An absolute path in `args` may choose it. */
export async function withOneShot<T>(command: Command, args: unknown, work: (shot: OneShot) => Promise<T>): Promise<T> {
  const roots = (namedRoots(rootFlagsOf(command)) ?? (await discoveredRoots(absolutePathIn(args)))).map(realRoot);
  const backend = new Backend(usesDaemon(command));
  const progress = new ProgressLine();
  const call = async (tool: string, toolArgs: unknown): Promise<Reply> => {
    const question = { tool, args: toolArgs, oneShot: true };
    const { result, text } = await backend
      .ask(roots, { kind: "call", question }, { onProgress: (step) => progress.show(step) })
      .finally(() => progress.clear());
    return { result, text: () => text };
  };
  const typedPath = (given: string) =>
    existsSync(given) && roots.some((root) => isWithin(root, realpathSync.native(given))) ? path.resolve(given) : given;
  return releasing(
    () => backend.dispose(),
    () => work({ root: itemAt(roots, 0), roots, call, typedPath }),
  );
}

async function discoveredRoots(absolute: string | undefined): Promise<string[]> {
  const here = projectAround(process.cwd());
  const elsewhere = absolute !== undefined && !(here && isWithin(here, absolute));
  const root = (elsewhere ? projectAround(absolute) : undefined) ?? here;
  return root ? [root] : (await import("../settings-roots.js")).rootsFromSettings(absolute ?? process.cwd());
}
