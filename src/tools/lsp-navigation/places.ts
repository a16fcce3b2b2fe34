// A server's locations as hits, and hits as text.
import type { Call } from "../../engine/call.js";
import { libraryPlace, readFromLibrary, virtualPath } from "../../lsp/libraries.js";
import type { ServerSession } from "../../lsp/session.js";
import type { ServerLocation } from "../../lsp/types.js";
import { groupBy, remember } from "../../model/collections.js";
import type { Confidence, Hit } from "../../model/entry.js";
import type { Lines } from "../../model/lines.js";
import { clip } from "../../model/text.js";
import { hitAt, renderHits } from "../../outline/hits.js";
import type { Outline } from "../../outline/outline.js";
import { outlineOf } from "../../outline/outline-of.js";
import type { NameUse } from "../../references/text-matches.js";
import type { SourceFile } from "../../workspace/source-file.js";

const EXCERPT_LINES = 12;
/** For a declaration whose end is unknown. */
const OPEN_EXCERPT_LINES = 6;
const LONGEST_LINE = 200;
const LISTED_FILES = 8;
const LISTED_LINES = 6;

/** A location with what an operation says about it. */
export interface Found extends Pick<ServerLocation, "absolute" | "start"> {
  confidence: Confidence;
  /** For a symbol: its name. */
  name?: string;
  /** Such as "declaration". */
  label?: string;
}

type ReadHandles = "readSlice" | "readEnclosing";

/** A place outside the workspace has no read handles, since no tool may read it. */
export interface Place extends Omit<Hit, ReadHandles>, Partial<Pick<Hit, ReadHandles>> {
  column: number;
  label?: string;
  excerpt?: { startLine: number; endLine: number; text: string; linesLeft: number };
}

export const confirmed = (location: ServerLocation, label?: string): Found => ({
  ...location,
  label,
  confidence: "confirmed",
});
export const byName = ({ file, line, column }: NameUse): Found => ({
  absolute: file.absolute,
  start: { line, column },
  confidence: "name-only",
});

export function inOrder<T extends Pick<Found, "absolute" | "start">>(found: readonly T[]): T[] {
  const byPath = (a: T, b: T) => Number(a.absolute > b.absolute) - Number(a.absolute < b.absolute);
  return found.toSorted((a, b) => byPath(a, b) || a.start.line - b.start.line || a.start.column - b.start.column);
}

/** A path relative to the root, under a library's label, or else absolute. */
export function shownPath({ engine }: Call, session: ServerSession | undefined, absolute: string): string {
  const { fence } = engine.workspace;
  if (fence.contains(absolute)) return fence.display(absolute);
  return (
    (session && (libraryPlace(session.server, absolute)?.shown ?? virtualPath(session.server, absolute))) ?? absolute
  );
}

/** Adds source text to locations, reading only from the workspace and the language's libraries. */
export function placesOf(
  call: Call,
  session: ServerSession | undefined,
  found: readonly Found[],
  excerpts = false,
): Promise<Place[]> {
  const { fence, settings } = call.engine.workspace;
  const sources = new Map<string, Promise<{ file?: SourceFile; outline?: Outline }>>();
  const open = async (absolute: string) => {
    if (fence.contains(absolute)) {
      const read = call.snapshot.tryRead(absolute);
      return read.ok ? { file: read.value, outline: await outlineOf(call, read.value, { suffices: () => true }) } : {};
    }
    const library = session && libraryPlace(session.server, absolute);
    return {
      file: library
        ? readFromLibrary(library, absolute, settings.limits.fileBytes)
        : await session?.virtualFile(absolute),
    };
  };
  return Promise.all(
    found.map(async ({ absolute, start: { line, column }, confidence, label }) => {
      const bare = { path: shownPath(call, session, absolute), line, column, context: "", confidence, label };
      const { file, outline } = await remember(sources, absolute, () => open(absolute));
      if (!file || line > file.lines.count) return bare;
      const hit = outline
        ? hitAt(outline, line, column)
        : { context: clip(file.lines.slice(line).trim(), LONGEST_LINE) };
      return { ...bare, ...hit, excerpt: excerpts ? excerptAt(file, outline, line, column) : undefined };
    }),
  );
}

function excerptAt(
  { lines }: SourceFile,
  outline: Outline | undefined,
  line: number,
  column: number,
): Place["excerpt"] {
  const unit = outline?.around(line, column).find(({ nameAt }) => nameAt === lines.offsetAt({ line, column }));
  const last = unit?.endLine ?? lastIndentedLine(lines, line);
  // A long doc comment must not crowd out the declaration itself.
  const startLine = Math.max(unit?.readLine ?? line, line - EXCERPT_LINES / 3);
  const first = unit && startLine > unit.readLine ? Math.max(unit.startLine, startLine) : startLine;
  const endLine = Math.min(last, first + EXCERPT_LINES - 1);
  const text = lines
    .slice(first, endLine)
    .split("\n")
    .map((each) => clip(each, LONGEST_LINE))
    .join("\n");
  return { startLine: first, endLine, text, linesLeft: last - endLine };
}

/** Where a declaration seems to end, by its indentation and closing bracket. */
function lastIndentedLine(lines: Lines, line: number): number {
  const indentOf = (at: number) => lines.slice(at).search(/\S/);
  const furthest = Math.min(lines.count, line + OPEN_EXCERPT_LINES - 1);
  let last = line;
  while (last < furthest && indentOf(last + 1) > indentOf(line)) last++;
  const isClosedNext = last > line && indentOf(last + 1) === indentOf(line) && /^\s*[)\]}]/.test(lines.slice(last + 1));
  return isClosedNext ? last + 1 : last;
}

/** Grouped by file and entry, with unconfirmed matches listed separately. */
export function renderPlaces(places: readonly Place[]): string[] {
  if (places.some(({ excerpt }) => excerpt)) return places.flatMap(renderExcerpt);
  const describe = ({ context, label }: Place) => [context, label && `(${label})`].filter(Boolean).join(" ");
  const sharesLine = (place: Place, before?: Place) =>
    before?.path === place.path && before.line === place.line && describe(before) === describe(place);
  return [...groupBy(places, ({ confidence }) => confidence)].flatMap(([confidence, group]) => [
    ...(confidence === "confirmed" ? [] : ["unconfirmed, by name only:"]),
    ...renderHits(
      group.filter((place, index) => !sharesLine(place, group[index - 1])),
      describe,
    ),
  ]);
}

function renderExcerpt({ path, line, enclosing, excerpt, confidence }: Place): string[] {
  const heading = [`${path}:${line}`, enclosing, confidence === "confirmed" ? "" : "(by name only)"]
    .filter(Boolean)
    .join(" ");
  if (!excerpt) return [heading];
  return [
    heading,
    excerpt.text,
    ...(excerpt.linesLeft > 0 ? [`… to line ${excerpt.endLine + excerpt.linesLeft}`] : []),
  ];
}

/** Places in one line of text: `a.ts:3,9 b.md:1`. */
export function compactPlaces(places: readonly { path: string; line: number }[]): string {
  const files = [...groupBy(places, ({ path }) => path)].map(([path, inFile]) => {
    const lines = [...new Set(inFile.map(({ line }) => line))];
    return `${path}:${lines.slice(0, LISTED_LINES).join(",")}${lines.length > LISTED_LINES ? ",…" : ""}`;
  });
  const more = files.length > LISTED_FILES ? [`and ${files.length - LISTED_FILES} more files`] : [];
  return [...files.slice(0, LISTED_FILES), ...more].join(" ");
}
