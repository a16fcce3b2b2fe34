// How many tokens a text costs a model, without a tokenizer's tables. It is tuned to err on the high side.

/** A word or a part of a camel-case name, up to three digits, a run of punctuation, or of white space. */
const PIECE =
  /[^\r\n\p{L}\p{N}]?\p{Lu}*\p{Ll}+|[^\r\n\p{L}\p{N}]?\p{L}+|\d{1,3}| ?[^\s\p{L}\d]+\n*|\s*\n|\s+(?!\S)|\s+/gu;
const LETTERS_A_TOKEN = 9;
const CAPITALS_A_TOKEN = 3.5;
const SIGNS_A_TOKEN = 2.6;

export function estimateTokens(text: string): number {
  let tokens = 0;
  for (const piece of text.match(PIECE) ?? []) {
    const core = piece.trim();
    if (/[^\0-\x7f]/.test(core)) tokens += Buffer.byteLength(core) / 2.5;
    else if (/[a-z]/.test(core))
      tokens += Math.max(1, core.length / LETTERS_A_TOKEN) + (/^[^\w.(]/.test(core) ? 0.6 : 0.08);
    else if (/[A-Z]/.test(core)) tokens += Math.max(1, core.length / CAPITALS_A_TOKEN);
    else tokens += /^\d*$/.test(core) ? 1 : Math.max(1, core.length / SIGNS_A_TOKEN);
  }
  return Math.ceil(tokens);
}
