// Detects whether a move would create a circular import at load time.

import { covers } from "../../model/lines.js";
import type { SourceFile } from "../../workspace/source-file.js";
import type { PlannedFile } from "../plan.js";
import { type Context, type Family, ModuleFile } from "./module-file.js";

/** Resolves a specifier whose target is not on disk yet. */
export type NewTarget = (file: SourceFile, specifier: string) => string | undefined;

/** An import cycle through `start`, as a list of paths, with the planned files applied. */
export async function cycleThrough(
  context: Context,
  family: Family,
  start: string,
  files: readonly PlannedFile[] = [],
  newTarget: NewTarget = () => undefined,
): Promise<string[] | undefined> {
  const routes = new Map<string, string[]>([[start, []]]);
  for (const [absolute, route] of routes) {
    const read = context.call.snapshot.tryRead(absolute);
    const file = files.find(({ after }) => after.absolute === absolute)?.after ?? (read.ok ? read.value : undefined);
    if (!file || !context.call.engine.languages.of(file)) continue;
    const module = await ModuleFile.of(context, family, file);
    const functions = module.outline.units.filter(({ fn }) => fn !== undefined);
    const eager = module.statements.filter(
      (each) =>
        !module.guardOf(each) &&
        !functions.some((unit) => covers(unit, each)) &&
        (each.bindings.length === 0 || each.bindings.some(({ isType }) => !isType)),
    );
    const targets = eager.flatMap((each) =>
      (each.bindings.length > 0 ? each.bindings : [undefined]).map(
        (binding) => newTarget(file, each.module) ?? module.targetOf(each, binding),
      ),
    );
    if (targets.includes(start)) return [...route, file.path];
    for (const target of targets) if (target && !routes.has(target)) routes.set(target, [...route, file.path]);
  }
  return undefined;
}
