// The rules for callbacks and nested definitions. Unless more is known, they may run once the enclosing code has run.
import { escapedForRegex } from "../../model/text.js";
import { type Edge, isFirm } from "../../resolve/edge.js";
import type { Uses } from "../../resolve/uses/search.js";
import type { Unit } from "../../syntax/facts.js";
import type { Project } from "../project.js";
import type { ObjectMembers } from "./object-members.js";
import { COST, guessFrom, type Node, type Rule, ruleOfEdge } from "./rules.js";
import { definerOf, nodeAt, runnerOf, runs } from "./sites.js";

interface Graph {
  rulesFor(node: Node): Promise<Rule[]>;
  usesOf(node: Node): Promise<Uses>;
}

export class Closures {
  constructor(
    private readonly project: Project,
    private readonly graph: Graph,
    private readonly objectMembers: ObjectMembers,
  ) {}

  async rulesFor(node: Node, unit: Unit): Promise<Rule[]> {
    const { project } = this;
    const isCallback = unit.category === "callback";
    const holder = isCallback ? nodeAt(project, node.path, unit.parent ?? -1) : definerOf(project, node);
    const around = project.files.unitOf(holder);
    const nested = [{ from: holder, cost: isCallback && unit.role !== "event_handler" ? COST.nested : COST.exact }];
    if (project.isTestCode(node.path, unit) || !around) return nested;
    const asMember = this.objectMembers.rulesFor(node, unit, holder);
    if (asMember) return asMember;
    if (around.role === "value") return this.inValue(node, unit, holder, around);
    if (this.isOnlyReturned(node, unit, around)) return (await this.whereKept(holder)) ?? nested;
    if (unit.kind !== "assigned_closure" || !unit.name.includes(".")) return nested;
    // `this.use = () => …` is treated as a method.
    const edges = (await this.graph.usesOf(node)).edges.filter((edge) => runs(edge) && edge.usage !== "write");
    return edges.some(isFirm) ? edges.map((edge) => ruleOfEdge(edge, runnerOf(project, edge), holder)) : nested;
  }

  private isOnlyReturned({ path }: Node, unit: Unit, around: Unit): boolean {
    if (unit.kind === "returned_closure") return true;
    if (unit.category !== "symbol" || unit.fn === undefined || unit.decorators) return false;
    const text = this.project.textOf(path);
    const rest = text.slice(around.start, unit.start) + text.slice(unit.end, around.end);
    const mentions = rest
      .split("\n")
      .filter((line) => new RegExp(`\\b${escapedForRegex(unit.name)}\\b(?!\\.)`).test(line));
    return (
      mentions.length > 0 && mentions.every((line) => /^\s*return\b/.test(line) && !line.includes(`${unit.name}(`))
    );
  }

  /** A factory runs on import for `const parse = makeParser()`, but what it returns runs only for the users of `parse`. */
  private async whereKept(factory: Node): Promise<Rule[] | undefined> {
    const callers = await this.graph.rulesFor(factory);
    if (!callers.some(({ keeper }) => keeper)) return undefined;
    return callers.map(({ from, keeper = from }) => ({ from: factory, needs: keeper, cost: COST.nested }));
  }

  /** A callback in a constant's initializer runs for those who use the constant, unless the initializer runs it. */
  private async inValue(node: Node, unit: Unit, holder: Node, value: Unit): Promise<Rule[]> {
    const { project, graph } = this;
    const definer = definerOf(project, node);
    const isImmediate = project.conventionsOf(node.path).immediateCall?.test(unit.name.replace(/\(.*/s, ""));
    if (project.files.unitOf(definer) || unit.kind === "iife" || (unit.site && isImmediate)) {
      return [{ from: definer, cost: COST.nested }];
    }
    const users = await graph.rulesFor(holder);
    if (users.length === 0 && unit.site) return [guessFrom(definer, `${value.name} is made with a callback`)];
    if (unit.site || unit.handle !== `${value.handle}.${unit.name}`) return [{ from: holder, cost: COST.nested }];
    // Code that accesses another member of the object by name does not run this one.
    const siblings = project.files.at(node.path)?.units.filter(({ parent }) => parent === holder.position) ?? [];
    const takesOther = (edge: Edge) => {
      const [, member] = /^\??\.(\w+)/.exec(project.around(edge, edge.name).after) ?? [];
      return member !== unit.name && siblings.some(({ name }) => name === member);
    };
    const whole = (await graph.usesOf(holder)).edges.filter((edge) => runs(edge) && !takesOther(edge));
    const own = (await graph.usesOf(node)).edges.filter(runs);
    const ruleOf = (edge: Edge) => ruleOfEdge(edge, runnerOf(project, edge), isFirm(edge) ? undefined : holder);
    return [
      ...users.filter(({ confidence }) => confidence === undefined),
      ...whole.map((edge) => ({ ...ruleOf(edge), cost: COST.implicit })),
      ...own.map(ruleOf),
    ];
  }
}
