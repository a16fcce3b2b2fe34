// From seeds to the tests that reach them, within a time limit.
import { itemAt, uniqueBy } from "../model/collections.js";
import { count } from "../model/text.js";
import { keyOfTarget } from "../resolve/target.js";
import { Commands } from "./commands.js";
import type { Project } from "./project.js";
import type { Dependents } from "./reach/dependents.js";
import { Subgraph } from "./reach/subgraph.js";
import { KnownRuns } from "./runs/known-runs.js";
import { TRACERS } from "./runs/tracers.js";
import type { Seeds } from "./seeds.js";
import { selectTests } from "./selection.js";

const MANY_TESTS = 10;

/** `signal` ends the search. What it has not followed by then selects every test. */
export async function testsFor(dependents: Dependents, seeds: Seeds, signal: AbortSignal) {
  const { project } = dependents;
  const nodes = uniqueBy(seeds.nodes, keyOfTarget);
  const subgraph = new Subgraph(dependents);
  const isFollowed = await subgraph.grow(nodes, signal);
  const isBehind = project.index.view.behind > 0;
  const reason = isBehind ? "the index is not built yet" : "the search ran out of time (limits.callMs)";
  const rest = !isFollowed || isBehind ? [{ path: nodes[0]?.path ?? "", tests: [...project.tests], reason }] : [];
  const known = isFollowed && !isBehind ? await KnownRuns.of(dependents, signal) : undefined;
  const selection = await selectTests(
    project,
    subgraph,
    nodes,
    [...seeds.widenings, ...rest],
    known?.ok ? known.value : new KnownRuns(project),
    project.index.call.signal,
  );
  const gaps = [
    ...rest.map((each) => `${each.reason}, so every known test is selected`),
    ...(selection.unjudged > 0 ? [`there was no time to rule out ${count(selection.unjudged, "test")}`] : []),
    ...(project.tests.size === 0 && nodes.length + seeds.widenings.length > 0
      ? ["no file looks like a test, so none could be selected"]
      : []),
  ];
  const remarks = [
    ...(known?.ok === false ? [`the recorded runs were not used, since ${known.reason}`] : []),
    ...(selection.ruledOut > 0 ? [`recorded runs rule out ${count(selection.ruledOut, "test")}`] : []),
    ...(isWorthRecording(project, selection.unproven) ? ["`sightline record` may narrow the selection"] : []),
  ];
  return { ...selection, gaps, remarks, isWhole: rest.length + selection.unjudged === 0 };
}

function isWorthRecording(project: Project, unproven: readonly string[]): boolean {
  if (unproven.length < Math.max(MANY_TESTS, project.tests.size / 2)) return false;
  return (new Commands(project).alone(itemAt(unproven, 0))?.runner ?? "") in TRACERS;
}
