// Whether a site that did not resolve for sure may still mean a definition, going by its name and its form.
import type { Definition } from "../index/reader.js";
import { primitiveNamed } from "../languages/primitive-types.js";
import type { Unit } from "../syntax/facts.js";
import type { PlaceId } from "../syntax/flow-facts.js";
import { nameOfLink } from "../syntax/indexing/links.js";
import type { StoredSite } from "../syntax/indexing/sites.js";
import type { Hierarchy } from "./hierarchy.js";
import { LibraryTypes } from "./library-types.js";
import type { LinkedFile } from "./linked-file.js";
import type { Resolution, Resolver } from "./resolver.js";
import type { Target } from "./target.js";

const TYPE_NAME = /^\p{Lu}/u;

const isInType = ({ handle }: Unit, type: string) => handle.split(/\W+/).slice(0, -1).includes(type);

export class Namesakes {
  private readonly libraryTypes: LibraryTypes;

  constructor(
    private readonly resolver: Resolver,
    private readonly hierarchy: Hierarchy,
  ) {
    this.libraryTypes = new LibraryTypes(resolver.evaluator);
  }

  /** The symbols that an unresolved site may refer to. */
  at(file: LinkedFile, site: StoredSite, state: Resolution["state"]): Definition[] {
    const symbols = this.resolver.files.symbolsNamed(nameOfLink(file.link(site[0])), file);
    return symbols.filter((symbol) => this.mayMean(file, site, state, symbol));
  }

  /** Whether a site may refer to a definition of the same name. */
  mayMean(file: LinkedFile, site: StoredSite, state: Resolution["state"], target: Target): boolean {
    const { files, overloads } = this.resolver;
    const [place, usage, , , , detail] = site;
    const home = files.at(target.path);
    const unit = home?.units[target.position];
    if (state === "resolved" || !home || !unit || !files.areRelated(file, home)) return false;
    if (unit.category === "symbol" && home.isInFunction(target.position)) return false;
    const isMethod = this.resolver.isMethod(target);
    if (isMethod && (detail?.isData || usage === "type")) return false;
    if (overloads.choose([target], file, detail?.arguments).length === 0) return false;
    const { kind, base } = file.link(place);
    const { implicitSelf, packages } = file.language.scopes;
    const isMember = isMethod || unit.category !== "symbol" || unit.kind === "field";
    if (kind !== "field" || base === undefined) {
      if (kind === "import") return !(packages && state === "foreign") && (!isMember || packages === true);
      return kind === "global" && (!isMember || implicitSelf);
    }
    // In a language with packages, a member of a value is never a top-level definition.
    const isOfValue = this.resolver.evaluator.packages.spelledPath(file, base) === undefined;
    if (packages && isOfValue && !isMember && unit.handle === unit.name) return false;
    const holder = this.libraryHolder(file, base, state, isMember || unit.handle !== unit.name);
    if (holder !== undefined) return isInType(unit, holder);
    const library = this.libraryTypes.of(file, base);
    return library === undefined || this.mayBeMemberOf(library, target);
  }

  /** The library's own type or object that a member is taken from by name, as in `Arc::new` or `console.log`. */
  private libraryHolder(
    file: LinkedFile,
    base: PlaceId,
    state: Resolution["state"],
    isMember: boolean,
  ): string | undefined {
    const holder = file.link(base);
    const name = nameOfLink(holder);
    if (state === "foreign") {
      const isModule = holder.imported !== undefined && holder.imported.name === undefined && !TYPE_NAME.test(name);
      if (isModule && isMember && file.language.scopes.exports === "all") return name;
      return holder.imported && TYPE_NAME.test(name) && isMember ? name : undefined;
    }
    if (state !== "builtin") return undefined;
    if (holder.base !== undefined) return this.libraryHolder(file, holder.base, state, isMember);
    const isBuiltIn = TYPE_NAME.test(name) || file.language.scopes.builtinObjects?.includes(name);
    return isBuiltIn && !holder.isOpen && this.resolver.files.symbolsNamed(name, file).length === 0 ? name : undefined;
  }

  /** A project's method is one of a library's type if it extends that type, or if its own type may derive from it. */
  private mayBeMemberOf(library: string, target: Target): boolean {
    const { files, overloads } = this.resolver;
    const unit = files.unitOf(target);
    if (overloads.parametersOf(target)?.[0]?.isReceiver) return true;
    if (unit && isInType(unit, library)) return true;
    const types = this.resolver.typesOf(target);
    const extendsOutside = unit?.owner !== undefined && !types.some((type) => type.file.link(type.place).units);
    if (
      extendsOutside ||
      types.some((type) => type.file.units[type.file.link(type.place).units?.[0] ?? -1]?.kind === "trait")
    ) {
      return true;
    }
    if (primitiveNamed(library)) return false;
    // What an outside base derives from is not known.
    return this.hierarchy.outsideBasesAround(target).length > 0;
  }
}
