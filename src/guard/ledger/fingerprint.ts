// The ledger stores a fingerprint of each line: enough to find the line again, but not to recover its text.

/** Characters that formatters add, remove or swap. */
const LAYOUT = /[\s,;()'"`\\]+/g;
const LAYOUT_IN_LINES = /(?:[^\S\n]|[,;()'"`\\])+/g;
const DIGEST_CHARACTERS = 10;
/** Keeps 14 of the rolling hash's 32 bits: enough to skip the digest at most offsets, while revealing little. */
const HINT_SHIFT = 18;
/** The most cached rolling hashes, at 2 bytes each: 64 MB. */
const MAX_CACHED_HINTS = 2 ** 25;

export const withoutLayout = (text: string): string => text.replace(LAYOUT, "");

export type Fingerprint = [length: number, hint: number, digest: string];

/** Searches one text for fingerprinted lines. */
export interface Finder {
  occursAt(line: Fingerprint, offset: number): boolean;
  /** The offsets at which the line occurs entirely within `from` to `to`. */
  offsetsOf(line: Fingerprint, from: number, to: number): number[];
}

/** Hashes under one secret key. */
export class Hasher {
  private readonly crypto = process.getBuiltinModule("node:crypto");
  private readonly base: number;

  constructor(private readonly key: string) {
    this.base = Buffer.from(this.digest("\0base"), "base64url").readInt32BE() | 1;
  }

  digest(text: string): string {
    return this.crypto.hash("sha256", this.key + text, "base64url").slice(0, DIGEST_CHARACTERS);
  }

  /** One for each line that has more than whitespace and punctuation. */
  fingerprints(text: string): Fingerprint[] {
    const lines = text.replace(LAYOUT_IN_LINES, "").split("\n").filter(Boolean);
    return lines.map((line) => {
      let sum = 0;
      for (let at = 0; at < line.length; at++) sum = Math.imul(sum + line.charCodeAt(at), this.base);
      return [line.length, sum >>> HINT_SHIFT, this.digest(line)];
    });
  }

  /** Rabin-Karp search. `text` must have gone through `withoutLayout`. */
  finderIn(text: string): Finder {
    const [sums, powers] = [new Int32Array(text.length + 1), new Int32Array(text.length + 1).fill(1)];
    for (let at = 0; at < text.length; at++) {
      sums[at + 1] = Math.imul((sums[at] ?? 0) + text.charCodeAt(at), this.base);
      powers[at + 1] = Math.imul(powers[at] ?? 0, this.base);
    }
    const hintAt = (offset: number, length: number) =>
      ((sums[offset + length] ?? 0) - Math.imul(sums[offset] ?? 0, powers[length] ?? 0)) >>> HINT_SHIFT;
    const hintsByLength = new Map<number, Uint16Array>();
    const hintsFor = (length: number) => {
      const hints = hintsByLength.get(length) ?? new Uint16Array(text.length).map((_, at) => hintAt(at, length));
      if (hintsByLength.size * text.length < MAX_CACHED_HINTS) hintsByLength.set(length, hints);
      return hints;
    };
    const occursAt = ([length, hint, digest]: Fingerprint, at: number) =>
      hintAt(at, length) === hint && this.digest(text.slice(at, at + length)) === digest;
    const offsetsOf = (line: Fingerprint, from: number, to: number) => {
      const hints = hintsFor(line[0]).subarray(0, Math.max(0, to - line[0] + 1));
      const offsets: number[] = [];
      for (let at = hints.indexOf(line[1], from); at !== -1; at = hints.indexOf(line[1], at + 1)) {
        if (occursAt(line, at)) offsets.push(at);
      }
      return offsets;
    };
    return { occursAt, offsetsOf };
  }
}
