// Checks that every path from an event to an exit meets an obligation, such as calling a cancel function.
import type { PlaceId } from "../../syntax/flow-facts.js";
import { originOf } from "../values/definitions.js";
import type { FunctionValue } from "../values/graph.js";
import { factOf, feasibleAfter } from "./conditions.js";
import type { Event, Node } from "./control-flow.js";
import { offsetOf } from "./regions.js";
import type { NodeTest } from "./search.js";

export interface Obligation {
  /** The event that creates the obligation. */
  after: Event;
  isMetBy: NodeTest;
  /** The places that hold the value. A path on which one of them is falsy has no obligation. */
  holders?: readonly PlaceId[];
  /** The obligation must also be met before any `await`, as attaching a promise's handler must. */
  isDueAtAwait?: boolean;
  /** Matches the nodes after which it can no longer be met. */
  isLostAt?: NodeTest;
}

/** A node that some path reaches with the obligation unmet: an `await`, a `return`, or the function's exit. */
export function unmetAt(fn: FunctionValue, obligation: Obligation): Node | undefined {
  const { after, isMetBy, holders = [], isDueAtAwait, isLostAt } = obligation;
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
  const due = open.find((node) => (isDueAtAwait && node.kind === "await") || isLostAt?.(node));
  const exit = open.find(({ kind }) => kind === "exit");
  return due ?? (exit && (open.find((node) => node.kind === "jump" && node.event.kind === "return") ?? exit));
}

/** The line of a node that `unmetAt` returned. */
export function lineOfExit({ file, fact }: FunctionValue, node: Node): number {
  return file.lineAt(node.event ? offsetOf(node.event) : fact.end - 1);
}
