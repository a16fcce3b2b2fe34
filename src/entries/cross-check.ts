// A server that has not loaded a project leaves its uses out and gives no sign. A text search shows where to look.
import type { Call } from "../engine/call.js";
import { canUse } from "../lsp/catalog.js";
import { libraryPlace } from "../lsp/libraries.js";
import type { ServerSession } from "../lsp/session.js";
import type { Range, ServerLocation } from "../lsp/types.js";
import { groupBy, uniqueBy } from "../model/collections.js";
import { holds, type Position } from "../model/lines.js";
import { columnsOf } from "../model/names.js";
import { mapped, type Outcome } from "../model/result.js";
import { findFiles } from "../search/ripgrep.js";
import type { SourceFile } from "../workspace/source-file.js";
import { syntaxOutline } from "./outline.js";
import { isCallable, roleOf } from "./server-units.js";

/** Each costs a request. Past this many the name is too common for its matches to say much. */
const CHECKED_MATCHES = 1_000;
const SEARCHED_FILES = 2_000;

/** A name at a place in a file. */
export interface NameUse extends Position {
  file: SourceFile;
  name: string;
}

export interface TextMatches {
  /** In code, where they may be uses. */
  code: NameUse[];
  /** In comments, and in files that are no code. */
  mentions: NameUse[];
  gaps: string[];
}

export interface CheckedReferences extends TextMatches {
  declarations: ServerLocation[];
  /** With the declarations. */
  confirmed: ServerLocation[];
  /** Those of them that the server did not list, though it leads from each to the declaration. */
  unlisted: ServerLocation[];
  /** How many matches the server took to be other symbols of the same name. */
  namesakes: number;
  /** The files whose opening brought further references. A related request needs them open too. */
  keyFiles: SourceFile[];
}

function spans({ start, end }: Range, { line, column }: Position): boolean {
  // A server may leave a sigil or a qualifier in or out, so touching is enough.
  return (start.line - line || start.column - column - 1) <= 0 && (line - end.line || column - end.column) <= 0;
}

const keyOf = ({ absolute, start }: ServerLocation) => `${absolute}:${start.line}:${start.column}`;

/** A test for whether one of the locations holds a use. */
export function coveredBy(
  locations: readonly ServerLocation[],
): (use: Position & { file: { absolute: string } }) => boolean {
  const byFile = groupBy(locations, ({ absolute }) => absolute);
  return (use) => byFile.get(use.file.absolute)?.some((location) => spans(location, use)) ?? false;
}

/** Every whole-word match of the target's name: in its own file, or in the workspace. */
export async function textMatches(call: Call, target: NameUse, isLocal = false): Promise<TextMatches> {
  const { engine, snapshot, signal } = call;
  const { name } = target;
  const search = isLocal ? undefined : await findFiles(engine.workspace, { pattern: name, wholeWord: true, signal });
  const paths = [...new Set([target.file.path, ...(search?.files ?? []).map(({ path }) => path)])];
  const found: TextMatches = { code: [], mentions: [], gaps: search?.gaps ?? [] };
  if (paths.length > SEARCHED_FILES)
    found.gaps.push(`${name} is in ${paths.length} files; ${SEARCHED_FILES} were compared`);
  for (const path of paths.slice(0, SEARCHED_FILES)) {
    const read = snapshot.tryRead(path);
    if (!read.ok) {
      found.gaps.push(read.reason);
      continue;
    }
    const file = read.value;
    const isCode = canUse(engine.servers.catalog, file.path, target.file.path);
    const comments = isCode ? ((await syntaxOutline(call, file)).facts?.comments ?? []) : [];
    for (const offset of columnsOf(name, file.text).map((column) => column - 1)) {
      const isMention = !isCode || comments.some((comment) => holds(comment, offset));
      found[isMention ? "mentions" : "code"].push({ file, name, ...file.lines.positionAt(offset) });
    }
  }
  return found;
}

/** The server's references, completed where they can be. `code` keeps the matches that it cannot account for. */
export async function checkedReferences(
  call: Call,
  session: ServerSession,
  target: NameUse,
): Promise<Outcome<CheckedReferences>> {
  const first = await listedReferences(session, target, []);
  if (!first.ok) return first;
  const definition = await session.definition(target.file, target);
  const declarations = definition.ok ? definition.value : [];
  const matches = await textMatches(call, target, await isLocal(session, target, declarations, first.value));
  const check: CheckedReferences = {
    ...matches,
    declarations,
    confirmed: first.value,
    unlisted: [],
    namesakes: 0,
    keyFiles: [],
    code: [],
  };
  const isListed = coveredBy(first.value);
  const open = matches.code.filter((use) => !isListed(use));
  const checkable = open.filter(({ file }) => session.languageOf(file.absolute)).slice(0, CHECKED_MATCHES);
  const settled = new Set<NameUse>();
  const files = [...groupBy(checkable, ({ file }) => file)];
  const size = Math.ceil(call.engine.workspace.settings.limits.serverDocuments / 2);
  for (let at = 0; at < files.length; at += size) {
    call.progress({ message: `checking text matches of ${target.name}`, done: at, total: files.length });
    const failure = await checkBatch(call, session, target, files.slice(at, at + size), check, settled);
    if (!failure) continue;
    check.gaps.push(`the text matches were not all checked: ${failure}`);
    break;
  }
  const isConfirmed = coveredBy(check.confirmed);
  for (const use of open) {
    if (!settled.has(use) && !isConfirmed(use)) (isQuoted(use) ? check.mentions : check.code).push(use);
  }
  check.mentions = check.mentions.filter((use) => !isConfirmed(use));
  return { ok: true, value: check };
}

/** A server that can rename but lists no references shows them all the same, as the places that it would edit. */
async function listedReferences(
  session: ServerSession,
  target: NameUse,
  alsoOpen: SourceFile[],
): Promise<Outcome<ServerLocation[]>> {
  const { file, name } = target;
  const operations = session.operations();
  if (operations.includes("references") || !operations.includes("renamePreview"))
    return session.references(file, target, alsoOpen);
  return mapped(await session.rename(file, target, `${name}_`, alsoOpen), ({ edits }) => edits);
}

/** Opens the files, asks again, then asks where each match that is still left leads. Gives the reason if it fails. */
async function checkBatch(
  call: Call,
  session: ServerSession,
  target: NameUse,
  batch: [SourceFile, NameUse[]][],
  check: CheckedReferences,
  settled: Set<NameUse>,
): Promise<string | undefined> {
  const again = await listedReferences(
    session,
    target,
    batch.map(([file]) => file),
  );
  if (!again.ok) return again.reason;
  check.confirmed = uniqueBy([...check.confirmed, ...again.value], keyOf);
  const isListed = coveredBy(again.value);
  check.keyFiles.push(...batch.filter(([, uses]) => uses.some(isListed)).map(([file]) => file));
  const declared = new Set(check.declarations.map(keyOf));
  const related = new Set(check.confirmed.map(keyOf));
  for (const use of batch.flatMap(([, uses]) => uses).filter((each) => !isListed(each))) {
    const leadsTo = await session.definition(use.file, use);
    if (!leadsTo.ok && call.signal.aborted) return leadsTo.reason;
    const [place] = leadsTo.ok ? leadsTo.value : [];
    if (!leadsTo.ok || !place) continue;
    if (leadsTo.value.some((each) => declared.has(keyOf(each)))) {
      const { line, column, file, name } = use;
      const location = {
        absolute: file.absolute,
        start: { line, column },
        end: { line, column: column + name.length },
      };
      check.confirmed.push(location);
      check.unlisted.push(location);
    } else if (declared.size > 0 && !related.has(keyOf(place)) && !(await mayStandIn(call, session, place))) {
      settled.add(use);
      check.namesakes++;
    }
  }
  return undefined;
}

/** Whether a definition may be the target by another road: a built declaration, or an import that led nowhere. */
async function mayStandIn(
  call: Call,
  { server }: ServerSession,
  { absolute, start }: ServerLocation,
): Promise<boolean> {
  if (libraryPlace(server, absolute)) return false;
  if (server.declarationFiles?.some((ending) => absolute.endsWith(ending))) return true;
  const file = call.snapshot.tryRead(absolute);
  if (!file.ok) return false;
  const { facts } = await syntaxOutline(call, file.value);
  const offset = file.value.lines.offsetAt(start);
  const statement = facts?.statements.find((each) => holds(each, offset));
  const isInUnit = facts?.units.some((unit) => holds(unit, offset));
  return Boolean(statement && !isInUnit && facts?.flow.imports.some(({ at }) => holds(statement, at)));
}

/** A parameter or a function's own variable, whose namesakes in other files mean nothing. */
async function isLocal(
  session: ServerSession,
  { file }: NameUse,
  [declaration]: ServerLocation[],
  found: ServerLocation[],
) {
  if (!declaration || ![declaration, ...found].every(({ absolute }) => absolute === file.absolute)) return false;
  const symbols = await session.documentSymbols(file);
  const around = symbols.ok ? symbols.value.filter(({ range }) => spans(range, declaration.start)) : [];
  const innermost = around.at(-1);
  if (!innermost || !symbols.ok) return false;
  if (innermost.selection.start.line !== declaration.start.line || !spans(innermost.selection, declaration.start)) {
    return roleOf(innermost) !== "type";
  }
  const parent = symbols.value[innermost.parent ?? -1];
  return parent !== undefined && isCallable(parent) && ["variable", "constant", "function"].includes(innermost.kind);
}

/** By its line alone, which is enough for a match that the server could make nothing of. */
function isQuoted({ file, line, column }: NameUse): boolean {
  const before = file.lines.slice(line).slice(0, column - 1);
  // With whole strings and whole placeholders gone, an open quote is left unless the match is in a placeholder.
  return /["'`][^{$]*$/.test(before.replace(/\\.|(["'`])(?:\\.|(?!\1).)*\1|\$?\{[^{}]*\}/g, ""));
}
