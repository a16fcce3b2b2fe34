// Finds a name or a handle in the whole workspace.
import { distance } from "fastest-levenshtein";
import type { DefinitionFilter } from "../index/reader.js";
import { someOf } from "../index/view.js";
import { uniqueBy } from "../model/collections.js";
import { SightlineError } from "../model/errors.js";
import { findFiles } from "../search/ripgrep.js";
import { splitHandle } from "../syntax/handles.js";
import { identifiersIn, termsOfText } from "../syntax/indexing/terms.js";
import type { Indexed } from "./indexed.js";
import { hasKind, lookUp, stepsOf } from "./lookup.js";
import type { Outline, OutlineUnit } from "./outline.js";

const SUGGESTIONS = 5;
const NAMES_COMPARED = 2_000;

export interface Located {
  outline: Outline;
  unit: OutlineUnit;
  caveat?: string;
}

const withoutLine = (symbol: string) => splitHandle(symbol.trim().replace(/@\d+$/, "")).path;

/** A word that the text of a file must hold for it to define the symbol. */
export function tellingWordsOf(symbol: string): string[] | undefined {
  const word = identifiersIn(stepsOf(withoutLine(symbol)).at(-1) ?? "").sort((a, b) => b.length - a.length)[0];
  return word === undefined ? undefined : [word];
}

/** The units that a name, a handle or a tail of one can mean, by path. */
export async function lookUpEverywhere(index: Indexed, symbol: string, filter: DefinitionFilter): Promise<Located[]> {
  const { store } = index.view;
  const { kinds = [] } = filter;
  const path = withoutLine(symbol);
  const last = stepsOf(path).at(-1) ?? path;
  const search = async (paths: readonly string[]) => {
    const outlines = await Promise.all([...new Set(paths)].sort().map((each) => index.outlineOf(each)));
    const matches = outlines.flatMap((outline) => {
      const { units = [], caveat } = outline ? lookUp(outline, symbol, kinds.length === 1 ? kinds[0] : undefined) : {};
      const accepted = units.filter((unit) => kinds.length === 0 || kinds.some((kind) => hasKind(unit, kind)));
      return outline ? accepted.map((unit) => ({ outline, unit, caveat })) : [];
    });
    const atLine = matches.filter(({ caveat }) => !caveat);
    return atLine.length > 0 ? atLine : matches;
  };
  const named = [...new Set([symbol, path, last])].flatMap((name) => store.named(name, filter));
  const found = await search(named.map((definition) => definition.path));
  if (found.length > 0) return found;
  // A callback's name may be any part of its handle, and the slightest ones are not listed by name at all.
  const [word] = tellingWordsOf(symbol) ?? [];
  if (word === undefined) return [];
  const inHandles = await search(store.filesWithHandles(word, filter));
  if (inHandles.length > 0) return inHandles;
  const allowed = new Set(store.files(filter).map((file) => file.path));
  return search(store.filesMentioning(word).flatMap((file) => (allowed.has(file.path) ? [file.path] : [])));
}

/** The units that a symbol means in the whole workspace, where an exact handle beats a tail. Throws if there is none. */
export async function locateSymbol(index: Indexed, symbol: string, filter: DefinitionFilter) {
  const all = await lookUpEverywhere(index, symbol, filter);
  const exact = all.filter(({ unit }) => unit.handle === symbol);
  const found = exact.length > 0 ? exact : all;
  const others = all
    .filter((each) => !found.includes(each))
    .map(({ outline, unit }) => `${outline.file.path}:${unit.startLine}`);
  const remarks = [
    ...found.flatMap(({ caveat }) => caveat ?? []),
    ...(others.length > 0 ? [`${symbol} is also at ${someOf(others)}`] : []),
  ];
  if (found.length > 0) return { found, remarks };
  const [ofOtherKind] = filter.kinds?.length ? await lookUpEverywhere(index, symbol, { ...filter, kinds: [] }) : [];
  const nearest = nearestNames(index, symbol);
  const advice = [
    ...(ofOtherKind
      ? [`Its kind is ${ofOtherKind.unit.kind}`]
      : nearest.length > 0
        ? [`Nearest: ${nearest.join(", ")}`]
        : []),
    ...index.view.gaps,
    ...(await skippedMentions(index, tellingWordsOf(symbol))),
  ];
  const problem = `The workspace has no ${filter.kinds?.[0] ?? "entry"} named ${symbol}`;
  throw new SightlineError("not-found", problem, advice.join("; ") || "If it is in an ignored file, give its path.");
}

/** The handles nearest to a name that matches nothing. */
export function nearestNames({ view: { store } }: Indexed, symbol: string): string[] {
  const wanted = (stepsOf(withoutLine(symbol)).at(-1) ?? symbol).slice(0, 200);
  const sharingWords = termsOfText(wanted).flatMap((term) =>
    store
      .postings(term)
      .slice(0, NAMES_COMPARED)
      .map(([id]) => id),
  );
  const names = [
    ...store.namesStarting(wanted.slice(0, 2), NAMES_COMPARED),
    ...store.withIds(sharingWords).map(({ name }) => name),
  ];
  const nearest = uniqueBy(names, (name) => name)
    .map((name) => ({ name, remoteness: distance(wanted.toLowerCase(), name.toLowerCase()) }))
    .filter(({ remoteness }) => remoteness <= Math.max(1, wanted.length / 3))
    .sort((a, b) => a.remoteness - b.remoteness || (a.name < b.name ? -1 : 1));
  return [
    ...new Set(
      nearest.flatMap(({ name }) =>
        store
          .named(name)
          .slice(0, SUGGESTIONS)
          .map(({ handle }) => handle),
      ),
    ),
  ].slice(0, SUGGESTIONS);
}

/** A note on the generated files whose text holds a word, since the index knows nothing of them. */
export async function skippedMentions(
  { call, view }: Indexed,
  words: readonly string[] | undefined,
): Promise<string[]> {
  const paths = view.store.skipped("generated", "minified").map(({ path }) => path);
  if (paths.length === 0 || !words || call.signal.aborted) return [];
  const skipped = new Set(paths);
  const query = { pattern: words, wholeWord: true, accept: (path: string) => skipped.has(path), signal: call.signal };
  const { files } = await findFiles(call.engine.workspace, query);
  const names = someOf(files.map(({ path }) => path));
  return files.length > 0
    ? [`${words.join(", ")} also occurs in generated or minified files, which are not indexed: ${names}`]
    : [];
}
