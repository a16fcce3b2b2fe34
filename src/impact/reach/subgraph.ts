// The nodes that can lead to a change, and which of them each test reaches.
import { append, itemAt } from "../../model/collections.js";
import type { Dependents } from "./dependents.js";
import { COST, isTypeCheck, keyOfNode, type Node, type Rule } from "./rules.js";

/** The weight of the path that creates an instance, relative to the path that calls its method. */
const SHARE_OF_NEED = 0.5;

interface Step {
  rule: Rule;
  from: number;
  needs?: number;
  to: number;
}

export interface Arrival {
  node: Node;
  cost: number;
  previous?: Arrival;
  /** The first guess on the way here. */
  guess?: string;
}

/** Guesses count once, however many a path has. */
const withoutGuess = ({ cost }: { cost: number }) => cost % COST.guess;

export class Subgraph {
  private readonly ids = new Map<string, number>();
  private readonly nodes: Node[] = [];
  /** For each node, the steps that depend on it. */
  private readonly steps: Step[][] = [];
  /** The nodes of each test file. */
  private readonly roots = new Map<string, number[]>();
  private expanded = 0;

  constructor(private readonly dependents: Dependents) {}

  /** The test files that have a node in the subgraph. */
  get tests(): string[] {
    return [...this.roots.keys()];
  }

  /** Adds every node that can lead to the targets. False if the signal stopped it early. */
  async grow(targets: readonly Node[], signal: AbortSignal): Promise<boolean> {
    for (const target of targets) this.idOf(target);
    for (; this.expanded < this.nodes.length && !signal.aborted; this.expanded++) {
      const to = this.expanded;
      for (const rule of await this.dependents.rulesFor(itemAt(this.nodes, to))) {
        const step = { rule, to, from: this.idOf(rule.from), needs: rule.needs && this.idOf(rule.needs) };
        for (const id of new Set([step.from, step.needs ?? step.from])) itemAt(this.steps, id).push(step);
      }
    }
    return !signal.aborted;
  }

  /**
   * The cheapest path from a test to each goal: Dijkstra's search, where a step may depend on two nodes.
   * `isIdle` tells the functions that the test is known not to run.
   */
  arrivalsFrom(test: string, goals: readonly Node[], isIdle?: (node: Node) => boolean): (Arrival | undefined)[] {
    const { nodes, steps } = this;
    const ids = goals.map((goal) => this.ids.get(keyOfNode(goal)) ?? -1);
    const open = new Set(ids);
    const best: (Arrival | undefined)[] = new Array(nodes.length);
    const isSettled = new Uint8Array(nodes.length);
    const queue = new Map([[0, [...(this.roots.get(test) ?? [])]]]);
    for (const id of queue.get(0) ?? []) best[id] = { node: itemAt(nodes, id), cost: 0 };
    while (queue.size > 0 && open.size > 0) {
      const least = Math.min(...queue.keys());
      const bucket = queue.get(least) ?? [];
      queue.delete(least);
      for (const id of bucket) {
        if (isSettled[id]) continue;
        isSettled[id] = 1;
        open.delete(id);
        for (const { rule, from, needs = from, to } of itemAt(steps, id)) {
          const previous = best[from];
          const needed = best[needs];
          if (isSettled[to] || !previous || !needed || !isSettled[from] || !isSettled[needs]) continue;
          if (isIdle && rule.leavesProcess) return this.arrivalsFrom(test, goals);
          if (isIdle?.(itemAt(nodes, to))) continue;
          const guess = previous.guess ?? needed.guess ?? rule.guess;
          const extra = rule.needs ? Math.ceil(withoutGuess(needed) * SHARE_OF_NEED) : 0;
          const cost = withoutGuess(previous) + withoutGuess(rule) + extra + (guess ? COST.guess : 0);
          if (cost >= (best[to]?.cost ?? Number.POSITIVE_INFINITY)) continue;
          best[to] = { node: itemAt(nodes, to), cost, previous, guess };
          append(queue, cost, to);
        }
      }
    }
    return ids.map((id) => best[id]);
  }

  private idOf(node: Node): number {
    const key = keyOfNode(node);
    let id = this.ids.get(key);
    if (id === undefined) {
      const { project } = this.dependents;
      id = this.nodes.push(node) - 1;
      this.ids.set(key, id);
      this.steps.push([]);
      if (!isTypeCheck(node) && project.isTestCode(node.path, project.files.unitOf(node)))
        append(this.roots, node.path, id);
    }
    return id;
  }
}
