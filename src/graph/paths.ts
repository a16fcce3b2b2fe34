// The call paths from one unit to another.
import { setImmediate as nextTurn } from "node:timers/promises";
import { append, uniqueBy } from "../model/collections.js";
import { type Edge, isFirm } from "../resolve/edge.js";
import type { Edges } from "../resolve/edges.js";
import { keyOfTarget, type Target } from "../resolve/target.js";

const MOST_VISITED = 5_000;
const UNITS_A_TURN = 50;

/** One call on a path, and the unit that runs because of it. */
export interface Hop {
  edge: Edge;
  to: Target;
}

export interface PathSearch {
  from: readonly Target[];
  to: readonly Target[];
  /** The most hops that a path may have. */
  depth: number;
  most: number;
  /** Whether to take name-only edges too. */
  takesGuesses?: boolean;
}

export interface FoundPaths {
  /** Shortest first. */
  paths: { from: Target; hops: Hop[] }[];
  /** The search ended with units left to follow. */
  isCut: boolean;
}

/** Breadth first. Each unit is entered only by the shortest ways to it, while a goal is entered by every way. */
export async function pathsBetween(edges: Edges, search: PathSearch): Promise<FoundPaths> {
  const { declarations, files } = edges.resolver;
  const goals = new Set(search.to.flatMap((goal) => declarations.of(goal)).map(keyOfTarget));
  const depths = new Map(search.from.map((start) => [keyOfTarget(start), 0]));
  const entered = new Map<string, (Hop & { from: Target })[]>();
  const arrivals: (Hop & { from: Target })[] = [];
  let level = [...search.from];
  for (let depth = 1; depth <= search.depth && level.length > 0 && arrivals.length < search.most; depth++) {
    const next: Target[] = [];
    for (const [at, from] of level.entries()) {
      if (at % UNITS_A_TURN === 0) await nextTurn();
      if (depths.size > MOST_VISITED || edges.signal.aborted) return { paths: pathsOf(arrivals), isCut: true };
      for (const hop of hopsFrom(from)) {
        const key = keyOfTarget(hop.to);
        if (goals.has(key)) arrivals.push(hop);
        else if (!depths.has(key) && files.unitOf(hop.to)?.role !== "type") {
          depths.set(key, depth);
          next.push(hop.to);
        }
        if (depths.get(key) === depth) append(entered, key, hop);
      }
    }
    level = next;
  }
  return { paths: pathsOf(arrivals), isCut: level.length > 0 && arrivals.length === 0 };

  function hopsFrom(from: Target): (Hop & { from: Target })[] {
    const taken = edges.calleesOf(from).filter((edge) => search.takesGuesses || isFirm(edge));
    const hops = taken.flatMap((edge) => [edge.target, ...edges.runBy(edge)].map((to) => ({ from, edge, to })));
    return uniqueBy(hops, ({ to }) => keyOfTarget(to));
  }

  function pathsOf(last: readonly (Hop & { from: Target })[]): FoundPaths["paths"] {
    return last
      .flatMap(({ from, edge, to }) => {
        const before = entered.get(keyOfTarget(from));
        const starts = before ? pathsOf(before) : [{ from, hops: [] }];
        return starts.map((start) => ({ from: start.from, hops: [...start.hops, { edge, to }] }));
      })
      .slice(0, search.most);
  }
}
