// What the recorded runs still say about the code as it is now.
//
// A test does what it did when it was recorded until it meets code that has changed since. So its run is current if it
// cannot reach any such change through the functions that it ran.
import { setImmediate as nextTurn } from "node:timers/promises";
import { remember } from "../../model/collections.js";
import { SightlineError } from "../../model/errors.js";
import type { Outcome } from "../../model/result.js";
import type { UnitChange } from "../diff/changed-units.js";
import { type CodeChange, codeChangeOf } from "../diff/code-change.js";
import type { Project } from "../project.js";
import type { Dependents } from "../reach/dependents.js";
import type { Node } from "../reach/rules.js";
import { Subgraph } from "../reach/subgraph.js";
import { Seeds } from "../seeds.js";
import { driftFrom } from "./drift.js";
import { type Footprint, IDLE, keyOfFunction, RAN, type State, stateIn, UNKNOWN } from "./footprint.js";
import { type Run, readRecording } from "./recording.js";

export class KnownRuns {
  private readonly byFile = new Map<string, Map<string, Footprint>>();
  private readonly currentTests = new Set<string>();

  constructor(
    private readonly project: Project,
    private readonly runs: ReadonlyMap<string, Run> = new Map(),
  ) {}

  /** Fails with the reason why a recording cannot be used. Without one, nothing is known. */
  static async of(dependents: Dependents, signal: AbortSignal): Promise<Outcome<KnownRuns>> {
    try {
      return await KnownRuns.load(dependents, signal);
    } catch (error) {
      if (error instanceof SyntaxError) return { ok: false, reason: "their file is damaged" };
      if (error instanceof SightlineError) return { ok: false, reason: error.problem };
      throw error;
    }
  }

  private static async load(dependents: Dependents, signal: AbortSignal): Promise<Outcome<KnownRuns>> {
    const { project } = dependents;
    const { call } = project.index;
    const recording = readRecording(call.engine.workspace.root);
    if (!recording) return { ok: true, value: new KnownRuns(project) };
    const files = await driftFrom(call, recording.baseline);
    if (!files.ok) return files;
    const drift = await codeChangeOf(project, files.value);
    const runs = [...recording.runs].filter(([test]) => project.tests.has(test));
    const known = new KnownRuns(project, withoutRedeclared(runs, drift.units));
    await known.findCurrent(dependents, drift, signal);
    return signal.aborted ? { ok: false, reason: "there was no time to check them" } : { ok: true, value: known };
  }

  get current(): Map<string, Run> {
    return new Map([...this.runs].filter(([test]) => this.currentTests.has(test)));
  }

  isCurrent(test: string): boolean {
    return this.currentTests.has(test);
  }

  /** Whether or not their runs are current. */
  testsThatRan(node: Node): string[] {
    return [...this.runs.keys()].filter((test) => this.stateOf(test, node) === RAN);
  }

  isIdleIn(test: string): (node: Node) => boolean {
    return (node) => this.stateOf(test, node) === IDLE;
  }

  private async findCurrent(dependents: Dependents, drift: CodeChange, signal: AbortSignal): Promise<void> {
    const seeds = new Seeds(this.project);
    await seeds.addChange(drift);
    const subgraph = new Subgraph(dependents);
    await subgraph.grow(seeds.nodes, signal);
    const widened = new Set(seeds.widenings.flatMap(({ tests }) => tests));
    for (const test of this.runs.keys()) {
      await nextTurn();
      if (signal.aborted) return;
      if (widened.has(test) || this.hasMet(test, drift)) continue;
      if (!subgraph.arrivalsFrom(test, seeds.nodes, this.isIdleIn(test)).some(Boolean)) this.currentTests.add(test);
    }
  }

  /** What the run itself shows, also where no code shows a path. */
  private hasMet(test: string, { files, units }: CodeChange): boolean {
    const footprints = this.footprintsOf(test);
    return (
      files.some(
        ({ file, diff }) =>
          (!diff || diff.isTopChanged || file.status !== "modified") && footprints.has(file.before?.path ?? file.path),
      ) || units.some(({ before }) => before && stateIn(footprints.get(before.version.file.path), before.unit) === RAN)
    );
  }

  private stateOf(test: string, node: Node): State {
    const unit = this.project.files.unitOf(node);
    return unit?.fn === undefined ? UNKNOWN : stateIn(this.footprintsOf(test).get(node.path), unit);
  }

  private footprintsOf(test: string): Map<string, Footprint> {
    return remember(this.byFile, test, () => new Map(this.runs.get(test)?.map((each) => [each.path, each])));
  }
}

/** A new signature or decorator can make a function run where it did not, so it is no longer known to be idle. */
function withoutRedeclared(runs: readonly [string, Run][], changes: readonly UnitChange[]): Map<string, Run> {
  const redeclared = changes.flatMap(({ change, before, after }) => {
    const isOnlyBody = change === "modified" && `${before?.unit.decorators}` === `${after?.unit.decorators}`;
    return isOnlyBody ? [] : [before, after].flatMap((side) => side ?? []);
  });
  const revised = new Map<Footprint, Footprint>();
  const revise = (footprint: Footprint): Footprint => {
    const places = redeclared
      .filter(({ version }) => version.file.path === footprint.path)
      .map(({ unit }) => footprint.functions.get(keyOfFunction(unit)));
    const states = [...footprint.states].map((state, at) => (state === IDLE && places.includes(at) ? UNKNOWN : state));
    return { ...footprint, states: states.join("") };
  };
  return new Map(runs.map(([test, run]) => [test, run.map((each) => remember(revised, each, () => revise(each)))]));
}
