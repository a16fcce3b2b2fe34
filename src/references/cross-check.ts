// A server silently omits references from projects that it has not loaded. A text search finds what it may have missed.
import { coveredBy } from "../confirm/verdict.js";
import type { Call } from "../engine/call.js";
import { libraryPlace } from "../lsp/libraries.js";
import type { ServerSession } from "../lsp/session.js";
import { keyOf, type ServerLocation } from "../lsp/types.js";
import { groupBy, uniqueBy } from "../model/collections.js";
import { holds } from "../model/lines.js";
import { mapped, type Outcome } from "../model/result.js";
import { syntaxOutline } from "../outline/outline-of.js";
import type { SourceFile } from "../workspace/source-file.js";
import {
  filesNaming,
  isQuoted,
  type NameUse,
  sortMatches,
  type TextMatches,
  usesIn,
  usesInWorkspace,
} from "./text-matches.js";

/** The most text matches to check, at one request each. */
const MAX_CHECKED_MATCHES = 1_000;

export interface CheckedReferences extends TextMatches {
  declarations: ServerLocation[];
  /** Includes the declarations. */
  confirmed: ServerLocation[];
  /** The confirmed matches that the server did not list, but resolves to the declaration. */
  unlisted: ServerLocation[];
  /** The matches that the server took to be other symbols of the same name. */
  namesakes: NameUse[];
  /** The files that had to be opened for the server to find all references. A rename needs them open too. */
  keyFiles: SourceFile[];
}

interface ReferenceQuery {
  call: Call;
  session: ServerSession;
  target: NameUse;
  declarations: ServerLocation[];
  /** The files in which the search found the name, with their hashes. */
  searched: ReadonlyMap<string, string>;
}

function notAmong(locations: readonly ServerLocation[], uses: readonly NameUse[]): NameUse[] {
  const isCovered = coveredBy(locations);
  return uses.filter((use) => !isCovered(use.file.absolute, use));
}

/** The server's references, checked against a text search. `code` has the matches that remain unexplained. */
export async function checkedReferences(
  call: Call,
  session: ServerSession,
  target: NameUse,
): Promise<Outcome<CheckedReferences>> {
  // Search while the server works, and cancel the search if the symbol turns out to be local.
  const settled = new AbortController();
  const signal = AbortSignal.any([call.signal, settled.signal]);
  const search = target.name ? filesNaming({ ...call, signal }, target.name) : undefined;
  const searching = Promise.allSettled([search]);
  try {
    return await checkedAgainst(call, session, target, search);
  } finally {
    settled.abort();
    await searching;
  }
}

async function checkedAgainst(
  call: Call,
  session: ServerSession,
  target: NameUse,
  search: ReturnType<typeof filesNaming> | undefined,
): Promise<Outcome<CheckedReferences>> {
  const { file, line, column, name } = target;
  const first = await listedReferences(session, target, []);
  if (!first.ok) return first;
  const declarations = await declarationsOf(session, target);
  if (first.value.length + declarations.length === 0) {
    const reason = `${session.id} knows no symbol for ${name || `column ${column}`} at ${file.path}:${line}`;
    return { ok: false, reason };
  }
  const isConfined = !search || (await isLocal(call, file, [...declarations, ...first.value]));
  const { uses, gaps, remarks } = isConfined
    ? { uses: usesIn(file, name), gaps: [], remarks: [] }
    : await usesInWorkspace(call, target, search);
  const searched = new Map(uses.map((use) => [use.file.absolute, use.file.hash]));
  const { crossChecks, servers } = call.engine;
  // Checking costs a request per match, so cache the result until the server or a matching file changes.
  const value = await crossChecks.of(file, {
    stamp: async () =>
      JSON.stringify([await servers.revision(), line, column, first.value, gaps, remarks, ...searched]),
    async work() {
      const matches = await sortMatches(call, target, { uses: notAmong(first.value, uses), gaps, remarks });
      return checkMatches({ call, session, target, declarations, searched }, first.value, matches);
    },
    isWorthKeeping: (checked) => checked.gaps.length === 0 && !call.signal.aborted,
  });
  return { ok: true, value };
}

/** Opens the matching files and asks for references again, then asks for the definition of each remaining match. */
async function probe({ call, session, target }: ReferenceQuery, listed: ServerLocation[], matches: readonly NameUse[]) {
  const checkable = matches.filter(({ file }) => session.languageOf(file.absolute));
  const files = [...groupBy(checkable.slice(0, MAX_CHECKED_MATCHES), ({ file }) => file)];
  const obstacles =
    checkable.length > MAX_CHECKED_MATCHES ? [`${MAX_CHECKED_MATCHES} of ${checkable.length} were tried`] : [];
  const definitionsOfMatch = new Map<NameUse, ServerLocation[]>();
  let confirmed = listed;
  const askAgain = async (alsoOpen: SourceFile[]) => {
    const again = await listedReferences(session, target, alsoOpen);
    if (again.ok) confirmed = uniqueBy([...confirmed, ...again.value], keyOf);
    else obstacles.push(again.reason);
    return again.ok;
  };

  const size = Math.ceil(call.engine.workspace.settings.limits.serverDocuments / 2);
  for (let at = 0; at < files.length; at += size) {
    call.progress({ message: `checking text matches of ${target.name}`, done: at, total: files.length });
    const batch = new Map(files.slice(at, at + size));
    if (!(await askAgain([...batch.keys()]))) break;
    const left = notAmong(confirmed, [...batch.values()].flat());
    for (const use of left) {
      const definition = await session.definition(use.file, use);
      if (definition.ok) definitionsOfMatch.set(use, definition.value);
      else obstacles.push(definition.reason);
    }
    // A server may load an opened file in the background, and only be sure to have it after a request about it.
    if (left.length > 0) await askAgain([...batch.keys()]);
  }
  const keyFiles = files.filter(([, uses]) => notAmong(confirmed, uses).length < uses.length).map(([file]) => file);
  return { confirmed, definitionsOfMatch, keyFiles, obstacles };
}

async function checkMatches(
  query: ReferenceQuery,
  listed: ServerLocation[],
  matches: TextMatches,
): Promise<CheckedReferences> {
  const { session, target } = query;
  const { definitionsOfMatch, keyFiles, obstacles, ...probed } = await probe(query, listed, matches.code);
  // With more files open, the server may now find the definition of what it knew only as a declaration.
  const latest = keyFiles.length + definitionsOfMatch.size > 0 ? await declarationsOf(session, target) : [];
  const resolvesInto = (places: readonly ServerLocation[]) => {
    const keys = new Set(places.map(keyOf));
    return (use: NameUse) => definitionsOfMatch.get(use)?.some((place) => keys.has(keyOf(place))) ?? false;
  };
  const left = notAmong(probed.confirmed, matches.code);
  const known = [...query.declarations, ...latest];
  // A match that resolves to a declaration, and that other matches resolve to, is that declaration's implementation.
  const resolvedTo = new Set([...definitionsOfMatch.values()].flat().map(keyOf));
  const bodies = left
    .filter(resolvesInto(known))
    .map(locationOf)
    .filter((place) => resolvedTo.has(keyOf(place)));
  const declarations = uniqueBy([...known, ...bodies], keyOf);
  // Some servers resolve any word in a string to a type of that name.
  const unlisted = left.filter((use) => resolvesInto(declarations)(use) && !isQuoted(use)).map(locationOf);
  const confirmed = [...probed.confirmed, ...unlisted];

  const isRelated = resolvesInto(confirmed);
  const open: NameUse[] = [];
  const namesakes: NameUse[] = [];
  for (const use of notAmong(confirmed, matches.code)) {
    // Only a different definition rules a match out; an empty answer does not.
    const [definition] = declarations.length > 0 && !isRelated(use) ? (definitionsOfMatch.get(use) ?? []) : [];
    if (definition && !(await mayBeTarget(query, definition))) namesakes.push(use);
    else open.push(use);
  }
  const code = open.filter((use) => !isQuoted(use));
  const [obstacle] = code.length > 0 ? obstacles : [];
  return {
    declarations,
    confirmed,
    unlisted,
    namesakes,
    keyFiles,
    code,
    remarks: matches.remarks,
    mentions: [...notAmong(confirmed, matches.mentions), ...open.filter(isQuoted)],
    gaps: [...matches.gaps, ...(obstacle ? [`checking text matches: ${obstacle}`] : [])],
  };
}

async function declarationsOf(session: ServerSession, target: NameUse): Promise<ServerLocation[]> {
  const answers = [await session.definition(target.file, target)];
  if (session.operations().includes("declaration")) answers.push(await session.declaration(target.file, target));
  return answers.flatMap((answer) => (answer.ok ? answer.value : []));
}

function locationOf({ file: { absolute }, line, column, name }: NameUse): ServerLocation {
  return { absolute, start: { line, column }, end: { line, column: column + name.length } };
}

/** For a server that can rename but cannot list references, uses the places that a rename would edit. */
async function listedReferences(
  session: ServerSession,
  target: NameUse,
  alsoOpen: SourceFile[],
): Promise<Outcome<ServerLocation[]>> {
  const { file, name } = target;
  const offers = session.operations();
  if (offers.includes("references") || !offers.includes("renamePreview")) {
    return session.references(file, target, alsoOpen);
  }
  return mapped(await session.rename(file, target, `${name}_`, alsoOpen), ({ edits }) => edits);
}

/** Whether a different definition may still be the target: a copy in build output, or an unresolved import. */
async function mayBeTarget(query: ReferenceQuery, { absolute, start }: ServerLocation): Promise<boolean> {
  const { call, session, target, searched } = query;
  const { server } = session;
  if (libraryPlace(server, absolute)) return false;
  if (server.declarationFiles?.some((ending) => absolute.endsWith(ending))) return true;
  const file = call.snapshot.tryRead(absolute);
  if (!file.ok) return false;
  // The file has the name but the search skipped it, so it is ignored, as build output is.
  if (!searched.has(absolute) && file.value.lines.slice(start.line).includes(target.name)) return true;
  const { facts } = await syntaxOutline(call, file.value);
  const offset = file.value.lines.offsetAt(start);
  const statement = facts?.statements.find((each) => holds(each, offset));
  const isInUnit = facts?.units.some((unit) => holds(unit, offset));
  return Boolean(statement && !isInUnit && facts?.flow.imports.some(({ at }) => holds(statement, at)));
}

/** Whether the symbol is a parameter or local variable, so that matches in other files are irrelevant. */
async function isLocal(call: Call, file: SourceFile, places: readonly ServerLocation[]): Promise<boolean> {
  const [declaration] = places;
  if (!declaration || places.some(({ absolute }) => absolute !== file.absolute)) return false;
  const offset = file.lines.offsetAt(declaration.start);
  const { facts } = await syntaxOutline(call, file);
  return (
    facts?.flow.places.some(({ kind, at }) => at === offset && (kind === "local" || kind === "parameter")) ?? false
  );
}
