// Runs test files one at a time, and stores the functions that each one runs.
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import spawn from "cross-spawn";
import { type Call, type CallOptions, withCall } from "../../engine/call.js";
import type { Engine } from "../../engine/engine.js";
import { SightlineError, systemCodeOf } from "../../model/errors.js";
import type { Outcome } from "../../model/result.js";
import { withIndex } from "../../outline/indexed.js";
import { isInPaths } from "../../workspace/paths.js";
import { howToTrust } from "../../workspace/trust.js";
import { Commands, type Invocation, shellCommand } from "../commands.js";
import { Project } from "../project.js";
import { Dependents } from "../reach/dependents.js";
import { currentBaseline } from "./drift.js";
import { footprintOf } from "./footprint.js";
import { KnownRuns } from "./known-runs.js";
import { type Recording, type Run, writeRecording } from "./recording.js";
import { TRACERS, type Trace } from "./tracers.js";

/** So that an interrupted recording keeps most of its work. */
const SAVE_EVERY_MS = 10_000;
const LONGEST_RUN_MINUTES = 10;

export interface RecordResult {
  recorded: string[];
  /** The tests whose earlier run is still current. */
  kept: string[];
  /** These are selected by their code alone. */
  skipped: { path: string; reason: string }[];
}

interface Plan {
  recording: Recording;
  commands: Map<string, Invocation | undefined>;
  /** The hash of each indexed file. */
  hashes: Map<string, string>;
}

/** Records the tests under `paths`. With none, it records those that have no current run. */
export async function recordRuns(engine: Engine, paths: readonly string[], options: CallOptions = {}) {
  const { workspace } = engine;
  const { root } = workspace;
  if (!workspace.trusts(root)) {
    throw new SightlineError(
      "refused",
      "Recording runs the project's tests, which needs trust",
      `So ${howToTrust(root)}.`,
    );
  }
  const planned = await withCall(engine, { ...options, oneShot: true }, (call) =>
    // Checking the earlier runs may take longer than a call, and saves running them again.
    planFor({ ...call, signal: call.cancelled }, paths),
  );
  if (!planned.ok) throw new SightlineError("unavailable", planned.reason, "Nothing was recorded.");
  const { recording, commands, hashes } = planned.value;
  for (const test of commands.keys()) recording.runs.delete(test);
  const result: RecordResult = { recorded: [], kept: [...recording.runs.keys()], skipped: [] };
  let savedAt = performance.now();
  for (const [done, [test, command]] of [...commands].entries()) {
    options.onProgress?.({ message: `recording ${test}`, done, total: commands.size });
    const trace = await traced(command, root, options.signal);
    const run = trace.ok ? await runOf(engine, trace.value, hashes) : trace;
    if (!run.ok) {
      result.skipped.push({ path: test, reason: run.reason });
      continue;
    }
    result.recorded.push(test);
    recording.runs.set(test, run.value);
    if (performance.now() - savedAt < SAVE_EVERY_MS) continue;
    writeRecording(root, recording);
    savedAt = performance.now();
  }
  writeRecording(root, recording);
  return result;
}

async function planFor(call: Call, paths: readonly string[]): Promise<Outcome<Plan>> {
  const baseline = await currentBaseline(call);
  return withIndex(call, {}, async (index) => {
    const project = new Project(index, await index.importGraph());
    const unmatched = paths.find((each) => ![...project.tests].some((test) => isInPaths(test, [each])));
    if (unmatched !== undefined || project.tests.size === 0) {
      throw new SightlineError(
        "not-found",
        `No test file is in ${unmatched ?? "this project"}`,
        "Nothing was recorded.",
      );
    }
    const known = await KnownRuns.of(await Dependents.of(project), call.signal);
    const runs = known.ok ? known.value.current : new Map<string, Run>();
    const tests = [...project.tests].filter((test) => (paths.length > 0 ? isInPaths(test, paths) : !runs.has(test)));
    const runners = new Commands(project);
    return {
      recording: { baseline, runs },
      commands: new Map(tests.sort().map((test) => [test, runners.alone(test)])),
      hashes: new Map(index.view.store.files().map((file) => [file.path, file.hash])),
    };
  });
}

/** A test that fails stops early, so its trace would lack code that it is meant to run. */
async function traced(command: Invocation | undefined, root: string, signal?: AbortSignal): Promise<Outcome<Trace>> {
  const tracer = command && TRACERS[command.runner];
  if (!tracer)
    return { ok: false, reason: command ? `${command.runner} cannot be traced` : "no command runs it alone" };
  const output = mkdtempSync(path.join(os.tmpdir(), "sightline-trace-"));
  const cwd = path.resolve(root, command.folder);
  const {
    words: [program = "", ...args],
    env,
  } = tracer.instrument(command, output, root);
  try {
    const timeout = LONGEST_RUN_MINUTES * 60_000;
    const child = spawn(program, args, { cwd, env: { ...process.env, ...env }, stdio: "ignore", signal, timeout });
    const [code] = await once(child, "exit");
    if (child.killed) return { ok: false, reason: `it runs for over ${LONGEST_RUN_MINUTES} minutes` };
    if (code !== 0) return { ok: false, reason: `it fails: ${shellCommand(command)}` };
    const trace = tracer.read(output, cwd);
    return trace ? { ok: true, value: trace } : { ok: false, reason: "a part of its run could not be traced" };
  } catch (error) {
    if (systemCodeOf(error) === "ENOENT") return { ok: false, reason: `${program} is not on PATH` };
    if (error instanceof SyntaxError) return { ok: false, reason: "one of its processes left half a trace" };
    throw error;
  } finally {
    rmSync(output, { recursive: true, force: true, maxRetries: 3 });
  }
}

async function runOf({ workspace, syntax }: Engine, trace: Trace, hashes: Plan["hashes"]): Promise<Outcome<Run>> {
  const snapshot = workspace.snapshot();
  const run = [];
  for (const [absolute, traces] of trace) {
    const name = path.relative(workspace.root, absolute).replaceAll(path.sep, "/");
    if (!hashes.has(name)) continue;
    const file = snapshot.tryRead(name);
    if (!file.ok || file.value.hash !== hashes.get(name)) return { ok: false, reason: `${name} changed meanwhile` };
    const facts = await syntax.factsOf(file.value);
    run.push(footprintOf(name, facts.ok ? facts.value.units : [], traces));
  }
  return run.length > 0
    ? { ok: true, value: run }
    : { ok: false, reason: "it was not seen to load the project's code" };
}
