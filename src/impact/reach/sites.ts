// When the code at a site runs.
import { uniqueBy } from "../../model/collections.js";
import type { Edge, Spot } from "../../resolve/edge.js";
import { targetsOf } from "../../resolve/values.js";
import type { Unit } from "../../syntax/facts.js";
import { DEFAULT_EXPORT } from "../../syntax/flow-facts.js";
import { NO_UNIT } from "../../syntax/indexing/sites.js";
import type { Project } from "../project.js";
import { keyOfNode, type Node, type Rule } from "./rules.js";

/** Whether a use runs or reads its target. Some grammars mistake the `default` of a switch for a name. */
export const runs = ({ usage, basis, name }: Edge): boolean =>
  (usage === "call" || usage === "read" || usage === "write" || (usage === "unexplained" && name !== DEFAULT_EXPORT)) &&
  basis !== "related method";

/** A namespace or region: it groups definitions and has no instances. */
export const isGroup = ({ category, kind }: Unit): boolean =>
  category === "region" || kind === "namespace" || kind === "module";

/** Some grammars count a module's name in an import as a use. `before` is the text before the name on its line. */
export const isInImport = (before: string): boolean => /^\s*(from|import|package)\s[\w.,\s]*$/.test(before);

/** The enclosing function, or else the file's top level: running it defines the unit. */
export function definerOf(project: Project, { path, position }: Node): Node {
  const units = project.files.at(path)?.units ?? [];
  let at = units[position]?.parent;
  while (at !== undefined && units[at]?.fn === undefined) at = units[at]?.parent;
  return at === undefined ? project.topLevel.runnerOf(path, units[position]?.startLine ?? 0) : { path, position: at };
}

/** The types that a method belongs to. None for any other unit. */
export function ownersOf({ edges: { resolver }, files }: Project, method: Node): Node[] {
  const types = resolver.isMethod(method) ? resolver.typesOf(method).flatMap(targetsOf) : [];
  return types.filter((type) => {
    const unit = files.unitOf(type);
    return unit?.role === "type" && !isGroup(unit);
  });
}

/** The node for a unit's position. Minor units and namespaces count as the unit around them. */
export function nodeAt(project: Project, path: string, position: number): Node {
  const units = project.files.at(path)?.units ?? [];
  let at: number | undefined = position;
  for (let unit = units[at]; unit && (unit.minor || isGroup(unit)); unit = units[at ?? NO_UNIT]) at = unit.parent;
  return { path, position: at ?? NO_UNIT };
}

export function nodeAround(project: Project, { path, line }: Spot): Node {
  const site = project.files.at(path)?.sites.find((each) => each[2] === line);
  const node = nodeAt(project, path, site?.[4] ?? NO_UNIT);
  return node.position === NO_UNIT ? project.topLevel.runnerOf(path, line) : node;
}

/**
 * What must be reached for an edge to be taken. That is mostly the unit around it. But a decorator, and a call in a
 * constant's initializer or a class's body, run when their file loads, whether or not anything uses the result.
 */
export function runnerOf(project: Project, edge: Edge): Node {
  const node = nodeAt(project, edge.path, edge.site[4]);
  const file = project.files.at(edge.path);
  const unit = file?.units[node.position];
  if (!file || !unit) return project.topLevel.runnerOf(edge.path, edge.line);
  if (unit.decorators && (project.sourceOf(edge.path)?.lines.offsetAt(edge) ?? unit.end) < unit.nameAt) {
    // A decorator's argument, such as a validator, runs with the decorated unit.
    const isGiven = edge.usage === "read" && !/@[\w.]*$/.test(project.around(edge, edge.name).before);
    return isGiven ? node : definerOf(project, node);
  }
  if (unit.fn !== undefined) return node;
  const { before } = project.around(edge, edge.name);
  const isCalled = edge.usage === "call" || project.conventionsOf(edge.path).immediateCall?.test(before) === true;
  const isEager = unit.role !== "type" || file.language.scopes.classBodyScope || /\b(static|extends)\b/.test(before);
  return isCalled && isEager ? definerOf(project, node) : node;
}

/** Drops duplicate rules, keeping the cheapest. One rule is enough from a test file that no other file uses. */
export function distinct(project: Project, rules: readonly Rule[]): Rule[] {
  const keyOf = (node?: Node) =>
    node &&
    (project.isTestCode(node.path, project.files.unitOf(node)) && !project.isVisible(node.path)
      ? node.path
      : keyOfNode(node));
  // A subclass stays, since it decides which methods its instances have.
  const subclassOf = ({ from }: Rule) => (project.files.unitOf(from)?.role === "type" ? from.position : "");
  return uniqueBy(
    rules.toSorted((a, b) => a.cost - b.cost),
    (rule) => `${keyOf(rule.from)}\0${subclassOf(rule)}\0${keyOf(rule.needs)}\0${keyOf(rule.keeper)}`,
  );
}
