// Go imports folders, so only moving a folder changes an import.
import path from "node:path";
import { foldersAbove, isFile } from "../../resolve/modules/strategy.js";
import { nodesOfType } from "../nodes.js";
import type { Splice } from "../plan.js";
import { type ImportUpdate, resolved } from "./relocation.js";

export const updateGoImports: ImportUpdate = async (relocation, file) => {
  const { call, moved } = relocation;
  const specs = await nodesOfType(call, file, /^import_spec$/);
  return specs.flatMap(({ start, end }): Splice[] => {
    const specifier = /["`](.*)["`]$/.exec(file.text.slice(start, end))?.[1] ?? "";
    const target = resolved(relocation, file, specifier);
    if (!target) return [];
    const top =
      foldersAbove(target, call.engine.workspace.root).find((each) => isFile(path.join(each, "go.mod"))) ?? "";
    const [old, now] = [
      path.relative(top, path.dirname(target)),
      path.relative(moved(top), path.dirname(moved(target))),
    ];
    const text = path.posix.join(specifier, path.relative(old, now).replaceAll(path.sep, "/"));
    return old === now ? [] : [{ start: end - 1 - specifier.length, end: end - 1, text }];
  });
};
