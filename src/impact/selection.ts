// The tests that reach a change, nearest first.
import { setImmediate as nextTurn } from "node:timers/promises";
import { keyOfTarget } from "../resolve/target.js";
import { Affinity } from "./affinity.js";
import type { Project } from "./project.js";
import { COST, type Node, topOf } from "./reach/rules.js";
import type { Arrival, Subgraph } from "./reach/subgraph.js";
import type { KnownRuns } from "./runs/known-runs.js";
import type { Widening } from "./seeds.js";

const TESTS_A_TURN = 20;
/** Puts a test that has run the change before any that only may. */
const LEAD_OF_RECORDED = 100;

export interface SelectedTest {
  path: string;
  /** From the test's own code to the change. */
  via: Node[];
  /** Why it is selected, where no code shows that it reaches the change. */
  reason?: string;
}

export interface Selection {
  tests: SelectedTest[];
  /** The keys of the seeds that some test reaches with no guess. */
  reached: Set<string>;
  /** The tests that there was no time to judge. They are selected. */
  unjudged: number;
  /** The tests with a path to the change that their recorded run does not take. */
  ruledOut: number;
  /** The selected tests that a recorded run could rule out, if they had a current one. */
  unproven: string[];
}

export async function selectTests(
  project: Project,
  subgraph: Subgraph,
  seeds: readonly Node[],
  widenings: readonly Widening[],
  known: KnownRuns,
  signal: AbortSignal,
): Promise<Selection> {
  const runners = seeds.map((seed) => new Set(known.testsThatRan(seed)));
  const candidates = [...new Set([...subgraph.tests, ...runners.flatMap((tests) => [...tests])])];
  const affinity = new Affinity(project, candidates);
  const reached = new Set<string>();
  const ranked = new Map<string, SelectedTest & { distance: number }>();
  const unproven: string[] = [];
  let [unjudged, ruledOut] = [0, 0];
  for (const [turn, path] of candidates.entries()) {
    if (turn % TESTS_A_TURN === TESTS_A_TURN - 1) await nextTurn();
    if (signal.aborted) {
      unjudged++;
      ranked.set(path, { path, via: [], reason: "the call ran out of time", distance: COST.guess });
      continue;
    }
    const possible = subgraph.arrivalsFrom(path, seeds);
    const arrivals = known.isCurrent(path) ? subgraph.arrivalsFrom(path, seeds, known.isIdleIn(path)) : possible;
    let nearest: { arrival: Arrival; distance: number } | undefined;
    for (const [at, seed] of seeds.entries()) {
      const hasRun = runners[at]?.has(path) === true;
      const arrival = hasRun ? asRecorded(seed, arrivals[at] ?? possible[at]) : arrivals[at];
      if (!arrival) continue;
      if (!arrival.guess) reached.add(keyOfTarget(seed));
      const distance = affinity.distanceOf(path, seed, arrival.cost) - (hasRun ? LEAD_OF_RECORDED : 0);
      if (!nearest || distance < nearest.distance) nearest = { arrival, distance };
    }
    if (!nearest && possible.some(Boolean)) ruledOut++;
    if (!nearest) continue;
    if (!known.isCurrent(path) && !runners.some((tests) => tests.has(path))) unproven.push(path);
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
  return { tests: inOrder.map(({ distance, ...test }) => test), reached, unjudged, ruledOut, unproven };
}

/** A run has shown that the test gets there, so no step is a guess, and it needs no path. */
function asRecorded(seed: Node, arrival?: Arrival): Arrival {
  return { node: seed, previous: arrival?.previous, cost: arrival ? arrival.cost % COST.guess : COST.string };
}
