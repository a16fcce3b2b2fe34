// From a site to the definitions that its name refers to.
import { remember, uniqueBy } from "../model/collections.js";
import { EXPORTS, type PlaceId } from "../syntax/flow-facts.js";
import { splitHandle } from "../syntax/handles.js";
import { type Link, nameOfLink } from "../syntax/indexing/links.js";
import type { StoredSite } from "../syntax/indexing/sites.js";
import { type Basis, weakerOf } from "./basis.js";
import { Declarations } from "./declarations.js";
import { Evaluator } from "./evaluator.js";
import type { LinkedFile } from "./linked-file.js";
import { bareName, isDistinctive, type LinkedFiles } from "./linked-files.js";
import { Overloads } from "./overloads.js";
import { keyOfTarget, type Target } from "./target.js";
import { isInside, isModule, linkOf, type Reached, reachedBy, targetsOf, type Value } from "./values.js";

export type Meaning = Target & { basis: Basis };

export interface Resolution {
  /**
   * - `resolved`: it means the targets, or with none something that is no definition, such as a field.
   * - `builtin`, `foreign`: it means something of the language, or of an import that leads out of the project.
   * - `unknown`: beside any targets, every definition of the name may be meant.
   */
  state: "resolved" | "builtin" | "foreign" | "unknown";
  targets: Meaning[];
  /** The definitions on the way that only rename what a module exports. */
  aliases?: Meaning[];
}

const UNKNOWN: Resolution = { state: "unknown", targets: [] };

export class Resolver {
  readonly evaluator: Evaluator;
  readonly overloads: Overloads;
  readonly declarations: Declarations;
  private readonly resolutions = new Map<Link, Resolution>();

  constructor(readonly files: LinkedFiles) {
    this.evaluator = new Evaluator(files);
    this.overloads = new Overloads(this.evaluator);
    this.declarations = new Declarations(this.evaluator, this.overloads);
  }

  resolve(file: LinkedFile, site: StoredSite): Resolution {
    const [place, usage, , , unit, detail] = site;
    if (usage === "string" || usage === "unexplained") return UNKNOWN;
    if (usage !== "call" && this.isModule(file, place)) return this.wholeModule(file, site);
    const named = this.inheritedAt(file, place, unit) ?? this.resolvePlace(file, place);
    if (usage === "call") return this.called(file, site, named);
    if (!detail?.isData) return named;
    return { ...named, targets: named.targets.filter((target) => !this.isMethod(target)) };
  }

  resolvePlace(file: LinkedFile, place: PlaceId): Resolution {
    const link = file.link(place);
    const basis = isDeclaredMember(file, link) ? "receiver" : "scope";
    return remember(this.resolutions, link, () => this.follow([{ file, place, basis }]));
  }

  /** The types that a method, or code inside one, belongs to. */
  typesOf({ path, position }: Target): Reached[] {
    const file = this.files.at(path);
    for (let unit = file?.units[position]; file && unit; unit = file.units[unit.parent ?? -1]) {
      if (unit.owner && unit.role !== "type") return this.evaluator.typesNamed(bareName(unit.owner), file);
    }
    const type = file?.typeAround(position);
    return type === undefined ? [] : this.asType({ path, position: type });
  }

  /** A type's definition as the value that has its members. */
  asType(type: Target): Reached[] {
    return uniqueBy(this.evaluator.heldBy(this.evaluator.placesOf(type, "scope")).filter(isInside), linkOf);
  }

  /** Whether a member is taken from a type by its name, as through `super`, which leaves no room for an override. */
  isBoundStatically(file: LinkedFile, place: PlaceId): boolean {
    const { base } = file.link(place);
    // A variable may get a type and hold an instance, as after `except Failure as error`.
    if (base === undefined || ["self", "local", "parameter"].includes(file.link(base).kind ?? "")) return false;
    return this.resolvePlace(file, base).targets.some((target) => this.files.unitOf(target)?.role === "type");
  }

  /** How many distinct symbols the targets are. An unknown state counts as one more. */
  countMeanings(targets: readonly Target[], state?: Resolution["state"]): number {
    if (state === "unknown") return this.countMeanings(targets) + 1;
    if (targets.length < 2) return targets.length;
    return new Set(targets.map((target) => this.declarations.of(target).map(keyOfTarget).sort()[0])).size;
  }

  isMethod(target: Target): boolean {
    const unit = this.files.unitOf(target);
    if (unit?.category !== "symbol" || unit.role === "type" || unit.role === "value") return false;
    return unit.kind !== "function";
  }

  /** A bare name inside a type may be a member that one of the types around it inherits. */
  private inheritedAt(file: LinkedFile, place: PlaceId, unit: number): Resolution | undefined {
    const { kind, name = "" } = file.link(place);
    if (kind !== "global" || !file.language.scopes.implicitSelf || file.ownerNames.has(name)) return undefined;
    for (let inner: number | undefined = unit; inner !== undefined; inner = file.typeAround(inner)) {
      const around = { path: file.path, position: inner };
      const selves = inner === unit && file.units[unit]?.role === "type" ? this.asType(around) : [];
      const members = [...selves, ...this.typesOf(around)]
        .flatMap((type) => this.evaluator.membersOf({ ...type, basis: "receiver" }, name))
        .filter(isInside);
      const found = this.follow(members);
      // A constructor has its type's name, and that name means the type.
      const isConstructor = found.targets.some((target) => this.files.unitOf(target)?.isConstructor);
      if (members.length > 0 && !isConstructor) return found;
    }
    return undefined;
  }

  /** A module that is passed as a whole, as by a lazy import, stands for its default export. */
  private wholeModule(file: LinkedFile, [place, usage, , , , detail]: StoredSite): Resolution {
    const isHandedOn = (usage === "read" || usage === "export") && !detail?.qualifies;
    const modules = isHandedOn ? this.evaluator.valuesOf(file, place).filter(isModule) : [];
    const { aliases } = this.resolvePlace(file, place);
    return { state: "resolved", targets: this.follow(reachedBy("whole module", modules)).targets, aliases };
  }

  private called(file: LinkedFile, [place, , , , , detail]: StoredSite, named: Resolution): Resolution {
    const link = file.link(place);
    const isVariable = named.targets.every((target) => this.files.unitOf(target)?.role === "value");
    const held = isVariable && link.isOpen !== true ? this.heldCallees(file, place) : [];
    if (named.targets.length + held.length === 0) {
      // A member with no code, such as an interface's property, may hold any method of that name.
      if (link.base === undefined) return named;
      const extensions = this.extensionsAt(file, link, link.base);
      if (extensions.length > 0)
        return { state: "resolved", targets: this.overloads.choose(extensions, file, detail?.arguments) };
      const isOutside = named.state === "builtin" || named.state === "foreign";
      return isOutside ? named : { ...named, ...this.guessMember(file, link) };
    }
    const targets = uniqueBy([...named.targets, ...held], keyOfTarget);
    if (!file.language.scopes.overloads) return { ...named, targets };
    const all = this.withInheritedOverloads(targets);
    const chosen = this.overloads.choose(all, file, detail?.arguments);
    // If no overload takes these arguments, the callee is unknown.
    return chosen.length > 0 ? { ...named, targets: chosen } : { state: "unknown", targets: [] };
  }

  private extensionsAt(file: LinkedFile, { name = "" }: Link, receiver: PlaceId): Meaning[] {
    const candidates = file.language.scopes.overloads ? this.files.symbolsNamed(name, file) : [];
    return candidates
      .filter((each) => this.overloads.extends(each, file, receiver))
      .map(({ path, position }) => ({ path, position, basis: "declared type" }));
  }

  /** The functions and classes that a variable holds under another name. */
  private heldCallees(file: LinkedFile, place: PlaceId): Meaning[] {
    const { name } = file.link(place);
    return this.evaluator.valuesOf(file, place).flatMap((value) => {
      if (!isInside(value) || isModule(value)) return [];
      const { kind } = linkOf(value);
      // A class also stands for its instances, and calling an instance constructs nothing.
      const isOwnClass = value.basis === "receiver" && !(name === "self" && file.link(place).kind === "parameter");
      const isClass = kind === "class" && (isOwnClass || CLASS_AS_SUCH.includes(value.basis));
      if (kind !== "function" && !isClass) return [];
      const basis = isClass && isOwnClass ? value.basis : weakerOf(value.basis, "assignment");
      return targetsOf(value).map((target) => ({ ...target, basis }));
    });
  }

  /** An overload does not hide inherited overloads with other parameters. */
  private withInheritedOverloads(own: readonly Meaning[]): Meaning[] {
    const all = [...own];
    for (const method of all) {
      const unit = this.files.unitOf(method);
      if (!unit || unit.isConstructor || !this.isMethod(method)) continue;
      const bases = this.typesOf(method).flatMap((type) => this.evaluator.basesOf(type));
      const inherited = this.follow(bases.flatMap((base) => this.evaluator.membersOf(base, unit.name))).targets;
      const isHidden = (other: Target) => all.some((each) => this.overloads.areAlike(each, other, true));
      for (const other of inherited) if (!isHidden(other)) all.push({ ...other, basis: method.basis });
    }
    return all;
  }

  private isModule(file: LinkedFile, place: PlaceId): boolean {
    const { imported, from = [] } = file.link(place);
    const mayBe = imported !== undefined || from.some((each) => file.link(each).imported);
    return mayBe && this.evaluator.valuesOf(file, place).some(isModule);
  }

  /** Follows imports, exports and members until each reaches a definition. */
  private follow(starts: readonly Value[]): Resolution {
    const targets: Meaning[] = [];
    const aliases: Meaning[] = [];
    const states = new Set<Resolution["state"]>();
    const seen = new Set<Link>();
    const queue = [...starts];
    for (const step of queue) {
      if (!isInside(step)) states.add(step);
      else if (isModule(step)) queue.push(...this.evaluator.calledIn(step));
      else if (!seen.has(linkOf(step))) {
        const link = linkOf(step);
        seen.add(link);
        targets.push(...targetsOf(step).map((target) => ({ ...target, basis: step.basis })));
        for (const position of link.aliases ?? []) aliases.push({ path: step.file.path, position, basis: step.basis });
        if (link.units) continue;
        const isDeclared = link.from !== undefined || link.types !== undefined;
        if (isDeclared || link.kind === "local" || link.kind === "parameter") states.add("resolved");
        // A member that is assigned need not also be declared, so a missing declaration does not make it unknown.
        queue.push(...this.stepsFrom(step).filter((next) => next !== "unknown" || !this.isOwnMember(step)));
      }
    }
    const mayBeOther = states.has("unknown") || (targets.length > 0 && states.has("foreign"));
    if (mayBeOther || targets.length > 0) {
      return { state: mayBeOther ? "unknown" : "resolved", targets: uniqueBy(targets, keyOfTarget), aliases };
    }
    const state = (["foreign", "resolved", "builtin"] as const).find((each) => states.has(each)) ?? "unknown";
    return { state, targets, aliases };
  }

  private isOwnMember({ file, place }: Reached): boolean {
    const { base, from, types } = file.link(place);
    if (base === undefined || !(from || types)) return false;
    return this.evaluator.valuesOf(file, base).every(isInside);
  }

  private stepsFrom({ file, place, basis }: Reached): Value[] {
    const link = file.link(place);
    const assigned = (link.from ?? []).flatMap((from): Reached[] => {
      const source = file.link(from);
      const step = (firmest: Basis) => [{ file, place: from, basis: weakerOf(basis, firmest) }];
      if (link.base === EXPORTS) return step(source.imported ? "re-export" : basis);
      if (source.kind === "function" || source.kind === "class" || source.imported) return step(basis);
      // Reading a name from a module counts as an import. Any other copy may be reassigned later.
      if (source.kind === "field" && (source.name === link.name || this.isModule(file, source.base ?? -1)))
        return step(basis);
      return source.name === link.name ? step("assignment") : [];
    });
    const wrapped = (link.wraps ?? [])
      .filter((given) => file.link(given).wraps || this.isCallable(file, given))
      .map((given): Reached => ({ file, place: given, basis: weakerOf(basis, "wrapper") }));
    const origins = link.base === EXPORTS ? [] : this.evaluator.originsOf(file, place);
    return [...assigned, ...wrapped, ...reachedBy(basis, origins)];
  }

  private isCallable(file: LinkedFile, place: PlaceId): boolean {
    const values = this.evaluator.valuesOf(file, place).filter(isInside);
    return values.some(
      (value) => ["function", "class"].includes(linkOf(value).kind ?? "") && value.basis !== "construction",
    );
  }

  /** With an unknown receiver, a distinctive name that only one type has most likely means that type's method. */
  private guessMember(file: LinkedFile, link: Link): Resolution {
    const name = nameOfLink(link);
    const symbols = isDistinctive(name) ? this.files.symbolsNamed(name, file) : [];
    const methods = symbols.filter(({ role }) => role === "method");
    const types = new Set(methods.map(({ path, handle }) => `${splitHandle(handle).path}\0${path}`));
    const chosen = types.size === 1 ? methods : [];
    return {
      state: "unknown",
      targets: chosen.map(({ path, position }) => ({ path, position, basis: "unique name" })),
    };
  }
}

/** These reach a class by its name, and not by way of an instance. */
const CLASS_AS_SUCH: readonly Basis[] = ["scope", "package", "import", "re-export"];

function isDeclaredMember(file: LinkedFile, { base, units }: Link): boolean {
  return base !== undefined && units !== undefined && file.link(base).kind === "self";
}
