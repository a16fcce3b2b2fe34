// For each node, the rules by which a test reaches it. They are worked out backwards from a change, on demand.
import { remember, uniqueBy } from "../../model/collections.js";
import { isSameTarget, keyOfTarget } from "../../resolve/target.js";
import type { Uses } from "../../resolve/uses/search.js";
import type { Unit } from "../../syntax/facts.js";
import type { Project } from "../project.js";
import { Closures } from "./closures.js";
import { Loading } from "./loading.js";
import { Named } from "./named.js";
import { COST, isProgram, type Node, type Rule } from "./rules.js";
import { definerOf, isGroup, ownersOf } from "./sites.js";
import { Unseen } from "./unseen.js";
import { WholeModules } from "./whole-modules.js";

export class Dependents {
  private readonly rules = new Map<string, Promise<Rule[]>>();
  private readonly uses = new Map<string, Promise<Uses>>();
  private readonly named: Named;
  private readonly unseen: Unseen;
  private readonly closures: Closures;

  private constructor(
    readonly project: Project,
    private readonly loading: Loading,
  ) {
    const wholeModules = new WholeModules(project);
    this.named = new Named(project, wholeModules);
    this.unseen = new Unseen(project, loading, wholeModules);
    this.closures = new Closures(project, this);
  }

  static async of(project: Project): Promise<Dependents> {
    return new Dependents(project, await Loading.of(project));
  }

  rulesFor(node: Node): Promise<Rule[]> {
    return remember(this.rules, keyOfTarget(node), async () => {
      const unit = this.project.files.unitOf(node);
      if (!unit) return isProgram(node) ? this.loading.starters(node.path) : this.loading.rulesFor(node.path);
      const others = (await this.rulesForUnit(node, unit)).filter(({ from }) => !isSameTarget(from, node));
      return uniqueBy(
        others.sort((a, b) => a.cost - b.cost),
        ({ from, needs, keeper }) => [from, needs, keeper].map((each) => each && keyOfTarget(each)).join("\0"),
      );
    });
  }

  usesOf(node: Node): Promise<Uses> {
    return remember(this.uses, keyOfTarget(node), () => this.project.edges.usesOf([node]));
  }

  private async rulesForUnit(node: Node, unit: Unit): Promise<Rule[]> {
    const { project } = this;
    const definer = definerOf(project, node);
    if (isGroup(unit)) return [{ from: definer, cost: COST.nested }];
    if (unit.category === "callback" || project.files.unitOf(definer)) return this.closures.rulesFor(node, unit);
    const owners = ownersOf(project, node);
    if (project.isTestCode(node.path, unit) && !this.isShared(node, unit)) {
      return owners.map((from) => ({ from, cost: COST.likely }));
    }
    const { edges, strings } = await this.usesOf(node);
    const named =
      unit.role === "type"
        ? this.named.making(edges)
        : this.named.running(node, unit, edges, await this.ifMade(owners));
    const isUsed = named.some(({ from }) => !isSameTarget(from, node));
    return [...named, ...this.unseen.rulesFor({ node, unit, owners, isUsed, strings })];
  }

  /** None where only their own methods make them: a library then does, and no test can be told apart by that. */
  private async ifMade(types: readonly Node[]): Promise<readonly Node[]> {
    const makers = await Promise.all(types.map((type) => this.rulesFor(type)));
    const isOwn = ({ from }: Rule) =>
      ownersOf(this.project, from).some((owner) => types.some((type) => isSameTarget(type, owner)));
    return makers.flat().every(isOwn) ? [] : types;
  }

  /** Whether other files may use a test's own definition. Its methods go with their type. */
  private isShared(node: Node, { name }: Unit): boolean {
    const { edges, files, imports } = this.project;
    const file = files.at(node.path);
    if (!file || edges.resolver.isMethod(node)) return false;
    const isVisible = !file.language.scopes.importsOnly || files.neighboursOf(file).size > 0;
    return (isVisible || imports.importersOf(node.path).length > 0) && files.store.countMentions(name) > 0;
  }
}
