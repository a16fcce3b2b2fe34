// Ranked search: text and name matches supply the candidates, which are then scored on all signals.

import { fileIdOf, unitId } from "../index/format.js";
import type { Definition, DefinitionFilter, StoreReader } from "../index/reader.js";
import type { IndexView } from "../index/view.js";
import { itemAt, uniqueBy } from "../model/collections.js";
import type { Indexed } from "../outline/indexed.js";
import type { Edges } from "../resolve/edges.js";
import { keyOfTarget } from "../resolve/target.js";
import { addSourceSignals } from "./close-reading.js";
import { type Frame, parseQuestion, type Question } from "./question.js";
import { signalsOf } from "./signals.js";
import { textScores } from "./text-scores.js";
import { type Signals, scoreOf } from "./weights.js";

const CANDIDATES = 400;
const IDS_PER_QUERY = 1_000;
const MAX_SAME_NAME = 30;
const BEST_FILES = 4;
const MIN_REPORT_NAMES = 15;
const COMPLETIONS = 20;
const MAX_FRAMES = 100;
const SOURCE_SIGNAL_CANDIDATES = 120;
/** How many top results pass some score to their callees, where a bug often is. */
const SEEDS = 8;

interface Ranked {
  definition: Definition;
  signals: Signals;
}

export interface RankRequest {
  query: string;
  filter: DefinitionFilter;
  /** Rank at least this many, if there are enough matches. */
  wanted: number;
}

export interface Ranking {
  question: Question;
  /** The inverse document frequency of each of the question's terms. */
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
  let ranked = sorted(candidates.map((definition, at) => ({ definition, signals: itemAt(signals, at) })));
  if (question.isReport) {
    await addSourceSignals(index, question, ranked.slice(0, SOURCE_SIGNAL_CANDIDATES));
    ranked = sorted(ranked);
  }
  spreadFromBest(ranked, index.edges);
  return { question, rarity: scores.rarity, ranked: sorted(ranked) };
}

function sorted(ranked: readonly Ranked[]): (Ranked & { score: number })[] {
  const byPlace = (a: Definition, b: Definition) =>
    a.path === b.path ? a.position - b.position : a.path < b.path ? -1 : 1;
  return ranked
    .map(({ definition, signals }) => ({ definition, signals, score: scoreOf(signals) }))
    .sort((a, b) => b.score - a.score || byPlace(a.definition, b.definition));
}

/** Tests share many words with a bug report, so they get a separate, smaller quota. */
function bestByText(
  { store, roles }: IndexView,
  scores: ReadonlyMap<number, number>,
  filter: DefinitionFilter,
  size: number,
) {
  const ids = [...scores].sort((a, b) => b[1] - a[1]).map(([id]) => id);
  const [own, others]: [Definition[], Definition[]] = [[], []];
  for (let start = 0; start < ids.length && own.length < size; start += IDS_PER_QUERY) {
    const found = store.withIds(ids.slice(start, start + IDS_PER_QUERY), filter);
    const scored = found.map((definition) => ({ definition, score: scores.get(definition.id) ?? 0 }));
    for (const { definition } of scored.sort((a, b) => b.score - a.score)) {
      (roles.roleOf(definition.path) === "source" ? own : others).push(definition);
    }
  }
  return [...own.slice(0, size), ...others.slice(0, Math.max(size / 4, size - own.length))];
}

function byName(store: StoreReader, { text, names }: Question, filter: DefinitionFilter): Definition[] {
  const mentioned = [...names.keys()].filter((name) => store.countNamed(name) <= MAX_SAME_NAME);
  // A single word may be a prefix of a name, or a name in another case.
  const completions = /\s/.test(text) ? [] : store.namesStarting(text, COMPLETIONS);
  return [...mentioned, ...completions].flatMap((name) => store.named(name, filter));
}

/** A bug is often in a unit that shares no word with the report, but is in a matching file or a type that it names. */
function inBestFiles(
  store: StoreReader,
  { names }: Question,
  scores: ReadonlyMap<number, number>,
  filter: DefinitionFilter,
) {
  if (names.size < MIN_REPORT_NAMES) return [];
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

/** The units that stack frames point to. The line may be from another version, so the frame's name takes priority. */
function framedUnits(store: StoreReader, frames: readonly Frame[]): Map<number, number> {
  const files = frames.length > 0 ? store.files() : [];
  const framed = new Map<number, number>();
  for (const { path, line = 0, name } of frames.slice(-MAX_FRAMES)) {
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
