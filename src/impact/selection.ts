// The tests that reach a change, nearest first.
import { setImmediate as nextTurn } from "node:timers/promises";
import { keyOfTarget } from "../resolve/target.js";
import { Affinity } from "./affinity.js";
import type { Project } from "./project.js";
import { COST, type Node, topOf } from "./reach/rules.js";
import type { Arrival, Subgraph } from "./reach/subgraph.js";

const TESTS_A_TURN = 20;

export interface SelectedTest {
  path: string;
  /** From the test's own code to the change. */
  via: Node[];
  /** Why it is selected, where no code shows that it reaches the change. */
  reason?: string;
}

/** Tests that are selected for a change whose effect cannot be followed. */
export interface Widening {
  reason: string;
  path: string;
  tests: readonly string[];
}

export interface Selection {
  tests: SelectedTest[];
  /** The keys of the seeds that some test reaches with no guess. */
  reached: Set<string>;
  /** The tests that there was no time to judge. They are selected. */
  unjudged: number;
}

export async function selectTests(
  project: Project,
  subgraph: Subgraph,
  seeds: readonly Node[],
  widenings: readonly Widening[],
  signal: AbortSignal,
): Promise<Selection> {
  const affinity = new Affinity(project, subgraph.tests);
  const reached = new Set<string>();
  const ranked = new Map<string, SelectedTest & { distance: number }>();
  let unjudged = 0;
  for (const [turn, path] of subgraph.tests.entries()) {
    if (turn % TESTS_A_TURN === TESTS_A_TURN - 1) await nextTurn();
    if (signal.aborted) {
      unjudged++;
      ranked.set(path, { path, via: [], reason: "the call ran out of time", distance: COST.guess });
      continue;
    }
    const arrivals = subgraph.arrivalsFrom(path, seeds);
    let nearest: { arrival: Arrival; distance: number } | undefined;
    for (const [at, seed] of seeds.entries()) {
      const arrival = arrivals[at];
      if (!arrival) continue;
      if (!arrival.guess) reached.add(keyOfTarget(seed));
      const distance = affinity.distanceOf(path, seed, arrival.cost);
      if (!nearest || distance < nearest.distance) nearest = { arrival, distance };
    }
    if (!nearest) continue;
    const via: Node[] = [];
    for (let step: Arrival | undefined = nearest.arrival; step; step = step.previous) via.unshift(step.node);
    ranked.set(path, { path, via, reason: nearest.arrival.guess, distance: nearest.distance });
  }
  for (const { reason, path: changed, tests } of widenings) {
    const via = [topOf(changed)];
    for (const path of tests.filter((test) => !ranked.has(test))) {
      ranked.set(path, { path, via, reason, distance: 2 * COST.guess - affinity.ofPaths(path, changed) });
    }
  }
  const inOrder = [...ranked.values()].sort((a, b) => a.distance - b.distance || (a.path < b.path ? -1 : 1));
  return { tests: inOrder.map(({ distance, ...test }) => test), reached, unjudged };
}
