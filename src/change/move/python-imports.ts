// Parses, prints and rewrites Python's import statements.
import path from "node:path";
import type { Call } from "../../engine/call.js";
import { groupBy, itemAt } from "../../model/collections.js";
import { holds } from "../../model/lines.js";
import { syntaxOutline } from "../../outline/outline-of.js";
import { slotOf } from "../../syntax/flow-facts.js";
import type { SourceFile } from "../../workspace/source-file.js";
import { isWithin } from "../../workspace/within.js";
import { indentOf } from "../edit/indent.js";
import { nodesOfType } from "../nodes.js";
import type { Splice } from "../plan.js";
import { absoluteName, modulePathOf, relativeName, searchFolderOf, submoduleOf, topOf } from "./python-names.js";
import { type ImportUpdate, type Relocation, resolved } from "./relocation.js";
import { type Binding, type ImportStatement, listLike, WHOLE_MODULE } from "./statements.js";

/** `import a, b` gives one statement for each module, all with the same span. */
export async function pythonStatements(call: Call, file: SourceFile): Promise<ImportStatement[]> {
  const spans = await nodesOfType(call, file, /^(future_)?import(_from)?_statement$/);
  return spans.flatMap((span): ImportStatement[] => {
    const text = file.text.slice(span.start, span.end);
    const base = { ...span, text, indent: indentOf(file.lines.slice(file.lines.lineAt(span.start))) };
    const code = text.replace(/#.*|\\\n|[()]/g, " ");
    const [, module, list = ""] = /^(?:from\s*([\p{L}\p{N}_.]+?)\s*)?\bimport\b(.*)$/su.exec(code) ?? [];
    const items = list.split(",").flatMap((item) => {
      const [name, alias] = item.trim().split(/\s+as\s+/);
      return name ? [{ name, local: alias ?? name.replace(/\..*/, ""), isAliased: alias !== undefined }] : [];
    });
    if (module === undefined)
      return items.map((item) => ({ ...base, module: item.name, bindings: [{ ...item, name: WHOLE_MODULE }] }));
    const isWildcard = items[0]?.name === "*";
    return [{ ...base, module, isWildcard, bindings: isWildcard ? [] : items }];
  });
}

export function printPython(statement: ImportStatement): string {
  const { module, bindings, isWildcard } = statement;
  const [first] = bindings;
  if (first?.name === WHOLE_MODULE) return `import ${module}${first.isAliased ? ` as ${first.local}` : ""}`;
  const items = bindings.map(({ name, local, isAliased }) =>
    isAliased || name !== local ? `${name} as ${local}` : name,
  );
  return `from ${module} import ${isWildcard ? "*" : listLike(statement, items, "(", ")", items.join(", "))}`;
}

/** A relative import stays relative if both files share a package. `like` is the specifier that resolved to `old`. */
export function pythonSpecifier(like: string, old: string, from: string, to: string, home = topOf(from)): string {
  const isRelative = like.startsWith(".");
  if (isRelative && home.isPackage && isWithin(home.folder, to)) return relativeName(from, to);
  return absoluteName(to, isRelative ? undefined : searchFolderOf(like, old));
}

export const updatePythonImports: ImportUpdate = async (relocation, file) => {
  const statements = await pythonStatements(relocation.call, file);
  const splices = [...groupBy(statements, ({ start }) => start).values()].flatMap((alike): Splice[] => {
    const updated = alike.flatMap((statement) => relocated(relocation, file, statement));
    const { start, end, text, indent, module } = itemAt(alike, 0);
    const printed = updated.map(printPython);
    if (printed.join() === alike.map(printPython).join()) return [];
    const [only, ...others] = updated;
    // If only the module name changes, keep the comments and layout.
    if (only && others.length === 0 && printPython({ ...only, module }) === alike.map(printPython).join()) {
      const at = start + text.indexOf(module, text.startsWith("from") ? "from".length : "import".length);
      return [{ start: at, end: at + module.length, text: only.module }];
    }
    const startsLine = file.lines.startOf(file.lines.lineAt(start)) + indent.length === start;
    return [{ start, end, text: printed.join(startsLine ? `\n${indent}` : "; ") }];
  });
  return [...splices, ...(await dottedUses(relocation, file, statements))];
};

/** The new specifier for an import in `file`, after the move. */
function renamed(relocation: Relocation, file: SourceFile, specifier: string): string | undefined {
  const { moved } = relocation;
  const target = resolved(relocation, file, specifier);
  if (!target) return undefined;
  const from = moved(file.absolute);
  if (moved(target) === target && (from === file.absolute || !specifier.startsWith("."))) return specifier;
  const [old, to] = [modulePathOf(target), modulePathOf(moved(target))];
  const top = topOf(file.absolute);
  const home =
    isWithin(moved(top.folder), from) && !topOf(moved(top.folder)).isPackage
      ? { folder: moved(top.folder), isPackage: true }
      : topOf(from);
  const leavesItsName =
    specifier.startsWith(".") && path.relative(file.absolute, target) === path.relative(from, moved(target));
  return leavesItsName ? specifier : pythonSpecifier(specifier, old, from, to, home);
}

function relocated(relocation: Relocation, file: SourceFile, statement: ImportStatement): ImportStatement[] {
  const module = renamed(relocation, file, statement.module) ?? statement.module;
  if (statement.isWildcard || statement.bindings[0]?.name === WHOLE_MODULE) return [{ ...statement, module }];
  const placed = statement.bindings.map((binding): { module: string; binding: Binding } => {
    const submodule = renamed(relocation, file, submoduleOf(statement.module, binding.name));
    if (submodule === undefined) return { module, binding };
    // Keep the local name, so the code that uses it needs no change.
    const [, dots = "", parent = "", name = ""] = /^(\.*)(?:(.*)\.)?([^.]*)$/.exec(submodule) ?? [];
    if (name && dots + parent) return { module: dots + parent, binding: { ...binding, name } };
    const target = modulePathOf(
      relocation.moved(resolved(relocation, file, submoduleOf(statement.module, binding.name)) ?? ""),
    );
    const whole = name || absoluteName(target);
    return { module: whole, binding: { name: WHOLE_MODULE, local: binding.local, isAliased: whole !== binding.local } };
  });
  return [...groupBy(placed, (each) => `${each.module} ${each.binding.name === WHOLE_MODULE}`).values()].map(
    (group) => ({
      ...statement,
      module: itemAt(group, 0).module,
      bindings: group.map(({ binding }) => binding),
    }),
  );
}

/** After `import a.b`, each use spells out the module's full name, so those must change too. */
async function dottedUses(
  relocation: Relocation,
  file: SourceFile,
  statements: readonly ImportStatement[],
): Promise<Splice[]> {
  const heads = statements.flatMap(({ bindings }) =>
    bindings.filter(({ name, isAliased }) => name === WHOLE_MODULE && !isAliased),
  );
  const flow = heads.length > 0 ? (await syntaxOutline(relocation.call, file)).facts?.flow : undefined;
  const splices = new Map<number | string, Splice>();
  for (const { place, start } of flow?.uses ?? []) {
    const slot = flow && itemAt(flow.places, slotOf(flow, place));
    if (statements.some((statement) => holds(statement, start))) continue;
    if (slot?.kind !== "import" || !heads.some(({ local }) => local === slot.name)) continue;
    const steps = /^[\p{L}\p{N}_.]*/u.exec(file.text.slice(start, start + 300))?.[0].split(".") ?? [];
    if (steps[0] !== slot.name) continue;
    const prefixes = steps.map((_, index) => steps.slice(0, steps.length - index).join("."));
    const module = prefixes.find((prefix) => !prefix.endsWith(".") && resolved(relocation, file, prefix));
    const text = module && renamed(relocation, file, module);
    if (!module || !text || text === module) continue;
    splices.set(start, { start, end: start + module.length, text });
    // The old package imported this submodule itself. The new one may not, so import it explicitly.
    const head = statements.findLast((each) => each.end < start && each.bindings[0]?.local === slot.name);
    if (!head || statements.some((each) => each.bindings[0]?.name === WHOLE_MODULE && each.module === module)) continue;
    const [end, statement] = [file.lines.endOf(file.lines.lineAt(head.end)), `\n${head.indent}import ${text}`];
    const isReachable =
      text.replace(/\.\w+$/, "") === module.replace(/\.\w+$/, "") ||
      renamed(relocation, file, head.module) !== head.module;
    if (!isReachable) splices.set(`${end}${statement}`, { start: end, end, text: statement });
  }
  return [...splices.values()];
}
