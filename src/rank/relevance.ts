// Finds the units that answer a question: search gives the entry points, and the call graph leads on from them.

import { pathsBetween } from "../graph/paths.js";
import type { DefinitionFilter } from "../index/reader.js";
import { groupBy, remember, uniqueBy } from "../model/collections.js";
import type { Indexed } from "../outline/indexed.js";
import { type Edge, isFirm } from "../resolve/edge.js";
import { keyOfTarget, type Target } from "../resolve/target.js";
import { type Route, requestsIn, routesFor } from "../resolve/wiring/route.js";
import type { Unit } from "../syntax/facts.js";
import { identifiersIn, termsOfText } from "../syntax/indexing/terms.js";
import { isInPaths } from "../workspace/paths.js";
import type { Question } from "./question.js";
import { type Ranking, rankWithScores } from "./rank.js";
import { logScale } from "./weights.js";

/** Softmax temperature: a score lower by this much makes a unit e times less relevant. */
const TEMPERATURE = 1.8;
const RANKED = 80;
const EXPANDED_PER_ROUND = 10;
const ROUNDS = 2;
/** The share of relevance that passes to callees. It is lower for a bug report, whose own words are good evidence. */
const PASSED_ON = { report: 0.25, question: 0.9 };
const PASSED_BACK = 0.12;
const BUSY_COMPLEXITY = 25;
const MAX_ROUTES = 3;
const MAX_SAME_NAME = 3;
const MAX_CONNECTED = 4;
const CONNECTING_DEPTH = 4;
/** Words that ask for an explanation, and say nothing about the subject. */
const ASKING = /\b(works?|working|happens?|implemented|handled|explain|show|tell|done)\b(?=[^\n]{0,40}$)/gi;
/** The same for commit messages and issue titles. */
const BOILERPLATE =
  /^\s*(?:fix(?:e[sd]|ing)?|feat|chore|perf)\b(?=[\s:]|\(\S+\):)|(?:\b(?:closes|fixes|resolves) )?#\d+\b/gi;
const CONSTANT_LINES = 3;
const VERB_ENDINGS = Object.entries({
  position: "pose",
  ification: "ify",
  solution: "solve",
  scription: "scribe",
  finition: "fine",
  version: "vert",
  mission: "mit",
  stration: "ster",
});

export interface Relevant {
  target: Target;
  unit: Unit;
  /** Normalised so that the best is 1. */
  relevance: number;
}

export interface Relevance extends Pick<Ranking, "question" | "rarity"> {
  /** Best first. */
  units: Relevant[];
  routes: Route[];
  /** A unit's confidently resolved calls, each leading to an implementation. */
  callsOf(target: Target): readonly Edge[];
}

export async function relevantUnits(index: Indexed, query: string, filter: DefinitionFilter): Promise<Relevance> {
  const { files } = index.edges.resolver;
  const isAsking = /^\s*(how|where|what|explain|show)\b/i.test(query);
  const subject =
    (isAsking ? withVerbs(index, query.replace(ASKING, "")) : query.replace(BOILERPLATE, "")).trim() || query;
  const { ranked, question, rarity } = await rankWithScores(index, { query: subject, filter, wanted: RANKED });
  const routes = await routesIn(index, query);
  const top = ranked[0]?.score ?? 0;
  const own = new Map<string, Relevant>();
  const raise = ({ path, position }: Target, relevance: number) => {
    const unit = files.unitOf({ path, position });
    const known = own.get(keyOfTarget({ path, position }))?.relevance ?? 0;
    if (unit && relevance > known)
      own.set(keyOfTarget({ path, position }), { target: { path, position }, unit, relevance });
  };
  const wordShare = routes.length > 0 && !question.isReport ? 0.15 : 1;
  for (const { definition, score } of ranked.slice(0, RANKED))
    raise(definition, wordShare * Math.exp((score - top) / TEMPERATURE));
  const named = explicitlyNamed(index, question, filter);
  for (const target of named) raise(target, 0.8);
  for (const target of await between(index, named)) raise(target, 0.6);
  for (const handler of routes.flatMap(({ handlers }) => handlers)) raise(handler, 1.5);

  const calls = new Map<string, Edge[]>();
  const callsOf = (target: Target) => remember(calls, keyOfTarget(target), () => firmCallsOf(index, target));
  const units = spread(index, own, callsOf, question, filter);
  return { units, routes, callsOf, question, rarity };
}

/** Adds verb forms: a question says "composition" where the code says `compose`, and the stemmer keeps them apart. */
function withVerbs({ view }: Indexed, text: string): string {
  const isInCode = (word: string) => termsOfText(word).some((term) => view.store.countHolders(term) > 0);
  return text.replace(/\b[a-z]+ion\b/g, (noun) => {
    const verbs = VERB_ENDINGS.flatMap(([old, ending]) =>
      noun.endsWith(old) ? noun.slice(0, -old.length) + ending : [],
    );
    return [noun, ...verbs].filter(isInCode).join(" ") || noun;
  });
}

async function routesIn(index: Indexed, query: string): Promise<Route[]> {
  const requests = requestsIn(query).filter(({ method, path }) => method || path.length > 1);
  const all = requests.length > 0 ? await index.routes() : [];
  const isOwn = ({ spot }: Route) => index.view.roles.roleOf(spot.path) === "source";
  const served = all.some(isOwn) ? all.filter(isOwn) : query.includes("\n") ? [] : all;
  return [...new Set(requests.flatMap((request) => routesFor(served, request)))].slice(0, MAX_ROUTES);
}

/** The definitions that the question names explicitly, which are included however they rank. */
function explicitlyNamed({ view }: Indexed, { text, names, isReport }: Question, filter: DefinitionFilter): Target[] {
  const words = text.split(/[\s,]+/).filter(Boolean);
  const definitionsOf = (word: string) => {
    const [name = "", owner] = identifiersIn(word).reverse();
    const all = view.store.named(name, filter).filter(({ category }) => category === "symbol");
    const owned = all.filter(({ handle }) => owner && handle.includes(`${owner}.`));
    const meant = owned.length > 0 ? owned : all.filter(({ path }) => view.roles.roleOf(path) === "source");
    return meant.length <= MAX_SAME_NAME ? meant : [];
  };
  const isList = words.length <= 8 && words.every((word) => definitionsOf(word).length > 0);
  const isCode = (word: string) => identifiersIn(word).some((name) => names.get(name) === 1);
  return (isList ? words : isReport ? [] : words.filter(isCode)).flatMap(definitionsOf);
}

/** The units on the shortest call paths between the named ones. */
async function between({ edges }: Indexed, named: readonly Target[]): Promise<Target[]> {
  const searches = (named.length > 1 ? named.slice(0, MAX_CONNECTED) : []).map((from) =>
    pathsBetween(edges, {
      from: [from],
      to: named.filter((other) => other !== from),
      depth: CONNECTING_DEPTH,
      most: 1,
    }),
  );
  return (await Promise.all(searches)).flatMap(({ paths }) => paths.flatMap(({ hops }) => hops.map(({ to }) => to)));
}

function firmCallsOf({ edges }: Indexed, target: Target): Edge[] {
  const calls = edges.calleesOf(target).filter(isFirm);
  const run = calls.flatMap((edge) => edges.runBy(edge).map((each) => ({ ...edge, target: each })));
  return uniqueBy(run, (edge) => keyOfTarget(edge.target)).filter(
    (edge) => keyOfTarget(edge.target) !== keyOfTarget(target),
  );
}

/** In each round, the best units not yet expanded pass relevance to their callees, or a type to its methods. */
function spread(
  index: Indexed,
  own: ReadonlyMap<string, Relevant>,
  callsOf: Relevance["callsOf"],
  { isReport }: Question,
  { paths = [] }: DefinitionFilter,
): Relevant[] {
  const { files } = index.edges.resolver;
  const all = new Map([...own].map(([key, each]) => [key, { ...each }]));
  const followed = new Set<Relevant>();
  const best = () => [...all.values()].sort((a, b) => b.relevance - a.relevance);
  const isWanted = ({ path }: Target) => isInPaths(path, paths);
  for (let round = 0; round < ROUNDS; round++) {
    const callers = best()
      .filter((each) => !followed.has(each))
      .slice(0, EXPANDED_PER_ROUND);
    for (const [caller, given] of callers.map((each) => [each, each.relevance] as const)) {
      followed.add(caller);
      const next =
        caller.unit.role === "type"
          ? methodsOf(index, caller)
          : [...callsOf(caller.target).map(({ target }) => target), ...constantsOf(index, caller.target)];
      const callees = next.filter(isWanted).flatMap((target) => {
        const unit = files.unitOf(target);
        const matched = own.get(keyOfTarget(target))?.relevance ?? 0;
        return unit ? [{ target, unit, matched, share: shareOf(index, target, unit, matched) }] : [];
      });
      const total = Math.max(1, Math.sqrt(callees.reduce((sum, { share }) => sum + share, 0)));
      for (const { target, unit, share } of callees) {
        const callee = remember(all, keyOfTarget(target), () => ({ target, unit, relevance: 0 }));
        callee.relevance += (PASSED_ON[isReport ? "report" : "question"] * given * share) / total;
      }
      if (caller.unit.role !== "type")
        caller.relevance +=
          PASSED_BACK *
          Math.min(
            1,
            callees.reduce((sum, { matched }) => sum + matched, 0),
          );
    }
  }
  const weighed = best().map((each) => ({ ...each, relevance: each.relevance * substanceOf(each, own, isReport) }));
  const most = weighed.reduce((highest, { relevance }) => Math.max(highest, relevance), Number.MIN_VALUE);
  return demoteRepeatedNames(weighed.map((each) => ({ ...each, relevance: each.relevance / most })));
}

/** A callee's share of relevance: higher if it is complex or matches the question, lower if it is widely used. */
function shareOf({ view }: Indexed, { path }: Target, { complexity = 1, name }: Unit, matched: number): number {
  const commonness = logScale(view.store.countMentions(name) / Math.max(1, view.store.countNamed(name)), 60);
  const aside = view.roles.roleOf(path) === "source" ? 1 : 0.1;
  return (
    (0.3 + logScale(complexity - 1, BUSY_COMPLEXITY) + Math.min(0.5, matched)) * (1 - 0.7 * commonness) * aside * 0.7
  );
}

/** Lowers functions with no branches, such as getters and wrappers, which explain little. */
function substanceOf({ unit, target }: Relevant, own: ReadonlyMap<string, Relevant>, isReport: boolean): number {
  const isAsked = (own.get(keyOfTarget(target))?.relevance ?? 0) >= 0.8;
  if (isReport || isAsked || unit.fn === undefined) return 1;
  return 0.5 + logScale((unit.complexity ?? 5) - 1, BUSY_COMPLEXITY);
}

/** Lowers all but the first two units of each name, so that overloads and implementations do not fill the answer. */
function demoteRepeatedNames(units: readonly Relevant[]): Relevant[] {
  const sorted = units.toSorted((a, b) => b.relevance - a.relevance);
  return [...groupBy(sorted, ({ unit }) => unit.name).values()]
    .flatMap((namesakes) =>
      namesakes.map((each, at) => ({ ...each, relevance: each.relevance * 0.7 ** Math.max(0, at - 1) })),
    )
    .sort((a, b) => b.relevance - a.relevance);
}

/** The short constants that a unit reads, such as a limit or a pattern. They are cheap to show and often decisive. */
function constantsOf({ edges }: Indexed, reader: Target): Target[] {
  const read = edges.outOf(reader).filter((edge) => edge.usage === "read" && isFirm(edge));
  return uniqueBy(
    read.map(({ target }) => target),
    keyOfTarget,
  ).filter((target) => {
    const unit = edges.resolver.files.unitOf(target);
    return unit?.role === "value" && unit.parent === undefined && unit.endLine - unit.startLine < CONSTANT_LINES;
  });
}

function methodsOf({ edges }: Indexed, { target: { path, position }, unit: type }: Relevant): Target[] {
  const units = edges.resolver.files.at(path)?.units ?? [];
  return units.flatMap(({ parent, owner, fn }, member) =>
    fn !== undefined && (parent === position || owner === type.name) ? [{ path, position: member }] : [],
  );
}
