import { clip, oneLine } from "../../model/text.js";
import { spell } from "../../syntax/flow-facts.js";
import { captureName } from "../../syntax/outline/captures.js";
import { chainOf } from "../chain.js";
import type { Exposure } from "../exposures.js";
import { DETACHED_AS } from "../flags.js";
import { callerOf } from "../flow-file.js";
import type { FunctionValue } from "../graph.js";
import type { Frame } from "../late-runs.js";
import { isWaitedFor } from "../timing.js";
import type { Hazard, Rule } from "./rule.js";

/** One catch in the callback mends them all, so a few of its uses make the point. */
const MOST_A_SUBJECT = 3;

/** A detached callback uses a value that may have ended by then. */
export const staleValue: Rule = function* ({ exposures, teardown }) {
  const unprotected = exposures
    .filter(({ protection }) => protection === undefined)
    .map((exposure) => ({ exposure, isCancelled: teardown.cancels(exposure.frame.start) }))
    .sort((a, b) => Number(a.isCancelled) - Number(b.isCancelled) || a.exposure.frame.depth - b.exposure.frame.depth);
  // The mend belongs in the kept callback or at the use, so each of either is named once.
  const named = new Set<unknown>();
  const perSubject = new Map<FunctionValue, number>();
  for (const { exposure, isCancelled } of unprotected) {
    // A value that does not throw is wrong from where it is handed over, not wherever it is passed on to.
    const parties = exposure.lifetime.throws ? [exposure.subject.fn, exposure.frame.fn] : [exposure.frame.start.call];
    if (parties.every((party) => named.has(party))) continue;
    const earlier = perSubject.get(exposure.subject.fn) ?? 0;
    if (earlier === MOST_A_SUBJECT) continue;
    perSubject.set(exposure.subject.fn, earlier + 1);
    for (const party of parties) named.add(party);
    yield hazardOf(exposure, isCancelled);
  }
};

function hazardOf({ frame, subject, use, holder, lifetime }: Exposure, isCancelled: boolean): Hazard {
  const { file } = frame.fn;
  const captured = captureName(file.flow, use);
  const isCaptured = frame === subject && file.unitOf(frame.fn.id)?.captures.includes(captured);
  const what = isCaptured ? `captures ${captured}` : `uses ${spell(file.flow, use.place)}`;
  const name = spell(file.flow, holder) || "it";
  const fate = lifetime.throws ? `, with no error boundary; ${name} throws by then` : `; ${name} ends with it`;
  const cancelled = isCancelled ? ", though it is cancelled at shutdown" : "";
  return {
    rule: "stale-value",
    severity: isCancelled || (!lifetime.throws && mayBeWaitedFor(frame)) ? "info" : "warning",
    file,
    at: use.start,
    problem: `${what} in a ${DETACHED_AS[frame.effect]} that may outlive the ${lifetime.scope}${fate}${cancelled}`,
    advice: lifetime.advice,
    subject: subject.fn,
    links: chainOf(subject),
  };
}

/** A function that starts a task and returns something may hand its caller the means to wait for it. */
function mayBeWaitedFor({ start, effect }: Frame): boolean {
  return effect === "spawns" && callerOf(start).fact.results.length > 0;
}

/** A task whose function cannot be followed is given such a value as an argument. */
export const staleArgument: Rule = function* ({ program }) {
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
        severity: caller.fact.results.length > 0 ? "info" : "warning",
        file,
        at: given.start,
        problem: `gives ${clip(oneLine(file.textOf(given)), 60)} to a ${DETACHED_AS[effect]} that may outlive the ${lifetime.scope}`,
        advice: lifetime.advice,
      };
    }
  }
};
