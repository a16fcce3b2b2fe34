// The gaps and remarks of a trace.

import { someOf } from "../../index/view.js";
import { itemAt } from "../../model/collections.js";
import { count } from "../../model/text.js";
import type { Indexed } from "../../outline/indexed.js";
import { isFirm, type Spot } from "../../resolve/edge.js";
import { isSameTarget, type Target } from "../../resolve/target.js";
import { nameOfRoute, type Route } from "../../resolve/wiring/route.js";
import { HAS_ROUTES } from "../../syntax/indexing/terms.js";
import { isInPaths } from "../../workspace/paths.js";
import { type Caveats, textOutsideIndex, untraceable } from "./blind-spots.js";
import type { TraceRequest } from "./request.js";
import { type GraphDirection, type GraphWalk, isOutward, type Step } from "./walk.js";

export interface Walked {
  direction: GraphDirection;
  roots: readonly Target[];
  walk: GraphWalk;
  steps: readonly Step[];
}

const placesOf = (spots: readonly Spot[]) => someOf([...new Set(spots.map(({ path, line }) => `${path}:${line}`))]);

export async function caveatsOf(index: Indexed, request: TraceRequest, walked: Walked): Promise<Caveats> {
  const { direction, roots, walk, steps } = walked;
  const { outline, unit } = itemAt(request.subjects, 0);
  const subjectIsRoute = request.subjects.some(({ route }) => route);
  const obstacles = untraceable(request, roots.length > 0);
  if (obstacles.length > 0) return { gaps: obstacles, remarks: [] };
  if (isOutward(direction)) return { gaps: [...outline.gaps], remarks: outsideSupertypes(index, walked) };

  const unexplained = steps.map(({ edge }) => edge).filter((edge) => edge.usage === "unexplained" && !isFirm(edge));
  const named = new Set(unexplained.map(({ path }) => path));
  const { gaps, remarks } = await textOutsideIndex(index, request, [...walk.names], named);
  remarks.push(...index.view.remarks);
  if (unexplained.length > 0) {
    gaps.unshift(`${count(unexplained.length, "occurrence")} could not be explained; read ${placesOf(unexplained)}`);
  }
  const isUnused = !steps.some(({ edge }) => isFirm(edge) && edge.usage !== "import" && edge.usage !== "export");
  const strings = walk.strings.filter(({ path }) => isInPaths(path, request.filter.paths));
  // A string that spells the name matters only if the subject has no other use.
  if (strings.length > 0 && isUnused) gaps.push(`a string or a macro may name ${unit.name}: ${placesOf(strings)}`);
  const routes = direction === "callers" && !subjectIsRoute ? await routesServedBy(index, roots) : [];
  if (routes.length > 0) remarks.push(`it handles ${someOf(routes)}`);
  else if (direction !== "subtypes" && isUnused) remarks.push(...calledFromOutside(index, roots));
  if (unit.category !== "symbol" && unit.site) {
    remarks.push("a callback is also run by the code that it is passed to: direction=retention");
  }
  if (direction === "references" && (unit.kind === "module" || unit.kind === "namespace") && !unit.exported) {
    gaps.push("import paths that name a module are not listed");
  }
  return { gaps, remarks };
}

async function routesServedBy(index: Indexed, roots: readonly Target[]): Promise<string[]> {
  const isServed = ({ handlers }: Route) =>
    handlers.some((handler) => roots.some((root) => isSameTarget(root, handler)));
  return index.view.store.countMentions(HAS_ROUTES) > 0 ? (await index.routes()).filter(isServed).map(nameOfRoute) : [];
}

function calledFromOutside({ edges }: Indexed, roots: readonly Target[]): string[] {
  const methods = roots.filter(
    (root) => edges.resolver.isMethod(root) && !edges.resolver.files.unitOf(root)?.isConstructor,
  );
  const bases = methods.flatMap((method) => edges.hierarchy.outsideBasesAround(method));
  const overriding = bases.length > 0 ? [`its type derives from ${someOf(bases)}, whose own code may call it`] : [];
  const decorators = roots.flatMap((root) => edges.resolver.files.unitOf(root)?.decorators ?? []);
  const handlers = roots.filter((root) => edges.resolver.files.unitOf(root)?.role === "event_handler");
  return [
    ...overriding,
    ...(handlers.length > 0 ? [`a framework may call it${decorators[0] ? `: ${decorators[0]}` : ""}`] : []),
  ];
}

function outsideSupertypes({ edges }: Indexed, { direction, roots }: Walked): string[] {
  const types = direction === "supertypes" ? roots.flatMap((root) => edges.resolver.asType(root)) : [];
  const names = edges.hierarchy.outsideBasesIn(types.flatMap((type) => edges.hierarchy.clausesOf(type)));
  return names.length > 0 ? [`from outside the project: ${names.join(", ")}`] : [];
}
