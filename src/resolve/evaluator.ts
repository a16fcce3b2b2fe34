// What places hold, worked out on demand across files. Order and arguments are not followed; declared types stand in.
import { groupBy, remember, uniqueBy } from "../model/collections.js";
import { DEFAULT_EXPORT, EXPORTS, type PlaceId } from "../syntax/flow-facts.js";
import type { Link } from "../syntax/indexing/links.js";
import { type Basis, weakerOf } from "./basis.js";
import { isThing, type LinkedFile } from "./linked-file.js";
import { bareName, type LinkedFiles } from "./linked-files.js";
import { CyclicMemo } from "./memo.js";
import { isSameQualifier, Packages, qualifierOf } from "./packages.js";
import type { Target } from "./target.js";
import {
  isInside,
  isModule,
  keyOfValue,
  linkOf,
  type ModuleValue,
  type Reached,
  reachedBy,
  targetsOf,
  type Value,
} from "./values.js";

const MOST_VALUES = 32;
/** With more modules than this to look through, the index says which of them can have a name. */
const MOST_SEARCHED_MODULES = 8;

export class Evaluator {
  readonly packages: Packages;
  private readonly values = new CyclicMemo<Link, Value>();
  private readonly modulesByFile = new Map<readonly PlaceId[], Map<string | undefined, Value[]>>();

  constructor(readonly files: LinkedFiles) {
    this.packages = new Packages(files);
  }

  /** The things and modules that a place can hold. */
  valuesOf(file: LinkedFile, place: PlaceId): readonly Value[] {
    const link = file.link(place);
    if (isThing(link)) return [{ file, place, basis: "scope" }];
    return this.values.get(link, () => {
      const values = uniqueBy(this.evaluate(file, place), keyOfValue);
      return values.length > MOST_VALUES ? [...values.slice(0, MOST_VALUES), "unknown"] : values;
    });
  }

  /** Where a field, an import or a global is declared: one step, which may lead to another such place. */
  originsOf(file: LinkedFile, place: PlaceId): Value[] {
    const { kind, name = "", base, imported } = file.link(place);
    if (imported) return this.importedBy(file, place, imported);
    if (kind === "global") return this.globalIn(file, name);
    if (base === undefined) return [];
    const qualified = this.qualified(file, base, name);
    if (qualified.length > 0) return qualified;
    const found = this.valuesOf(file, base).flatMap((value): Value[] => {
      const members = this.membersOf(value, name);
      return members.length > 0 ? members : ["unknown"];
    });
    return found.filter((each) => !isInside(each) || each.file !== file || each.place !== place);
  }

  /** The nearest declarations of a member, in a thing or in what it inherits from. */
  membersOf(holder: Value, name: string, visited = new Set<string>()): Value[] {
    if (!isInside(holder)) return [holder];
    if (visited.has(keyOfValue(holder))) return [];
    visited.add(keyOfValue(holder));
    if (isModule(holder)) return reachedBy(holder.basis, this.exportedBy(holder, name, visited));
    const { file, place, basis } = holder;
    const own = file.membersOf(place, name).map((member): Value => ({ file, place: member, basis }));
    const isWhole = own.length > 0 && !file.language.scopes.overloads;
    const declared: Value[] = isWhole ? own : [...own, ...reachedBy(basis, this.declaredApart(holder, name))];
    if (declared.length > 0) return declared;
    const inherited = this.sourcesOf(file, file.link(place).inherits, name).flatMap((base) =>
      this.values.step(() => this.membersOf(base, name, visited)),
    );
    // What an outside base has is not known, so it rules nothing out.
    return reachedBy(place === EXPORTS ? "re-export" : basis, inherited.filter(isInside));
  }

  basesOf({ file, place }: Reached): Value[] {
    return (file.link(place).inherits ?? []).flatMap((base) => this.valuesOf(file, base));
  }

  /** What calling or constructing a value runs: a module stands for its default export. */
  calledIn(value: Value): Value[] {
    return isModule(value) ? this.membersOf(value, DEFAULT_EXPORT) : [value];
  }

  /** The places that declare a definition. */
  placesOf({ path, position }: Target, basis: Basis): Reached[] {
    const file = this.files.at(path);
    return file?.placesOf(position).map((place) => ({ file, place, basis })) ?? [];
  }

  /** The types that a name means inside a file. */
  typesNamed(name: string, file: LinkedFile): Reached[] {
    const own = file.topLevelPlace(name);
    return (own === undefined ? this.heldBy(this.globalIn(file, name)) : this.valuesOf(file, own)).filter(isInside);
  }

  heldBy(origins: readonly Value[]): Value[] {
    return origins.flatMap((origin) =>
      isInside(origin) && !isModule(origin)
        ? reachedBy(origin.basis, this.valuesOf(origin.file, origin.place))
        : [origin],
    );
  }

  private evaluate(file: LinkedFile, place: PlaceId): Value[] {
    const { kind, from = [], types = [], resultOf, isOpen, imported } = file.link(place);
    if (isOpen && kind === "global" && this.files.symbolsNamed(file.link(place).name ?? "", file).length === 0) {
      return ["unknown"];
    }
    // An undeclared name may be a type parameter, so a value of that type can be anything.
    const all = (places: readonly PlaceId[]) =>
      places.flatMap((each) => orUnknown(this.valuesOf(file, each).filter((value) => value !== "builtin")));
    const declared = reachedBy("declared type", all(types));
    if (declared.some(isInside)) return declared.filter(isInside);
    const assigned = all(from);
    if (kind === "self") return reachedBy("receiver", assigned.filter(isInside));
    // Callers may pass other values than a parameter's default. Only the receiver is certain.
    const isGiven = kind === "parameter" && !from.some((each) => file.link(each).kind === "self");
    const own: Value[] = isGiven ? [...reachedBy("assignment", assigned.filter(isInside)), "unknown"] : assigned;
    const results = resultOf ? this.resultsOf(all([resultOf[0]]), resultOf[1]) : [];
    const origins = this.originsOf(file, place);
    // A member that this file assigns is declared right here.
    const inherited = imported || from.length === 0 ? origins : origins.filter(isInside);
    return [...declared, ...own, ...results, ...this.heldBy(inherited)];
  }

  private resultsOf(callees: readonly Value[], index: number): Value[] {
    const called = callees.flatMap((callee) => (isModule(callee) ? this.heldBy(this.calledIn(callee)) : [callee]));
    return called.flatMap((callee): Value[] => {
      if (!isInside(callee)) return ["unknown"];
      const { kind, results } = linkOf(callee);
      if (kind === "class") return reachedBy("construction", [callee]);
      const result = results?.[index];
      if (result === undefined) return ["unknown"];
      const basis = callee.file.link(result).types ? "declared type" : "return value";
      return reachedBy(weakerOf(basis, callee.basis), orUnknown(this.valuesOf(callee.file, result)));
    });
  }

  /** A member that is written with its package or namespace before it. */
  private qualified(file: LinkedFile, base: PlaceId, name: string): Value[] {
    const written = file.language.scopes.packages ? this.packages.spelledPath(file, base) : undefined;
    return written ? this.declaring(this.packages.lookUp(name, file, written), "package") : [];
  }

  private importedBy(file: LinkedFile, place: PlaceId, imported: NonNullable<Link["imported"]>): Value[] {
    const { language } = file;
    const { modules } = this.files;
    const packaged = language.scopes.packages && !imported.wildcard ? this.fromPackage(file, imported) : undefined;
    if (packaged?.length) return packaged;
    const specifier = modules.fromTopLevel(language, imported.head ?? imported.module, imported.depth);
    const { files: paths, name } = modules.target(language, file.path, { ...imported, module: specifier });
    if (paths.length === 0 && !language.scopes.importsOnly && !language.scopes.packages) {
      return this.guessed(imported.name ?? bareName(imported.module), file, imported.module);
    }
    if (paths.length === 0 && !imported.head) return ["foreign"];
    const module: ModuleValue = { file, place, basis: "import", module: { specifier, paths } };
    return name === undefined ? [module] : reachedBy("import", this.exportsOf(paths, name, new Set()));
  }

  private fromPackage(file: LinkedFile, { module, name }: NonNullable<Link["imported"]>): Value[] {
    const steps = qualifierOf(module, name).split(".");
    const [last = "", holder] = [steps.pop(), steps.at(-1)];
    const own = this.packages.inside(steps.join("."), last, file);
    if (own.length > 0 || holder === undefined) return this.declaring(own, "import");
    // A member may be imported through a type that only inherits it.
    const types = this.declaring(this.packages.inside(steps.slice(0, -1).join("."), holder, file), "import");
    return this.heldBy(types).flatMap((type) => this.membersOf(type, last).filter(isInside));
  }

  private exportedBy(holder: ModuleValue, name: string, visited: Set<string>): Value[] {
    const { file, module } = holder;
    const exported = this.exportsOf(module.paths, name, visited);
    if (exported.length > 0) return exported;
    const inner = this.files.modules.target(file.language, file.path, { module: module.specifier, name });
    if (inner.name !== undefined) return module.paths.length > 0 ? [] : ["foreign"];
    return [{ ...holder, module: { specifier: `${module.specifier}.${name}`, paths: inner.files } } as ModuleValue];
  }

  private exportsOf(paths: readonly string[], name: string, visited: Set<string>): Value[] {
    const likely = paths.length > MOST_SEARCHED_MODULES ? this.files.exporting(name) : undefined;
    return paths.flatMap((path) => {
      const file = likely?.has(path) === false ? undefined : this.files.at(path);
      if (!file) return [];
      const own = this.membersOf({ file, place: EXPORTS, basis: "scope" }, name, visited);
      const passesOnImports = own.length === 0 && file.language.scopes.exports === "all";
      return passesOnImports ? reachedBy("re-export", this.throughWildcards(file, name, visited)) : own;
    });
  }

  private throughWildcards(file: LinkedFile, name: string, visited: Set<string>): Value[] {
    return this.sourcesOf(file, file.wildcards, name)
      .flatMap((module) => this.values.step(() => this.membersOf(module, name, visited)))
      .filter(isInside);
  }

  /** The bases or modules that may have a name. Indexed by file, since a barrel can have thousands. */
  private sourcesOf(file: LinkedFile, places: readonly PlaceId[] = [], name: string): Value[] {
    const all = () => places.flatMap((place) => this.valuesOf(file, place));
    if (places.length <= MOST_SEARCHED_MODULES) return all();
    const onlyFileOf = (value: Value) =>
      isModule(value) && value.module.paths.length === 1 ? value.module.paths[0] : undefined;
    const byFile = remember(this.modulesByFile, places, () => groupBy(uniqueBy(all(), keyOfValue), onlyFileOf));
    return [undefined, ...this.files.exporting(name)].flatMap((path) => byFile.get(path) ?? []);
  }

  private globalIn(file: LinkedFile, name: string): Value[] {
    const { importsOnly, packages } = file.language.scopes;
    const nearby = [() => this.inNeighbours(file, name), () => this.inherited(file, name)];
    const imported = () => this.throughWildcards(file, name, new Set());
    const packaged = () => (packages ? this.declaring(this.packages.lookUp(name, file), "package") : []);
    // A header's own declarations come before those of the same name that the file never included.
    const further = file.language.scopes.prototypes ? [imported, packaged] : [packaged, imported];
    for (const find of [...nearby, ...further]) {
      const found = find();
      if (found.length > 0) return found;
    }
    return importsOnly ? ["builtin"] : this.guessed(name, file);
  }

  private inNeighbours(file: LinkedFile, name: string): Value[] {
    const neighbours = this.files.neighboursOf(file);
    const exporting = neighbours.size > 0 ? [...this.files.exporting(name)] : [];
    return exporting.flatMap((path) => {
      const other = neighbours.has(path) ? this.files.at(path) : undefined;
      const declared = other?.membersOf(EXPORTS, name).filter((place) => !isOwnImport(other, place)) ?? [];
      return other ? declared.map((place): Value => ({ file: other, place, basis: "package" })) : [];
    });
  }

  /** A bare name may be a member that the file's types have from elsewhere. */
  private inherited(file: LinkedFile, name: string): Value[] {
    const selves = file.language.scopes.implicitSelf ? file.selves : [];
    if (selves.length === 0 || file.ownerNames.has(name)) return [];
    const types = selves.flatMap((self) => this.valuesOf(file, self)).filter(isInside);
    const visited = new Set<string>();
    const members = types.flatMap((type) => this.membersOf(type, name, visited)).filter(isInside);
    return members.filter((member) => member.file !== file && !this.isFunction(member));
  }

  private isFunction(member: Reached): boolean {
    return targetsOf(member).some((target) => !["type", "value"].includes(this.files.unitOf(target)?.role ?? ""));
  }

  private guessed(name: string, file: LinkedFile, specifier?: string): Value[] {
    const symbols = this.files.symbolsNamed(name, file).filter(({ role }) => role !== "method");
    if (symbols.length === 0) return [specifier === undefined ? "builtin" : "foreign"];
    const { basis, chosen } = this.files.guessAmong(symbols, file, specifier);
    // A guess rules no other definition out.
    return [...this.declaring(chosen, basis), "unknown"];
  }

  private declaring(definitions: readonly Target[], basis: Basis): Reached[] {
    return definitions.flatMap((definition) => this.placesOf(definition, basis));
  }

  /** Members outside their type's own declaration: methods that name their type, and the other parts of a partial type. */
  private declaredApart(holder: Reached, name: string): Reached[] {
    const { file } = holder;
    const [type] = targetsOf(holder);
    const typeName = type && this.files.unitOf(type)?.name;
    if (!type || typeName === undefined) return [];
    const qualified = file.language.scopes.packages && qualifierOf(this.packages.containerOf(type), typeName);
    const members = this.files.symbolsNamed(name, file).filter((member) => {
      if (!member.owner) {
        const mayBe =
          qualified && member.path !== file.path && (member.role === "type" || member.handle.includes(`${typeName}.`));
        return mayBe && this.packages.containerOf(member) === qualified;
      }
      if (bareName(member.owner) !== typeName) return false;
      if (qualified && file.language.scopes.prototypes) {
        return isSameQualifier(this.packages.containerOf(member) ?? "", qualified);
      }
      const home = this.files.at(member.path);
      const types = home && home !== file ? this.typesNamed(typeName, home).filter((each) => linkOf(each).units) : [];
      return types.length === 0 || types.some((each) => each.file === file);
    });
    return this.declaring(members, "scope");
  }
}

const orUnknown = (values: readonly Value[]): readonly Value[] => (values.length > 0 ? values : ["unknown"]);

function isOwnImport(file: LinkedFile, exported: PlaceId): boolean {
  return file.link(exported).from?.every((from) => file.link(from).imported !== undefined) ?? false;
}
