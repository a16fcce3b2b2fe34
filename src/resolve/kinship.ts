// Methods that a call of one may reach in place of the other.
import { remember } from "../model/collections.js";
import type { Basis } from "./basis.js";
import { isInside, linkOf, type Reached } from "./evaluator.js";
import { keyOfTarget, type Resolver, type Target } from "./resolver.js";

export class Kinship {
  private readonly known = new Map<string, Basis | null>();

  constructor(private readonly resolver: Resolver) {}

  /** How two methods of one name are related, if they are. */
  between(a: Target, b: Target): Basis | undefined {
    return remember(this.known, `${keyOfTarget(a)}\0${keyOfTarget(b)}`, () => this.relate(a, b) ?? null) ?? undefined;
  }

  private relate(a: Target, b: Target): Basis | undefined {
    const pairs = this.resolver.typesOf(a).flatMap((one) =>
      this.resolver.typesOf(b).flatMap((other): [Reached, Reached][] =>
        linkOf(one) === linkOf(other)
          ? []
          : [
              [one, other],
              [other, one],
            ],
      ),
    );
    if (pairs.some(([type, base]) => this.descends(type, base))) return "override";
    return pairs.some(([type, contract]) => this.fulfils(type, contract)) ? "interface" : undefined;
  }

  private descends(type: Reached, base: Reached): boolean {
    const lineage = new Map([[linkOf(type), type]]);
    for (const each of lineage.values()) {
      for (const parent of this.resolver.evaluator.basesOf(each).filter(isInside)) lineage.set(linkOf(parent), parent);
    }
    return lineage.has(linkOf(base));
  }

  /** By shape, since many languages need no word of it. */
  private fulfils(type: Reached, contract: Reached): boolean {
    const [position] = linkOf(contract).units ?? [];
    const { units } = contract.file;
    const methods = units.filter(({ parent, role }) => parent === position && role === "method");
    const isAbstract =
      position !== undefined && units[position]?.kind !== "class" && methods.some(({ fn }) => fn === undefined);
    if (!isAbstract && units[position ?? -1]?.kind !== "interface") return false;
    return methods.every(({ name }) => this.resolver.evaluator.membersOf(type, name).some(isInside));
  }
}
