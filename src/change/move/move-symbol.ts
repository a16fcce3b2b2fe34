// The move of a top-level declaration to another file, with the imports that it needs and those that lead to it.
import path from "node:path";
import type { Call } from "../../engine/call.js";
import type { Located } from "../../entries/lookup/in-workspace.js";
import { groupBy, itemAt } from "../../model/collections.js";
import { covers, type Span } from "../../model/lines.js";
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
import { isTaken } from "../writer/permission.js";
import { cycleThrough } from "./cycles.js";
import { type FreeName, freeNames } from "./free-names.js";
import { type Importers, redirectImporters } from "./importers.js";
import { type Context, familyOf, ModuleFile, plainSpecifier, SYNTAX } from "./module-file.js";
import { packageFilesFor } from "./move-file.js";
import type { Binding, ImportStatement } from "./statements.js";

const isTypeOnly = (units: readonly Unit[]) =>
  units.length > 0 && units.every(({ nodeKind }) => /^(interface|type_alias)_declaration$/.test(nodeKind));
const isHoisted = (units: readonly Unit[]) =>
  units.length > 0 && units.every(({ nodeKind }) => /function_(declaration|signature)$/.test(nodeKind));

export async function planSymbolMove(call: Call, { outline, unit }: Located, given: string): Promise<Plan> {
  const { file } = outline;
  const byHand = "Move it with edit_symbol, and update its imports.";
  const family = familyOf(call, file.path);
  if (!family) throw refusal(`move_symbol takes TypeScript, JavaScript and Python, not ${outline.language}`, byHand);
  if (unit.category !== "symbol" || unit.parent !== undefined || unit.handle.includes(".")) {
    throw refusal(`${unit.handle} is not a top-level declaration`, "Move the declaration around it.");
  }
  const to = call.engine.workspace.fence.place(given);
  if (to.absolute === file.absolute) throw refusal(`${unit.name} is in ${to.path} already`, "Give another file.");
  if (familyOf(call, to.path) !== family)
    throw refusal(`${to.path} is no ${outline.language} file`, "Give a file's path, with its ending.");
  const context = { call, modules: call.engine.modules(call.snapshot) };
  const existing = isTaken(to.absolute) ? call.snapshot.read(to.path) : undefined;
  const source = await ModuleFile.of(context, family, file);
  const destination = await ModuleFile.of(context, family, existing ?? new SourceFile(to.path, to.absolute, ""));
  return new SymbolMove(context, source, destination, unit.name).plan(existing === undefined);
}

class SymbolMove {
  /** Overloads, and a type and a value of one name, move together. */
  private readonly units: Unit[];
  private readonly sites: EditSite[];
  private readonly sourceEdits: Splice[] = [];
  private readonly notes: string[] = [];
  private readonly title: string;

  constructor(
    private readonly context: Context,
    private readonly source: ModuleFile,
    private readonly destination: ModuleFile,
    private readonly name: string,
  ) {
    this.units = source.declarationsOf(name);
    this.sites = this.units.map((unit) => new EditSite(context.call, { outline: source.outline, unit }));
    this.title = `move ${name} to ${destination.file.path}`;
  }

  async plan(isNewFile: boolean): Promise<Plan> {
    const { context, source, destination, name, units } = this;
    const { call } = context;
    const { family } = source;
    this.checkMovable();
    const isInImport = (span: Span) => source.statements.some((each) => covers(each, span));
    const names = (await freeNames(call, source.outline, family)).filter((each) => !isInImport(each));
    const isMoved = (span: Span) => this.sites.some(({ body }) => covers(body, span));
    const needed = names.filter((each) => isMoved(each) && each.name !== name && source.binds(each.name));
    const staying = names.filter((each) => !isMoved(each));
    const usesLeft = staying.filter((each) => each.name === name);
    const assigned = [...needed, ...usesLeft].find(({ isWrite }) => isWrite);
    if (assigned)
      this.refuse(
        `${assigned.name} is assigned on line ${source.file.lines.lineAt(assigned.start)}, and an import cannot be`,
      );

    // The source as it would read from the destination's folder.
    const moved = (absolute: string) => (absolute === source.file.absolute ? destination.file.absolute : absolute);
    const respelling = await SYNTAX[family].update({ ...context, moved }, source.file);
    const relocated = await ModuleFile.of(context, family, withSplices(source.file, respelling));
    this.importNeeds(needed, relocated);
    this.dropUnusedImports(needed, staying);
    const isExported = family === "python" || units.some(({ exported }) => exported);
    const importers = await redirectImporters(context, {
      name,
      isType: isTypeOnly(units),
      isExported,
      source,
      destination,
    });
    const back = this.importBack(usesLeft.length > 0, importers);

    const text = this.movedText(
      relocated,
      usesLeft.length > 0 || importers.redirected.size > 0 || importers.indirect.length > 0,
    );
    const removals = this.sites.map((site) => ({ ...linesOf(site), text: "" }));
    const files = [
      editedFile(source.file, withRemovalsJoined([...source.imports.splices(), ...removals, ...this.sourceEdits])),
      await this.filledDestination(text, isNewFile),
      ...[...importers.redirected.keys()].map((importer) => editedFile(importer.file, importer.imports.splices())),
      ...(family === "python" ? packageFilesFor(call, destination.file.absolute) : []),
    ];
    const needsLoaded = needed.some(
      (each) => each.isEager && !source.importOf(each.name) && !isHoisted(source.declarationsOf(each.name)),
    );
    const isNeededLoaded = !isHoisted(units) && usesLeft.some(({ isEager }) => isEager);
    if (family === "python" || needsLoaded || isNeededLoaded) await this.checkNoCycle(files, importers, back);
    return { title: this.title, files, notes: this.notes };
  }

  private refuse(problem: string, remedy = "Make this move by hand."): never {
    throw refusal(`${this.name} cannot move to ${this.destination.file.path}: ${problem}`, remedy);
  }

  private checkMovable(): void {
    const { source, destination, name } = this;
    for (const site of this.sites) {
      checkDeclaredAlone(site);
      if (site.prefix || site.indent || !/^(;?\s*(\/[/*]|#).*|;?)$/.test(site.suffix))
        this.refuse("it does not stand alone at the top level");
      if (/^export\s+default\b/.test(site.unit.signature ?? ""))
        this.refuse("it is the default export", "Use move_file.");
    }
    const isCommonJs = ({ file, family }: ModuleFile) =>
      family === "node" &&
      !/^\s*(import|export)\b/m.test(file.text) &&
      /\brequire\(|\bmodule\.exports\b|\bexports\./.test(file.text);
    const commonJs = [source, destination].find(isCommonJs);
    if (commonJs) this.refuse(`${commonJs.file.path} is CommonJS, and only \`import\` statements are written`);
    const imported = destination.importOf(name);
    const isOwnImport =
      imported?.binding.name === name && destination.targetOf(imported.statement) === source.file.absolute;
    if (destination.binds(name) && !isOwnImport)
      this.refuse(`that file has a ${name} already`, "Rename one of them first.");
  }

  /** Gives the destination each name that the declaration takes from its old file. */
  private importNeeds(needed: readonly FreeName[], relocated: ModuleFile): void {
    const { source, destination } = this;
    const guarded = new Map<string, string[]>();
    const names = new Set(needed.map(({ name }) => name));
    const isImplied = ({ module }: ImportStatement, { local }: Binding) =>
      module === "__future__" ||
      (local === "React" && this.sites.some((site) => /<\/|\/>/.test(site.textOf(site.body))));
    for (const each of source.statements)
      for (const binding of each.bindings) if (isImplied(each, binding)) names.add(binding.local);
    for (const name of names) {
      const original = source.importOf(name);
      if (this.isAtHand(name)) continue;
      if (!original) this.importFromSource(name);
      for (const { statement, binding } of original ? relocated.importsOf(name) : []) {
        const copy = { ...statement, indent: "", bindings: [binding] };
        const guard = relocated.guardOf(statement);
        if (!guard) destination.imports.add(copy);
        else {
          guarded.set(guard, [...(guarded.get(guard) ?? []), statement.indent + SYNTAX.python.print(copy)]);
          names.add(/\w+/.exec(guard.slice("if ".length))?.[0] ?? "");
        }
      }
    }
    for (const [guard, lines] of guarded) destination.imports.addBlock([guard, ...lines].join("\n"));
  }

  /** Whether the destination has the name with the same meaning. Throws if it has it with another. */
  private isAtHand(name: string): boolean {
    const { source, destination } = this;
    if (!destination.binds(name)) return false;
    const originOf = (module: ModuleFile) => {
      const found = module.importOf(name);
      if (!found) return `${name} ${module.file.absolute}`;
      const whole = module.targetOf(found.statement, found.binding) ?? found.statement.module;
      return `${found.binding.name} ${whole}`;
    };
    if (originOf(source) !== originOf(destination))
      this.refuse(`it uses ${name}, which means something else there`, "Rename one of them first.");
    const [theirs, ours] = [destination.importOf(name), source.importOf(name)];
    const isForTypes = (module: ModuleFile, found = module.importOf(name)) =>
      Boolean(found && (found.binding.isType || module.guardOf(found.statement)));
    const needsValue = ours ? !isForTypes(source) : !isTypeOnly(source.declarationsOf(name));
    if (!theirs || !isForTypes(destination) || !needsValue) return true;
    if (destination.guardOf(theirs.statement)) return false;
    destination.imports.remove(theirs.statement, theirs.binding);
    return false;
  }

  private importFromSource(name: string): void {
    const { source, destination } = this;
    const units = source.declarationsOf(name);
    if (source.family === "node") {
      if (units.length === 0 || units.some(({ signature }) => /^export\s+default\b/.test(signature ?? ""))) {
        this.refuse(`it uses ${name}, which cannot be imported by that name`);
      }
      const hidden = units.filter(({ exported }) => !exported);
      const starts = hidden.map(
        (unit) => source.outline.facts?.statements.find((each) => covers(each, unit))?.start ?? unit.start,
      );
      const isNew = (start: number) => !this.sourceEdits.some((each) => each.start === start);
      for (const start of starts.filter(isNew)) this.sourceEdits.push({ start, end: start, text: "export " });
      if (hidden.length > 0) this.notes.push(`${source.file.path} now exports ${name}`);
    }
    destination.imports.add(this.statementFor(destination, source, { name, local: name, isType: isTypeOnly(units) }));
  }

  private statementFor(importer: ModuleFile, target: ModuleFile, binding: Binding): ImportStatement {
    const { source, destination } = this;
    const [from, to] = [importer.file.absolute, target.file.absolute];
    const module =
      importer.statements.find((each) => importer.targetOf(each) === to)?.module ??
      source.specifierBetween(from, to) ??
      destination.specifierBetween(from, to) ??
      plainSpecifier(source.family, from, to);
    const text =
      [...importer.statements, ...source.statements].find((each) => !/\b(with|assert)\s*\{/.test(each.text))?.text ??
      "";
    return { start: 0, end: 0, indent: "", text, module, bindings: [binding] };
  }

  private dropUnusedImports(needed: readonly FreeName[], staying: readonly FreeName[]): void {
    const { source } = this;
    const stillUsed = new Set(staying.map(({ name }) => name));
    for (const name of groupBy(needed, (each) => each.name).keys()) {
      for (const { statement, binding } of stillUsed.has(name) || name === "React" ? [] : source.importsOf(name)) {
        // A guard must keep a body, and a Python package may import a name in order to offer it.
        const isOffered =
          source.family === "python" &&
          (path.basename(source.file.path) === "__init__.py" || (binding.isAliased && binding.name === name));
        if (statement.indent === "" && !isOffered) source.imports.remove(statement, binding);
      }
    }
  }

  /** Gives the specifier by which the source now imports the destination, if it does. */
  private importBack(isUsed: boolean, { indirect }: Importers): string | undefined {
    const { source, destination, name } = this;
    if (!isUsed && indirect.length === 0) return undefined;
    const statement = this.statementFor(source, destination, { name, local: name, isType: isTypeOnly(this.units) });
    if (isUsed || source.family === "python") source.imports.add(statement);
    if (indirect.length > 0) {
      const isListed = this.units.every(({ signature }) => !signature?.startsWith("export"));
      if (source.family === "node" && !isListed) source.imports.add({ ...statement, isReexport: true });
      this.notes.push(`${source.file.path} still offers ${name}, for ${indirect.slice(0, 5).join(", ")}`);
    }
    return statement.module;
  }

  private movedText(relocated: ModuleFile, mustExport: boolean): string {
    const { file, outline } = relocated;
    return relocated
      .declarationsOf(this.name)
      .map((unit, index, all) => {
        const { body, gaps } = new EditSite(this.context.call, { outline, unit });
        const lacksExport =
          mustExport &&
          relocated.family === "node" &&
          !/^export\b/.test(unit.signature ?? "") &&
          !file.text.startsWith("export", unit.start);
        const text = `${file.text.slice(body.start, unit.start)}${lacksExport ? "export " : ""}${file.text.slice(unit.start, body.end)}\n`;
        return index < all.length - 1 ? text + gaps.below : text;
      })
      .join("");
  }

  /** It goes to the end, or above the first statement that needs it while the file loads. */
  private async filledDestination(text: string, isNewFile: boolean): Promise<PlannedFile> {
    const { destination, source } = this;
    const { file, outline, family } = destination;
    const { gap } = SYNTAX[family];
    const imports = destination.imports.splices();
    const names = await freeNames(this.context.call, outline, family);
    const use = names.find(
      (each) =>
        each.name === this.name &&
        (each.isEager || family === "python") &&
        !destination.statements.some((statement) => covers(statement, each)),
    );
    const user = use && outline.facts?.statements.find((each) => covers(each, use));
    if (user) {
      const line = outline.units.find((unit) => unit.start === user.start)?.readLine ?? file.lines.lineAt(user.start);
      const start = file.lines.startOf(line);
      return editedFile(file, [...imports, { start, end: start, text: text + gap }]);
    }
    const head = spliced(file, imports).trimEnd();
    const whole = head ? `${head}\n${gap}${text}` : text;
    if (isNewFile) return newFile(file, whole, source.file);
    const kept = file.text === "" || file.text.endsWith("\n") ? whole : whole.slice(0, -1);
    return { ...editedFile(file, [{ start: 0, end: file.text.length, text: kept }]), edits: imports.length + 1 };
  }

  private async checkNoCycle(files: readonly PlannedFile[], { redirected }: Importers, back?: string): Promise<void> {
    const { context, source, destination } = this;
    const to = destination.file.absolute;
    const specifiers = new Map([...redirected].map(([importer, own]) => [importer.file.absolute, own]));
    specifiers.set(source.file.absolute, new Set(back ? [back] : []));
    const newTarget = (file: SourceFile, specifier: string) =>
      specifiers.get(file.absolute)?.has(specifier) ? to : undefined;
    const cycle = await cycleThrough(context, source.family, to, files, newTarget);
    if (!cycle || cycle.join() === (await cycleThrough(context, source.family, to))?.join()) return;
    this.refuse(
      `the files would import each other while they load (${[...cycle, itemAt(cycle, 0)].join(" > ")})`,
      "First move what it uses from its old file.",
    );
  }
}
