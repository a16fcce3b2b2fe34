// For each node, the rules by which a test reaches it. They are worked out backwards from a change, on demand.
import { remember } from "../../model/collections.js";
import { isSameTarget, keyOfTarget } from "../../resolve/target.js";
import type { Uses } from "../../resolve/uses/search.js";
import type { Unit } from "../../syntax/facts.js";
import type { Project } from "../project.js";
import { Closures } from "./closures.js";
import { requestsOfFixture } from "./fixtures.js";
import { HiddenLoading } from "./hidden-loading.js";
import { ImplicitUses } from "./implicit-uses.js";
import { makersInheriting } from "./inheritance.js";
import { Loading } from "./loading.js";
import { Mentions } from "./mentions.js";
import { NamedUses } from "./named-uses.js";
import { ObjectMembers } from "./object-members.js";
import { COST, isModuleValue, isProgram, isTypeCheck, keyOfNode, type Node, type Rule } from "./rules.js";
import { definerOf, distinct, isGroup, ownersOf } from "./sites.js";
import { WholeModules } from "./whole-modules.js";

export class Dependents {
  private readonly rules = new Map<string, Promise<Rule[]>>();
  private readonly uses = new Map<string, Promise<Uses>>();
  private readonly wholeModules: WholeModules;
  private readonly loading: Loading;
  private readonly named: NamedUses;
  private readonly implicit: ImplicitUses;
  private readonly closures: Closures;
  private readonly objectMembers: ObjectMembers;

  private constructor(
    readonly project: Project,
    private readonly hidden: HiddenLoading,
  ) {
    this.loading = new Loading(project, hidden);
    this.wholeModules = new WholeModules(project);
    this.named = new NamedUses(project);
    const mentions = new Mentions(project);
    this.objectMembers = new ObjectMembers(project, mentions);
    this.implicit = new ImplicitUses(project, hidden, this.wholeModules, mentions);
    this.closures = new Closures(project, this, this.objectMembers);
  }

  static async of(project: Project): Promise<Dependents> {
    return new Dependents(project, await HiddenLoading.of(project));
  }

  rulesFor(node: Node): Promise<Rule[]> {
    return remember(this.rules, keyOfNode(node), async () => {
      const { inheriting, ...type } = node;
      if (inheriting) return makersInheriting(this.project, await this.rulesFor(type), inheriting);
      const unit = this.project.files.unitOf(node);
      if (isTypeCheck(node)) return [];
      if (isModuleValue(node))
        return this.wholeModules.usesOf(node.path).map(({ from }) => ({ from, cost: COST.nested }));
      if (!unit) return isProgram(node) ? this.hidden.starters(node.path) : this.loading.rulesFor(node.path);
      const others = (await this.rulesForUnit(node, unit)).filter(({ from }) => !isSameTarget(from, node));
      return distinct(this.project, others);
    });
  }

  usesOf(node: Node): Promise<Uses> {
    return remember(this.uses, keyOfTarget(node), () => this.project.edges.usesOf([node]));
  }

  private async rulesForUnit(node: Node, unit: Unit): Promise<Rule[]> {
    const { project } = this;
    const definer = definerOf(project, node);
    if (isGroup(unit)) return [{ from: definer, cost: COST.nested }];
    const owners = this.receiversOf(node, unit);
    if (unit.category === "callback" || (project.files.unitOf(definer) && owners.length === 0)) {
      return this.closures.rulesFor(node, unit);
    }
    if (project.isTestCode(node.path, unit) && !this.isShared(node, unit)) {
      return owners.map((from) => ({ from, cost: COST.likely }));
    }
    const asFixture = requestsOfFixture(project, node, unit);
    if (asFixture) return asFixture;
    const { edges, strings } = await this.usesOf(node);
    const named =
      unit.role === "type"
        ? this.named.making(edges)
        : this.named.running(node, unit, edges, owners, await this.isMadeInProject(owners));
    const isUsed = named.some(({ from }) => !isSameTarget(from, node));
    const narrowed =
      unit.role === "value" || unit.role === "type"
        ? [named]
        : await Promise.all(named.map((rule) => this.throughObject(rule)));
    return [...narrowed.flat(), ...(await this.implicit.rulesFor({ node, unit, owners, isUsed, strings }))];
  }

  /** The types of which one must be made for a method to run. */
  private receiversOf(method: Node, unit: Unit): Node[] {
    const { project } = this;
    const owners = ownersOf(project, method);
    const canBeReplaced = !unit.isConstructor && ["python", "ecmascript"].includes(project.familyOf(method.path));
    const isReplaced = canBeReplaced && owners.length > 0 && project.edges.dispatch.overridersOf(method).length > 0;
    return isReplaced ? owners.map((owner) => ({ ...owner, inheriting: unit.name })) : owners;
  }

  /** A use of an object that lists a function is no use of that function if it takes another member. */
  private async throughObject(rule: Rule): Promise<Rule[]> {
    const { from, edge, needs } = rule;
    const isListed = edge?.usage === "read" && !needs && this.project.files.unitOf(from)?.role === "value";
    if (!isListed) return [rule];
    const uses = await this.rulesFor(from);
    const taking = this.objectMembers.takingListed(edge, from, uses) ?? uses;
    return taking.length < uses.length ? taking : [rule];
  }

  /** Whether any code outside their own methods instantiates these types. If not, a library may. */
  private async isMadeInProject(types: readonly Node[]): Promise<boolean> {
    const makers = await Promise.all(types.map(({ path, position }) => this.rulesFor({ path, position })));
    const isOwn = ({ from }: Rule) =>
      ownersOf(this.project, from).some((owner) => types.some((type) => isSameTarget(type, owner)));
    return !makers.flat().every(isOwn);
  }

  /** Whether other files may use a definition in a test file. Methods count with their type. */
  private isShared(node: Node, { name }: Unit): boolean {
    const { project } = this;
    if (project.edges.resolver.isMethod(node)) return false;
    return project.isVisible(node.path) && project.files.store.countMentions(name) > 0;
  }
}
