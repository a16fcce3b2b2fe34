// Ranked search: words gather the candidates, and then all signals are weighed.

import { fileIdOf, unitId } from "../index/format.js";
import type { Definition, DefinitionFilter, StoreReader } from "../index/reader.js";
import type { IndexView } from "../index/view.js";
import { itemAt, uniqueBy } from "../model/collections.js";
import type { Indexed } from "../outline/indexed.js";
import type { Edges } from "../resolve/edges.js";
import { keyOfTarget } from "../resolve/target.js";
import { readClosely } from "./close-reading.js";
import { type Frame, parseQuestion, type Question } from "./question.js";
import { signalsOf } from "./signals.js";
import { textScores } from "./text-scores.js";
import { type Signals, scoreOf } from "./weights.js";

const CANDIDATES = 400;
const IDS_A_QUERY = 1_000;
const MOST_NAMESAKES = 30;
const BEST_FILES = 4;
const LEAST_NAMES_OF_A_REPORT = 15;
const COMPLETIONS = 20;
const MOST_FRAMES = 100;
const READ_CLOSELY = 120;
/** The best few pass some of their score on to what they call, where a fault often lies. */
const SEEDS = 8;

interface Ranked {
  definition: Definition;
  signals: Signals;
}

export interface RankRequest {
  query: string;
  filter: DefinitionFilter;
  /** At least this many are ranked, if so many match. */
  wanted: number;
}

export interface Ranking {
  question: Question;
  /** By term of the question, how much it says. */
  rarity: ReadonlyMap<string, number>;
  /** Best first. */
  ranked: { definition: Definition; score: number }[];
}

export async function rankDefinitions(index: Indexed, request: RankRequest): Promise<Definition[]> {
  return (await rankWithScores(index, request)).ranked.map(({ definition }) => definition);
}

export async function rankWithScores(index: Indexed, { query, filter, wanted }: RankRequest): Promise<Ranking> {
  const changes = await index.call.engine.index.history.changes();
  const { view } = index;
  const { store } = view;
  const question = parseQuestion(query);
  const scores = textScores(store, question, view.total);
  const framed = framedUnits(store, question.frames);
  const candidates = uniqueBy(
    [
      ...bestByText(view, scores.byUnit, filter, Math.max(CANDIDATES, wanted)),
      ...byName(store, question, filter),
      ...inBestFiles(store, question, scores.byFile, filter),
      ...store.withIds([...framed.keys()], filter),
    ],
    ({ id }) => id,
  );
  const signals = signalsOf(candidates, { view, question, scores, framed, changes });
  const ranked = sorted(candidates.map((definition, at) => ({ definition, signals: itemAt(signals, at) })));
  if (question.isReport) await readClosely(index, question, ranked.slice(0, READ_CLOSELY));
  spreadFromBest(sorted(ranked), index.edges);
  const scored = sorted(ranked).map(({ definition, signals }) => ({ definition, score: scoreOf(signals) }));
  return { question, rarity: scores.rarity, ranked: scored };
}

function sorted(ranked: readonly Ranked[]): Ranked[] {
  const byPlace = (a: Definition, b: Definition) =>
    a.path === b.path ? a.position - b.position : a.path < b.path ? -1 : 1;
  return ranked
    .map((each) => ({ each, score: scoreOf(each.signals) }))
    .sort((a, b) => b.score - a.score || byPlace(a.each.definition, b.each.definition))
    .map(({ each }) => each);
}

/** Tests share many words with a report, so they must not use up the room of the project's own code. */
function bestByText(
  { store, roles }: IndexView,
  scores: ReadonlyMap<number, number>,
  filter: DefinitionFilter,
  size: number,
) {
  const ids = [...scores].sort((a, b) => b[1] - a[1]).map(([id]) => id);
  const [own, others]: [Definition[], Definition[]] = [[], []];
  for (let start = 0; start < ids.length && own.length < size; start += IDS_A_QUERY) {
    const found = store.withIds(ids.slice(start, start + IDS_A_QUERY), filter);
    found.sort((a, b) => (scores.get(b.id) ?? 0) - (scores.get(a.id) ?? 0));
    for (const definition of found) (roles.roleOf(definition.path) === "source" ? own : others).push(definition);
  }
  return [...own.slice(0, size), ...others.slice(0, Math.max(size / 4, size - own.length))];
}

function byName(store: StoreReader, { text, names }: Question, filter: DefinitionFilter): Definition[] {
  const mentioned = [...names.keys()].filter((name) => store.countNamed(name) <= MOST_NAMESAKES);
  // One word may be a name in another case, or the start of one.
  const completions = /\s/.test(text) ? [] : store.namesStarting(text, COMPLETIONS);
  return [...mentioned, ...completions].flatMap((name) => store.named(name, filter));
}

/** A fault often lies in a unit that shares no word with its report, beside some that do or in a type that it names. */
function inBestFiles(
  store: StoreReader,
  { names }: Question,
  scores: ReadonlyMap<number, number>,
  filter: DefinitionFilter,
) {
  if (names.size < LEAST_NAMES_OF_A_REPORT) return [];
  const best = [...scores]
    .sort((a, b) => b[1] - a[1])
    .slice(0, BEST_FILES)
    .map(([file]) => file);
  const types = [...names.keys()].flatMap((name) =>
    store.countNamed(name) <= 2 ? store.named(name, { kinds: ["type"] }) : [],
  );
  const members = types.flatMap(({ id, handle }) =>
    store.inFile(fileIdOf(id), filter).filter((each) => each.handle.startsWith(`${handle}.`)),
  );
  return [...members, ...best.flatMap((file) => store.inFile(file, filter))].slice(0, CANDIDATES * 2);
}

/** The units that frames lie in. A frame's line may be from another version, so its name counts first. */
function framedUnits(store: StoreReader, frames: readonly Frame[]): Map<number, number> {
  const files = frames.length > 0 ? store.files() : [];
  const framed = new Map<number, number>();
  for (const { path, line = 0, name } of frames.slice(-MOST_FRAMES)) {
    const tail = `/${path.split("/").slice(-2).join("/")}`;
    for (const file of files.filter((each) => `/${each.path}`.endsWith(tail) || tail.endsWith(`/${each.path}`))) {
      const units = store.outlineOf(file).units.map((unit, position) => ({ ...unit, id: unitId(file.id, position) }));
      const around = units.filter(({ startLine, endLine, minor }) => startLine <= line && line <= endLine && !minor);
      const named = units.filter((unit) => unit.name === name);
      const agreeing = around.filter((unit) => named.includes(unit));
      const meant = [agreeing, named, around.slice(-1)].find((some) => some.length > 0) ?? [];
      for (const { id } of meant) framed.set(id, Math.max(framed.get(id) ?? 0, 1 / meant.length));
    }
  }
  return framed;
}

function spreadFromBest(ranked: readonly Ranked[], edges: Edges): void {
  const byKey = new Map(ranked.map((each) => [keyOfTarget(each.definition), each]));
  ranked.slice(0, SEEDS).forEach(({ definition }, place) => {
    const firm = edges.outOf(definition).filter(({ confidence }) => confidence !== "name-only");
    for (const key of new Set(firm.map(({ target }) => keyOfTarget(target)))) {
      const callee = byKey.get(key);
      if (callee && callee.definition !== definition)
        callee.signals.nearBest = Math.min(1, callee.signals.nearBest + 1 / Math.sqrt(place + 1));
    }
  });
}
