// What a search for uses looks for: every declaration of the target definitions.
import type { StoredSite } from "../../syntax/indexing/sites.js";
import type { Dispatch } from "../dispatch.js";
import type { LinkedFile } from "../linked-file.js";
import type { Resolver } from "../resolver.js";
import { keyOfTarget, type Target } from "../target.js";
import { targetsOf } from "../values.js";

export class Sought {
  /** Each with the target that its uses count for. */
  readonly declarations: readonly { declaration: Target; target: Target }[];
  readonly isConstructor: boolean;
  /** It is a function or a type, so a variable that holds it is another name for it. */
  readonly isCode: boolean;
  private readonly targetsByKey: ReadonlyMap<string, Target>;

  constructor(
    readonly targets: readonly Target[],
    private readonly resolver: Resolver,
    private readonly dispatch: Dispatch,
  ) {
    const others = targets.flatMap((target) =>
      resolver.declarations.of(target).map((declaration) => ({ declaration, target })),
    );
    const all = [...others, ...targets.map((target) => ({ declaration: target, target }))];
    this.declarations = [...new Map(all.map((each) => [keyOfTarget(each.declaration), each])).values()];
    this.targetsByKey = new Map(all.map(({ declaration, target }) => [keyOfTarget(declaration), target]));
    const units = targets.map((target) => resolver.files.unitOf(target));
    this.isConstructor = units.some((unit) => unit?.isConstructor);
    this.isCode = units.some((unit) => unit?.role !== "value");
  }

  /** The definitions whose names lead to its uses. A constructor goes by the name of its type too. */
  get starts(): Target[] {
    const own = this.declarations.map(({ declaration }) => declaration);
    const types = this.isConstructor ? own.flatMap((each) => this.resolver.typesOf(each)) : [];
    return [...own, ...types.flatMap(targetsOf)];
  }

  targetOf(definition: Target): Target | undefined {
    return this.targetsByKey.get(keyOfTarget(definition));
  }

  /** The sought constructor that making a type at a site may run, and how many there are that it may run. */
  constructorOf(type: Target, file: LinkedFile, site: StoredSite): { target: Target; meanings: number } | undefined {
    if (!this.isConstructor || this.resolver.files.unitOf(type)?.role !== "type") return undefined;
    const constructors = this.dispatch.constructorsOf(type, file, site);
    const target = constructors.map((each) => this.targetOf(each)).find(Boolean);
    return target && { target, meanings: this.resolver.countMeanings(constructors) };
  }
}
