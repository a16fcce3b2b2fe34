// Errors and suggestions for a name that matches nothing.
import { distance } from "fastest-levenshtein";
import type { DefinitionFilter } from "../../index/reader.js";
import { someOf } from "../../index/view.js";
import { uniqueBy } from "../../model/collections.js";
import { SightlineError } from "../../model/errors.js";
import { findFiles } from "../../search/ripgrep.js";
import type { Unit } from "../../syntax/facts.js";
import { splitHandle } from "../../syntax/handles.js";
import { termsOfText } from "../../syntax/indexing/terms.js";
import type { Indexed } from "../indexed.js";
import type { Outline } from "../outline.js";
import { lookUp } from "./in-file.js";
import { requiredWordsOf, stepsOf, withoutSuffix } from "./steps.js";
import { unparsedMentions } from "./unparsed.js";

const SUGGESTIONS = 5;
const MAX_NAMES_COMPARED = 2_000;
/** Edit distance takes quadratic time. */
const COMPARED_CHARACTERS = 200;

export function notFoundInFile(outline: Outline, query: string, kind?: string): SightlineError {
  const problem = `${outline.file.path} has no ${kind ?? "entry"} named ${query}`;
  const ofOtherKind = kind === undefined ? undefined : lookUp(outline, query).units[0];
  if (ofOtherKind) return new SightlineError("not-found", problem, `Its kind is ${ofOtherKind.kind}.`);
  const wanted = splitHandle(query.slice(0, COMPARED_CHARACTERS)).path.toLowerCase();
  const editDistance = ({ handle, name }: Unit) =>
    Math.min(...[splitHandle(handle).path, name].map((known) => distance(wanted, known.toLowerCase())));
  const nearest = outline.units
    .map((unit) => ({ handle: unit.handle, editDistance: editDistance(unit) }))
    .sort((a, b) => a.editDistance - b.editDistance)
    .slice(0, SUGGESTIONS)
    .filter((each, index) => index === 0 || each.editDistance <= wanted.length / 2);
  const suggestion = nearest.length > 0 ? [`Nearest: ${nearest.map(({ handle }) => handle).join(", ")}`] : [];
  const advice = [...suggestion, ...outline.gaps];
  return new SightlineError("not-found", problem, advice.join("; ") || "It has no entries.");
}

export async function notFoundInWorkspace(
  index: Indexed,
  symbol: string,
  filter: DefinitionFilter,
  ofOtherKind?: Unit,
): Promise<SightlineError> {
  const nearest = ofOtherKind ? [] : nearestHandles(index, symbol);
  const advice = [
    ...(ofOtherKind ? [`Its kind is ${ofOtherKind.kind}`] : []),
    ...(nearest.length > 0 ? [`Nearest: ${nearest.join(", ")}`] : []),
    ...index.view.gaps,
    ...(await unparsedMentions(index, requiredWordsOf(symbol), filter)),
    ...(await skippedMentions(index, requiredWordsOf(symbol))),
  ];
  const problem = `The workspace has no ${filter.kinds?.[0] ?? "entry"} named ${symbol}`;
  return new SightlineError("not-found", problem, advice.join("; ") || "If it is in an ignored file, give its path.");
}

export function nearestHandles({ view: { store } }: Indexed, symbol: string): string[] {
  const wanted = (stepsOf(withoutSuffix(symbol)).at(-1) ?? symbol).slice(0, COMPARED_CHARACTERS);
  const sharingWords = termsOfText(wanted).flatMap((term) =>
    store
      .postings(term)
      .slice(0, MAX_NAMES_COMPARED)
      .map(([id]) => id),
  );
  const names = [
    ...store.namesStarting(wanted.slice(0, 2), MAX_NAMES_COMPARED),
    ...store.withIds(sharingWords).map(({ name }) => name),
  ];
  const nearest = uniqueBy(names, (name) => name)
    .map((name) => ({ name, editDistance: distance(wanted.toLowerCase(), name.toLowerCase()) }))
    .filter(({ editDistance }) => editDistance <= Math.max(1, wanted.length / 3))
    .sort((a, b) => a.editDistance - b.editDistance || (a.name < b.name ? -1 : 1));
  const handles = nearest.flatMap(({ name }) => store.named(name).slice(0, SUGGESTIONS)).map(({ handle }) => handle);
  return [...new Set(handles)].slice(0, SUGGESTIONS);
}

/** A note listing the generated files that contain a word, since they are not indexed. */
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
