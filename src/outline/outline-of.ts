import type { Call } from "../engine/call.js";
import { timelyFacts } from "../engine/timely-facts.js";
import type { FileFacts } from "../syntax/facts.js";
import type { SourceFile } from "../workspace/source-file.js";
import { type FallbackOptions, withFallback } from "./fallbacks/fallback.js";
import { withLastResort } from "./fallbacks/last-resort.js";
import { Outline } from "./outline.js";

const LISTED_GAPS = 5;

/** The outline from tree-sitter alone, with no language server. */
export async function syntaxOutline(call: Call, file: SourceFile): Promise<Outline> {
  const facts = await timelyFacts(call, file);
  if (!facts.ok) return new Outline(file, call.engine.languages.of(file)?.name ?? "text", [], [facts.reason]);
  return new Outline(file, facts.value.language, facts.value.units, lostRegions(file, facts.value), facts.value);
}

/** The best available outline: from tree-sitter, then a language server, then ast-grep. */
export async function outlineOf(call: Call, file: SourceFile, options: FallbackOptions = {}): Promise<Outline> {
  const own = await syntaxOutline(call, file);
  const { language, units, gaps } = await withLastResort(call, own, await withFallback(call, own, options));
  return new Outline(file, language, units, gaps, own.facts);
}

function lostRegions({ path, lines }: SourceFile, { errors }: FileFacts): string[] {
  const ranges = errors.map(({ start, end }) => {
    const [first, last] = [lines.lineAt(start), lines.lineAt(Math.max(start, end - 1))];
    return first === last ? `${first}` : `${first}-${last}`;
  });
  const distinct = [...new Set(ranges)];
  if (distinct.length === 0) return [];
  const listed = distinct.slice(0, LISTED_GAPS).join(", ") + (distinct.length > LISTED_GAPS ? ", …" : "");
  return [`${path} does not parse at ${listed}; entries there may be missing or cut short`];
}
