// Imports into the destination the names that a moved declaration uses, and removes imports that become unused.
import path from "node:path";
import { append } from "../../model/collections.js";
import { findFiles } from "../../search/ripgrep.js";
import { type DeclarationMove, isTypeOnly } from "./declaration-move.js";
import { isExported } from "./exports.js";
import { familyOf, ModuleFile } from "./module-file.js";
import { printPython } from "./python-imports.js";
import { modulePathOf, PACKAGE_FILE } from "./python-names.js";

/**
 * Returns the names that the source must now export. `relocated` is the source with its specifiers rewritten for the
 * destination.
 */
export function importNeeds(move: DeclarationMove, needed: readonly string[], relocated: ModuleFile): string[] {
  const { source, destination } = move;
  const hasJsx = move.sites.some((site) => /<\/|\/>/.test(site.textOf(site.body)));
  const implied = source.statements.flatMap(({ module, bindings }) =>
    bindings.filter(({ local }) => module === "__future__" || (local === "React" && hasJsx)).map(({ local }) => local),
  );
  const names = new Set([...needed, ...implied]);
  const guarded = new Map<string, string[]>();
  const toExport: string[] = [];
  for (const name of names) {
    if (isAlreadyAvailable(move, name)) continue;
    if (!source.importOf(name)) {
      if (
        source.family === "node" &&
        !source.declarationsOf(name).some(({ signature = "" }) => !/^export\s+default\b/.test(signature))
      ) {
        throw move.refusal(`it uses ${name}, which cannot be imported by that name`);
      }
      if (!isExported(source, name)) toExport.push(name);
      destination.imports.add(move.importOf(name, destination));
    }
    for (const { statement, binding } of relocated.importsOf(name)) {
      const copy = { ...statement, indent: "", bindings: [binding] };
      const guard = relocated.guardOf(statement);
      if (!guard) destination.imports.add(copy);
      else {
        append(guarded, guard, statement.indent + printPython(copy));
        names.add(/^if (\w+)/.exec(guard)?.[1] ?? "");
      }
    }
  }
  for (const [guard, lines] of guarded) destination.imports.addBlock([guard, ...lines].join("\n"));
  return toExport;
}

/** Whether the destination already has this name for the same thing. Throws if it is for something else. */
function isAlreadyAvailable(move: DeclarationMove, name: string): boolean {
  const { source, destination } = move;
  if (!destination.binds(name)) return false;
  const [ours, theirs] = [source, destination].map((module) => {
    const found = module.importOf(name);
    if (!found)
      return { origin: `${name} ${module.file.absolute}`, isForTypes: isTypeOnly(module.declarationsOf(name)) };
    const { statement, binding } = found;
    const origin = `${binding.name} ${module.targetOf(statement, binding) ?? statement.module}`;
    return { origin, isForTypes: Boolean(binding.isType || module.guardOf(statement)), found };
  });
  if (ours?.origin !== theirs?.origin)
    throw move.refusal(`it uses ${name}, which means something else there`, "Rename one of them first.");
  if (!theirs?.found || !theirs.isForTypes || ours?.isForTypes) return true;
  if (theirs.found.binding.isType) destination.imports.remove(theirs.found.statement, theirs.found.binding);
  return false;
}

export async function dropImports(move: DeclarationMove, unused: readonly string[]): Promise<void> {
  const { source } = move;
  const isReexported = source.family === "python" ? await reexportedByPython(move) : (name: string) => name === "React";
  for (const { statement, binding } of unused
    .filter((name) => !isReexported(name))
    .flatMap((name) => source.importsOf(name))) {
    // Keep nested imports, since their `if` needs a body.
    if (statement.indent === "") source.imports.remove(statement, binding);
  }
}

/** Python modules re-export all that they import, so this tests whether another file imports a name from the source. */
async function reexportedByPython({ context, source }: DeclarationMove): Promise<(name: string) => boolean> {
  const { call } = context;
  const { absolute } = source.file;
  if (path.basename(absolute) === PACKAGE_FILE) return () => true;
  const stem = path.basename(modulePathOf(absolute));
  const accept = (file: string) => familyOf(call, file) === "python";
  const { files } = await findFiles(call.engine.workspace, {
    pattern: stem,
    wholeWord: true,
    accept,
    signal: call.signal,
  });
  const users = await Promise.all(files.map((file) => ModuleFile.of(context, "python", call.snapshot.read(file.path))));
  const takes = (user: ModuleFile, name: string) =>
    user.file.text.includes(`${stem}.${name}`) ||
    user.statements.some(
      (each) =>
        user.targetOf(each) === absolute && (each.isWildcard || each.bindings.some((binding) => binding.name === name)),
    );
  return (name) => users.some((user) => takes(user, name));
}
