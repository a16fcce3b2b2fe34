// The terms in which reachability is worked out: nodes, and rules for when a test's run reaches one.
import type { Confidence } from "../../model/entry.js";
import type { Edge } from "../../resolve/edge.js";
import type { Target } from "../../resolve/target.js";
import { NO_UNIT } from "../../syntax/indexing/sites.js";

/** Reaching a function runs it, a type makes it, a value uses it, and a file's top level loads the file. */
export type Node = Target;

export const topOf = (path: string): Node => ({ path, position: NO_UNIT });
export const isTop = ({ position }: Node): boolean => position < 0;

/** The top-level code that runs only when its file is started as a program. */
const PROGRAM = NO_UNIT - 1;
export const programOf = (path: string): Node => ({ path, position: PROGRAM });
export const isProgram = ({ position }: Node): boolean => position === PROGRAM;

/** A test reaches a node if it reaches `from`, and also `needs` where there is one. */
export interface Rule {
  from: Node;
  needs?: Node;
  /** For a function, the unit that keeps its result, where that is not `from`. */
  keeper?: Node;
  /** The higher, the less likely it is that the step is taken. */
  cost: number;
  /** Set where `from` names the node. */
  confidence?: Confidence;
  /** Why the step may be taken although no code shows it. */
  guess?: string;
}

export const COST = {
  nested: 1,
  exact: 2,
  likely: 3,
  load: 3,
  implicit: 5,
  "name-only": 6,
  string: 9,
  /** Above that of any path with no guess. */
  guess: 10_000,
} as const;

export const guessFrom = (from: Node, guess: string): Rule => ({ from, cost: COST.guess, guess });

export function ruleOfEdge({ confidence }: Edge, from: Node, needs?: Node): Rule {
  return { from, needs, confidence, cost: COST[confidence === "confirmed" ? "exact" : confidence] };
}
