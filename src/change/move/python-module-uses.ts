// Rewrites `module.name` to a direct import from the new file, so that the old module need not re-export it.
import { covers } from "../../model/lines.js";
import { columnsOf } from "../../model/names.js";
import type { Splice } from "../plan.js";
import type { DeclarationMove } from "./declaration-move.js";
import { freeNames } from "./free-names.js";
import type { Importers } from "./importers.js";
import { ModuleFile } from "./module-file.js";
import { pythonSpecifier } from "./python-imports.js";
import { modulePathOf, submoduleOf } from "./python-names.js";
import { resolved } from "./relocation.js";
import { type ImportStatement, WHOLE_MODULE } from "./statements.js";

const LONGEST_CHAIN = 300;
const ASSIGNMENT = /^\s*[-+*/|&]?=(?!=)/;

interface Use {
  splice: Splice;
  statement: ImportStatement;
  specifier: string;
}

/** Rewrites all indirect importers or none. Variables are skipped, since their module may reassign them. */
export async function importDirectly(move: DeclarationMove, importers: Importers): Promise<void> {
  const { context, name, source, destination } = move;
  if (move.units.some(({ role }) => role === "value")) return;
  const found = new Map<ModuleFile, Use[]>();
  for (const path of importers.indirect) {
    const file = context.call.snapshot.tryRead(path);
    if (!file.ok || path === destination.file.path) return;
    const importer = await ModuleFile.of(context, "python", file.value);
    const uses = await usesIn(importer, move);
    // Any other match may be a local of that name, or a string that names the member.
    if (uses.length !== columnsOf(name, file.value.text).length) return;
    found.set(importer, uses);
  }
  for (const [importer, uses] of found) {
    for (const { statement, specifier } of uses.slice(0, 1)) {
      const [old, to] = [modulePathOf(source.file.absolute), modulePathOf(destination.file.absolute)];
      const module = pythonSpecifier(specifier, old, importer.file.absolute, to);
      importer.imports.add({ ...statement, module, bindings: [{ name, local: name }] }, statement);
      importers.redirected.set(importer, new Set([module]));
    }
    importers.rewritten.set(
      importer,
      uses.map(({ splice }) => splice),
    );
  }
  importers.indirect.length = 0;
}

async function usesIn(importer: ModuleFile, { context, name, source }: DeclarationMove): Promise<Use[]> {
  const { file, statements } = importer;
  const heads = await freeNames(context.call, importer.outline, "python");
  return heads.flatMap((head): Use[] => {
    const { statement, binding } = importer.importOf(head.name) ?? {};
    if (!statement || !binding || statement.indent || statements.some((each) => covers(each, head))) return [];
    const ahead = file.text.slice(head.start, head.start + LONGEST_CHAIN);
    const steps = /^[\p{L}\p{N}_.]*/u.exec(ahead)?.[0].split(".") ?? [];
    const prefix = steps.slice(0, Math.max(0, steps.indexOf(name)));
    const length = prefix.join(".").length + 1;
    if (prefix.length === 0 || ASSIGNMENT.test(ahead.slice(length + name.length))) return [];
    const whole = binding.isAliased ? statement.module : head.name;
    const start = binding.name === WHOLE_MODULE ? whole : submoduleOf(statement.module, binding.name);
    const specifier = [start, ...prefix.slice(1)].join(".");
    if (resolved(context, file, specifier) !== source.file.absolute) return [];
    return [{ splice: { start: head.start, end: head.start + length, text: "" }, statement, specifier }];
  });
}
