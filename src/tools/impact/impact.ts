import { changeSince } from "../../change/git/working-change.js";
import type { Call } from "../../engine/call.js";
import { affectedBy } from "../../impact/affected.js";
import { Commands } from "../../impact/commands.js";
import { Project } from "../../impact/project.js";
import { Dependents } from "../../impact/reach/dependents.js";
import { testsFor } from "../../impact/tests-to-run.js";
import { someOf } from "../../index/view.js";
import { groupBy } from "../../model/collections.js";
import { SightlineError } from "../../model/errors.js";
import { resultWith } from "../../model/result.js";
import { count } from "../../model/text.js";
import { timeoutSignal } from "../../model/timeout.js";
import { type Indexed, withIndex } from "../../outline/indexed.js";
import { keyOfTarget } from "../../resolve/target.js";
import { outOfTime, textBudget } from "../common/budget.js";
import { candidatesAnswer } from "../common/candidates.js";
import { PATH, SEMANTIC, TEXT } from "../common/parameters.js";
import { placeOf } from "../common/places.js";
import { areOneSymbol, subjectOf } from "../common/subject.js";
import { type Answer, type ArgumentsOf, type Tool, unavailable } from "../tool.js";
import { renderImpact } from "./render.js";
import { type ImpactResult, NO_IMPACT } from "./result.js";
import { changeSubject, type Subject, symbolSubject } from "./subject.js";

/** Of the time that is left once the index is ready. The rest is for ranking the tests and for the warnings. */
const SHARE_OF_SEARCH = 0.5;
const LISTED_REASONS = 4;

const parameters = {
  type: "object",
  properties: {
    since: { ...TEXT, description: "A git revision" },
    symbol: { ...TEXT, description: "One about to change" },
    path: PATH,
    semantic: { type: "string", enum: SEMANTIC.enum },
  },
  additionalProperties: false,
} as const;

export const impact: Tool<ArgumentsOf<typeof parameters>, ImpactResult> = {
  name: "impact",
  description: "What the uncommitted changes touch: broken callers, dependents, new warnings and the tests to run.",
  parameters,
  empty: NO_IMPACT,
  async run({ since, symbol, path, semantic }, call) {
    const endsAt = performance.now() + call.engine.workspace.settings.limits.callMs;
    if (symbol === undefined) {
      if (path !== undefined)
        throw new SightlineError("bad-argument", "path is the file of a symbol", "Give symbol too.");
      const change = await changeSince(call, since ?? "HEAD");
      if (change.files.length + change.denied > 0) {
        return answerAbout(call, endsAt, (dependents) => changeSubject(dependents, change, semantic ?? call.semantic));
      }
      const result = { ...resultWith([], change.remarks), ...structuredClone(NO_IMPACT) };
      return { result, render: () => (since ? `no changes since ${since}` : "no uncommitted changes") };
    }
    if (since !== undefined)
      throw new SightlineError("bad-argument", "since does not go with symbol", "Leave one out.");
    const { found, gaps, remarks } = await subjectOf(call, symbol, path);
    if (await areOneSymbol(call, found)) {
      return answerAbout(call, endsAt, async (dependents) => ({
        ...symbolSubject(dependents, found),
        gaps,
        remarks,
      }));
    }
    const ambiguous = resultWith([`nothing was analysed, since ${symbol} has several definitions`, ...gaps], remarks);
    const { result, render } = candidatesAnswer(call, symbol, found, ambiguous);
    return { result: { ...structuredClone(NO_IMPACT), ...result }, render };
  },
};

async function answerAbout(call: Call, endsAt: number, find: (dependents: Dependents) => Promise<Subject>) {
  const answer = await withIndex(call, {}, async (index) => {
    const dependents = await Dependents.of(new Project(index, await index.importGraph()));
    const subject = await find(dependents);
    const deadline = timeoutSignal(Math.max(0, endsAt - performance.now()) * SHARE_OF_SEARCH);
    return analysed(index, dependents, subject, AbortSignal.any([call.signal, deadline]));
  });
  return answer.ok ? answer.value : unavailable(answer.reason);
}

async function analysed(
  index: Indexed,
  dependents: Dependents,
  subject: Subject,
  deadline: AbortSignal,
): Promise<Answer<ImpactResult>> {
  const { call, view } = index;
  const { project } = dependents;
  const { seeds } = subject;
  const selection = await testsFor(dependents, seeds, deadline);
  const targetOf = ({ path, handle, change }: Subject["changed"][number]) =>
    change === "removed" ? undefined : index.targetOf(path, handle);
  const targets = subject.changed.flatMap((place) => targetOf(place) ?? []);
  const { affected, routeOf } = await affectedBy(dependents, targets, call.signal);
  const { broken, findings, gaps } = await subject.check();
  const tests = selection.tests.map(({ via, ...test }) => ({ ...test, via: via.map((node) => placeOf(index, node)) }));
  const runners = new Commands(project);
  const { commands, unknown } = runners.for(tests.map(({ path }) => path));
  const isUntested = (place: Subject["changed"][number]) => {
    const target = targetOf(place);
    const unit = target && project.files.unitOf(target);
    const isCode =
      unit !== undefined && (unit.fn !== undefined || unit.kind === "class") && project.roleOf(place.path) === "source";
    return selection.isWhole && isCode && target !== undefined && !selection.reached.has(keyOfTarget(target));
  };
  const result: ImpactResult = {
    ...resultWith(
      [...view.gaps, ...subject.gaps, ...selection.gaps, ...gaps, ...outOfTime(call)],
      [
        ...subject.remarks,
        ...reasonsForWidth(seeds.remarks, selection.isWhole ? tests : []),
        ...selection.remarks,
        ...(unknown.length > 0 ? [`no command, since the runner is not known: ${someOf(unknown)}`] : []),
      ],
    ),
    changed: subject.changed.map((place) => {
      const target = targetOf(place);
      const route = target && routeOf(target);
      return route ? { ...place, route } : place;
    }),
    broken,
    affected: affected.map(({ node, ...rest }) => ({ ...placeOf(index, node), ...rest })),
    tests,
    totalTests: project.tests.size,
    commands,
    untested: subject.changed.filter(isUntested).map(({ path, handle, line }) => ({ path, handle, line })),
    findings,
  };
  return { result, render: () => renderImpact(result, (paths) => runners.for(paths).commands, textBudget(call)) };
}

function reasonsForWidth(ofSeeds: readonly string[], tests: ImpactResult["tests"]): string[] {
  const ofTests = [...groupBy(tests, ({ reason }) => reason)].flatMap(([reason, { length }]) =>
    reason ? [`${count(length, "test")} selected since ${reason}`] : [],
  );
  const all = [...new Set([...ofSeeds, ...ofTests])];
  const rest = all.length - LISTED_REASONS;
  return rest > 0 ? [...all.slice(0, LISTED_REASONS), `the selection is wider for ${count(rest, "more reason")}`] : all;
}
