import { remember } from "../../model/collections.js";
import type { FunctionValue } from "../values/graph.js";
import { graphOf } from "./builder.js";
import type { Assumption, ControlFlow, Event, Node } from "./control-flow.js";
import { allSuccessors } from "./search.js";

const known = new WeakMap<ControlFlow, Map<Node, Node>>();

/** The nodes on every path to an event, nearest first. */
export function dominatorsOf(fn: FunctionValue, event: Event): Node[] {
  const graph = graphOf(fn);
  const immediate = remember(known, graph, () => immediateDominators(graph));
  const chain: Node[] = [];
  for (let node = graph.nodesOf(event).at(-1); node && node !== graph.entry; ) {
    node = immediate.get(node);
    if (node) chain.push(node);
  }
  return chain;
}

/** The conditions under which an event happens. */
export function conditionsAt(fn: FunctionValue, event: Event): Assumption[] {
  return dominatorsOf(fn, event).flatMap((node) => (node.kind === "assume" ? [node.event] : []));
}

/** The iterative algorithm of Cooper, Harvey and Kennedy. */
function immediateDominators({ entry }: ControlFlow): Map<Node, Node> {
  const rank = postorder(entry);
  const immediate = new Map([[entry, entry]]);
  const common = (one: Node, other: Node) => {
    let [a, b] = [one, other];
    while (a !== b) {
      if ((rank.get(a) ?? 0) < (rank.get(b) ?? 0)) a = immediate.get(a) ?? entry;
      else b = immediate.get(b) ?? entry;
    }
    return a;
  };
  const order = [...rank.keys()].reverse().slice(1);
  for (let changed = true; changed; ) {
    changed = false;
    for (const node of order) {
      const dominator = node.previous.filter((each) => immediate.has(each)).reduce(common);
      changed ||= immediate.get(node) !== dominator;
      immediate.set(node, dominator);
    }
  }
  return immediate;
}

function postorder(entry: Node): Map<Node, number> {
  const [rank, seen] = [new Map<Node, number>(), new Set([entry])];
  const stack = [entry];
  for (let node = stack.at(-1); node; node = stack.at(-1)) {
    const next = allSuccessors(node).find((each) => !seen.has(each));
    if (next) {
      seen.add(next);
      stack.push(next);
    } else {
      rank.set(node, rank.size);
      stack.pop();
    }
  }
  return rank;
}
