// What the ledger keeps in place of a line: enough to find the line again, and nothing from which to read it.

/** What formatters add, drop or exchange. */
const LAYOUT = /[\s,;()'"`\\]+/g;
const DIGEST_CHARACTERS = 10;
/** Of the rolling hash's 32 bits, few are kept: they only spare most offsets the digest. */
const HINT_SHIFT = 22;

export const withoutLayout = (text: string): string => text.replace(LAYOUT, "");

export type Fingerprint = [length: number, hint: number, digest: string];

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

  /** One for each line that holds more than layout. */
  fingerprints(text: string): Fingerprint[] {
    const lines = text.split("\n").map(withoutLayout).filter(Boolean);
    return lines.map((line) => {
      let sum = 0;
      for (let at = 0; at < line.length; at++) sum = Math.imul(sum + line.charCodeAt(at), this.base);
      return [line.length, sum >>> HINT_SHIFT, this.digest(line)];
    });
  }

  /** A test for whether a fingerprint's line stands at an offset of a text without layout, as in Rabin-Karp search. */
  matcherFor(text: string): (line: Fingerprint, offset: number) => boolean {
    const [sums, powers] = [new Int32Array(text.length + 1), new Int32Array(text.length + 1).fill(1)];
    for (let at = 0; at < text.length; at++) {
      sums[at + 1] = Math.imul((sums[at] ?? 0) + text.charCodeAt(at), this.base);
      powers[at + 1] = Math.imul(powers[at] ?? 0, this.base);
    }
    return (line, offset) => {
      const end = offset + line[0];
      if (end > text.length) return false;
      const sum = (sums[end] ?? 0) - Math.imul(sums[offset] ?? 0, powers[line[0]] ?? 0);
      return sum >>> HINT_SHIFT === line[1] && this.digest(text.slice(offset, end)) === line[2];
    };
  }
}
