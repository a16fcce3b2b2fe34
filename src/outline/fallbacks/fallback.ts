// Falls back on a language server's symbols where tree-sitter fails.
import type { Call } from "../../engine/call.js";
import type { ServerSession } from "../../lsp/session.js";
import type { Span } from "../../model/lines.js";
import { mapped, type Outcome, type Semantic } from "../../model/result.js";
import type { Outline } from "../outline.js";
import { withServerUnits } from "./server-units.js";

export interface FallbackOptions {
  semantic?: Semantic;
  /** Whether the syntax outline has what the caller needs. If not, the call waits for a server to start. */
  suffices?: (outline: Outline) => boolean;
}

export type Parts = Pick<Outline, "language" | "units" | "gaps">;

/** Where syntax may have missed entries. */
function lostSpans({ file, units, facts }: Outline): readonly Span[] {
  if (units.length > 0) return facts?.errors ?? [];
  return /\S/.test(file.text) ? [{ start: 0, end: file.text.length }] : [];
}

/** Whether the outline is probably complete. A one-line error hides no entry, and a file of only imports has none. */
export function looksComplete({ file: { lines }, units, facts }: Outline): boolean {
  if (!facts || (units.length === 0 && facts.flow.imports.length === 0)) return false;
  return facts.errors.every(({ start, end }) => lines.lineAt(start) === lines.lineAt(end));
}

/** The outline, with a server's symbols added where parsing failed. */
export async function withFallback(call: Call, outline: Outline, options: FallbackOptions): Promise<Parts> {
  const { engine, snapshot, signal } = call;
  const { semantic, suffices = looksComplete } = options;
  if (semantic === "off" || !engine.servers.takes(outline.file.path) || lostSpans(outline).length === 0) return outline;
  // A file that tree-sitter timed out on would block a server for far longer.
  if (semantic !== "wait" && engine.syntax.hasOverrun(outline.file)) return outline;
  const waits = semantic === "wait" || !suffices(outline);
  const session = await engine.servers.session(outline.file, {
    semantic: waits ? "wait" : "if-ready",
    snapshot,
    signal,
  });
  const parts = session.ok ? await withServerSymbols(call, session.value, outline) : session;
  if (parts.ok) return parts.value;
  // A file that parses and declares nothing is complete, so add no gap.
  return waits && outline.gaps.length > 0 ? { ...outline, gaps: [...outline.gaps, parts.reason] } : outline;
}

async function withServerSymbols({ engine }: Call, session: ServerSession, outline: Outline): Promise<Outcome<Parts>> {
  const { file, facts } = outline;
  // If a grammar exists but failed, keep the gaps: a server's symbols have no captures or risks.
  const hasGrammar = engine.languages.of(file) !== undefined;
  return mapped(await session.documentSymbols(file), (symbols) => ({
    language: facts ? outline.language : (session.languageOf(file.absolute) ?? outline.language),
    units: withServerUnits(file, outline.units, lostSpans(outline), { ...session.server, symbols }),
    gaps: hasGrammar || symbols.length === 0 ? outline.gaps : [],
  }));
}
