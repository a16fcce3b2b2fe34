// All that can lead to a change, and what each test reaches of it.
import { append, itemAt } from "../../model/collections.js";
import { keyOfTarget } from "../../resolve/target.js";
import type { Dependents } from "./dependents.js";
import { COST, type Node, type Rule } from "./rules.js";

/** How much of the way to a class's making counts beside the way to its method's call. */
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

export class Subgraph {
  private readonly ids = new Map<string, number>();
  private readonly nodes: Node[] = [];
  /** By each node that they wait for. */
  private readonly steps: Step[][] = [];
  /** By test file, its own nodes. */
  private readonly roots = new Map<string, number[]>();
  private expanded = 0;

  constructor(private readonly dependents: Dependents) {}

  /** The tests that have code in it. */
  get tests(): string[] {
    return [...this.roots.keys()];
  }

  /** Takes in all that can lead to some nodes. It gives those that it had no time for. */
  async grow(targets: readonly Node[], signal: AbortSignal): Promise<Node[]> {
    for (const target of targets) this.idOf(target);
    for (; this.expanded < this.nodes.length && !signal.aborted; this.expanded++) {
      const to = this.expanded;
      for (const rule of await this.dependents.rulesFor(itemAt(this.nodes, to))) {
        const step = { rule, to, from: this.idOf(rule.from), needs: rule.needs && this.idOf(rule.needs) };
        for (const id of new Set([step.from, step.needs ?? step.from])) itemAt(this.steps, id).push(step);
      }
    }
    // The search for the last one's uses may have been cut short.
    return signal.aborted ? this.nodes.slice(Math.max(0, this.expanded - 1)) : [];
  }

  /** The cheapest way from a test to each node that it reaches: Dijkstra's search, where a step may wait for two nodes. */
  reachedBy(test: string): (node: Node) => Arrival | undefined {
    const settled = new Map<number, Arrival>();
    const best = new Map<number, number>();
    const queue = new Map<number, [number, Arrival][]>();
    const offer = (id: number, arrival: Arrival) => {
      if (arrival.cost >= (best.get(id) ?? Number.POSITIVE_INFINITY)) return;
      best.set(id, arrival.cost);
      append(queue, arrival.cost, [id, arrival]);
    };
    for (const id of this.roots.get(test) ?? []) offer(id, { node: itemAt(this.nodes, id), cost: 0 });
    while (queue.size > 0) {
      const cost = Math.min(...queue.keys());
      const bucket = queue.get(cost) ?? [];
      queue.delete(cost);
      for (const [id, arrival] of bucket) {
        if (settled.has(id)) continue;
        settled.set(id, arrival);
        for (const { rule, from, needs = from, to } of itemAt(this.steps, id)) {
          const [previous, needed] = [settled.get(from), settled.get(needs)];
          if (!previous || !needed || settled.has(to)) continue;
          const guess = previous.guess ?? needed.guess ?? rule.guess;
          const known = (each: { cost: number }) => each.cost % COST.guess;
          const extra = rule.needs ? Math.ceil(known(needed) * SHARE_OF_NEED) : 0;
          const total = known(previous) + known(rule) + extra + (guess ? COST.guess : 0);
          offer(to, { node: itemAt(this.nodes, to), cost: total, previous, guess });
        }
      }
    }
    return (node) => settled.get(this.ids.get(keyOfTarget(node)) ?? -1);
  }

  private idOf(node: Node): number {
    const key = keyOfTarget(node);
    let id = this.ids.get(key);
    if (id === undefined) {
      const { project } = this.dependents;
      id = this.nodes.push(node) - 1;
      this.ids.set(key, id);
      this.steps.push([]);
      if (project.isTestCode(node.path, project.files.unitOf(node))) append(this.roots, node.path, id);
    }
    return id;
  }
}
