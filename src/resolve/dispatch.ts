// What a call runs beside the definition that it names: overrides, implementations and constructors.
import { remember, uniqueBy } from "../model/collections.js";
import type { Link } from "../syntax/indexing/links.js";
import type { StoredSite } from "../syntax/indexing/sites.js";
import type { Basis } from "./basis.js";
import type { Hierarchy } from "./hierarchy.js";
import type { LinkedFile } from "./linked-file.js";
import type { Meaning, Resolver } from "./resolver.js";
import { isSameTarget, keyOfTarget, type Target } from "./target.js";
import { isInside, linkOf, type Reached, targetsOf } from "./values.js";

/** How a method replaces another. `isDeclared` is false if its type only matches an interface by shape. */
export interface Relation {
  basis: Extract<Basis, "override" | "interface">;
  isDeclared: boolean;
}

export class Dispatch {
  private readonly relations = new Map<string, Relation | null>();
  private readonly overriders = new Map<string, Meaning[]>();
  private readonly constructors = new Map<Link, Target[]>();

  constructor(
    private readonly resolver: Resolver,
    private readonly hierarchy: Hierarchy,
  ) {}

  /** Why a site that names the method `named` is a use of `method` too, if it is. */
  between(method: Target, named: Target, file: LinkedFile, site: StoredSite): Basis | undefined {
    const isStatic = () => this.resolver.isBoundStatically(file, site[0]);
    const upwards = this.relationOf(method, named)?.basis;
    if (upwards && !this.mayReceive(method, named, file, site)) return undefined;
    if (upwards) return isStatic() ? "related method" : upwards;
    const downwards = this.relationOf(named, method)?.basis;
    // A call of an override never runs the method that it replaces, but it is a call of one that has no body.
    return downwards && (this.hasBody(method) || isStatic()) ? "related method" : downwards;
  }

  /** A method's direct and indirect overrides and implementations. */
  overridersOf(method: Target): Meaning[] {
    return remember(this.overriders, keyOfTarget(method), () => {
      const { files } = this.resolver;
      const [file, unit] = [files.at(method.path), files.unitOf(method)];
      if (!file || !unit || !this.resolver.isMethod(method)) return [];
      return files.definitionsNamed(unit.name, file).flatMap(({ path, position }) => {
        const basis = this.relationOf({ path, position }, method)?.basis;
        return basis ? [{ path, position, basis }] : [];
      });
    });
  }

  /** Those of them that a call at a site may run. */
  overridersAt(method: Target, file: LinkedFile, site: StoredSite): Meaning[] {
    const all = this.overridersOf(method).filter((each) => this.hasBody(each));
    if (all.length === 0 || this.resolver.isBoundStatically(file, site[0])) return [];
    return all.filter((each) => this.mayReceive(each, method, file, site));
  }

  /** The constructors that making a type runs: its own, or else the nearest that it inherits. */
  constructorsOf(type: Target, file: LinkedFile, [, , , , , detail]: StoredSite): Target[] {
    const lineage = this.resolver.asType(type).flatMap((each) => this.hierarchy.lineageOf(each));
    const nearest = lineage.map((each) => this.ownConstructors(each)).find((own) => own.length > 0) ?? [];
    return this.resolver.overloads.choose(nearest, file, detail?.arguments);
  }

  ownConstructors(type: Reached): Target[] {
    return remember(this.constructors, linkOf(type), () => this.findConstructors(type));
  }

  private findConstructors(type: Reached): Target[] {
    const own = targetsOf(type).flatMap(({ path, position }) =>
      type.file.units.flatMap(({ parent, isConstructor }, member) =>
        isConstructor && parent === position ? [{ path, position: member }] : [],
      ),
    );
    const name = type.file.units[linkOf(type).units?.[0] ?? -1]?.name ?? "";
    const apart = this.resolver.files
      .symbolsNamed(name, type.file)
      .filter(({ kind, owner, path }) => kind === "constructor" && owner && path === type.file.path);
    return uniqueBy(
      [...own, ...apart].flatMap((each) => this.resolver.declarations.of(each)),
      keyOfTarget,
    );
  }

  /** A receiver that is declared as one subtype never runs the override of another. */
  private mayReceive(override: Target, named: Target, file: LinkedFile, [place]: StoredSite): boolean {
    const { base } = file.link(place);
    const receivers = base === undefined ? [] : this.resolver.evaluator.valuesOf(file, base);
    const lineage = new Set(this.hierarchy.lineageAround(override).map(linkOf));
    const declaring = new Set(this.resolver.typesOf(named).map(linkOf));
    const mayBe = (type: Reached) =>
      lineage.has(linkOf(type)) ||
      declaring.has(linkOf(type)) ||
      type.file.units[linkOf(type).units?.[0] ?? -1]?.kind !== "class" ||
      file.link(base ?? -1).kind === "self";
    return receivers.length === 0 || receivers.some((value) => !isInside(value) || mayBe(value));
  }

  /** Whether a method overrides or implements another. */
  relationOf(method: Target, original: Target): Relation | undefined {
    const key = `${keyOfTarget(method)}\0${keyOfTarget(original)}`;
    return remember(this.relations, key, () => this.relate(method, original) ?? null) ?? undefined;
  }

  private relate(method: Target, original: Target): Relation | undefined {
    const { resolver, hierarchy } = this;
    const [own, other] = [resolver.files.unitOf(method), resolver.files.unitOf(original)];
    if (!own || own.isConstructor || own.role === "type" || other?.role === "type" || other?.isConstructor)
      return undefined;
    if (resolver.declarations.of(original).some((each) => isSameTarget(each, method))) return undefined;
    const bases = resolver.typesOf(original).filter((base) => linkOf(base).units);
    const types = own.category === "symbol" ? resolver.typesOf(method) : [];
    if (bases.some((base) => types.some((type) => linkOf(type) === linkOf(base)))) return undefined;
    if (!this.takesTheSame(method, original)) return undefined;
    const lineage = new Set(hierarchy.lineageAround(method).map(linkOf));
    const declared = bases.find((base) => lineage.has(linkOf(base)));
    if (declared) return { basis: this.isInterface(declared) ? "interface" : "override", isDeclared: true };
    const fits = bases.some((base) =>
      types.some((type) => hierarchy.fulfils(type, base) || hierarchy.helpsToFulfil(type, base)),
    );
    return fits ? { basis: "interface", isDeclared: false } : undefined;
  }

  /** Where the two spell a type differently, as a generic original does, an overload with exactly the same types wins. */
  private takesTheSame(method: Target, original: Target): boolean {
    const { overloads, files } = this.resolver;
    if (overloads.areAlike(method, original, true)) return true;
    const hasTwin = (one: Target, other: Target) => {
      const unit = files.unitOf(one);
      return files
        .at(one.path)
        ?.units.some(
          ({ name, parent, owner }, position) =>
            name === unit?.name &&
            parent === unit.parent &&
            owner === unit.owner &&
            overloads.areAlike({ path: one.path, position }, other, true),
        );
    };
    return overloads.mayBeAlike(method, original) && !hasTwin(method, original) && !hasTwin(original, method);
  }

  private isInterface(type: Reached): boolean {
    return targetsOf(type).some((each) =>
      ["interface", "trait"].includes(this.resolver.files.unitOf(each)?.kind ?? ""),
    );
  }

  /** Some languages lower an abstract method as a function too, though it has only a signature. */
  private hasBody(method: Target): boolean {
    return this.resolver.declarations.definitionsOf(method).some((each) => {
      const unit = this.resolver.files.unitOf(each);
      return unit?.fn !== undefined && !this.resolver.files.at(each.path)?.isAbstract(each.position);
    });
  }
}
