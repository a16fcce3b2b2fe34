// Runs the lifecycle analysis on many files, keeping the parser threads busy while the main thread runs rules.

import { Confirmer } from "../../confirm/confirmer.js";
import type { Call } from "../../engine/call.js";
import { analyse, findingsIn } from "../../findings/lifecycle.js";
import { originsFor } from "../../findings/origins.js";
import type { Question } from "../../lifecycle/program.js";
import type { Diagnosis } from "./source.js";

/** About half a second of work for two parsers. */
const HEAD_START_CHARACTERS = 500_000;

/** Returns a function that starts parsing each path in the background, until enough text is queued. */
export function headStart({ engine: { syntax }, snapshot, signal }: Call): (path: string) => void {
  let left = HEAD_START_CHARACTERS;
  return (path) => {
    const file = left > 0 && !signal.aborted ? snapshot.tryRead(path) : undefined;
    if (!file?.ok) return;
    left -= file.value.text.length;
    void Promise.allSettled([syntax.factsOf(file.value)]);
  };
}

/** Analyses source and tests separately, and parses the tests while the rules run on the source. */
export async function runLifecycle(call: Call, paths: readonly string[]): Promise<Omit<Diagnosis, "remarks">> {
  const { languages, syntax } = call.engine;
  const confirmer = new Confirmer(call, call.semantic);
  const origins = await originsFor(call, paths);
  const questions = [false, true].flatMap((ofTests): Question[] => {
    const belongs = (path: string) => (languages.roles.roleOf(path) === "test") === ofTests;
    const own = paths.filter(belongs);
    return own.length > 0
      ? [{ paths: own, follow: "none", judgesDropped: true, origins: origins.filter(belongs) }]
      : [];
  });
  const report: Omit<Diagnosis, "remarks"> = { findings: [], checked: 0, gaps: [] };
  let before = 0;
  for (const [position, question] of questions.entries()) {
    const next = questions[position + 1]?.paths ?? [];
    const analysis = await analyse(asPartOf(call, before, next.length), question, confirmer);
    next.forEach(headStart(call));
    // A command must wait for the parser threads to exit, so let them do that while the rules run.
    if (call.isLast && next.length === 0) syntax.pool.releaseIdle();
    const { subjects, gaps, files } = analysis.program;
    report.findings = report.findings.concat(await findingsIn(analysis, new Set(question.paths), confirmer));
    report.checked += subjects.length;
    report.gaps = report.gaps.concat(gaps);
    before += files.size;
  }
  return report;
}

/** A call whose progress also counts the files of the other parts. */
function asPartOf(call: Call, before: number, after: number): Call {
  return {
    ...call,
    progress: ({ message, done = 0, total = 0 }) =>
      call.progress({ message, done: before + done, total: before + total + after }),
  };
}
