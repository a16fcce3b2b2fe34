import { existsSync } from "node:fs";
import path from "node:path";
import { remember } from "../../model/collections.js";
import { foldersUpFrom } from "../../workspace/paths.js";
import type { Snapshot } from "../../workspace/snapshot.js";
import type { Workspace } from "../../workspace/workspace.js";
import type { ServerEnvironment } from "../launch.js";

/** Something that a project lacks, and that makes a server's answers wrong. */
export interface ProjectProblem {
  /** The cause, then the fix. */
  text: string;
  /** Matches `RULE MESSAGE` of the diagnostics that this problem causes. */
  explains?: RegExp;
  /** Many projects do without it, so it is reported only if it explains a diagnostic. */
  optional?: boolean;
}

export type Check = (context: CheckContext) => ProjectProblem[] | Promise<ProjectProblem[]>;

const NAMES_SHOWN = 3;

/** What a check can see from one folder of source files. */
export class CheckContext {
  constructor(
    readonly folder: string,
    readonly environment: ServerEnvironment,
    private readonly workspace: Workspace,
    private readonly snapshot: Snapshot,
    private readonly known: Map<string, unknown>,
  ) {}

  /** The files with these names in this folder and its parents within the workspace, nearest first. */
  above(...names: string[]): string[] {
    const folders = foldersUpFrom(this.folder).filter((folder) => this.workspace.fence.contains(folder));
    return folders.flatMap((folder) => names.map((name) => path.join(folder, name))).filter((file) => existsSync(file));
  }

  /** Undefined for a file that may not be read. */
  text(file: string): string | undefined {
    const read = this.snapshot.tryRead(file);
    return read.ok ? read.value.text : undefined;
  }

  shown(file: string): string {
    return this.workspace.fence.display(file);
  }

  /** Caches work across the folders of one call. */
  shared<T>(key: string, work: () => T): T {
    return remember(this.known, key, work) as T;
  }

  /** The usual problem: a manifest names packages that are not there. */
  notInstalled(manifest: string, names: readonly string[], fix: string, explains: RegExp): ProjectProblem[] {
    if (names.length === 0) return [];
    const more = names.length > NAMES_SHOWN ? ` and ${names.length - NAMES_SHOWN} more` : "";
    const listed = names.slice(0, NAMES_SHOWN).join(", ") + more;
    return [{ text: `dependencies of ${this.shown(manifest)} are not installed (${listed}); ${fix}`, explains }];
  }
}

/** The object at a key path in parsed data, or an empty object. */
export const valueIn = (data: unknown, ...keys: string[]): object =>
  keys.reduce<object>((node, key) => Object(Reflect.get(node, key)), Object(data));
