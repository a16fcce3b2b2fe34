// Which types extend or implement which, by declaration or by shape.
import { itemAt, remember, uniqueBy } from "../model/collections.js";
import { type Link, nameOfLink } from "../syntax/indexing/links.js";
import type { StoredDerivation } from "../syntax/indexing/summarize.js";
import type { LinkedFile } from "./linked-file.js";
import { bareName } from "./linked-files.js";
import type { Resolver } from "./resolver.js";
import type { Target } from "./target.js";
import { isInside, linkOf, type Reached, targetsOf } from "./values.js";

/** One clause that gives a type a base. */
export interface Clause {
  file: LinkedFile;
  derivation: StoredDerivation;
}

export class Hierarchy {
  private readonly clauses = new Map<Link, Clause[]>();
  private readonly lenders = new Map<Link, Set<Link>>();
  private readonly lineages = new Map<Link, Reached[]>();

  constructor(private readonly resolver: Resolver) {}

  /** A type's base clauses, including those in other files, as in an `impl` block or a partial class. */
  clausesOf(type: Reached): Clause[] {
    return remember(this.clauses, linkOf(type), () => {
      const { files, declarations } = this.resolver;
      const parts = targetsOf(type).flatMap((target) => declarations.of(target));
      const own = new Set([type, ...parts.flatMap((part) => this.resolver.asType(part))].map(linkOf));
      const name = unitOf(type)?.name;
      const users =
        name && type.file.language.query.includes("@class.reopens") ? files.store.filesMentioning(name) : [];
      return [...new Set([type.file.path, ...[...parts, ...users].map(({ path }) => path)])].flatMap((path) => {
        const file = files.at(path);
        const all = file?.derivations.map((derivation) => ({ file, derivation })) ?? [];
        return all.filter((clause) => this.derivedBy(clause).some((each) => own.has(linkOf(each))));
      });
    });
  }

  derivedBy({ file, derivation: { type } }: Clause): Reached[] {
    return type === undefined ? [] : this.resolver.evaluator.valuesOf(file, type).filter(isInside);
  }

  basesIn({ file, derivation }: Clause): Reached[] {
    return this.resolver.evaluator.valuesOf(file, itemAt(file.sites, derivation.site)[0]).filter(isInside);
  }

  /** The type and all that it declares itself to derive from. */
  lineageOf(type: Reached): Reached[] {
    return remember(this.lineages, linkOf(type), () => {
      const lineage = new Map([[linkOf(type), type]]);
      for (const each of lineage.values()) {
        const parts = targetsOf(each).flatMap((target) => this.resolver.declarations.of(target).slice(1));
        const declared = this.clausesOf(each).flatMap((clause) => this.basesIn(clause));
        const inherited = this.resolver.evaluator.basesOf(each).filter(isInside);
        const others = [...parts.flatMap((part) => this.resolver.asType(part)), ...declared, ...inherited];
        for (const other of others) lineage.set(linkOf(other), other);
      }
      return [...lineage.values()];
    });
  }

  descends(type: Reached, base: Reached): boolean {
    return this.lineageOf(type).some((each) => linkOf(each) === linkOf(base));
  }

  /** The clauses of the declaration that holds a member. For an anonymous class or an `impl` block, these are its own. */
  clausesAround(member: Target): Clause[] {
    const file = this.resolver.files.at(member.path);
    const line = file?.units[member.position]?.startLine ?? 0;
    const around = file?.derivations.filter(({ firstLine, lastLine }) => firstLine <= line && line <= lastLine) ?? [];
    const typeLine = file?.units[file.typeAround(member.position) ?? -1]?.startLine ?? 0;
    const innermost = Math.max(typeLine, ...around.map(({ firstLine }) => firstLine));
    return file
      ? around.filter(({ firstLine }) => firstLine === innermost).map((derivation) => ({ file, derivation }))
      : [];
  }

  /** All types whose members a method may override, with its own. */
  lineageAround(member: Target): Reached[] {
    const bases = this.clausesAround(member).flatMap((clause) => this.basesIn(clause));
    const own = this.resolver.files.unitOf(member)?.category === "symbol" ? this.resolver.typesOf(member) : [];
    return uniqueBy(
      [...own, ...bases].flatMap((type) => this.lineageOf(type)),
      linkOf,
    );
  }

  /** The names of the direct and indirect bases that a method's type has outside the project. */
  outsideBasesAround(member: Target): string[] {
    const clauses = [
      ...this.clausesAround(member),
      ...this.lineageAround(member).flatMap((type) => this.clausesOf(type)),
    ];
    return this.outsideBasesIn(clauses);
  }

  outsideBasesIn(clauses: readonly Clause[]): string[] {
    const outside = clauses.filter((clause) => !this.basesIn(clause).some((base) => linkOf(base).units));
    return [
      ...new Set(outside.map(({ file, derivation }) => nameOfLink(file.link(itemAt(file.sites, derivation.site)[0])))),
    ];
  }

  /** Whether a type matches an interface by shape, in a language with structural types. */
  fulfils(type: Reached, contract: Reached): boolean {
    if (contract.file.language.scopes.nominalTypes || unitOf(type)?.kind === "interface") return false;
    const methods = this.requiredBy(contract);
    const has = (name: string) => this.resolver.evaluator.membersOf(type, name).some(isInside);
    // Any one field may be optional, but a type that has none of them only happens to share the methods' names.
    const fields = contract.file.memberNamesOf(contract.place).filter((name) => !methods.includes(name));
    const own = type.file.memberNamesOf(type.place);
    return (
      methods.length > 0 &&
      methods.every(has) &&
      (fields.length === 0 || fields.some((name) => own.includes(name) || has(name)))
    );
  }

  /** The types that fit an interface by their shape alone. */
  fulfilling(contract: Reached): Reached[] {
    const { files } = this.resolver;
    const [rarest = []] = this.requiredBy(contract)
      .map((name) => files.symbolsNamed(name, contract.file))
      .sort((a, b) => a.length - b.length);
    return this.typesHaving(rarest).filter((type) => this.fulfils(type, contract) && !this.descends(type, contract));
  }

  /** Whether a type lends its methods to one that fits an interface, as an embedded struct does. */
  helpsToFulfil(type: Reached, contract: Reached): boolean {
    const lenders = remember(this.lenders, linkOf(contract), () => {
      const members = this.requiredBy(contract).flatMap((name) =>
        this.resolver.files.symbolsNamed(name, contract.file),
      );
      const fitting = this.typesHaving(members).filter((each) => this.fulfils(each, contract));
      return new Set(fitting.flatMap((each) => this.lineageOf(each)).map(linkOf));
    });
    return lenders.has(linkOf(type)) && unitOf(type)?.kind !== "interface";
  }

  /** The interfaces that a type fits by its shape alone. */
  fulfilledBy(type: Reached): Reached[] {
    const { files } = this.resolver;
    const [name, [position] = []] = [unitOf(type)?.name, linkOf(type).units];
    const apart = [type.file.path, ...files.neighboursOf(type.file)]
      .flatMap((path) => files.at(path)?.units ?? [])
      .filter(({ owner }) => owner && bareName(owner) === name);
    const methods = [...type.file.units.filter(({ parent }) => parent === position), ...apart];
    const namesakes = methods.flatMap((method) => files.symbolsNamed(method.name, type.file));
    return this.typesHaving(namesakes).filter((each) => this.fulfils(type, each) && !this.descends(type, each));
  }

  private typesHaving(members: readonly Target[]): Reached[] {
    const types = members.flatMap((member) => this.resolver.typesOf(member));
    return uniqueBy(types, linkOf).filter((type) => linkOf(type).units);
  }

  /** The names of an interface's methods. A type of another kind counts as one if it leaves a method without code. */
  private requiredBy(contract: Reached): string[] {
    const [position] = linkOf(contract).units ?? [];
    const methods = contract.file.units.filter(({ parent, role }) => parent === position && role === "method");
    const unit = unitOf(contract);
    const isProtocol = /\bProtocol\b/.test(unit?.signature ?? "");
    const isAbstract = unit !== undefined && unit.kind !== "class" && methods.some(({ fn }) => fn === undefined);
    return unit?.kind === "interface" || isAbstract || isProtocol ? methods.map(({ name }) => name) : [];
  }
}

const unitOf = (type: Reached) => type.file.units[linkOf(type).units?.[0] ?? -1];
