// Links files by their imports. An unread file gets a placeholder, so that it is read only if it matters.
import { append, remember } from "../../model/collections.js";
import type { ImportTarget, ModuleResolver } from "../../resolve/modules/modules.js";
import { EXPORTS, type ImportFact, type PlaceId } from "../../syntax/flow-facts.js";
import { importedSymbol } from "../../syntax/outline/local-models.js";
import { type Package, packageOf } from "../frameworks/packages.js";
import { Cell, type FlowFile, LINK, type UnreadValue } from "./graph.js";
import type { Solver } from "./solver.js";

export interface Links extends Package {
  imports: ImportTarget[];
  /** A cell holds few modules, so a name from a large barrel file links directly to the files that export it. */
  shortcuts: { place: PlaceId; files: string[]; name: string }[];
  neighbours: string[];
}

export function linksOf({ language, path, flow, source }: FlowFile, resolver: ModuleResolver): Links {
  const { version, dialect = "" } = language.lifecycle;
  const find = (pattern: string, text = "") => new RegExp(pattern, "m").exec(text)?.[1];
  const imports = flow.imports.map((fact) => resolver.target(language, path, fact));
  const targets = new Map(flow.imports.map(({ place }, index) => [place, imports[index]]));
  const shortcuts = flow.places.flatMap(({ base = -1, name: member }, place) => {
    const whole = targets.get(base)?.name === undefined ? targets.get(base) : undefined;
    const { files = [], name } = targets.get(place) ?? { files: whole?.files, name: member };
    const behind = name === undefined || files.length === 0 ? [] : resolver.behindBarrel(language, files, name);
    return name !== undefined && behind.length > 0 ? [{ place, files: behind, name }] : [];
  });
  const own =
    version && (find(version.inFile, source.text) ?? find(version.inManifest, resolver.manifest(language, path)));
  return {
    imports,
    shortcuts,
    neighbours: resolver.neighbours(language, path),
    ...(dialect === "javascript" && packageOf(resolver.manifest(language, path, "package.json"))),
    ...(own && { versions: { [dialect]: own } }),
  };
}

export class ImportLinker {
  private readonly waiting = new Map<string, ((file: FlowFile) => void)[]>();
  private readonly modules = new Map<string, Cell>();
  private readonly placeholders = new Map<string, UnreadValue>();

  constructor(
    private readonly solver: Solver,
    private readonly files: ReadonlyMap<string, FlowFile>,
  ) {}

  link(file: FlowFile, { imports, shortcuts, neighbours }: Links): void {
    for (const join of this.waiting.get(file.path) ?? []) join(file);
    const direct = new Set(shortcuts.map(({ place }) => place));
    file.flow.imports.forEach((fact, index) => {
      this.linkImport(file, fact, imports[index] ?? { files: [] }, direct.has(fact.place));
    });
    for (const { place, files, name } of shortcuts) this.solver.load(this.moduleOf(files), name, file.cell(place));
    if (neighbours.length > 0) this.openToGlobals(file, this.moduleOf([file.path, ...neighbours]));
  }

  private linkImport(file: FlowFile, fact: ImportFact, { files, name }: ImportTarget, hasShortcut: boolean): void {
    const { solver } = this;
    const into = file.cell(fact.place);
    // A project's model may name one of its own files.
    for (const module of [fact.module, ...files]) {
      const symbol = importedSymbol(file.library, { ...fact, module });
      if (symbol) solver.graph.source(solver.libraryValue(file.library, symbol), into);
    }
    if (hasShortcut) return;
    if (files.length > 0 && name !== undefined) solver.load(this.moduleOf(files), name, into);
    else if (files.length > 0) solver.graph.connect(this.belowHead(fact, this.moduleOf(files)), into, LINK);
    if (fact.wildcard) this.openToGlobals(file, into);
  }

  /** `import a.b` binds `a`, whose field `b` is the module. */
  private belowHead({ module, head }: ImportFact, exports: Cell): Cell {
    const steps = head === undefined ? [] : module.split(".").slice(1);
    return steps.reduceRight((inner, step) => {
      const outer = this.solver.newObject();
      this.solver.store(outer, step, inner, LINK);
      return outer;
    }, exports);
  }

  private openToGlobals(file: FlowFile, module: Cell): void {
    file.flow.places.forEach(({ kind, name }, id) => {
      if (kind === "global") this.solver.load(module, name, file.cell(id));
    });
  }

  private moduleOf(paths: readonly string[]): Cell {
    return remember(this.modules, paths.toSorted().join("\0"), () => {
      const { graph } = this.solver;
      // The files of a package share one object, so that a name is looked up once and not in each file.
      const module = paths.length > 1 ? this.solver.newObject() : new Cell();
      const join = (file: FlowFile) => {
        if (paths.length === 1) return graph.connect(file.cell(EXPORTS), module, LINK);
        file.flow.places.forEach(({ base, name }, id) => {
          if (base === EXPORTS) this.solver.store(module, name, file.cell(id), LINK);
        });
      };
      const unread = paths.filter((path) => !this.files.has(path));
      for (const file of paths.flatMap((path) => this.files.get(path) ?? [])) join(file);
      for (const path of unread) append(this.waiting, path, join);
      // Reading one file of a package brings in its neighbours.
      for (const path of unread.slice(0, 1))
        graph.source(
          remember(this.placeholders, path, () => ({ kind: "unread", path })),
          module,
        );
      return module;
    });
  }
}
