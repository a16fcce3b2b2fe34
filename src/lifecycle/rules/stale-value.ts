import { groupBy } from "../../model/collections.js";
import { clip } from "../../model/text.js";
import { captureName } from "../../syntax/outline/captures.js";
import type { Analysis } from "../analysis.js";
import { tasksOutlivingContext } from "../frameworks/go-contexts.js";
import { isJoinable } from "../frameworks/task-joins.js";
import { chainOf, linksOf, type Spot } from "../retention/chain.js";
import { DETACHED_AS } from "../retention/flags.js";
import { type Verdict, verdictsOn } from "../retention/verdicts.js";
import type { Report, Rule } from "../rule.js";
import { detachment, isWaitedFor } from "../summaries/timing.js";
import { type FlowFile, isFunction } from "../values/graph.js";

const example = (body: string) =>
  `export default function (pi) {\n  pi.on("turn_end", (event, ctx) => {\n    ${body}\n  });\n}`;

export const staleValue: Rule = {
  id: "stale-value",
  severity: "warning",
  summary: "A timer, task, listener or dropped promise uses a value that may have expired.",
  explanation: `Such values are pi's \`ctx\` and \`pi\`, a Go request's context and writer, Flask's \`request\`, a
FastAPI upload, an SQLAlchemy session, and those that a model declares. So is a Go context that the starting function
cancels on return or got from its caller.

Waiting for the task prevents the finding. If the expired value throws, so does a catch, or a shutdown check with no
\`await\` after it. A null check does not.

It is \`info\` if shutdown cancels the timer in time, in an error listener or a modal dialog, or if the task watches
for the expiry.`,
  example: {
    extension: "ts",
    bad: example('setTimeout(() => ctx.ui.notify("idle"), 60_000);'),
    good: example('const { ui } = ctx;\n    setTimeout(() => ui.notify("idle"), 60_000);'),
  },
  check(files, analysis) {
    const traced = [...verdictsOn(analysis).map(reportOf), ...files.flatMap(staleArguments)];
    const lineOf = ({ file, at }: Spot) => `${file.path}:${file.lineAt(at)}`;
    const isAbout = (report: Report, other: Report) =>
      (report.subject && report.subject === other.subject) ||
      [report, ...(report.links ?? [])].map(lineOf).includes(lineOf(other));
    // A task needs only one finding, and a chain from the value's origin says more than the local Go check.
    const byFile = groupBy(
      traced
        .filter(({ isDoubtful }) => !isDoubtful)
        .flatMap((report) => [report, ...(report.links ?? [])].map(({ file }) => ({ file, report }))),
      ({ file }) => file,
    );
    const local = files
      .flatMap((file) => (file.language.lifecycle.dialect === "go" ? endingContexts(file, analysis) : []))
      .filter((each) => !byFile.get(each.file)?.some(({ report }) => isAbout(report, each)));
    return [...traced.filter((report) => !local.some((each) => isAbout(report, each))), ...local];
  },
};

function reportOf({ exposure, isCancelled, isDoubtful }: Verdict): Report {
  const { frame, subject, use, holder, lifetime, valuePath } = exposure;
  const { file } = frame.fn;
  const captured = captureName(file.flow, use);
  const isCaptured = frame === subject && file.unitOf(frame.fn.id)?.captures.includes(captured);
  const what = isCaptured ? `captures ${captured}` : `uses ${file.spell(use.place) || clip(file.code.spell(use), 60)}`;
  const name = file.spell(holder) || "it";
  const consequence = lifetime.throws ? `, with no error boundary; ${name} throws by then` : `; ${name} ends with it`;
  const isCallback = subject.fn.file.unitOf(subject.fn.id)?.category === "callback";
  return {
    file,
    at: use.start,
    problem: `${what} in a ${DETACHED_AS[frame.effect]} that may outlive the ${lifetime.scope}${consequence}${isCancelled ? ", though it is cancelled at shutdown" : ""}`,
    advice: lifetime.advice,
    isDoubtful: isCancelled || isDoubtful,
    // A named async function that is left running is not a callback, and most of it runs in time.
    subject: detachment(subject.start) || subject.caller || isCallback ? subject.fn : undefined,
    // A value that does not throw is usually fixed where it is passed, so those calls are linked too.
    links: [
      ...(lifetime.throws ? [] : linksOf(valuePath.filter(({ kind }) => kind === "argument"))),
      ...chainOf(frame),
    ],
  };
}

/** Finds a short-lived value passed as an argument to a task whose function cannot be followed. */
function staleArguments(file: FlowFile): Report[] {
  return file.allModelled.flatMap((site) => {
    const { effect, forwards } = site.symbol.model;
    if (effect !== "spawns" || forwards === undefined || site.subjects.some(({ values }) => values.some(isFunction)))
      return [];
    return site.call.arguments.slice(forwards).flatMap((given): Report[] => {
      const [lifetime] = file
        .valuesOf(given.place ?? -1)
        .flatMap((value) => (value.kind === "library" && value.symbol.model.lifetime) || []);
      if (!lifetime?.outlivedBy.includes(effect) || isWaitedFor(site)) return [];
      const problem = `gives ${clip(file.code.spell(given), 60)} to a ${DETACHED_AS[effect]} that may outlive the ${lifetime.scope}`;
      return [{ file, at: given.start, problem, advice: lifetime.advice, isDoubtful: isJoinable(site) }];
    });
  });
}

function endingContexts(file: FlowFile, analysis: Analysis): Report[] {
  return tasksOutlivingContext(file, analysis).map(({ task, use, isCancelled, advice }) => ({
    file,
    at: use.start,
    problem: isCancelled
      ? `gives ${file.spell(use.place)} to a detached task, and cancels it on return without waiting for that`
      : `gives its caller's ${file.spell(use.place)} to a detached task, and returns without waiting for that`,
    advice,
    isDoubtful: !isCancelled && analysis.program.roles.roleOf(file.path) === "test",
    subject: use.fn === task.call.fn ? undefined : file.function(use.fn),
  }));
}
