// The hierarchy of types as edges: from a type's declaration to each base.
import { itemAt, uniqueBy } from "../model/collections.js";
import type { StoredSite } from "../syntax/indexing/sites.js";
import { type Edge, edgeAt, inSourceOrder } from "./edge.js";
import type { Edges } from "./edges.js";
import type { Clause } from "./hierarchy.js";
import { keyOfTarget, type Target } from "./target.js";
import { type Reached, targetsOf } from "./values.js";

/** The project's types that a type extends or implements directly. */
export function supertypesOf(edges: Edges, target: Target): Edge[] {
  const { resolver, hierarchy } = edges;
  const found = resolver.asType(target).flatMap((type) => [
    ...hierarchy.clausesOf(type).flatMap((clause) => {
      const site = itemAt(clause.file.sites, clause.derivation.site);
      return edges.fromSite(clause.file, site).map((edge) => ({ ...edge, source: target }));
    }),
    ...hierarchy.fulfilledBy(type).flatMap((contract) => byShape(type, contract)),
  ]);
  const ofTypes = found.filter((edge) => resolver.files.unitOf(edge.target)?.role === "type");
  return uniqueBy(ofTypes, (edge) => keyOfTarget(edge.target));
}

/** The direct subtypes of some types, from all uses of those types. Unexplained uses are kept. */
export function subtypesOf({ resolver, hierarchy }: Edges, targets: readonly Target[], uses: readonly Edge[]): Edge[] {
  const declared = uses.flatMap((edge) => {
    const file = resolver.files.at(edge.path);
    const derivation = file?.derivations.find(({ site }) => file.sites[site] === edge.site);
    if (!file || !derivation) return edge.usage === "unexplained" ? [edge] : [];
    const clause: Clause = { file, derivation };
    const [source = edge.source] = hierarchy.derivedBy(clause).flatMap(targetsOf);
    return [{ ...edge, source, enclosing: source && resolver.files.unitOf(source)?.handle }];
  });
  const shaped = targets
    .flatMap((target) => resolver.asType(target))
    .flatMap((contract) => hierarchy.fulfilling(contract).flatMap((type) => byShape(type, contract)));
  return [...declared, ...shaped].sort(inSourceOrder);
}

/** With no clause to point at, the edge lies at the type's own declaration. */
function byShape(type: Reached, contract: Reached): Edge[] {
  const [[own], [target]] = [targetsOf(type), targetsOf(contract)];
  if (!own || !target) return [];
  const site: StoredSite = [type.place, "type", itemAt(type.file.units, own.position).startLine, 1, own.position];
  return [{ ...edgeAt(type.file, site, target, "interface"), name: itemAt(contract.file.units, target.position).name }];
}
