// Finds a name or a handle in the whole workspace.
import type { DefinitionFilter } from "../../index/reader.js";
import { someOf } from "../../index/view.js";
import { uniqueBy } from "../../model/collections.js";
import { keyOfTarget } from "../../resolve/target.js";
import type { Route } from "../../resolve/wiring/route.js";
import type { Indexed } from "../indexed.js";
import type { Outline, OutlineUnit } from "../outline.js";
import { aliasedTargets } from "./aliases.js";
import { hasKind, lookUp } from "./in-file.js";
import { notFoundInWorkspace } from "./not-found.js";
import { requiredWordsOf, stepsOf, withoutSuffix } from "./steps.js";

export interface Located {
  outline: Outline;
  unit: OutlineUnit;
  caveat?: string;
  /** Set if it was looked up as the handler of a route. */
  route?: Route;
}

/** The units that match a name, a handle or a tail of one, sorted by path. */
export async function lookUpEverywhere(index: Indexed, symbol: string, filter: DefinitionFilter): Promise<Located[]> {
  const found = await byOwnName(index, symbol, filter);
  return found.length > 0 ? found : byAlias(index, symbol, filter);
}

/** Looks up a symbol whose first step is an alias, as `b` is in `export { a as b }`. */
export async function byAlias(index: Indexed, symbol: string, filter: DefinitionFilter): Promise<Located[]> {
  const [alias = "", ...members] = stepsOf(symbol);
  const found: Located[] = [];
  for (const { path, position } of uniqueBy(await aliasedTargets(index, alias, filter), keyOfTarget)) {
    const outline = await index.outlineOf(path);
    const unit = outline?.units[position];
    if (!outline || !unit) continue;
    const handle = members.length > 0 ? [withoutSuffix(unit.handle), ...members].join(".") : unit.handle;
    const caveat = `${alias} is an alias of ${unit.name}`;
    found.push(...locatedIn(outline, handle, filter).map((each) => ({ ...each, caveat })));
  }
  return found;
}

async function byOwnName(index: Indexed, symbol: string, filter: DefinitionFilter): Promise<Located[]> {
  const { store } = index.view;
  const path = withoutSuffix(symbol);
  const last = stepsOf(path).at(-1) ?? path;
  const search = async (paths: readonly string[]) => {
    const outlines = await Promise.all([...new Set(paths)].sort().map((each) => index.outlineOf(each)));
    const matches = outlines.flatMap((outline) => (outline ? locatedIn(outline, symbol, filter) : []));
    const atLine = matches.filter(({ caveat }) => !caveat);
    return atLine.length > 0 ? atLine : matches;
  };
  const named = [...new Set([symbol, path, last])].flatMap((name) => store.named(name, filter));
  const found = await search(named.map((definition) => definition.path));
  if (found.length > 0) return found;
  // A callback's name can be any part of its handle, and minor callbacks are not indexed by name at all.
  const [word] = requiredWordsOf(symbol) ?? [];
  if (word === undefined) return [];
  const inHandles = await search(store.filesWithHandles(word, filter));
  if (inHandles.length > 0) return inHandles;
  const allowed = new Set(store.files(filter).map((file) => file.path));
  return search(store.filesMentioning(word).flatMap((file) => (allowed.has(file.path) ? [file.path] : [])));
}

function locatedIn(outline: Outline, symbol: string, { kinds = [] }: DefinitionFilter): Located[] {
  const { units, caveat } = lookUp(outline, symbol, kinds.length === 1 ? kinds[0] : undefined);
  return units
    .filter((unit) => kinds.length === 0 || kinds.some((kind) => hasKind(unit, kind)))
    .map((unit) => ({ outline, unit, caveat }));
}

/** Looks a symbol up in the workspace, preferring an exact handle to a tail. Throws if nothing matches. */
export async function locateSymbol(index: Indexed, symbol: string, filter: DefinitionFilter) {
  const all = await lookUpEverywhere(index, symbol, filter);
  const exact = all.filter(({ unit }) => unit.handle === symbol);
  const found = exact.length > 0 ? exact : all;
  if (found.length === 0) {
    const [ofOtherKind] = filter.kinds?.length ? await lookUpEverywhere(index, symbol, { ...filter, kinds: [] }) : [];
    throw await notFoundInWorkspace(index, symbol, filter, ofOtherKind?.unit);
  }
  const others = all
    .filter((each) => !found.includes(each))
    .map(({ outline, unit }) => `${outline.file.path}:${unit.startLine}`);
  const remarks = [
    ...new Set(found.flatMap(({ caveat }) => caveat ?? [])),
    ...(others.length > 0 ? [`${symbol} is also at ${someOf(others)}`] : []),
  ];
  return { found, remarks };
}
