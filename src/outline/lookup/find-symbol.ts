import { statSync } from "node:fs";
import type { Call } from "../../engine/call.js";
import type { DefinitionFilter } from "../../index/reader.js";
import { uniqueBy } from "../../model/collections.js";
import { SightlineError } from "../../model/errors.js";
import { requestOf } from "../../resolve/wiring/route.js";
import { withIndex } from "../indexed.js";
import type { Outline } from "../outline.js";
import { outlineOf } from "../outline-of.js";
import { lookUp } from "./in-file.js";
import { byAlias, type Located, locateSymbol } from "./in-workspace.js";
import { notFoundInFile } from "./not-found.js";
import { locateRoute, routesNamed } from "./routes.js";
import { requiredWordsOf, stepsOf } from "./steps.js";
import { unparsedMentions } from "./unparsed.js";

export interface SymbolScope {
  /** A file or a folder; the whole workspace unless given. */
  path?: string;
  kind?: string;
  languages?: readonly string[];
}

export interface FoundSymbol {
  /** At least one. */
  found: Located[];
  /** Reasons why there may be other matches. */
  gaps: string[];
  remarks: string[];
}

/** The units that a name or handle refers to. Throws if there are none. */
export async function findSymbol(
  call: Call,
  symbol: string,
  { path, kind, languages }: SymbolScope,
): Promise<FoundSymbol> {
  const location = path === undefined ? undefined : call.engine.workspace.fence.locate(path);
  const handlers = requestOf(symbol)
    ? await handlersOf(call, symbol, { paths: location && [location.path], languages })
    : undefined;
  if (handlers?.found.length) return handlers;
  if (location && !statSync(location.absolute).isDirectory()) return inFile(call, symbol, location.path, kind);
  const filter = { kinds: kind === undefined ? [] : [kind], paths: location && [location.path], languages };
  const located = await withIndex(call, { names: requiredWordsOf(symbol) }, async (index) => ({
    ...(await locateSymbol(index, symbol, filter)),
    gaps: [...index.view.gaps, ...(await unparsedMentions(index, requiredWordsOf(symbol), filter))],
  }));
  if (!located.ok) {
    const problem = `${symbol} cannot be looked up: ${located.reason}`;
    throw new SightlineError("unavailable", problem, "Give its file as path.");
  }
  const { found, gaps, remarks } = located.value;
  const [only, ...others] = found;
  if (!only || others.length > 0) return located.value;
  // Use the file's fresh outline, which unlike the index's knows about parse errors.
  const own = await inFile(call, only.unit.handle, only.outline.file.path, only.unit.kind);
  return { found: own.found, gaps, remarks };
}

async function handlersOf(call: Call, request: string, filter: DefinitionFilter): Promise<FoundSymbol | undefined> {
  const answer = await withIndex(call, {}, async (index) => {
    const located = await Promise.all(
      (await routesNamed(index, request, filter)).map((route) => locateRoute(index, route)),
    );
    const found = uniqueBy(
      located.flatMap((each) => each ?? []),
      ({ unit }) => unit,
    );
    return { found, gaps: index.view.gaps, remarks: found.slice(0, 3).flatMap(({ caveat }) => caveat ?? []) };
  });
  return answer.ok ? answer.value : undefined;
}

async function inFile(call: Call, symbol: string, path: string, kind: string | undefined): Promise<FoundSymbol> {
  const outline = await outlineOf(call, call.snapshot.read(path), {
    suffices: (own) => lookUp(own, symbol, kind).units.length > 0,
  });
  const { units, caveat } = lookUp(outline, symbol, kind);
  const found =
    units.length > 0 ? units.map((unit) => ({ outline, unit, caveat })) : await aliasedIn(call, outline, symbol, kind);
  if (found.length === 0) throw notFoundInFile(outline, symbol, kind);
  return { found, gaps: [], remarks: [...new Set(found.flatMap((each) => each.caveat ?? []))] };
}

async function aliasedIn(
  call: Call,
  { file, facts }: Outline,
  symbol: string,
  kind: string | undefined,
): Promise<Located[]> {
  const [alias] = stepsOf(symbol);
  // Do not wait for the index if the name does not even occur in the file.
  if (!facts?.flow.places.some(({ name }) => name === alias)) return [];
  const filter = { kinds: kind === undefined ? [] : [kind], paths: [file.path] };
  const found = await withIndex(call, {}, (index) => byAlias(index, symbol, filter));
  return found.ok ? found.value : [];
}
