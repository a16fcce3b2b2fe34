import { groupBy } from "../../model/collections.js";
import { holds } from "../../model/lines.js";
import { clip } from "../../model/text.js";
import { spell } from "../../syntax/flow-facts.js";
import { captureName } from "../../syntax/outline/captures.js";
import type { Analysis } from "../analysis.js";
import { awaitBefore } from "../paths/awaits.js";
import { chainOf, linksOf, type Spot } from "../retention/chain.js";
import type { Exposure } from "../retention/exposures.js";
import { DETACHED_AS } from "../retention/flags.js";
import { hasAwaited } from "../retention/late-runs.js";
import { detachment, isWaitedFor } from "../summaries/timing.js";
import { callerOf } from "../values/flow-file.js";
import type { FunctionValue } from "../values/graph.js";
import { borrowedContexts } from "./borrowed-context.js";
import { cancelledOnReturn } from "./cancelled-on-return.js";
import type { Hazard, Rule } from "./rule.js";
import { dropsMeansToWait, isTied } from "./task-ties.js";
import { firstOnEachPath } from "./throwing-uses.js";

/** From a handler to a service and on to its task. */
const MOST_HANDOVERS = 3;
const MOST_PATHS = 3;

/** A detached callback uses a value that may have ended by then. */
export const staleValue: Rule = (analysis) => {
  const traced = [
    ...reportedExposures(analysis).map((exposure) => hazardOf(exposure, isCancelled(analysis, exposure))),
    ...staleArgument(analysis),
    ...cancelledOnReturn(analysis),
  ];
  // A chain from where the value starts says more, and a task needs only one finding.
  const isAt = ({ file, at }: Spot, other: Hazard) => file === other.file && file.lineAt(at) === file.lineAt(other.at);
  const isAbout = (hazard: Hazard, other: Hazard) =>
    (hazard.subject && hazard.subject === other.subject) ||
    [hazard, ...(hazard.links ?? [])].some((spot) => isAt(spot, other));
  const borrowed = [...borrowedContexts(analysis)].filter(
    (each) => !traced.some((hazard) => hazard.severity === "warning" && isAbout(hazard, each)),
  );
  return [...traced.filter((hazard) => !borrowed.some((each) => isAbout(hazard, each))), ...borrowed];
};

/** A run that has paused goes on, whatever becomes of its timer. */
function isCancelled({ teardown }: Analysis, { frame, use }: Exposure): boolean {
  return teardown.cancels(frame.start) && !hasAwaited(frame, use.start);
}

/** The mend belongs in the kept callback or at a use that can be the first to throw, so each of either is named once. */
export function reportedExposures(analysis: Analysis): Exposure[] {
  const unprotected = analysis.exposures.filter(({ protection }) => protection === undefined);
  const leading = new Set(
    [...groupBy(unprotected, ({ frame }) => frame)].flatMap(([{ fn }, own]) =>
      firstOnEachPath(fn, own).slice(0, MOST_PATHS),
    ),
  );
  const ranked = unprotected
    .filter((exposure) => leading.has(exposure) || !exposure.lifetime.throws)
    .map((exposure) => ({ exposure, isWeak: isCancelled(analysis, exposure) }))
    .sort((a, b) => Number(a.isWeak) - Number(b.isWeak) || a.exposure.frame.depth - b.exposure.frame.depth);
  const named = new Set<unknown>();
  return ranked.flatMap(({ exposure }) => {
    const { lifetime, subject, frame, use } = exposure;
    // The findings in a callback all point at it. A value that does not throw is wrong from where it is handed over.
    const spot = frame === subject ? (awaitBefore(frame.fn, use.start) ?? frame.fn) : use;
    const parties = lifetime.throws ? [subject.fn, spot] : [frame.start.call];
    const isNew = parties.some((party) => !named.has(party)) && !(isDoubtful(exposure) && named.has(use));
    for (const party of [...parties, use]) named.add(party);
    return isNew ? [exposure] : [];
  });
}

const isAnonymous = ({ file, id }: FunctionValue) => file.unitOf(id)?.category === "callback";

function hazardOf(exposure: Exposure, isCancelled: boolean): Hazard {
  const { frame, subject, use, holder, lifetime, way } = exposure;
  const { file } = frame.fn;
  const captured = captureName(file.flow, use);
  const isCaptured = frame === subject && file.unitOf(frame.fn.id)?.captures.includes(captured);
  const what = isCaptured
    ? `captures ${captured}`
    : `uses ${spell(file.flow, use.place) || clip(file.code.spell(use), 60)}`;
  const name = spell(file.flow, holder) || "it";
  const fate = lifetime.throws ? `, with no error boundary; ${name} throws by then` : `; ${name} ends with it`;
  const cancelled = isCancelled ? ", though it is cancelled at shutdown" : "";
  return {
    rule: "stale-value",
    severity: isCancelled || isDoubtful(exposure) ? "info" : "warning",
    file,
    at: use.start,
    problem: `${what} in a ${DETACHED_AS[frame.effect]} that may outlive the ${lifetime.scope}${fate}${cancelled}`,
    advice: lifetime.advice,
    // A named function that is left running is no callback, and most of it runs in good time.
    subject: detachment(subject.start) || subject.caller || isAnonymous(subject.fn) ? subject.fn : undefined,
    // Such a value is mostly mended where it is handed over.
    links: [...(lifetime.throws ? [] : linksOf(way.filter(({ kind }) => kind === "argument"))), ...chainOf(frame)],
  };
}

/** Far from where it is made, a value is the helper's to use as long as its caller likes: that is what it is passed for. */
function isDoubtful({ frame, lifetime, way, holder }: Exposure): boolean {
  if (lifetime.throws) return false;
  const { file } = frame.fn;
  const watchesEnd = file
    .callsOn(holder)
    .some(({ callee, start }) => lifetime.watchedBy?.includes(file.place(callee).name) && holds(frame.fn.fact, start));
  const handovers = way.filter(({ kind }) => kind === "argument" || kind === "load" || kind === "stored").length;
  // A task that is handed the value uses it itself, if only to pass it on.
  const isFar = handovers > MOST_HANDOVERS || (frame.depth > 0 && !lifetime.ambient);
  return (
    isFar || watchesEnd || (frame.effect === "spawns" && isTied(frame.start) && !dropsMeansToWait(frame.start, way))
  );
}

/** A task whose function cannot be followed is given such a value as an argument. */
const staleArgument: Rule = function* ({ program }) {
  for (const site of program.subjects.flatMap((file) => file.allModelled)) {
    const { file, call, symbol, subjects } = site;
    const { effect, forwards } = symbol.model;
    const caller = callerOf(site);
    const isFollowed = subjects.some(({ values }) => values.some(({ kind }) => kind === "function"));
    if (effect !== "spawns" || forwards === undefined || isFollowed || call.usage === "awaited") continue;
    for (const given of call.arguments.slice(forwards)) {
      const values = given.place === undefined ? [] : file.cell(given.place).values;
      const [lifetime] = values.flatMap((value) => (value.kind === "library" && value.symbol.model.lifetime) || []);
      if (!lifetime?.outlivedBy.includes(effect) || isWaitedFor(site, caller.fact.end)) continue;
      yield {
        rule: "stale-value",
        severity: isTied(site) ? "info" : "warning",
        file,
        at: given.start,
        problem: `gives ${clip(file.code.spell(given), 60)} to a ${DETACHED_AS[effect]} that may outlive the ${lifetime.scope}`,
        advice: lifetime.advice,
      };
    }
  }
};
