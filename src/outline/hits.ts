import type { Call } from "../engine/call.js";
import { groupBy } from "../model/collections.js";
import type { Hit } from "../model/entry.js";
import { clip } from "../model/text.js";
import type { SourceFile } from "../workspace/source-file.js";
import { Outline } from "./outline.js";
import { syntaxOutline } from "./outline-of.js";

const SLICE_MARGIN = 3;
const LONGEST_CONTEXT = 160;
const LONGEST_PARSED_GENERATED = 200_000;

export interface Site {
  path: string;
  line: number;
  /** Picks the right entry where several share the line, and the right part of a long line. */
  column?: number;
}

export function hitAt(outline: Outline, line: number, column?: number): Hit {
  const { path, lines } = outline.file;
  const offset = Math.max(1, line - SLICE_MARGIN);
  return {
    path,
    line,
    context: contextOf(lines.slice(line), column),
    enclosing: outline.enclosing(line, column)?.handle,
    readSlice: { path, offset, limit: Math.min(lines.count, line + SLICE_MARGIN) - offset + 1 },
    readEnclosing: { path, line },
  };
}

function contextOf(line: string, column = 1): string {
  const isVisible = column - line.search(/\S|$/) < LONGEST_CONTEXT * 0.75;
  if (isVisible) return clip(line.trim(), LONGEST_CONTEXT);
  // The cut may fall inside a surrogate pair.
  const fromNearColumn = line.slice(column - LONGEST_CONTEXT / 4).replace(/^[\udc00-\udfff]/, "");
  return clip(`…${fromNearColumn.trim()}`, LONGEST_CONTEXT);
}

/** Skips bundles: their handles are meaningless, and parsing one takes seconds and hundreds of megabytes. */
async function outlineForHits(call: Call, file: SourceFile): Promise<Outline> {
  const { languages } = call.engine;
  const made = languages.roles.generatedKind(file);
  const isBundle = made === "minified" || (made === "generated" && file.text.length > LONGEST_PARSED_GENERATED);
  return isBundle ? new Outline(file, languages.of(file)?.name ?? "text", [], []) : syntaxOutline(call, file);
}

/** Turns sites into hits, keeping their extra fields. A file that cannot be read becomes a gap. */
export async function hitsAt<S extends Site>(call: Call, sites: readonly S[]) {
  const gaps: string[] = [];
  const outlines = new Map<string, Outline>();
  await Promise.all(
    [...new Set(sites.map(({ path }) => path))].map(async (path) => {
      const file = call.snapshot.tryRead(path);
      if (file.ok) outlines.set(path, await outlineForHits(call, file.value));
      else gaps.push(file.reason);
    }),
  );
  for (const { file, facts, gaps: why } of outlines.values()) {
    // The hits have no handles because of a time limit, so tell the caller, who can raise it.
    if (!facts && (call.signal.aborted || call.engine.syntax.hasOverrun(file))) gaps.push(...why);
  }
  const hits = sites.flatMap(({ path, line, column, ...rest }) => {
    const outline = outlines.get(path);
    return outline ? [{ ...hitAt(outline, line, column), ...rest }] : [];
  });
  return { hits, gaps };
}

/** Renders hits grouped by file and enclosing entry. `describe` gives the text after a hit's line number. */
export function renderHits<H extends Pick<Hit, "path" | "line" | "context" | "enclosing">>(
  hits: readonly H[],
  describe = (hit: H) => hit.context,
  around?: (hit: H) => { before: string[]; after: string[] },
): string[] {
  return [...groupBy(hits, ({ path }) => path)].flatMap(([path, inFile]) => [
    path,
    ...inFile.flatMap((hit, index) => {
      const { before = [], after = [] } = around?.(hit) ?? {};
      const lines = [...before, `${hit.line}: ${describe(hit)}`, ...after];
      if (!hit.enclosing) return lines.map((line) => ` ${line}`);
      const heading = hit.enclosing === inFile[index - 1]?.enclosing ? [] : [` ${hit.enclosing}`];
      return [...heading, ...lines.map((line) => `  ${line}`)];
    }),
  ]);
}
