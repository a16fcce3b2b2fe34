// Finds code that still refers to a removed definition. The index has only current definitions, so this checks
// whether each unresolved name would have resolved to the removed one.
import path from "node:path";
import type { Confidence } from "../model/entry.js";
import type { Spot } from "../resolve/edge.js";
import type { LinkedFile } from "../resolve/linked-file.js";
import { bareName } from "../resolve/linked-files.js";
import { isInside, isModule, targetsOf, type Value } from "../resolve/values.js";
import { DEFAULT_EXPORT, type PlaceId } from "../syntax/flow-facts.js";
import { nameOfLink } from "../syntax/indexing/links.js";
import { folderOf, moduleOf, type Project } from "./project.js";

export interface Gone {
  /** The file that defined it. */
  home: string;
  name: string;
  /** The type that it was a member of. */
  owner?: string;
}

export interface Dangling extends Spot {
  /** The unit around it. */
  position: number;
  confidence: Confidence;
}

export function danglingUses(project: Project, gone: Gone): Dangling[] {
  const { files, edges, imports } = project;
  const { home, name } = gone;
  const mentioning =
    name === DEFAULT_EXPORT ? imports.importersOf(home) : files.store.filesMentioning(name).map((each) => each.path);
  return mentioning.flatMap((other) => {
    const file = project.familyOf(other) === project.familyOf(home) ? files.at(other) : undefined;
    return (file?.sites ?? []).flatMap((site): Dangling[] => {
      const [place, usage, line, column, position] = site;
      if (!file || nameOfLink(file.link(place)) !== name || ["declaration", "doc", "string"].includes(usage)) return [];
      if (edges.resolver.resolve(file, site).targets.some(({ basis }) => basis !== "unique name")) return [];
      const confidence = usage === "unexplained" ? "name-only" : judge(project, file, place, gone);
      return confidence ? [{ path: other, line, column, position, confidence }] : [];
    });
  });
}

function judge(project: Project, file: LinkedFile, place: PlaceId, gone: Gone): Confidence | undefined {
  const { kind, base, imported, from = [], types } = file.link(place);
  const { home, owner, name } = gone;
  const { importsOnly, implicitSelf } = file.language.scopes;
  if (imported) {
    const { files } = project.files.modules.target(file.language, file.path, imported);
    if (files.length === 0)
      return spells(file.path, imported.module, home) || spells(file.path, `${imported.module}.${name}`, home)
        ? "exact"
        : undefined;
    return !owner && leadsTo(project, files, gone) ? "exact" : undefined;
  }
  if (base !== undefined) {
    // A member that something declares or assigns is still there.
    const origins = project.edges.resolver.evaluator.originsOf(file, place);
    if (from.length > 0 || types || origins.some(isInside)) return undefined;
    const holders = project.edges.resolver.evaluator.valuesOf(file, base);
    if (holders.some((holder) => had(project, holder, gone))) return "exact";
    const module = file.link(base).imported?.module;
    if (!owner && module !== undefined && spells(file.path, module, home)) return "exact";
    return owner && (holders.length === 0 || holders.includes("unknown")) ? "name-only" : undefined;
  }
  if (kind !== "global") {
    const source = from.find((each) => nameOfLink(file.link(each)) === name && each !== place);
    return source !== undefined && file.link(source).kind !== kind ? judge(project, file, source, gone) : undefined;
  }
  if (owner && !implicitSelf) return undefined;
  const isBeside = project.files.neighboursOf(file).size > 0 || file.language.modules?.strategy === "folder";
  if (file.path === home || (isBeside && folderOf(file.path) === folderOf(home))) return "exact";
  const isOpened = file.wildcards.length > 0 && project.imports.importersOf(home).includes(file.path);
  return isOpened ? "likely" : importsOnly ? undefined : owner ? "name-only" : "likely";
}

function had(project: Project, holder: Value, gone: Gone): boolean {
  if (isModule(holder)) return !gone.owner && leadsTo(project, holder.module.paths, gone);
  const lineage = isInside(holder) && gone.owner ? project.edges.hierarchy.lineageOf(holder).flatMap(targetsOf) : [];
  return lineage.some(
    (type) =>
      project.files.unitOf(type)?.name === bareName(gone.owner ?? "") && folderOf(type.path) === folderOf(gone.home),
  );
}

/** Whether a module defined the removed name, or re-exports that file. A package is all the files of its folder. */
function leadsTo(project: Project, module: readonly string[], { home }: Gone): boolean {
  const isPackage = project.files.languages.forPath(home)?.modules?.strategy === "folder";
  const reached = new Set(module);
  for (const each of reached) {
    if (each === home || (isPackage && folderOf(each) === folderOf(home))) return true;
    const { files = [], unresolved = [] } = project.imports.imports.get(each) ?? {};
    if (unresolved.some((specifier) => spells(each, specifier, home))) return true;
    if (!isPackage) for (const file of files) reached.add(file);
  }
  return false;
}

/** Whether an unresolved import would resolve to a file, if that file still existed. */
function spells(importer: string, specifier: string, file: string): boolean {
  const module = moduleOf(file);
  if (/^\.\.?(\/|$)/.test(specifier) && !importer.endsWith(".py")) {
    const joined = path.posix.join(folderOf(importer), specifier).replace(/\/$/, "");
    return [joined, moduleOf(joined), joined.replace(/\/index$/, "")].includes(module);
  }
  const dots = /^\.*/.exec(specifier)?.[0].length ?? 0;
  const steps = specifier
    .slice(dots)
    .replace(/\.[cm]?[jt]sx?$|\.h\w*$/, "")
    .split(/[./\\]|::/);
  if (dots > 0) return path.posix.join(folderOf(importer), "../".repeat(dots - 1), ...steps) === module;
  // `import json` means the standard library, even if `app/json.py` existed.
  if (steps.length === 1 && !/^((src|lib)\/)?[^/]+$/.test(module))
    return (
      folderOf(importer) === folderOf(file) && !/\.(py|[cm]?[jt]sx?)$/.test(file) && module.endsWith(`/${steps[0]}`)
    );
  // An alias or a package's name stands for the start of the path.
  const ends = (tail: readonly string[]) => tail.length > 0 && `/${module}`.endsWith(`/${tail.join("/")}`);
  const isAlias = /^([@~#$]\/|crate::|super::)/.test(specifier) || steps.length > 2;
  const isPackage = file.endsWith(".go") && steps.length > 2 && specifier.endsWith(`/${folderOf(file)}`);
  return isPackage || ends(steps) || (isAlias && ends(steps.slice(1)));
}

/** The imports of a file that is removed or moved. */
export function danglingImports(project: Project, file: string): Dangling[] {
  const ofModule = [...project.imports.imports].flatMap(([importer, { unresolved }]) =>
    unresolved
      .filter((specifier) => spells(importer, specifier, file))
      .filter((specifier) => project.familyOf(importer) === project.familyOf(file) || /^\.\.?\//.test(specifier))
      .flatMap((specifier): Dangling[] => {
        const source = project.sourceOf(importer);
        const quoted = source?.text.search(new RegExp(`["'<\\s]${specifier.replace(/\W/g, "\\$&")}["'>\\s;]`)) ?? -1;
        const { line = 1, column = 1 } = source?.lines.positionAt(quoted + 1) ?? {};
        return [{ path: importer, line, column, position: -1, confidence: "exact" }];
      }),
  );
  // `from package import module`
  const name = path.posix.basename(moduleOf(file));
  const { packageFile } = project.conventionsOf(file);
  const home = [...project.languages.keys()].find(
    (each) => packageFile?.test(each) && moduleOf(each) === folderOf(moduleOf(file)),
  );
  return [...ofModule, ...(home ? danglingUses(project, { home, name }) : [])];
}
