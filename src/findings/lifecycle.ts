// Turns the lifecycle analysis into the findings, retention chains and flags of results, with their hops confirmed.

import { Confirmer } from "../confirm/confirmer.js";
import { hintsFromServer } from "../confirm/hints.js";
import { isRefuted } from "../confirm/verdict.js";
import type { Call } from "../engine/call.js";
import type { Analysis } from "../lifecycle/analysis.js";
import { type Hazard, hazardsOf } from "../lifecycle/driver.js";
import type { Hint, Question } from "../lifecycle/program.js";
import { chainOf } from "../lifecycle/retention/chain.js";
import { DETACHED_AS } from "../lifecycle/retention/flags.js";
import type { Frame } from "../lifecycle/retention/late-runs.js";
import { delayOf } from "../lifecycle/values/constants.js";
import { calleeName, type FlowFile, type FunctionValue } from "../lifecycle/values/graph.js";
import { bySeverity, type Finding, type Retention } from "../model/finding.js";
import { hitAt } from "../outline/hits.js";
import { Outline } from "../outline/outline.js";
import type { SourceFile } from "../workspace/source-file.js";

export async function analyse(call: Call, question: Question, confirmer: Confirmer): Promise<Analysis> {
  return withHints(call, await analyseBySyntax(call, question), confirmer);
}

export function analyseBySyntax(call: Call, question: Question): Promise<Analysis> {
  const { engine, snapshot, signal, isLast } = call;
  const onRead = (done: number, total: number) => call.progress({ message: "following callbacks", done, total });
  const sources = { syntax: engine.syntax, snapshot, resolver: engine.modules(snapshot), signal, isLast, onRead };
  return engine.analyses.of(question, sources);
}

/** If a running server resolves callees that syntax could not, runs the analysis again with them. */
export async function withHints(call: Call, bySyntax: Analysis, confirmer: Confirmer): Promise<Analysis> {
  return refined(call, bySyntax, await hintsFromServer(bySyntax.program, confirmer));
}

export async function refined(call: Call, analysis: Analysis, hints: readonly Hint[]): Promise<Analysis> {
  const { question } = analysis.program;
  if (hints.length === 0) return analysis;
  return analyseBySyntax(call, { ...question, hints: [...(question.hints ?? []), ...hints] });
}

/** The findings that lie in some files, as the call's snapshot has them. */
export async function lifecycleFindings(call: Call, files: readonly SourceFile[]): Promise<Finding[]> {
  const paths = files.map(({ path }) => path);
  const analysis = await analyseBySyntax(call, { paths, follow: "none" });
  return findingsIn(analysis, new Set(paths), new Confirmer(call, "off"));
}

/** The findings whose use, subject or any hop is in one of the files, most severe first. Refuted ones are dropped. */
export async function findingsIn(
  analysis: Analysis,
  paths: ReadonlySet<string>,
  confirmer: Confirmer,
): Promise<Finding[]> {
  const hazards = hazardsOf(analysis, confirmer.call.engine.workspace.settings.rules ?? {}).filter(
    ({ file, subject, links = [] }) =>
      [file, subject?.file, ...links.map((link) => link.file)].some((each) => each && paths.has(each.path)),
  );
  const findings = await Promise.all(hazards.map((hazard) => findingOf(hazard, confirmer)));
  return findings.filter(({ hops = [] }) => !isRefuted(hops)).sort(bySeverity);
}

const outlineOf = ({ source, facts }: FlowFile) => new Outline(source, facts.language, facts.units, [], facts);

async function findingOf(hazard: Hazard, confirmer: Confirmer): Promise<Finding> {
  const { file, at, rule, severity, problem, advice, subject, links } = hazard;
  const { line, column } = file.source.lines.positionAt(at);
  const unit = subject?.file.unitOf(subject.id);
  const sentence = `${problem}.`;
  return {
    ...hitAt(outlineOf(file), line, column),
    source: "lifecycle",
    rule,
    severity,
    message: advice ? `${sentence} ${advice}` : sentence,
    subject: subject &&
      unit && { handle: unit.handle, path: subject.file.path, startLine: unit.startLine, endLine: unit.endLine },
    hops: links && (await confirmer.hops(links)),
  };
}

export function handleOf({ file, id }: FunctionValue): string {
  return file.unitOf(id)?.handle ?? "";
}

export async function retentionOf(analysis: Analysis, frame: Frame, confirmer: Confirmer): Promise<Retention> {
  const { start, effect, fn, context } = frame;
  const hops = await confirmer.hops(chainOf(frame));
  const delay = delayOf(start, context);
  const exposure = analysis.exposuresIn(frame).find(({ protection }) => protection === undefined);
  return {
    from: handleOf(fn),
    to: `${calleeName(start)} at ${start.file.path}:${start.file.lineAt(start.call.nameAt)}`,
    reason: `runs in a ${DETACHED_AS[effect]}${delay ? ` after ${delay}` : ""}`,
    risk: exposure && !isRefuted(hops) ? `may outlive ${exposure.lifetime.scope}` : undefined,
    hops,
  };
}
