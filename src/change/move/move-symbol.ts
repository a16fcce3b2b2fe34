// Moves a top-level declaration to another file, along with the imports that it needs, and updates its importers.
import type { Call } from "../../engine/call.js";
import { itemAt } from "../../model/collections.js";
import { covers, type Span } from "../../model/lines.js";
import type { Located } from "../../outline/lookup/in-workspace.js";
import type { Unit } from "../../syntax/facts.js";
import { SourceFile } from "../../workspace/source-file.js";
import { checkDeclaredAlone, linesOf } from "../edit/delete.js";
import { withRemovalsJoined } from "../edit/plan-edits.js";
import { EditSite } from "../edit/site.js";
import {
  editedFile,
  newFile,
  type Plan,
  type PlannedFile,
  refusal,
  type Splice,
  spliced,
  withSplices,
} from "../plan.js";
import { pathExists } from "../writer/permission.js";
import { cycleThrough } from "./cycles.js";
import { DeclarationMove } from "./declaration-move.js";
import { deferImports } from "./deferred-imports.js";
import { hasExportKeyword, isExported, withCommonJsExports, withExportKeywords } from "./exports.js";
import { type FreeName, freeNames } from "./free-names.js";
import { planGoSymbolMove } from "./go-symbol.js";
import { type Importers, redirectImporters } from "./importers.js";
import { familyOf, ModuleFile, SYNTAX } from "./module-file.js";
import { packageFilesFor } from "./move-file.js";
import { dropImports, importNeeds } from "./needs.js";
import { importDirectly } from "./python-module-uses.js";

const MODULE_SYNTAX = /^\s*(import|export)\b/m;

export async function planSymbolMove(call: Call, target: Located, given: string): Promise<Plan> {
  const { outline, unit } = target;
  const { file, language } = outline;
  const family = familyOf(call, file.path);
  if (!family && language !== "go") {
    throw refusal(`move_symbol takes TypeScript, JavaScript, Python and Go, not ${language}`, "Use edit_symbol.");
  }
  if (unit.category !== "symbol" || unit.parent !== undefined || (family && unit.handle.includes("."))) {
    throw refusal(`${unit.handle} is not a top-level declaration`, "Move the declaration around it.");
  }
  const to = call.engine.workspace.fence.place(given);
  if (to.absolute === file.absolute) throw refusal(`${unit.name} is in ${to.path} already`, "Give another file.");
  if (!family) return planGoSymbolMove(call, target, to);
  if (familyOf(call, to.path) !== family)
    throw refusal(`${to.path} is not a ${language} file`, "Give a path with that extension.");
  const context = { call, modules: call.engine.modules(call.snapshot) };
  const existing = pathExists(to.absolute) ? call.snapshot.read(to.path) : undefined;
  const source = await ModuleFile.of(context, family, file);
  const destination = await ModuleFile.of(context, family, existing ?? new SourceFile(to.path, to.absolute, ""));
  const move = new DeclarationMove(context, source, destination, unit.name);
  checkMovable(move);
  return { title: `move ${unit.name} to ${to.path}`, files: await filesOf(move, !existing), notes: move.notes };
}

function checkMovable(move: DeclarationMove): void {
  const { source, destination, name } = move;
  for (const site of move.sites) {
    checkDeclaredAlone(site);
    const text = site.textOf(site.unit);
    const isAlone = !site.prefix && !site.indent && /^;?\s*((\/[/*]|#).*)?$/.test(site.suffix);
    if (!isAlone || /^(module\.)?exports\b/.test(text)) throw move.refusal("it is part of a larger statement");
    if (/^export\s+default\b/.test(site.unit.signature ?? text))
      throw move.refusal("it is the default export", "Use move_file.");
  }
  const isOtherKind = move.isCommonJs ? MODULE_SYNTAX.test(destination.file.text) : destination.isCommonJs;
  if (isOtherKind) throw move.refusal("one of the files is CommonJS, and the other an ES module");
  const imported = destination.importOf(name);
  const isOwnImport =
    imported?.binding.name === name && destination.targetOf(imported.statement) === source.file.absolute;
  if (destination.binds(name) && !isOwnImport)
    throw move.refusal(`that file has a ${name} already`, "Rename one of them first.");
}

async function filesOf(move: DeclarationMove, isNewFile: boolean): Promise<PlannedFile[]> {
  const { context, source, destination, name, isCommonJs } = move;
  const { family } = source;
  const isMoved = (span: Span) => move.sites.some(({ body }) => covers(body, span));
  const isInImport = (span: Span) => !isMoved(span) && source.statements.some((each) => covers(each, span));
  const names = (await freeNames(context.call, source.outline, family)).filter((each) => !isInImport(each));
  const needed = names.filter((each) => isMoved(each) && each.name !== name && source.binds(each.name));
  const staying = names.filter((each) => !isMoved(each));
  const usesLeft = staying.filter((each) => each.name === name);
  const shared = new Set([name, ...needed.map((each) => each.name)]);
  // A variable that is assigned cannot be shared between the files: an import is read-only, or a copy.
  const assigned = names.find(
    (each) => each.isWrite && shared.has(each.name) && !(each.name === name && isMoved(each)),
  );
  if (assigned) throw move.refusal(`${assigned.name} is assigned on line ${source.file.lines.lineAt(assigned.start)}`);
  shared.delete(name);

  const importers = await redirectImporters(move);
  const deferred = family === "python" ? await breakCycle(move, needed, usesLeft, importers) : undefined;
  const [inSource, inMoved] = [source, destination].map((each) => (deferred?.importer === each ? deferred : undefined));
  const back = importBack(move, usesLeft.length > 0 && !inSource, importers);
  const moved = (absolute: string) => (absolute === source.file.absolute ? destination.file.absolute : absolute);
  const specifierEdits = await SYNTAX[family].update({ ...context, moved }, source.file);
  const relocated = await ModuleFile.of(
    context,
    family,
    withSplices(source.file, [...specifierEdits, ...(inMoved?.splices ?? [])]),
  );
  const toExport = importNeeds(
    move,
    [...shared].filter((each) => !inMoved?.names.includes(each)),
    relocated,
  );
  if (toExport.length > 0) move.notes.push(`${source.file.path} now exports ${toExport.join(", ")}`);
  await dropImports(
    move,
    [...shared].filter((each) => !staying.some((use) => use.name === each)),
  );

  const mustExport =
    family === "node" && (back !== undefined || isExported(source, name) || !MODULE_SYNTAX.test(destination.file.text));
  const filled = await withDeclaration(move, movedText(move, relocated, mustExport && !isCommonJs));
  const text = withCommonJsExports(filled, isCommonJs ? [name] : []);
  const files = [
    withText(source.file, remainingText(move, toExport, inSource?.splices)),
    isNewFile ? newFile(destination.file, text, source.file) : withText(destination.file, text),
    ...[...importers.redirected.keys()].map((importer) =>
      editedFile(importer.file, [...importer.imports.splices(), ...(importers.rewritten.get(importer) ?? [])]),
    ),
    ...(family === "python" ? packageFilesFor(context.call, destination.file.absolute) : []),
  ];
  if (dependsOnLoadOrder(move, [...needed, ...usesLeft])) await checkNoCycle(move, files, importers, back);
  return files;
}

const withText = (file: SourceFile, text: string) => editedFile(file, [{ start: 0, end: file.text.length, text }]);

/** If two Python files would import each other, defers the moved code's import if possible, and else the source's. */
async function breakCycle(
  move: DeclarationMove,
  needed: readonly FreeName[],
  usesLeft: readonly FreeName[],
  importers: Importers,
) {
  const { source, destination } = move;
  const { indirect } = importers;
  const ofSource = needed.filter(({ name }) => !source.importOf(name) && !destination.binds(name));
  if (ofSource.length === 0 || usesLeft.length + indirect.length === 0) return undefined;
  const deferred = await deferImports(move, destination, ofSource);
  if (deferred) return deferred;
  await importDirectly(move, importers);
  return indirect.length === 0 && usesLeft.length > 0 ? deferImports(move, source, usesLeft) : undefined;
}

/** Makes the source import the moved name if it still needs it. Returns the specifier used. */
function importBack(move: DeclarationMove, isUsed: boolean, { indirect }: Importers): string | undefined {
  const { source, name } = move;
  if (!isUsed && indirect.length === 0) return undefined;
  const statement = move.importOf(name, source);
  if (isUsed || source.family === "python") source.imports.add(statement);
  if (indirect.length > 0) {
    if (move.units.some((unit) => hasExportKeyword(source, unit)))
      source.imports.add({ ...statement, isReexport: true });
    move.notes.push(`${source.file.path} still exports ${name}, for ${indirect.slice(0, 5).join(", ")}`);
  }
  return statement.module;
}

function remainingText(
  { source, sites, isCommonJs }: DeclarationMove,
  toExport: readonly string[],
  edits: Splice[] = [],
): string {
  const removals = sites.map((site) => ({ ...linesOf(site), text: "" }));
  const keywords = isCommonJs ? [] : withExportKeywords(source, toExport);
  const text = spliced(
    source.file,
    withRemovalsJoined([...source.imports.splices(), ...removals, ...keywords, ...edits]),
  );
  if (isCommonJs) return withCommonJsExports(text, toExport);
  // Without an import or an export it would become a script, whose names are global.
  const wasModule = source.family === "node" && MODULE_SYNTAX.test(source.file.text);
  return wasModule && !MODULE_SYNTAX.test(text) ? `${text.trimEnd()}\n\nexport {};\n`.trimStart() : text;
}

function movedText({ context, name }: DeclarationMove, relocated: ModuleFile, mustExport: boolean): string {
  const { file, outline } = relocated;
  const texts = relocated.declarationsOf(name).map((unit, index, all) => {
    const { body, gaps } = new EditSite(context.call, { outline, unit });
    const keyword = mustExport && !hasExportKeyword(relocated, unit) ? "export " : "";
    const text = file.text.slice(body.start, unit.start) + keyword + file.text.slice(unit.start, body.end);
    return `${text}\n${index < all.length - 1 ? gaps.below : ""}`;
  });
  return texts.join("");
}

/** Adds it at the end of the destination, or above the first statement that needs it at load time. */
async function withDeclaration({ context, destination, name }: DeclarationMove, text: string): Promise<string> {
  const { file, outline, family } = destination;
  const { gap } = SYNTAX[family];
  const imports = destination.imports.splices();
  const names = await freeNames(context.call, outline, family);
  const isInImport = (span: Span) => destination.statements.some((statement) => covers(statement, span));
  const use = names.find((each) => each.name === name && (each.isEager || family === "python") && !isInImport(each));
  const user = use && outline.facts?.statements.find((each) => covers(each, use));
  if (user) {
    const line = outline.units.find((unit) => unit.start === user.start)?.readLine ?? file.lines.lineAt(user.start);
    const start = file.lines.startOf(line);
    return spliced(file, [...imports, { start, end: start, text: text + gap }]);
  }
  const head = spliced(file, imports).trimEnd();
  const whole = head ? `${head}\n${gap}${text}` : text;
  return file.text === "" || file.text.endsWith("\n") ? whole : whole.slice(0, -1);
}

/** ES modules may import each other, unless one needs a variable or class of the other at load time. */
function dependsOnLoadOrder({ source, isCommonJs }: DeclarationMove, uses: readonly FreeName[]): boolean {
  const isHoisted = ({ nodeKind }: Unit) => /function_(declaration|signature)$/.test(nodeKind);
  const isEarly = ({ name, isEager }: FreeName) => isEager && !source.declarationsOf(name).every(isHoisted);
  return source.family === "python" || isCommonJs || uses.some(isEarly);
}

async function checkNoCycle(
  move: DeclarationMove,
  files: readonly PlannedFile[],
  { redirected }: Importers,
  back?: string,
) {
  const { context, source, destination } = move;
  const to = destination.file.absolute;
  const specifiers = new Map([...redirected].map(([importer, own]) => [importer.file.absolute, own]));
  specifiers.set(source.file.absolute, new Set(back ? [back] : []));
  const newTarget = (file: SourceFile, specifier: string) =>
    specifiers.get(file.absolute)?.has(specifier) ? to : undefined;
  const cycle = await cycleThrough(context, source.family, to, files, newTarget);
  if (!cycle || cycle.join() === (await cycleThrough(context, source.family, to))?.join()) return;
  const way = [...cycle, itemAt(cycle, 0)].join(" > ");
  throw move.refusal(
    `the files would import each other while they load (${way})`,
    "First move what it uses from its old file.",
  );
}
