// Types that the import updaters of all languages share.

import path from "node:path";
import type { Call } from "../../engine/call.js";
import type { ModuleResolver } from "../../resolve/modules/modules.js";
import type { SourceFile } from "../../workspace/source-file.js";
import type { Splice } from "../plan.js";

/** Paths are absolute. */
export interface Relocation {
  call: Call;
  /** Resolves imports as they were before the move. */
  modules: ModuleResolver;
  moved(absolute: string): string;
}

/** Returns the edits that keep one file's imports pointing at the same code. */
export type ImportUpdate = (relocation: Relocation, file: SourceFile) => Promise<Splice[]>;

/** The absolute path that a specifier in `file` resolves to. */
export function resolved(
  { call, modules }: Pick<Relocation, "call" | "modules">,
  file: SourceFile,
  specifier: string,
  as?: string,
): string | undefined {
  const { languages, workspace } = call.engine;
  const language = as === undefined ? languages.of(file) : languages.named(as);
  const [target] = language ? modules.resolve(language, file.path, specifier) : [];
  return target && path.resolve(workspace.root, target);
}
