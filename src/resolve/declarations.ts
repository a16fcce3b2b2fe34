// The units that are one symbol: a prototype and its definition, the stubs of an overload, the parts of a partial type.
import { remember } from "../model/collections.js";
import type { Unit } from "../syntax/facts.js";
import { splitHandle } from "../syntax/handles.js";
import type { Evaluator } from "./evaluator.js";
import type { Overloads } from "./overloads.js";
import { isSameQualifier } from "./packages.js";
import { isSameTarget, keyOfTarget, type Target } from "./target.js";

export const isPrototype = ({ flags, fn }: Unit): boolean => fn === undefined && flags.includes("declaration");

export class Declarations {
  private readonly known = new Map<string, Target[]>();

  constructor(
    private readonly evaluator: Evaluator,
    private readonly overloads: Overloads,
  ) {}

  /** All of a symbol's declarations, the given one first. */
  of(target: Target): Target[] {
    return remember(this.known, keyOfTarget(target), () => {
      const file = this.evaluator.files.at(target.path);
      const unit = file?.units[target.position];
      if (!file || unit?.category !== "symbol") return [target];
      const { packages, overloads } = file.language.scopes;
      const namesakes = this.evaluator.files
        .symbolsNamed(unit.name, file)
        .filter((other) => !isSameTarget(other, target) && (packages || other.path === target.path));
      const linked = packages
        ? this.linked(target, unit, namesakes)
        : namesakes.filter(({ handle }) => !overloads && splitHandle(handle).path === splitHandle(unit.handle).path);
      return [target, ...linked.map(({ path, position }) => ({ path, position }))];
    });
  }

  /** Those that hold the symbol's code. Of stubs that all have a body, as in Python, the last one is what runs. */
  definitionsOf(target: Target): Target[] {
    const { files } = this.evaluator;
    const all = this.of(target).filter((each) => !isAccessor(files.unitOf(each)) || isSameTarget(each, target));
    const bodies = all.filter((each) => files.unitOf(each)?.fn !== undefined);
    const real = bodies.filter((each) => !files.unitOf(each)?.decorators?.some((name) => /\boverload$/.test(name)));
    return real.length > 0 ? real : [target];
  }

  private linked(target: Target, unit: Unit, namesakes: readonly Target[]): Target[] {
    const { files, packages } = this.evaluator;
    const container = packages.containerOf(target);
    if (container === undefined) return [];
    const hasPrototypes = files.at(target.path)?.language.scopes.prototypes === true;
    const related = namesakes.flatMap((other) => {
      const [own, where] = [files.unitOf(other), packages.containerOf(other)];
      if (!own || where === undefined || sortOf(own) !== sortOf(unit)) return [];
      const isBeside = own.owner || unit.owner ? isSameQualifier(where, container) : where === container;
      return isBeside ? [{ other, own }] : [];
    });
    if (unit.role === "type") {
      return related.flatMap(({ other, own }) => (!hasPrototypes || own.kind === "namespace" ? [other] : []));
    }
    if (!hasPrototypes) return [];
    const isMember = unit.role === "method" || unit.kind === "constructor" || unit.kind === "destructor";
    const linkable = related.filter(
      ({ other, own }) => isMember || other.path === target.path || (own.exported && unit.exported),
    );
    const sameArity = linkable.filter(({ other }) => this.overloads.areAlike(target, other, false));
    const sameTypes = sameArity.filter(({ other }) => this.overloads.areAlike(target, other, true));
    const alike =
      sameTypes.length > 0 ? sameTypes : sameArity.filter(({ own }) => isPrototype(own) !== isPrototype(unit));
    // Two definitions with no prototype between them belong to different programs.
    const isDeclared = [unit, ...alike.map(({ own }) => own)].some((each) => isPrototype(each) || isExtern(each));
    return isDeclared ? alike.map(({ other }) => other) : [];
  }
}

const sortOf = ({ role, kind }: Unit) =>
  role === "type" || role === "value" || kind === "macro" ? `${role} ${kind === "macro"}` : "";
const isExtern = ({ signature }: Unit) => /\bextern\b/.test(signature ?? "");
const isAccessor = (unit: Unit | undefined) => unit?.kind === "getter" || unit?.kind === "setter";
