// A mask replaces valid code that a grammar cannot parse yet with text of the same length that it can.
import type { Mask } from "../languages/language.js";
import type { Span } from "../model/lines.js";

const spaces = (text: string) => text.replace(/[^\n]/g, " ");

export function applyMask(text: string, { pattern, with: start = "", fill }: Mask): string {
  const hasGroup = pattern.includes("(?<masked>");
  let masked = "";
  for (const match of text.matchAll(new RegExp(pattern, "gmd"))) {
    const [from, to] = (hasGroup ? match.indices?.groups?.masked : match.indices?.[0]) ?? [];
    if (from === undefined || to === undefined) continue;
    const rest = text.slice(from + start.length, to);
    masked += text.slice(masked.length, from) + start.slice(0, to - from);
    masked += fill ? fill.repeat(rest.length) : spaces(rest);
  }
  return masked + text.slice(masked.length);
}

/** A span to blank out, or with `missing`, white space to replace with that token. */
export interface Patch extends Span {
  missing?: string;
}

export function applyPatches(text: string, patches: readonly Patch[]): string {
  let patched = "";
  for (const { start, end, missing } of patches.toSorted((a, b) => a.start - b.start)) {
    if (start >= patched.length)
      patched += text.slice(patched.length, start) + (missing ?? spaces(text.slice(start, end)));
  }
  return patched + text.slice(patched.length);
}
