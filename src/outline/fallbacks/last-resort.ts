// Falls back on ast-grep's outline where both tree-sitter and the language server fail.
import { type Call, surroundingsOf } from "../../engine/call.js";
import type { ServerSymbol } from "../../lsp/types.js";
import { messageOf, SightlineError } from "../../model/errors.js";
import type { Lines } from "../../model/lines.js";
import { timeoutSignal } from "../../model/timeout.js";
import { Dialects } from "../../search/ast-grep/dialects.js";
import { type OutlineItem, outlineText } from "../../search/ast-grep/outline.js";
import type { SourceFile } from "../../workspace/source-file.js";
import type { Outline, OutlineUnit } from "../outline.js";
import { looksComplete, type Parts } from "./fallback.js";
import { withServerUnits } from "./server-units.js";

/** Short, since tree-sitter may already have timed out on this file. */
const LONGEST_WAIT_MS = 5_000;

/** Runs ast-grep only if the outline is still empty. */
export async function withLastResort(call: Call, own: Outline, parts: Parts): Promise<Parts> {
  const { file } = own;
  if (parts.units.length > 0 || looksComplete(own) || !/\S/.test(file.text)) return parts;
  const dialects = new Dialects(call.engine.languages);
  const language = dialects.ofFile(file.path);
  if (!language) return parts;
  const signal = AbortSignal.any([call.signal, timeoutSignal(LONGEST_WAIT_MS)]);
  try {
    const parser = dialects.parserOf(language);
    const items = await outlineText(
      { ...surroundingsOf(call), signal },
      parser,
      file.text,
      dialects.entryRuleOf(language),
    );
    const units = unitsOf(file, items);
    // Keep the gaps: ast-grep finds declarations, but no callbacks.
    return units.length > 0 ? { language, units, gaps: parts.gaps } : parts;
  } catch (error) {
    if (!(error instanceof SightlineError) && error !== signal.reason) throw error;
    const isSlow = signal.aborted && !call.signal.aborted;
    const reason = isSlow ? `ast-grep gave no outline in ${LONGEST_WAIT_MS} ms either` : messageOf(error);
    // A file that parses and declares nothing is complete, so add no gap.
    return parts.gaps.length > 0 ? { ...parts, gaps: [...parts.gaps, reason] } : parts;
  }
}

/** Reuses the conversion for a server's symbols, which have the same shape. */
function unitsOf(file: SourceFile, items: readonly OutlineItem[]): OutlineUnit[] {
  const symbols = items.flatMap((item) => [item, ...item.members]).map((item) => symbolOf(item, file.lines));
  const whole = [{ start: 0, end: file.text.length }];
  return withServerUnits(file, [], whole, { id: "ast-grep", symbolsEnd: "with-line", symbols }).map((unit) => ({
    ...unit,
    provenance: { range: "ast-grep", name: ["ast-grep"] },
  }));
}

function symbolOf({ name, kind, startLine, endLine }: OutlineItem, lines: Lines): ServerSymbol {
  const start = { line: startLine, column: lines.slice(startLine).search(/\S|$/) + 1 };
  const range = { start, end: { line: endLine, column: 1 } };
  return { name, kind, range, selection: range };
}
