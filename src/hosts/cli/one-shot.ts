import { existsSync, realpathSync } from "node:fs";
import path from "node:path";
import type { Command } from "commander";
import type { Engine } from "../../engine/engine.js";
import type { Reply } from "../../tools/registry.js";
import { isWithin } from "../../workspace/fence.js";
import { Engines } from "../engines.js";
import { absolutePathIn, namedRoots, projectAround, rootsFromSettings } from "../roots.js";
import { rootFlagsOf } from "./options.js";
import { ProgressLine } from "./output.js";
import { releasing } from "./signals.js";

/** What a command works with until it ends. */
export interface OneShot {
  engine: Engine;
  call(tool: string, args: unknown): Promise<Reply>;
  /** A path as typed: from the working directory if it exists there inside the workspace, else from the root. */
  typedPath(given: string): string;
}

/** Runs `work` on the command's workspace and leaves no process behind. An absolute path in `args` may choose it. */
export async function runOneShot<T>(command: Command, args: unknown, work: (shot: OneShot) => Promise<T>): Promise<T> {
  const roots = namedRoots(rootFlagsOf(command)) ?? discoveredRoots(absolutePathIn(args));
  const engines = new Engines();
  const engine = engines.engineFor(roots);
  const progress = new ProgressLine();
  const call = (tool: string, toolArgs: unknown) =>
    engines
      .call(roots, tool, toolArgs, { oneShot: true, onProgress: (step) => progress.show(step) })
      .finally(() => progress.clear());
  const typedPath = (given: string) =>
    existsSync(given) && engine.workspace.fence.contains(realpathSync.native(given)) ? path.resolve(given) : given;
  return releasing(
    () => engines.dispose(),
    () => work({ engine, call, typedPath }),
  );
}

function discoveredRoots(absolute: string | undefined): string[] {
  const here = projectAround(process.cwd());
  const elsewhere = absolute !== undefined && !(here && isWithin(here, absolute));
  const root = (elsewhere ? projectAround(absolute) : undefined) ?? here;
  return root ? [root] : rootsFromSettings(absolute ?? process.cwd());
}
