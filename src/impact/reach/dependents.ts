// For each node, the rules by which a test reaches it. They are worked out backwards from a change, on demand.
import { remember, uniqueBy } from "../../model/collections.js";
import { type Edge, isFirm } from "../../resolve/edge.js";
import { isSameTarget, keyOfTarget } from "../../resolve/target.js";
import type { Uses } from "../../resolve/uses/search.js";
import { targetsOf } from "../../resolve/values.js";
import type { Unit } from "../../syntax/facts.js";
import type { Project } from "../project.js";
import { Loading } from "./loading.js";
import { COST, guessFrom, type Node, type Rule, ruleOfEdge, topOf } from "./rules.js";
import { definerOf, isGroup, nodeAt, runnerOf } from "./sites.js";
import { Unseen } from "./unseen.js";

const runs = ({ usage, basis }: Edge) =>
  (usage === "call" || usage === "read" || usage === "write" || usage === "unexplained") && basis !== "related method";

export class Dependents {
  private readonly rules = new Map<string, Promise<Rule[]>>();
  private readonly uses = new Map<string, Promise<Uses>>();
  private readonly unseen: Unseen;

  private constructor(
    readonly project: Project,
    private readonly loading: Loading,
  ) {
    this.unseen = new Unseen(project, loading);
  }

  static async of(project: Project): Promise<Dependents> {
    return new Dependents(project, await Loading.of(project));
  }

  rulesFor(node: Node): Promise<Rule[]> {
    return remember(this.rules, keyOfTarget(node), async () => {
      const unit = this.project.files.unitOf(node);
      const all = unit ? await this.rulesForUnit(node, unit) : this.loading.rulesFor(node.path);
      const others = all.filter(({ from }) => !isSameTarget(from, node)).sort((a, b) => a.cost - b.cost);
      return uniqueBy(others, ({ from, needs }) => `${keyOfTarget(from)}\0${needs && keyOfTarget(needs)}`);
    });
  }

  usesOf(node: Node): Promise<Uses> {
    return remember(this.uses, keyOfTarget(node), () => this.project.edges.usesOf([node]));
  }

  private async rulesForUnit(node: Node, unit: Unit): Promise<Rule[]> {
    const { project } = this;
    const definer = definerOf(project, node);
    if (isGroup(unit)) return [{ from: definer, cost: COST.nested }];
    if (unit.category === "callback") return this.rulesForCallback(node, unit);
    // What a function defines may go anywhere once that function has run.
    if (project.files.unitOf(definer)) return [{ from: definer, cost: COST.exact }];
    const owners = project.edges.resolver.isMethod(node) ? this.ownersOf(node) : [];
    if (project.isTestCode(node.path, unit) && !this.isShared(node, unit)) {
      return owners.map((from) => ({ from, cost: COST.likely }));
    }
    const { edges, strings } = await this.usesOf(node);
    const emits = project.edges.emitsInto([node], edges);
    const named =
      unit.role === "type"
        ? edges.flatMap((edge) => this.making(edge) ?? [])
        : await this.running(
            node,
            [...edges.filter((edge) => runs(edge) || this.typesValue(edge, unit)), ...emits],
            owners,
          );
    const isUsed = named.some(({ from }) => !isSameTarget(from, node));
    return [...named, ...this.unseen.rulesFor({ node, unit, owners, isUsed, strings })];
  }

  /** `typeof schema` in a type runs nothing, but a type that is a value may be made, as a Go function type is. */
  private typesValue({ usage, path }: Edge, { role }: Unit): boolean {
    return usage === "type" && role === "value" && this.project.conventionsOf(path).typesAreMade === true;
  }

  /** Whether other files may use a test's own definition. Its methods go with their type. */
  private isShared(node: Node, { name }: Unit): boolean {
    const { edges, files, imports } = this.project;
    const file = files.at(node.path);
    if (!file || edges.resolver.isMethod(node)) return false;
    const isVisible = !file.language.scopes.importsOnly || files.neighboursOf(file).size > 0;
    return (isVisible || imports.importersOf(node.path).length > 0) && files.store.countMentions(name) > 0;
  }

  private ownersOf(method: Node): Node[] {
    const { edges, files } = this.project;
    const types = edges.resolver.typesOf(method).flatMap(targetsOf);
    return types.filter((type) => {
      const unit = files.unitOf(type);
      return unit?.role === "type" && !isGroup(unit);
    });
  }

  /** A method counts for a test only where the test can also reach the making of its class. */
  private async running(node: Node, edges: readonly Edge[], owners: readonly Node[]): Promise<Rule[]> {
    const { project } = this;
    const makers = await Promise.all(owners.map((owner) => this.rulesFor(owner)));
    // Where the project never makes the class, a library does.
    const isMade = makers
      .flat()
      .some(({ from }) => !this.ownersOf(from).some((each) => owners.some((owner) => isSameTarget(owner, each))));
    const isStatic = project.files.unitOf(node)?.flags.includes("static");
    return edges.flatMap((edge) => {
      const from = runnerOf(project, edge);
      const file = project.files.at(edge.path);
      const isDispatched = !isFirm(edge) || ["override", "interface", "unique name"].includes(edge.basis);
      const isDirect =
        isStatic ||
        edge.basis === "receiver" ||
        project.roleOf(edge.path) === "test" ||
        project.files.unitOf(node)?.isConstructor ||
        (file && edge.basis !== "event" && project.edges.resolver.isBoundStatically(file, edge.site[0]));
      if (!isDispatched && (isDirect || !isMade)) return [ruleOfEdge(edge, from)];
      if (isMade) return owners.map((owner) => ruleOfEdge(edge, from, owner));
      return [ruleOfEdge(edge, from, this.loadedFor(edge, node))];
    });
  }

  /** A member of an unknown value can be a file's function only once that file is loaded. */
  private loadedFor({ path, receiver }: Edge, target: Node): Node | undefined {
    const { files, imports } = this.project;
    const isTracked = files.at(target.path)?.language.scopes.importsOnly && imports.imports.has(path);
    const hasLostImports = imports.imports.get(path)?.resolved === 0 && this.project.roleOf(path) === "test";
    return receiver !== undefined && isTracked && !hasLostImports ? topOf(target.path) : undefined;
  }

  private making(edge: Edge): Rule | undefined {
    const { project } = this;
    const { typeTest, typesAreMade, plainDecorator } = project.conventionsOf(edge.path);
    const file = project.files.at(edge.path);
    const from = nodeAt(project, edge.path, edge.site[4]);
    const source = file?.units[from.position];
    if (!file || !(runs(edge) || edge.usage === "type")) return undefined;
    const { before, after } = project.around(edge, edge.name);
    if (typeTest?.test(before) || after.startsWith(".prototype")) return undefined;
    if (
      edge.usage === "type" &&
      !typesAreMade &&
      !file.derivations.some(({ site }) => file.sites[site] === edge.site)
    ) {
      // A framework makes what a model's fields, or a decorated function's parameters, are declared as.
      const decorated = [source, source?.isConstructor ? file.units[source.parent ?? -1] : undefined];
      const isInjected = decorated.some((unit) => unit?.decorators?.some((each) => !plainDecorator?.test(each)));
      const isModel =
        source?.role === "type" &&
        project.edges.hierarchy
          .outsideBasesAround({ ...from, position: from.position + 1 })
          .some((base) => /Model|Schema|Settings/.test(base));
      if (!isInjected && !isModel) return undefined;
    }
    // An instance in a constant matters to those who use the constant.
    const rule = ruleOfEdge(edge, source?.role === "value" ? from : runnerOf(project, edge));
    return isFirm(edge) ? rule : { ...rule, needs: this.loadedFor(edge, edge.target) };
  }

  private async rulesForCallback(node: Node, unit: Unit): Promise<Rule[]> {
    const { project } = this;
    const holder = nodeAt(project, node.path, unit.parent ?? -1);
    const around = project.files.unitOf(holder);
    const nested = [{ from: holder, cost: unit.role === "event_handler" ? COST.likely : COST.nested }];
    if (project.isTestCode(node.path, unit) || !around) return nested;
    if (around.role === "value") return this.rulesInValue(node, unit, holder, around);
    if (unit.kind !== "assigned_closure" || !unit.name.includes(".")) return nested;
    // `this.use = () => …` is a method by other means.
    const edges = (await this.usesOf(node)).edges.filter(runs).filter(({ usage }) => usage !== "write");
    return edges.some(isFirm) ? edges.map((edge) => ruleOfEdge(edge, runnerOf(project, edge), holder)) : nested;
  }

  /** A callback in a constant's initializer runs for those who use the constant, unless the initializer runs it. */
  private async rulesInValue(node: Node, unit: Unit, holder: Node, value: Unit): Promise<Rule[]> {
    const { project } = this;
    const definer = definerOf(project, node);
    const isImmediate = project.conventionsOf(node.path).immediateCall?.test(unit.name.replace(/\(.*/s, ""));
    if (project.files.unitOf(definer) || unit.kind === "iife" || (unit.site && isImmediate)) {
      return [{ from: definer, cost: COST.nested }];
    }
    const users = await this.rulesFor(holder);
    if (users.length === 0 && unit.site) return [guessFrom(definer, `${value.name} is made with a callback`)];
    if (unit.site || unit.handle !== `${value.handle}.${unit.name}`) return [{ from: holder, cost: COST.nested }];
    // One who takes another member of an object by its name does not run this one.
    const siblings = project.files.at(node.path)?.units.filter(({ parent }) => parent === holder.position) ?? [];
    const takesOther = (edge: Edge) => {
      const [, member] = /^\??\.(\w+)/.exec(project.around(edge, edge.name).after) ?? [];
      return member !== unit.name && siblings.some(({ name }) => name === member);
    };
    const whole = (await this.usesOf(holder)).edges.filter((edge) => runs(edge) && !takesOther(edge));
    const own = (await this.usesOf(node)).edges.filter(runs);
    return [
      ...users.filter(({ confidence }) => confidence === undefined),
      ...whole.map((edge) => ({ ...ruleOfEdge(edge, runnerOf(project, edge)), cost: COST.implicit })),
      ...own.map((edge) => ruleOfEdge(edge, runnerOf(project, edge), isFirm(edge) ? undefined : holder)),
    ];
  }
}
