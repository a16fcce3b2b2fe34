// What the languages' ways of updating imports have to work with.

import path from "node:path";
import type { Call } from "../../engine/call.js";
import type { ModuleResolver } from "../../resolve/modules/modules.js";
import type { SourceFile } from "../../workspace/source-file.js";
import type { Splice } from "../plan.js";

/** Paths are absolute. */
export interface Relocation {
  call: Call;
  /** Resolves as of before the move. */
  modules: ModuleResolver;
  moved(absolute: string): string;
}

/** The edits that keep one file's imports leading where they did. */
export type ImportUpdate = (relocation: Relocation, file: SourceFile) => Promise<Splice[]>;

/** The file that a specifier in `file` leads to, as an absolute path. */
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
