// Checks that a project has what its server needs, such as installed dependencies. No check runs project code.
import path from "node:path";
import { remember } from "../../model/collections.js";
import type { Snapshot } from "../../workspace/snapshot.js";
import type { Workspace } from "../../workspace/workspace.js";
import type { ServerDescription } from "../catalog.js";
import { environmentOf, rootFor } from "../launch.js";
import { type Check, CheckContext, type ProjectProblem } from "./check.js";
import { compileCommands, goModules, javaBuild, pub, rustSource } from "./compiled.js";
import { nodeModules, tsconfig } from "./node.js";
import { composer } from "./php.js";
import { pythonPackages } from "./python.js";

const CHECKS: Record<NonNullable<ServerDescription["checks"]>[number], Check> = {
  "compile-commands": compileCommands,
  composer,
  "go-modules": goModules,
  "java-build": javaBuild,
  "node-modules": nodeModules,
  pub,
  "python-packages": pythonPackages,
  "rust-src": rustSource,
  tsconfig,
};

export interface FoundProblem extends ProjectProblem {
  check: string;
}

/** Runs the project checks for one call, once per folder. */
export class ProjectChecks {
  private readonly byFolder = new Map<string, Promise<FoundProblem[]>>();
  private readonly known = new Map<string, unknown>();

  constructor(
    private readonly workspace: Workspace,
    private readonly snapshot: Snapshot,
  ) {}

  around(server: ServerDescription, absolute: string): Promise<FoundProblem[]> {
    const { workspace, snapshot, known } = this;
    const folder = path.dirname(absolute);
    return remember(this.byFolder, `${server.id}\0${folder}`, async () => {
      const environment = environmentOf(server, rootFor(server, absolute, workspace), workspace);
      const context = new CheckContext(folder, environment, workspace, snapshot, known);
      const found = (server.checks ?? []).map(async (check) =>
        (await CHECKS[check](context)).map((each) => ({ ...each, check })),
      );
      return (await Promise.all(found)).flat();
    });
  }
}

/** The most frequent of one check's problems, with a count of the others. */
export function summarise(problems: readonly ProjectProblem[]): string {
  const counts = new Map<string, number>();
  for (const { text } of problems) counts.set(text, (counts.get(text) ?? 0) + 1);
  const [[text] = [""]] = [...counts].sort(([, a], [, b]) => b - a);
  return counts.size > 1 ? `${text} (and ${counts.size - 1} more like it)` : text;
}
