// Whether one site is a use of what is sought: for sure, by dispatch, or by its name alone.
import { nameOfLink } from "../../syntax/indexing/links.js";
import type { StoredSite } from "../../syntax/indexing/sites.js";
import type { Dispatch } from "../dispatch.js";
import { type Edge, edgeAt } from "../edge.js";
import type { LinkedFile } from "../linked-file.js";
import type { Namesakes } from "../namesakes.js";
import type { Resolver } from "../resolver.js";
import { isSameTarget, type Target } from "../target.js";
import { targetsOf } from "../values.js";
import type { Sought } from "./sought.js";

export interface MatcherParts {
  resolver: Resolver;
  dispatch: Dispatch;
  namesakes: Namesakes;
}

export class UseMatcher {
  constructor(
    private readonly sought: Sought,
    private readonly parts: MatcherParts,
  ) {}

  /** An edge, if the site resolves to a target. */
  resolved(file: LinkedFile, site: StoredSite): Edge | undefined {
    const { resolver } = this.parts;
    const usage = site[1];
    if (usage === "declaration" && !this.isAnotherDeclaration(file, site)) return undefined;
    const { state, targets, aliases = [] } = resolver.resolve(file, site);
    for (const found of [...targets, ...aliases]) {
      const target = this.sought.targetOf(found);
      if (target && usage === "declaration") return edgeAt(file, site, target, "package");
      if (target) return edgeAt(file, site, target, found.basis, resolver.countMeanings(targets, state));
      const made = usage === "call" ? this.sought.constructorOf(found, file, site) : undefined;
      if (made) return edgeAt(file, site, made.target, found.basis, made.meanings);
    }
    return undefined;
  }

  /** An edge, if the site defines the same external name. The build decides which definition is linked. */
  redefined(file: LinkedFile, site: StoredSite): Edge | undefined {
    const { files, evaluator } = this.parts.resolver;
    const isExternal = (each: Target) => files.unitOf(each)?.exported && evaluator.packages.containerOf(each) === "";
    const own = (file.link(site[0]).units ?? []).map((position) => ({ path: file.path, position }));
    const isRival =
      file.language.scopes.prototypes && own.some((each) => isExternal(each) && !this.sought.targetOf(each));
    const target = isRival
      ? this.sought.targets.find((each) => isExternal(each) && each.path !== file.path)
      : undefined;
    return target && edgeAt(file, site, target, "name");
  }

  /** An edge, if the site names a method that a target overrides, or that overrides a target. */
  dispatched(file: LinkedFile, site: StoredSite): Edge | undefined {
    const { targets } = this.parts.resolver.resolve(file, site);
    for (const { declaration, target } of this.sought.declarations) {
      const basis = targets.map((named) => this.parts.dispatch.between(declaration, named, file, site)).find(Boolean);
      if (basis) return edgeAt(file, site, target, basis);
    }
    return undefined;
  }

  /** A name-only edge, if nothing rules a target out. A variable is judged by the place that it was copied from. */
  guessed(file: LinkedFile, site: StoredSite, source = site[0]): Edge | undefined {
    const [, usage, line, column, unit, detail] = site;
    const original: StoredSite = [source, usage, line, column, unit, detail];
    const { state } = this.parts.resolver.resolve(file, original);
    const found = this.sought.declarations.find(({ declaration }) =>
      this.namedBy(file, original, declaration).some((each) =>
        this.parts.namesakes.mayMean(file, original, state, each),
      ),
    );
    return found && edgeAt(file, site, found.target, "name");
  }

  /** What the site's name would have to mean. A constructor is called by its type's name, or by one of its own. */
  private namedBy(file: LinkedFile, [place, usage, , , , detail]: StoredSite, declaration: Target): Target[] {
    const { resolver } = this.parts;
    const unit = resolver.files.unitOf(declaration);
    if (!unit?.isConstructor) return [declaration];
    if (usage !== "call" || resolver.overloads.choose([declaration], file, detail?.arguments).length === 0) return [];
    const types = resolver.typesOf(declaration).flatMap(targetsOf);
    const hasOwnName = types.every((type) => resolver.files.unitOf(type)?.name !== unit.name);
    return hasOwnName && nameOfLink(file.link(place)) === unit.name ? [declaration] : types;
  }

  /** Whether the site declares a target again: not the target's own declaration, and not an overload. */
  private isAnotherDeclaration(file: LinkedFile, [place, , line]: StoredSite): boolean {
    const position = file.link(place).units?.find((each) => {
      const unit = file.units[each];
      return unit && unit.startLine <= line && line <= unit.endLine;
    });
    if (position === undefined) return true;
    const here = { path: file.path, position };
    return (
      this.sought.targetOf(here) !== undefined && !this.sought.targets.some((target) => isSameTarget(target, here))
    );
  }
}
