// Tracks the values of flags along paths, to prune infeasible branches.
import { groupBy, remember } from "../../model/collections.js";
import type { Test } from "../../syntax/control-facts.js";
import type { PlaceId } from "../../syntax/flow-facts.js";
import { type Constant, constantOf } from "../values/constants.js";
import { resolved } from "../values/definitions.js";
import type { FlowFile, FunctionValue } from "../values/graph.js";
import { graphOf } from "./builder.js";
import type { Assumption, Event, Node } from "./control-flow.js";
import { allSuccessors, type NodeTest } from "./search.js";

/** The most facts tracked on one path. Older ones are forgotten. */
const MAX_FACTS = 16;

/** A place is truthy, or equals a constant. `holds: false` negates that. */
export interface Fact {
  place: PlaceId;
  equals?: Constant;
  holds: boolean;
}

/** Normalises `!x`, `x === false`, `x == null`, or a variable that holds one of these, to one fact about `x`. */
export function factOf(file: FlowFile, assumption: Assumption): Fact | undefined {
  let { operand, equals, holds } = assumption;
  for (const seen = new Set<Test>(); ; ) {
    if (equals) {
      if (constantOf(file, equals) === undefined) [operand, equals] = [equals, operand];
      const [constant, { place }] = [constantOf(file, equals), resolved(file, operand)];
      if (constant === undefined) return undefined;
      if (constant && constant !== true) return place === undefined ? undefined : { place, equals: constant, holds };
      holds = holds === Boolean(constant);
    }
    const source = resolved(file, operand);
    const test = file.testAt(source);
    const [first, second] = test?.operands ?? [];
    if (!test || !first || seen.has(test) || test.operator === "and" || test.operator === "or") {
      const place = test ? operand.place : (source.place ?? operand.place);
      return place === undefined ? undefined : { place, holds };
    }
    seen.add(test);
    [operand, equals, holds] = [first, second, holds === (test.operator === "equal")];
  }
}

/** The places that a condition reads, including through variables that hold its parts. */
export function placesTestedBy(file: FlowFile, { operand, equals }: Pick<Assumption, "operand" | "equals">): PlaceId[] {
  const operands = [operand, equals ?? []].flat().flatMap((each) => [each, resolved(file, each)]);
  return [...new Set(operands.flatMap((each) => [each, ...file.usesIn(each)].flatMap(({ place }) => place ?? [])))];
}

const isAbout = (a: Fact, b: Fact) => a.place === b.place && a.equals === b.equals;

/** A forward data-flow analysis. Where paths join, only their common facts survive. */
class FactFlow {
  private readonly facts = new Map<Node, Fact>();
  private readonly fromEntry: Map<Node, readonly Fact[]>;

  constructor(private readonly fn: FunctionValue) {
    const { nodes, entry } = graphOf(fn);
    const all = nodes.flatMap((node) => [this.factAt(node) ?? []].flat().map((fact) => ({ node, fact })));
    // One test has two nodes, and prunes nothing unless its place is also tested or set elsewhere.
    for (const group of groupBy(all, ({ fact }) => fact.place).values())
      if (group.length > 2) for (const { node, fact } of group) this.facts.set(node, fact);
    this.fromEntry = this.facts.size > 0 ? this.spread(new Map([[entry, []]]), allSuccessors) : new Map();
  }

  after(starts: readonly Node[], stops: NodeTest): Set<Node> {
    const first = starts.flatMap((node) => node.next.map((next) => [next, this.fromEntry.get(node) ?? []] as const));
    const reached = this.spread(new Map(first), (node) => (stops(node) ? [] : node.next));
    return new Set([...reached.keys()].filter((node) => !stops(node)));
  }

  private factAt(node: Node): Fact | undefined {
    if (node.kind === "assume") return factOf(this.fn.file, node.event);
    if (node.kind !== "assignment" || node.event.key !== undefined) return undefined;
    const constant = constantOf(this.fn.file, node.event.value);
    return constant === undefined ? undefined : { place: node.event.target, holds: Boolean(constant) };
  }

  private spread(known: Map<Node, readonly Fact[]>, successors: (node: Node) => readonly Node[]) {
    const pending = new Set(known.keys());
    for (const node of pending) {
      pending.delete(node);
      const facts = this.through(node, known.get(node) ?? []);
      if (!facts) continue;
      for (const next of successors(node)) {
        const old = known.get(next);
        const shared = old?.filter((fact) => facts.some((each) => isAbout(each, fact) && each.holds === fact.holds));
        if (old && shared?.length === old.length) continue;
        known.set(next, shared ?? facts);
        pending.add(next);
      }
    }
    return known;
  }

  /** The transfer function. Returns `undefined` if the node's assumption contradicts the facts. */
  private through(node: Node, facts: readonly Fact[]): readonly Fact[] | undefined {
    const { file, id } = this.fn;
    const fact = this.facts.get(node);
    if (fact) {
      const same = facts.find((each) => isAbout(each, fact));
      if (node.kind === "assume" && same) return same.holds === fact.holds ? facts : undefined;
      return [...facts.filter((each) => each !== same), fact].slice(-MAX_FACTS);
    }
    if (facts.length === 0) return facts;
    // Other code runs during an `await`, and may change any field or outer variable.
    if (node.kind === "await")
      return facts.filter(({ place }) => file.place(place).owner === id && file.place(place).kind !== "field");
    const written = writtenAt(node);
    return written === undefined ? facts : facts.filter(({ place }) => ![place, file.slotOf(place)].includes(written));
  }
}

function writtenAt(node: Node): PlaceId | undefined {
  if (node.kind === "call") return node.event.results[0];
  if (node.kind === "use") return node.event.kind === "write" ? node.event.place : undefined;
  return node.kind === "move" ? node.event.to : undefined;
}

const flows = new WeakMap<FunctionValue, FactFlow>();

/** The nodes that can follow an event on non-throwing paths with consistent conditions. */
export function feasibleAfter(fn: FunctionValue, event: Event, stops: NodeTest): Set<Node> {
  return remember(flows, fn, () => new FactFlow(fn)).after(graphOf(fn).nodesOf(event), stops);
}
