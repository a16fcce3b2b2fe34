// Updates the importers of a moved declaration.

import { basename } from "node:path";
import { columnsOf } from "../../model/names.js";
import { escapedForRegex } from "../../model/text.js";
import { findFiles } from "../../search/ripgrep.js";
import { refusal, type Splice } from "../plan.js";
import { type DeclarationMove, isTypeOnly } from "./declaration-move.js";
import { isExported } from "./exports.js";
import { familyOf, ModuleFile } from "./module-file.js";
import { modulePathOf } from "./python-names.js";
import { resolved } from "./relocation.js";
import { WHOLE_MODULE } from "./statements.js";

const NAMESPACE_EXPORT = /^\s*export\s*\*\s*as\s+\S+\s+from\s*["']([^"']+)/gm;

export interface Importers {
  /** Each importer, with its new specifiers for the destination. */
  redirected: Map<ModuleFile, Set<string>>;
  /** Edits to an importer's code other than its imports. */
  rewritten: Map<ModuleFile, Splice[]>;
  /** Files that use it through the whole source module, which must therefore keep exporting it. */
  indirect: string[];
}

export async function redirectImporters(move: DeclarationMove): Promise<Importers> {
  const { context, name, source, destination } = move;
  const { call, modules } = context;
  const { family } = source;
  const isComponent = (path: string) => family === "node" && /\.(vue|svelte|astro|mdx)$/.test(path);
  const { files, gaps } = await findFiles(call.engine.workspace, {
    pattern: [escapedForRegex(name), "^\\s*export\\s*\\*"],
    regex: true,
    accept: (path) => familyOf(call, path) === family || isComponent(path),
    signal: call.signal,
  });
  const importers: Importers = {
    redirected: new Map(),
    rewritten: new Map(),
    indirect: gaps.length > 0 ? ["files that cannot be read"] : [],
  };
  for (const { path } of files.filter((each) => each.absolute !== source.file.absolute)) {
    const file = call.snapshot.read(path);
    const language = call.engine.languages.of(file);
    const isNamed = columnsOf(name, file.text).length > 0;
    if (!language) {
      if (isNamed) importers.indirect.push(path);
      continue;
    }
    const importer = path === destination.file.path ? destination : await ModuleFile.of(context, family, file);
    const specifiers = redirect(importer, move);
    if (specifiers.size > 0 && importer !== destination) importers.redirected.set(importer, specifiers);
    const isUnseen = importer.outline.facts?.flow.imports.some((imported) => {
      const target = modules.target(language, path, imported);
      const isRedirected = importer.statements.some(
        (each) =>
          each.start <= imported.at &&
          imported.at < each.end &&
          (target.name ||
            (each.isReexport && each.isWildcard) ||
            (each.isRequire && each.bindings[0]?.name !== WHOLE_MODULE)),
      );
      return target.files.includes(source.file.path) && (target.name ?? name) === name && !isRedirected;
    });
    const isIndirect = (isNamed && isUnseen) || passesThroughNamespace(importer, move);
    if (isIndirect && isExported(source, name)) importers.indirect.push(path);
  }
  return importers;
}

/** A module can be used without being imported: as a member of its Python package, or through `export * as name`. */
function passesThroughNamespace({ file, family }: ModuleFile, { context, name, source }: DeclarationMove): boolean {
  if (family === "python")
    return columnsOf(`${basename(modulePathOf(source.file.absolute))}.${name}`, file.text).length > 0;
  return [...file.text.matchAll(NAMESPACE_EXPORT)].some(
    ([, specifier = ""]) => resolved(context, file, specifier) === source.file.absolute,
  );
}

function redirect(importer: ModuleFile, { name, units, source, destination }: DeclarationMove): Set<string> {
  const specifiers = new Set<string>();
  const to = destination.file.absolute;
  const reexportsAll = (target: string) =>
    importer.statements.some((each) => each.isReexport && each.isWildcard && importer.targetOf(each) === target);
  for (const statement of importer.statements.filter((each) => importer.targetOf(each) === source.file.absolute)) {
    const named = statement.bindings.filter((binding) => binding.name === name);
    for (const binding of named) importer.imports.remove(statement, binding);
    if (importer === destination) {
      const alias = named.find(({ local }) => local !== name)?.local;
      if (alias) throw refusal(`${destination.file.path} imports ${name} as ${alias}`, "Remove that alias first.");
      continue;
    }
    const isReexported = statement.isReexport && statement.isWildcard && isExported(source, name) && !reexportsAll(to);
    const bindings = isReexported ? [{ name, local: name, isType: isTypeOnly(units) }] : named;
    if (bindings.length === 0) continue;
    const module = importer.specifierLike(statement, to);
    importer.imports.add({ ...statement, module, bindings, isWildcard: false }, statement);
    specifiers.add(module);
  }
  return specifiers;
}
