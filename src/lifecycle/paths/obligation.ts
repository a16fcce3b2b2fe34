// The first query: after an event, does every path to an exit meet an obligation?
import type { PlaceId } from "../../syntax/flow-facts.js";
import { originOf } from "../values/definitions.js";
import type { FunctionValue } from "../values/graph.js";
import { factOf, feasibleAfter } from "./conditions.js";
import type { Event, Node } from "./control-flow.js";
import { offsetOf } from "./regions.js";
import type { NodeTest } from "./search.js";

export interface Obligation {
  /** What incurs it. */
  after: Event;
  isMetBy: NodeTest;
  /** The places that hold the value. A path on which one of them is empty owes nothing. */
  holders?: readonly PlaceId[];
  /** It is also due at a suspension, as a promise's handler is. */
  isDueAtAwait?: boolean;
}

/** Where a path gets with the obligation still open: an `await`, a `return`, or the function's end. */
export function unmetAt(fn: FunctionValue, obligation: Obligation): Node | undefined {
  const { after, isMetBy, holders = [], isDueAtAwait } = obligation;
  const isVoid = (node: Node) => {
    const fact = node.kind === "assume" && holders.length > 0 ? factOf(fn.file, node.event) : undefined;
    return (
      fact !== undefined &&
      !fact.holds &&
      fact.equals === undefined &&
      holders.some((each) => originOf(fn.file, each) === fact.place)
    );
  };
  const open = [...feasibleAfter(fn, after, (node) => isMetBy(node) || isVoid(node))];
  const suspension = isDueAtAwait ? open.find(({ kind }) => kind === "await") : undefined;
  const exit = open.find(({ kind }) => kind === "exit");
  return suspension ?? (exit && (open.find((node) => node.kind === "jump" && node.event.kind === "return") ?? exit));
}

/** The line of the node that `unmetAt` gives. */
export function lineOfExit({ file, fact }: FunctionValue, node: Node): number {
  return file.lineAt(node.event ? offsetOf(node.event) : fact.end - 1);
}
