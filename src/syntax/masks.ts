// Grammars lag their languages. A mask respells valid code that a grammar does not know, and keeps every offset.
import type { Mask } from "../languages/language.js";

export function applyMask(text: string, { pattern, with: start = "", fill }: Mask): string {
  const hasGroup = pattern.includes("(?<masked>");
  let masked = "";
  for (const match of text.matchAll(new RegExp(pattern, "gmd"))) {
    const [from, to] = (hasGroup ? match.indices?.groups?.masked : match.indices?.[0]) ?? [];
    if (from === undefined || to === undefined) continue;
    const rest = text.slice(from + start.length, to);
    masked += text.slice(masked.length, from) + start.slice(0, to - from);
    masked += fill ? fill.repeat(rest.length) : rest.replace(/[^\n]/g, " ");
  }
  return masked + text.slice(masked.length);
}
