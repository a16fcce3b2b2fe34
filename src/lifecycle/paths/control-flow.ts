// A function's control-flow graph: one node for each event, in evaluation order.
import { append } from "../../model/collections.js";
import type { Span } from "../../model/lines.js";
import type { Assignment, Await, Jump, Loop, Operand } from "../../syntax/control-facts.js";
import type { CallFact, FunctionFact, Move, Use } from "../../syntax/flow-facts.js";
import type { GetterCall } from "../values/graph.js";

/** The condition that holds on one branch. Negation, `else`, an early return and a `case` all reduce to this. */
export interface Assumption {
  operand: Operand;
  /** The value that the operand is compared with. If absent, the operand is tested for truth. */
  equals?: Operand;
  holds: boolean;
  /** The whole condition in the source. */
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
  /** `loop`: the loop is entered. `iteration`: one iteration ends, and the next may start. */
  | { kind: "loop" | "iteration"; event: Loop }
  /** `raise`: an error leaves the function. `recover`: an error handler ends without throwing. */
  | { kind: "entry" | "exit" | "raise" | "recover" | "join"; event: undefined };

export type Event = NonNullable<Step["event"]> | GetterCall;

/** A loop that encloses a node. */
export interface LoopScope {
  loop: Loop;
  iteration: Node;
  outer?: LoopScope;
}

export type Node = Step & {
  next: Node[];
  previous: Node[];
  /** The successor if this node throws. */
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

  /** Builds the back links and the event index. Call it after adding the last node. */
  seal(): this {
    for (const node of this.nodes) {
      if (node.event && node.kind !== "iteration") append(this.byEvent, node.event, node);
      for (const next of node.next) next.previous.push(node);
      node.onThrow?.previous.push(node);
    }
    return this;
  }

  /** Code in a `finally` block has one node for each exit from its `try`. */
  nodesOf(event: Event): readonly Node[] {
    return this.byEvent.get("standsFor" in event ? event.standsFor : event) ?? [];
  }
}
