import type { Call } from "../engine/call.js";
import { describeEntry } from "../findings/describe.js";
import type { Definition, DefinitionFilter } from "../index/reader.js";
import { uniqueBy } from "../model/collections.js";
import type { Entry } from "../model/entry.js";
import { SightlineError } from "../model/errors.js";
import { type Result, resultWith } from "../model/result.js";
import { clip, count } from "../model/text.js";
import { type Indexed, withIndex } from "../outline/indexed.js";
import { byAlias, lookUpEverywhere } from "../outline/lookup/in-workspace.js";
import { nearestHandles, skippedMentions } from "../outline/lookup/not-found.js";
import { routeEntries, routesNamed, routesWithin } from "../outline/lookup/routes.js";
import { requiredWordsOf, withoutSuffix } from "../outline/lookup/steps.js";
import { unparsedFiles, unparsedMentions } from "../outline/lookup/unparsed.js";
import { keywordTermsOf } from "../rank/question.js";
import { rankDefinitions } from "../rank/rank.js";
import { searchUnindexed } from "../rank/unindexed.js";
import { keyOfTarget } from "../resolve/target.js";
import { nameOfRoute, type Route } from "../resolve/wiring/route.js";
import { termsOfText } from "../syntax/indexing/terms.js";
import { filterOf } from "./common/arguments.js";
import { renderPage } from "./common/paging.js";
import { LIMIT, OFFSET, PATHS } from "./common/parameters.js";
import { placeOf } from "./common/places.js";
import { type ArgumentsOf, type Tool, unavailable } from "./tool.js";

const DEFAULT_LIMITS = { ranked: 10, exact: 20, listing: 50 };
const LONGEST_DOC = 80;
const NAMED_BY_HOLDER = ["assigned_closure", "object_property_callback"];

const parameters = {
  type: "object",
  properties: {
    query: { type: "string", description: "A name, a few words or a whole bug report. Omit to list" },
    exact: { type: "boolean", description: "Only definitions of exactly this name" },
    kinds: { type: "array", items: { type: "string" }, description: "function, class, route, timer, ..." },
    paths: PATHS,
    language: { type: "string" },
    limit: LIMIT,
    offset: OFFSET,
  },
  additionalProperties: false,
} as const;

export interface SymbolSearchResult extends Result {
  entries: Entry[];
  /** All that match; for a ranked search, all that were ranked. */
  total: number;
}

interface Request {
  query: string;
  filter: DefinitionFilter;
  offset: number;
  limit: number;
}

/** `hints` say what to try if nothing is found. */
type Search = (
  index: Indexed,
  request: Request,
) => Promise<{ entries: Entry[]; total: number; hints?: string[]; remarks?: string[] }>;

const SEARCHES: Record<keyof typeof DEFAULT_LIMITS, Search> = {
  async ranked(index, { query, filter, offset, limit }) {
    const aliased = await aliasedDefinitions(index, query, filter);
    const byWords = await rankDefinitions(index, { query, filter, wanted: offset + limit });
    const ranked = aliased.length > 0 ? uniqueBy([...aliased, ...byWords], keyOfTarget) : byWords;
    const page = ranked.slice(offset, offset + limit);
    const hints = ranked.length === 0 && !/\s/.test(query) ? suggestions(index, query) : [];
    return { entries: await index.entriesOf(page), total: ranked.length, hints };
  },
  async exact(index, { query, filter, offset, limit }) {
    // List real definitions first: tests have many mocks of a function, as callbacks with its name.
    const sortRank = ({ path, category }: Definition) =>
      Number(category !== "symbol") * 2 + Number(index.view.roles.roleOf(path) !== "source");
    const all = index.view.store.named(query, filter).sort((a, b) => sortRank(a) - sortRank(b));
    const isDefined = all.some(({ category }) => category === "symbol");
    const named = isDefined ? all.filter(definesItsName) : all;
    if (named.length > 0)
      return { entries: await index.entriesOf(named.slice(offset, offset + limit)), total: named.length };
    const found = await lookUpEverywhere(index, query, filter);
    const entries = found.slice(offset, offset + limit).map(({ outline, unit }) => outline.entry(unit));
    if (found.length > 0)
      return { entries, total: found.length, remarks: [...new Set(found.flatMap(({ caveat }) => caveat ?? []))] };
    return {
      entries,
      total: 0,
      hints: [...suggestions(index, query), ...(await skippedMentions(index, requiredWordsOf(query)))],
    };
  },
  async listing(index, { filter, offset, limit }) {
    const { definitions, total } = index.view.store.list(filter, offset, limit);
    return { entries: await index.entriesOf(definitions), total };
  },
};

export const symbolSearch: Tool<ArgumentsOf<typeof parameters>, SymbolSearchResult> = {
  name: "symbol_search",
  description: "Find functions, types and callbacks anywhere in the project, ranked for a name, words or a bug report.",
  parameters,
  empty: { entries: [], total: 0 },
  async run({ query: given = "", exact, kinds, paths, language, limit, offset = 0 }, call) {
    const query = given.replaceAll("\0", " ").trim();
    if (exact && !query) throw new SightlineError("bad-argument", "exact needs a query", "Give the name to find.");
    const mode = exact ? "exact" : query ? "ranked" : "listing";
    const request = {
      query,
      filter: filterOf(call, { kinds, paths, language }),
      offset,
      limit: limit ?? DEFAULT_LIMITS[mode],
    };
    const terms = kinds?.includes("route") ? undefined : keywordTermsOf(query);
    const about = exact ? { names: requiredWordsOf(query) } : { question: query, terms };
    const found = await withIndex(call, about, async (index) => {
      const indexed = (await searchRoutes(index, request)) ?? (await SEARCHES[mode](index, request));
      const others = await searchUnindexed(index, request.filter, query, exact);
      const [from, to] = [offset, offset + request.limit].map((at) => Math.max(0, at - indexed.total));
      const entries = [...indexed.entries, ...others.entries.slice(from, to)];
      const total = indexed.total + others.entries.length;
      const hints =
        total > 0
          ? []
          : [...unknownKinds(index, kinds), ...unsearchedNote(others.unsearched), ...(indexed.hints ?? [])];
      const isName = exact || /^\S+$/.test(query);
      const unparsed = isName ? await unparsedMentions(index, requiredWordsOf(query), request.filter) : [];
      const isOpen = mode === "listing" || (!isName && total === 0);
      const remarks = [
        ...hints,
        ...(isOpen ? unparsedFiles(index, request.filter) : []),
        ...(indexed.remarks ?? []),
        ...index.view.remarks,
      ];
      return { ...resultWith([...index.view.gaps, ...others.gaps, ...unparsed], remarks), entries, total };
    });
    if (!found.ok) return unavailable(found.reason);
    return { result: found.value, render: () => render(call, found.value, mode === "ranked", offset) };
  },
};

/** Undefined unless the query matches a route, or `kinds` asks for routes. */
async function searchRoutes(index: Indexed, { query, filter, offset, limit }: Request) {
  const { kinds = [] } = filter;
  const isAsked = kinds.includes("route");
  const named = isAsked || kinds.length === 0 ? await routesNamed(index, query, filter) : [];
  if (!isAsked && named.length === 0) return undefined;
  const words = termsOfText(query);
  const hasWords = (route: Route) => {
    const own = termsOfText(
      [nameOfRoute(route), ...route.handlers.map((each) => placeOf(index, each).handle)].join(" "),
    );
    return words.every((word) => own.includes(word));
  };
  const routes = named.length > 0 ? named : routesWithin(filter, index, await index.routes()).filter(hasWords);
  const entries: Entry[] = await routeEntries(index, routes.slice(offset, offset + limit));
  const others = kinds.filter((kind) => kind !== "route");
  const remarks = others.length > 0 ? [`routes are listed alone; ask for ${others.join(", ")} separately`] : [];
  return { entries, total: routes.length, remarks, hints: [] };
}

async function aliasedDefinitions(index: Indexed, query: string, filter: DefinitionFilter) {
  if (/\s/.test(query) || index.view.store.countNamed(query) > 0) return [];
  return (await byAlias(index, query, filter)).map(({ outline, unit }) => ({
    path: outline.file.path,
    position: outline.units.indexOf(unit),
    handle: unit.handle,
  }));
}

/** False for a callback that is merely named after a function that it calls or is passed to. */
function definesItsName({ category, kind, handle, name }: Definition): boolean {
  return category === "symbol" || NAMED_BY_HOLDER.includes(kind) || !withoutSuffix(handle).endsWith(name);
}

function suggestions(index: Indexed, query: string): string[] {
  const nearest = nearestHandles(index, query);
  return nearest.length > 0 ? [`nearest names: ${nearest.join(", ")}`] : [];
}

function unknownKinds({ view }: Indexed, kinds: readonly string[] = []): string[] {
  const unused = kinds.filter((kind) => view.store.list({ kinds: [kind] }, 0, 1).total === 0);
  return unused.length > 0
    ? [`nothing here has the kind ${unused.join(" or ")}; there are ${view.store.kinds().join(", ")}`]
    : [];
}

function unsearchedNote(paths: readonly string[]): string[] {
  return paths.length > 0
    ? [`the index has no file in ${paths.join(", ")}: ignored, generated, binary or in no known language`]
    : [];
}

function render(call: Call, { entries, total, status }: SymbolSearchResult, isRanked: boolean, offset: number): string {
  if (total === 0) return status === "complete" ? "no entries" : "no entries so far";
  const linesOf = isRanked ? rankedLines : linesByFile;
  const heading = isRanked || total === 1 ? [] : [count(total, "entry", "entries")];
  return [...heading, ...renderPage(call, { items: entries, offset, total }, linesOf)].join("\n");
}

function rankedLines(entries: readonly Entry[]): string[] {
  return entries.map(
    (entry) => `${entry.path}:${describeEntry(entry)}${entry.doc ? ` — ${clip(entry.doc, LONGEST_DOC)}` : ""}`,
  );
}

function linesByFile(entries: readonly Entry[]): string[] {
  return entries.flatMap((entry, index) => {
    const [isFirst, isLast] = [index - 1, index + 1].map((other) => entries[other]?.path !== entry.path);
    if (isFirst && isLast) return [`${entry.path}:${describeEntry(entry)}`];
    return [...(isFirst ? [entry.path] : []), ` ${describeEntry(entry)}`];
  });
}
