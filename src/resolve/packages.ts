// Definitions by their qualified names, for languages where a package or a namespace spans files.
import type { Definition } from "../index/reader.js";
import { remember } from "../model/collections.js";
import type { Unit } from "../syntax/facts.js";
import type { PlaceId } from "../syntax/flow-facts.js";
import { OPENS_PACKAGES } from "../syntax/indexing/terms.js";
import type { LinkedFile } from "./linked-file.js";
import type { LinkedFiles } from "./linked-files.js";
import { keyOfTarget, type Target } from "./target.js";

/** Steps joined by dots, whatever the language writes between them. Empty for the global namespace. */
export type Qualifier = string;

export function qualifierOf(...names: (string | undefined)[]): Qualifier {
  return names.flatMap((name) => name?.replace(/<.*>/s, "").match(/[\p{L}\p{N}_$]+/gu) ?? []).join(".");
}

/** A definition outside its type may name the type in part, after a `using`. */
export const isSameQualifier = (a: Qualifier, b: Qualifier): boolean =>
  a === b || (a !== "" && b !== "" && (a.endsWith(`.${b}`) || b.endsWith(`.${a}`)));

const outerOf = (qualifier: Qualifier): Qualifier[] =>
  [...qualifier.matchAll(/\./g)].map(({ index }) => qualifier.slice(0, index)).reverse();

export class Packages {
  private readonly containers = new Map<string, Qualifier | null>();
  private openers?: LinkedFile[];
  private readonly scopes = new Map<LinkedFile, Set<Qualifier>[]>();

  constructor(private readonly files: LinkedFiles) {}

  /** The package, namespaces and types around a definition. None for one inside a function. */
  containerOf(target: Target): Qualifier | undefined {
    const find = () => {
      const file = this.files.at(target.path);
      return (file && containerIn(file, target.position)) ?? null;
    };
    return remember(this.containers, keyOfTarget(target), find) ?? undefined;
  }

  /** The definitions of a name in exactly this package or type. */
  inside(container: Qualifier, name: string, from: LinkedFile): Definition[] {
    return this.candidates(name, from).filter((each) => this.containerOf(each) === container);
  }

  /** What a name means in a file, with any qualifier that it is written with: the nearest scope that has it wins. */
  lookUp(name: string, from: LinkedFile, written: Qualifier = ""): Definition[] {
    const candidates = this.candidates(name, from);
    for (const scopes of candidates.length > 0 ? this.scopesOf(from) : []) {
      const containers = new Set([...scopes].map((scope) => [scope, written].filter(Boolean).join(".")));
      const found = candidates.filter((each) => containers.has(this.containerOf(each) ?? "?"));
      if (found.length > 0) return found;
    }
    return [];
  }

  /** A place as a path of names that starts at a global or an import, such as `shop.model`. */
  spelledPath(file: LinkedFile, place: PlaceId): Qualifier | undefined {
    const { kind, name, base, imported } = file.link(place);
    if (imported) return qualifierOf(imported.module, imported.name);
    if (kind === "global") return qualifierOf(name);
    const outer = base === undefined ? undefined : this.spelledPath(file, base);
    return outer && qualifierOf(outer, name);
  }

  private candidates(name: string, from: LinkedFile): Definition[] {
    return this.files.symbolsNamed(name, from).filter((each) => {
      if (each.kind === "namespace" || each.kind === "constructor") return false;
      // With linkage by name, what is `static` stays in its file.
      const isFree = from.language.scopes.prototypes && each.handle.startsWith(name) && each.role !== "type";
      return !isFree || each.path === from.path || this.files.unitOf(each)?.exported === true;
    });
  }

  private openedEverywhere(from: LinkedFile): string[] {
    this.openers ??= this.files.store.filesMentioning(OPENS_PACKAGES).flatMap(({ path }) => this.files.at(path) ?? []);
    return this.openers.flatMap((file) => (file.language === from.language && file.outline.opened) || []);
  }

  /** Nearest first: the file's own namespaces, those that it opens, those around its own, and the global one. */
  private scopesOf(file: LinkedFile): Set<Qualifier>[] {
    return remember(this.scopes, file, () => {
      const inner = file.units.flatMap((unit, position) =>
        unit.role === "type" ? [qualifierOf(containerIn(file, position), unit.name)] : [],
      );
      const own = [...inner, qualifierOf(file.outline.package)].filter(Boolean);
      const around = own.flatMap(outerOf);
      const imported = file.wildcards.map((place) => file.link(place).imported?.module);
      const opened = [...imported, ...this.openedEverywhere(file)].map((module) => qualifierOf(module));
      const openedWithin = [...own, ...around].flatMap((scope) => opened.map((each) => `${scope}.${each}`));
      return [own, [...opened, ...openedWithin], around, [""]].map((scopes) => new Set(scopes));
    });
  }
}

function containerIn({ units, outline }: LinkedFile, position: number): Qualifier | undefined {
  const steps = [units[position]?.owner];
  for (let unit = units[units[position]?.parent ?? -1]; unit; unit = units[unit.parent ?? -1]) {
    if (unit.fn !== undefined) return undefined;
    if (isContainer(unit)) steps.unshift(unit.owner, unit.name);
  }
  const isInNamespace = units.some(
    ({ kind, name }) => kind === "namespace" && name === outline.package && steps.includes(name),
  );
  return qualifierOf(isInNamespace ? undefined : outline.package, ...steps);
}

/** A companion object and a `typedef` add no step to the names inside them. */
function isContainer({ category, role, kind, nodeKind }: Unit): boolean {
  return category === "symbol" && role === "type" && kind !== "type" && nodeKind !== "companion_object";
}
