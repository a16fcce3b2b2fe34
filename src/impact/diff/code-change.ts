// A change to the working tree, as changed units.
import type { ChangedFile } from "../../change/git/renames.js";
import type { Project } from "../project.js";
import { diffOf, type FileDiff, type UnitChange, withRenames } from "./changed-units.js";
import { Version } from "./version.js";

export interface DiffedFile {
  file: ChangedFile;
  /** Absent for what is no code, and for code that cannot be compared. */
  diff?: FileDiff;
  /** Why the code cannot be compared. */
  problem?: string;
}

export interface CodeChange {
  files: DiffedFile[];
  units: UnitChange[];
}

export async function codeChangeOf(project: Project, changed: readonly ChangedFile[]): Promise<CodeChange> {
  const files: DiffedFile[] = [];
  for (const file of changed) files.push(project.isCode(file.path) ? await diffed(project, file) : { file });
  return { files, units: withRenames(files.flatMap(({ diff }) => diff?.units ?? [])) };
}

async function diffed({ index: { call, view } }: Project, file: ChangedFile): Promise<DiffedFile> {
  const { status, before, after } = file;
  if ((status !== "added" && !before) || (status !== "removed" && !after)) return { file, problem: "cannot be read" };
  if (after && view.roles.generatedKind(after)) return { file, problem: "is generated" };
  const [old, now] = await Promise.all([before && Version.of(call, before), after && Version.of(call, after)]);
  if (old?.ok === false || now?.ok === false) return { file, problem: "was not parsed" };
  // After a parse error, a definition that is missing from the outline may still exist.
  const errorsIn = (version?: Version) => version?.facts.errors.length ?? 0;
  if (old && errorsIn(now?.value) > errorsIn(old.value)) return { file, problem: "does not parse" };
  return { file, diff: diffOf(old?.value, now?.value) };
}
