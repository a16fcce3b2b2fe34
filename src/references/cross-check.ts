// A server that has not loaded a project leaves its uses out and gives no sign. A text search shows where to look.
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

/** Each costs a request. Past this many the name is too common for its matches to say much. */
const CHECKED_MATCHES = 1_000;

export interface CheckedReferences extends TextMatches {
  declarations: ServerLocation[];
  /** With the declarations. */
  confirmed: ServerLocation[];
  /** Those of them that the server did not list, though it leads from each to the declaration. */
  unlisted: ServerLocation[];
  /** The matches that the server took to be other symbols of the same name. */
  namesakes: NameUse[];
  /** The files whose opening brought further references. A related request needs them open too. */
  keyFiles: SourceFile[];
}

interface Inquiry {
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

/** The server's references, completed where they can be. `code` keeps the matches that it cannot account for. */
export async function checkedReferences(
  call: Call,
  session: ServerSession,
  target: NameUse,
): Promise<Outcome<CheckedReferences>> {
  // The search runs while the server thinks, and is dropped where it turns out not to be needed.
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
  // Each doubtful match costs a request, whose answer stands while the server and the matching files do.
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

/** Opens the files of the matches and asks again, then asks where each match that is still left leads. */
async function probe({ call, session, target }: Inquiry, listed: ServerLocation[], matches: readonly NameUse[]) {
  const checkable = matches.filter(({ file }) => session.languageOf(file.absolute));
  const files = [...groupBy(checkable.slice(0, CHECKED_MATCHES), ({ file }) => file)];
  const obstacles = checkable.length > CHECKED_MATCHES ? [`${CHECKED_MATCHES} of ${checkable.length} were tried`] : [];
  const leads = new Map<NameUse, ServerLocation[]>();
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
      const lead = await session.definition(use.file, use);
      if (lead.ok) leads.set(use, lead.value);
      else obstacles.push(lead.reason);
    }
    // A server may read an opened file in the background, and be sure to know it only once it was asked about.
    if (left.length > 0) await askAgain([...batch.keys()]);
  }
  const keyFiles = files.filter(([, uses]) => notAmong(confirmed, uses).length < uses.length).map(([file]) => file);
  return { confirmed, leads, keyFiles, obstacles };
}

async function checkMatches(
  inquiry: Inquiry,
  listed: ServerLocation[],
  matches: TextMatches,
): Promise<CheckedReferences> {
  const { session, target } = inquiry;
  const { leads, keyFiles, obstacles, ...probed } = await probe(inquiry, listed, matches.code);
  // With more files open, the server may know the body of what it knew only as declared.
  const latest = keyFiles.length + leads.size > 0 ? await declarationsOf(session, target) : [];
  const leadsInto = (places: readonly ServerLocation[]) => {
    const keys = new Set(places.map(keyOf));
    return (use: NameUse) => leads.get(use)?.some((place) => keys.has(keyOf(place))) ?? false;
  };
  const left = notAmong(probed.confirmed, matches.code);
  const known = [...inquiry.declarations, ...latest];
  // A match that leads to a declaration, and that others lead to, is the body of what is declared there.
  const ledTo = new Set([...leads.values()].flat().map(keyOf));
  const bodies = left
    .filter(leadsInto(known))
    .map(locationOf)
    .filter((place) => ledTo.has(keyOf(place)));
  const declarations = uniqueBy([...known, ...bodies], keyOf);
  // Some servers lead from any word of a string to a type of that name.
  const unlisted = left.filter((use) => leadsInto(declarations)(use) && !isQuoted(use)).map(locationOf);
  const confirmed = [...probed.confirmed, ...unlisted];

  const isRelated = leadsInto(confirmed);
  const open: NameUse[] = [];
  const namesakes: NameUse[] = [];
  for (const use of notAmong(confirmed, matches.code)) {
    // Only a positive, different answer rules a match out.
    const [lead] = declarations.length > 0 && !isRelated(use) ? (leads.get(use) ?? []) : [];
    if (lead && !(await mayStandIn(inquiry, lead))) namesakes.push(use);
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

/** A server that can rename but lists no references shows them all the same, as the places that it would edit. */
async function listedReferences(
  session: ServerSession,
  target: NameUse,
  alsoOpen: SourceFile[],
): Promise<Outcome<ServerLocation[]>> {
  const { file, name } = target;
  const offers = session.operations();
  if (offers.includes("references") || !offers.includes("renamePreview")) {
    // In a Vue template a name also stands for the library's helper that wraps it, whose own name has another length.
    const isHelper = ({ absolute, start, end }: ServerLocation) =>
      name !== "" &&
      libraryPlace(session.server, absolute) !== undefined &&
      session.server.helper !== undefined &&
      end.column - start.column !== name.length;
    return mapped(await session.references(file, target, alsoOpen), (all) => all.filter((each) => !isHelper(each)));
  }
  return mapped(await session.rename(file, target, `${name}_`, alsoOpen), ({ edits }) => edits);
}

/** Whether a definition may be the target by another road: built output, or an import that led nowhere. */
async function mayStandIn(inquiry: Inquiry, { absolute, start }: ServerLocation): Promise<boolean> {
  const { call, session, target, searched } = inquiry;
  const { server } = session;
  if (libraryPlace(server, absolute)) return false;
  if (server.declarationFiles?.some((ending) => absolute.endsWith(ending))) return true;
  const file = call.snapshot.tryRead(absolute);
  if (!file.ok) return false;
  // A file with the name that the search did not find is an ignored one, as the output of a build is.
  if (!searched.has(absolute) && file.value.lines.slice(start.line).includes(target.name)) return true;
  const { facts } = await syntaxOutline(call, file.value);
  const offset = file.value.lines.offsetAt(start);
  const statement = facts?.statements.find((each) => holds(each, offset));
  const isInUnit = facts?.units.some((unit) => holds(unit, offset));
  return Boolean(statement && !isInUnit && facts?.flow.imports.some(({ at }) => holds(statement, at)));
}

/** A parameter or a function's own variable, whose namesakes in other files mean nothing. */
async function isLocal(call: Call, file: SourceFile, places: readonly ServerLocation[]): Promise<boolean> {
  const [declaration] = places;
  if (!declaration || places.some(({ absolute }) => absolute !== file.absolute)) return false;
  const offset = file.lines.offsetAt(declaration.start);
  const { facts } = await syntaxOutline(call, file);
  return (
    facts?.flow.places.some(({ kind, at }) => at === offset && (kind === "local" || kind === "parameter")) ?? false
  );
}
