// Estimates token counts without a tokenizer's vocabulary. Tuned to overestimate.

/** A word or a part of a camel-case name, up to three digits, a run of punctuation, or of white space. */
const PIECE =
  /[^\r\n\p{L}\p{N}]?\p{Lu}*\p{Ll}+|[^\r\n\p{L}\p{N}]?\p{L}+|\d{1,3}| ?[^\s\p{L}\d]+\n*|\s*\n|\s+(?!\S)|\s+/gu;
const LETTERS_PER_TOKEN = 9;
const CAPITALS_PER_TOKEN = 3.5;
const SYMBOLS_PER_TOKEN = 2.6;

export function estimateTokens(text: string): number {
  let tokens = 0;
  for (const piece of text.match(PIECE) ?? []) {
    const core = piece.trim();
    if (/[^\0-\x7f]/.test(core)) tokens += Buffer.byteLength(core) / 2.5;
    else if (/[a-z]/.test(core))
      tokens += Math.max(1, core.length / LETTERS_PER_TOKEN) + (/^[^\w.(]/.test(core) ? 0.6 : 0.08);
    else if (/[A-Z]/.test(core)) tokens += Math.max(1, core.length / CAPITALS_PER_TOKEN);
    else tokens += /^\d*$/.test(core) ? 1 : Math.max(1, core.length / SYMBOLS_PER_TOKEN);
  }
  return Math.ceil(tokens);
}
