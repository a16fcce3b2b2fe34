// When a language server stands in for the grammar.
import type { Call } from "../../engine/call.js";
import type { ServerSession } from "../../lsp/session.js";
import type { Span } from "../../model/lines.js";
import { mapped, type Outcome, type Semantic } from "../../model/result.js";
import type { Outline } from "../outline.js";
import { withServerUnits } from "./server-units.js";

export interface FallbackOptions {
  semantic?: Semantic;
  /** Whether syntax alone has what the caller needs. If not, a cold server is waited for. */
  suffices?: (outline: Outline) => boolean;
}

export type Parts = Pick<Outline, "language" | "units" | "gaps">;

/** Where syntax may have missed entries. */
function lostSpans({ file, units, facts }: Outline): readonly Span[] {
  if (units.length > 0) return facts?.errors ?? [];
  return /\S/.test(file.text) ? [{ start: 0, end: file.text.length }] : [];
}

/** An error within a line swallows no entry, and a file of imports alone has none. */
export function looksWhole({ file: { lines }, units, facts }: Outline): boolean {
  if (!facts || (units.length === 0 && facts.flow.imports.length === 0)) return false;
  return facts.errors.every(({ start, end }) => lines.lineAt(start) === lines.lineAt(end));
}

/** The outline's parts, with a server's symbols where syntax lost something. */
export async function withFallback(call: Call, outline: Outline, options: FallbackOptions): Promise<Parts> {
  const { engine, snapshot, signal } = call;
  const { semantic, suffices = looksWhole } = options;
  if (semantic === "off" || !engine.servers.takes(outline.file.path) || lostSpans(outline).length === 0) return outline;
  // What is too much for the grammar keeps a server busy for far longer, and from every other question.
  if (semantic !== "wait" && engine.syntax.hasOverrun(outline.file)) return outline;
  const waits = semantic === "wait" || !suffices(outline);
  const session = await engine.servers.session(outline.file, {
    semantic: waits ? "wait" : "if-ready",
    snapshot,
    signal,
  });
  const parts = session.ok ? await withServerSymbols(call, session.value, outline) : session;
  if (parts.ok) return parts.value;
  // A file that parses and declares nothing lacks nothing.
  return waits && outline.gaps.length > 0 ? { ...outline, gaps: [...outline.gaps, parts.reason] } : outline;
}

async function withServerSymbols({ engine }: Call, session: ServerSession, outline: Outline): Promise<Outcome<Parts>> {
  const { file, facts } = outline;
  // Where a grammar failed, a server's symbols do not make up for the captures and risks that it would have found.
  const hasGrammar = engine.languages.of(file) !== undefined;
  return mapped(await session.documentSymbols(file), (symbols) => ({
    language: facts ? outline.language : (session.languageOf(file.absolute) ?? outline.language),
    units: withServerUnits(file, outline.units, lostSpans(outline), { ...session.server, symbols }),
    gaps: hasGrammar || symbols.length === 0 ? outline.gaps : [],
  }));
}
