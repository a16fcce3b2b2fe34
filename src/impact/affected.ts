// What depends on a change, nearest first, up to what users reach.
import type { Confidence } from "../model/entry.js";
import { keyOfTarget } from "../resolve/target.js";
import { nameOfRoute } from "../resolve/wiring/route.js";
import type { Dependents } from "./reach/dependents.js";
import { isTop, type Node } from "./reach/rules.js";
import { nodeAt } from "./reach/sites.js";

export interface Affected {
  node: Node;
  /** The number of uses between it and the change. */
  depth: number;
  /** The confidence of the weakest of those uses. */
  confidence: Confidence;
  /** How users reach it. */
  entry?: "route" | "handler" | "export";
  route?: string;
}

/** Uses by name alone are listed only where they are direct, and are not followed. */
export async function affectedBy(dependents: Dependents, changed: readonly Node[], signal: AbortSignal) {
  const { project } = dependents;
  const routes = new Map<string, string>();
  for (const route of await project.index.routes()) {
    for (const handler of route.handlers) routes.set(keyOfTarget(handler), nameOfRoute(route));
  }
  const entryOf = (node: Node): Pick<Affected, "entry" | "route"> => {
    const [unit, route] = [project.files.unitOf(node), routes.get(keyOfTarget(node))];
    if (route) return { entry: "route", route };
    if (unit?.role === "event_handler") return { entry: "handler" };
    return unit?.exported && unit.category === "symbol" ? { entry: "export" } : {};
  };
  const found = new Map(
    changed.map((node) => [keyOfTarget(node), { node, depth: 0, confidence: "exact" } as Affected]),
  );
  for (const { node, depth, confidence, entry } of found.values()) {
    const unit = project.files.unitOf(node);
    if (!unit || confidence === "name-only" || entry === "route" || entry === "handler" || signal.aborted) continue;
    const isNested = unit.category === "callback" || project.files.at(node.path)?.isInFunction(node.position);
    const holder = { from: nodeAt(project, node.path, unit.parent ?? -1), confidence: "exact" as const };
    const typed = depth === 0 && unit.fn === undefined ? (await dependents.usesOf(node)).edges : [];
    const users = [
      ...(isNested ? (isTop(holder.from) ? [] : [holder]) : await dependents.rulesFor(node)),
      ...typed.flatMap(({ source, confidence, usage }) =>
        source && usage === "type" ? [{ from: source, confidence }] : [],
      ),
    ];
    for (const { from, confidence: own } of users) {
      const isAside =
        project.roleOf(from.path) === "test" ||
        (!isTop(from) && project.isTestCode(from.path, project.files.unitOf(from)));
      if (!own || isAside || found.has(keyOfTarget(from)) || (own === "name-only" && depth > 0)) continue;
      found.set(keyOfTarget(from), {
        node: from,
        depth: depth + 1,
        confidence: own === "exact" ? confidence : own,
        ...entryOf(from),
      });
    }
  }
  const rank = ({ node, depth, confidence }: Affected) =>
    depth +
    Number(confidence !== "exact") / 2 +
    100 * (Number(confidence === "name-only") + Number(project.roleOf(node.path) !== "source"));
  const affected = [...found.values()].filter(({ depth }) => depth > 0).sort((a, b) => rank(a) - rank(b));
  return { affected, routeOf: (node: Node) => routes.get(keyOfTarget(node)) };
}
