// The reachability graph: its nodes, and the rules by which a test reaches one.
import type { Confidence } from "../../model/entry.js";
import type { Edge } from "../../resolve/edge.js";
import { keyOfTarget, type Target } from "../../resolve/target.js";
import { NO_UNIT } from "../../syntax/indexing/sites.js";

/** Reaching a node means running a function, instantiating a type, using a value or loading a file. */
export interface Node extends Target {
  /** For a type: count only instances that do not override its method of this name. */
  inheriting?: string;
}

export const keyOfNode = (node: Node): string => `${node.inheriting ?? ""} ${keyOfTarget(node)}`;

export const topOf = (path: string): Node => ({ path, position: NO_UNIT });
export const isTop = ({ position }: Node): boolean => position < 0;

/** The top-level code that runs only when its file is started as a program. */
const PROGRAM = NO_UNIT - 1;
export const programOf = (path: string): Node => ({ path, position: PROGRAM });
export const isProgram = ({ position }: Node): boolean => position === PROGRAM;

/** The top-level code that only a type checker reads. No test reaches it. */
const TYPE_CHECK = NO_UNIT - 2;
export const typeCheckOf = (path: string): Node => ({ path, position: TYPE_CHECK });
export const isTypeCheck = ({ position }: Node): boolean => position === TYPE_CHECK;

/** Stands for all the code that uses a module as a value. */
const AS_VALUE = NO_UNIT - 3;
export const valueOfModule = (path: string): Node => ({ path, position: AS_VALUE });
export const isModuleValue = ({ position }: Node): boolean => position === AS_VALUE;

/** A test reaches a node if it reaches `from`, and also `needs` where there is one. */
export interface Rule {
  from: Node;
  needs?: Node;
  /** For a function, the unit that stores its result, if that is not `from`. */
  keeper?: Node;
  /** The higher, the less likely it is that the step is taken. */
  cost: number;
  /** Set where `from` names the node. */
  confidence?: Confidence;
  edge?: Edge;
  /** Why the step may be taken although no code shows it. */
  guess?: string;
  /** The step may start another process, of which a recorded run knows nothing. */
  leavesProcess?: boolean;
}

export const COST = {
  nested: 1,
  exact: 2,
  likely: 3,
  load: 3,
  implicit: 5,
  "name-only": 6,
  string: 9,
  /** Higher than the cost of any path without a guess. */
  guess: 10_000,
} as const;

export const guessFrom = (from: Node, guess: string): Rule => ({ from, cost: COST.guess, guess });

export function ruleOfEdge(edge: Edge, from: Node, needs?: Node): Rule {
  const { confidence } = edge;
  return { from, needs, confidence, edge, cost: COST[confidence === "confirmed" ? "exact" : confidence] };
}
