// A function's control-flow graph: one node for each thing that happens, in the order of evaluation.
import { append } from "../../model/collections.js";
import type { Span } from "../../model/lines.js";
import type { Assignment, Await, Jump, Loop, Operand } from "../../syntax/control-facts.js";
import type { CallFact, FunctionFact, Move, Use } from "../../syntax/flow-facts.js";
import type { GetterCall } from "../values/graph.js";

/** What is known once a branch is taken. Negation, `else`, an early return and a `case` all come to this. */
export interface Assumption {
  operand: Operand;
  /** The operand is compared with this. Else it is tested for truth. */
  equals?: Operand;
  holds: boolean;
  /** The whole condition, as it is written. */
  condition: Span;
}

export type Step =
  | { kind: "call"; event: CallFact }
  | { kind: "use"; event: Use }
  | { kind: "move"; event: Move }
  | { kind: "assignment"; event: Assignment }
  | { kind: "closure"; event: FunctionFact }
  | { kind: "await"; event: Await }
  | { kind: "jump"; event: Jump }
  | { kind: "assume"; event: Assumption }
  /** `loop`: it is entered. `round`: a round is over, and the next may start. */
  | { kind: "loop" | "round"; event: Loop }
  /** `raise`: an error leaves the function. `recover`: a handler ends without throwing. */
  | { kind: "entry" | "exit" | "raise" | "recover" | "join"; event: undefined };

export type Event = NonNullable<Step["event"]> | GetterCall;

/** A loop around a node. */
export interface LoopScope {
  loop: Loop;
  round: Node;
  outer?: LoopScope;
}

export type Node = Step & {
  next: Node[];
  previous: Node[];
  /** Where an error that is thrown here goes. */
  onThrow?: Node;
  scope?: LoopScope;
};

export class ControlFlow {
  readonly nodes: Node[] = [];
  readonly entry = this.add({ kind: "entry", event: undefined });
  readonly exit = this.add({ kind: "exit", event: undefined });
  readonly raise = this.add({ kind: "raise", event: undefined });
  private readonly byEvent = new Map<Event, Node[]>();

  add({ kind, event }: Step, next: Node[] = [], scope?: LoopScope, onThrow?: Node): Node {
    const node = { kind, event, next, previous: [], onThrow, scope } as Node;
    this.nodes.push(node);
    return node;
  }

  /** Once all nodes are there. */
  seal(): this {
    for (const node of this.nodes) {
      if (node.event && node.kind !== "round") append(this.byEvent, node.event, node);
      for (const next of node.next) next.previous.push(node);
      node.onThrow?.previous.push(node);
    }
    return this;
  }

  /** Code in a `finally` block has one node for each way out of its `try`. */
  nodesOf(event: Event): readonly Node[] {
    return this.byEvent.get("standsFor" in event ? event.standsFor : event) ?? [];
  }
}
