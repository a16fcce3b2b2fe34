// Which units answer a question. Words find the way in, and the call graph leads on to the code that does the work.

import { pathsBetween } from "../graph/paths.js";
import type { DefinitionFilter } from "../index/reader.js";
import { groupBy, remember, uniqueBy } from "../model/collections.js";
import type { Indexed } from "../outline/indexed.js";
import { type Edge, isFirm } from "../resolve/edge.js";
import { keyOfTarget, type Target } from "../resolve/target.js";
import { type Route, requestsIn, routesFor } from "../resolve/wiring/route.js";
import type { Unit } from "../syntax/facts.js";
import { identifiersIn, termsOfText } from "../syntax/indexing/terms.js";
import type { Question } from "./question.js";
import { type Ranking, rankWithScores } from "./rank.js";
import { logScale } from "./weights.js";

/** A score that is lower by this much makes a unit e times less relevant. */
const TEMPERATURE = 1.8;
const RANKED = 80;
const FOLLOWED_A_ROUND = 10;
const ROUNDS = 2;
/** How much of a unit's relevance its calls pass on: for a report, whose words say much, and for a short question. */
const PASSED_ON = { report: 0.25, question: 0.9 };
const PASSED_BACK = 0.12;
const BUSY_COMPLEXITY = 25;
const MOST_ROUTES = 3;
const MOST_NAMESAKES = 3;
const MOST_CONNECTED = 4;
const CONNECTING_DEPTH = 4;
/** These ask for an explanation, and say nothing of its subject. */
const ASKING = /\b(works?|working|happens?|implemented|handled|explain|show|tell|done)\b(?=[^\n]{0,40}$)/gi;
/** Nor do these, in the message of a commit or the title of an issue. */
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
  /** The best has 1. */
  relevance: number;
}

export interface Relevance extends Pick<Ranking, "question" | "rarity"> {
  /** Best first. */
  units: Relevant[];
  routes: Route[];
  /** The firm calls of a unit, each to a unit that runs. */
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
  const named = namedOutright(index, question, filter);
  for (const target of named) raise(target, 0.8);
  for (const target of await between(index, named)) raise(target, 0.6);
  for (const handler of routes.flatMap(({ handlers }) => handlers)) raise(handler, 1.5);

  const calls = new Map<string, Edge[]>();
  const callsOf = (target: Target) => remember(calls, keyOfTarget(target), () => firmCallsOf(index, target));
  const units = spread(index, own, callsOf, question, filter);
  return { units, routes, callsOf, question, rarity };
}

/** A question says "composition" where the code says `compose`, and the stemmer does not join the two. */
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
  return [...new Set(requests.flatMap((request) => routesFor(served, request)))].slice(0, MOST_ROUTES);
}

/** In a list of names, each is wanted however the others rank. */
function namedOutright({ view }: Indexed, { text, names, isReport }: Question, filter: DefinitionFilter): Target[] {
  const words = text.split(/[\s,]+/).filter(Boolean);
  const definitionsOf = (word: string) => {
    const [name = "", owner] = identifiersIn(word).reverse();
    const all = view.store.named(name, filter).filter(({ category }) => category === "symbol");
    const owned = all.filter(({ handle }) => owner && handle.includes(`${owner}.`));
    const meant = owned.length > 0 ? owned : all.filter(({ path }) => view.roles.roleOf(path) === "source");
    return meant.length <= MOST_NAMESAKES ? meant : [];
  };
  const isList = words.length <= 8 && words.every((word) => definitionsOf(word).length > 0);
  const isCode = (word: string) => identifiersIn(word).some((name) => names.get(name) === 1);
  return (isList ? words : isReport ? [] : words.filter(isCode)).flatMap(definitionsOf);
}

/** The units on the shortest path from each of a few named ones to another. */
async function between({ edges }: Indexed, named: readonly Target[]): Promise<Target[]> {
  const searches = (named.length > 1 ? named.slice(0, MOST_CONNECTED) : []).map((from) =>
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

/** Each round, the best units that have not yet done so pass relevance to what they call, and a type to its methods. */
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
  const isWanted = ({ path }: Target) =>
    paths.length === 0 || paths.some((each) => each === "." || `${path}/`.startsWith(`${each}/`));
  for (let round = 0; round < ROUNDS; round++) {
    const givers = best()
      .filter((each) => !followed.has(each))
      .slice(0, FOLLOWED_A_ROUND);
    for (const [giver, given] of givers.map((each) => [each, each.relevance] as const)) {
      followed.add(giver);
      const next =
        giver.unit.role === "type"
          ? methodsOf(index, giver)
          : [...callsOf(giver.target).map(({ target }) => target), ...constantsOf(index, giver.target)];
      const takers = next.filter(isWanted).flatMap((target) => {
        const unit = files.unitOf(target);
        const matched = own.get(keyOfTarget(target))?.relevance ?? 0;
        return unit ? [{ target, unit, matched, pull: pullOf(index, target, unit, matched) }] : [];
      });
      const total = Math.max(1, Math.sqrt(takers.reduce((sum, { pull }) => sum + pull, 0)));
      for (const { target, unit, pull } of takers) {
        const taker = remember(all, keyOfTarget(target), () => ({ target, unit, relevance: 0 }));
        taker.relevance += (PASSED_ON[isReport ? "report" : "question"] * given * pull) / total;
      }
      if (giver.unit.role !== "type")
        giver.relevance +=
          PASSED_BACK *
          Math.min(
            1,
            takers.reduce((sum, { matched }) => sum + matched, 0),
          );
    }
  }
  const weighed = best().map((each) => ({ ...each, relevance: each.relevance * substanceOf(each, own, isReport) }));
  const most = weighed.reduce((highest, { relevance }) => Math.max(highest, relevance), Number.MIN_VALUE);
  return withoutCrowding(weighed.map((each) => ({ ...each, relevance: each.relevance / most })));
}

/** Code with many decisions does the work, a helper that everything uses is no answer, and the question's words help. */
function pullOf({ view }: Indexed, { path }: Target, { complexity = 1, name }: Unit, matched: number): number {
  const commonness = logScale(view.store.countMentions(name) / Math.max(1, view.store.countNamed(name)), 60);
  const aside = view.roles.roleOf(path) === "source" ? 1 : 0.1;
  return (
    (0.3 + logScale(complexity - 1, BUSY_COMPLEXITY) + Math.min(0.5, matched)) * (1 - 0.7 * commonness) * aside * 0.7
  );
}

/** A function with no decision in it, such as a getter or a wrapper, explains little. */
function substanceOf({ unit, target }: Relevant, own: ReadonlyMap<string, Relevant>, isReport: boolean): number {
  const isAsked = (own.get(keyOfTarget(target))?.relevance ?? 0) >= 0.8;
  if (isReport || isAsked || unit.fn === undefined) return 1;
  return 0.5 + logScale((unit.complexity ?? 5) - 1, BUSY_COMPLEXITY);
}

/** Of many units with one name, such as the overloads or implementations of a method, the first few stand for all. */
function withoutCrowding(units: readonly Relevant[]): Relevant[] {
  const sorted = units.toSorted((a, b) => b.relevance - a.relevance);
  return [...groupBy(sorted, ({ unit }) => unit.name).values()]
    .flatMap((namesakes) =>
      namesakes.map((each, at) => ({ ...each, relevance: each.relevance * 0.7 ** Math.max(0, at - 1) })),
    )
    .sort((a, b) => b.relevance - a.relevance);
}

/** The short values that a unit reads, such as a limit or a pattern. They cost little, and may decide what it does. */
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
