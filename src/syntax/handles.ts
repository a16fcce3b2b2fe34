import { createHash } from "node:crypto";
import { groupBy } from "../model/collections.js";
import type { Unit } from "./facts.js";

const TWIN_SUFFIX = /~([0-9a-f]{4})(?:-\d+)?$/;
/** Limits the text that is hashed, or nested units with the same path would take quadratic time. */
const HASHED_CHARACTERS = 8_000;
/** Deeper than this, the outer steps of a path add length but no meaning. */
export const LONGEST_PATH = 8;

/** Tells apart units with the same path. It ignores white space, so that reformatting keeps a handle. */
export function twinHash(text: string, { start, end }: Unit): string {
  const own = text.slice(start, Math.min(end, start + HASHED_CHARACTERS));
  return createHash("sha1").update(own.replace(/\s+/g, "")).digest("hex").slice(0, 4);
}

export function splitHandle(handle: string): { path: string; hash?: string } {
  const suffix = TWIN_SUFFIX.exec(handle);
  return suffix ? { path: handle.slice(0, suffix.index), hash: suffix[1] } : { path: handle };
}

/** Gives units with the same path a hash of their text, and an ordinal where that is equal too. */
export function separateTwins(units: readonly Unit[], text: string): void {
  for (const twins of groupBy(units, ({ handle }) => handle).values()) {
    if (twins.length === 1) continue;
    for (const [hash, alike] of groupBy(twins, (unit) => twinHash(text, unit))) {
      alike.forEach((unit, index) => {
        unit.handle += index === 0 ? `~${hash}` : `~${hash}-${index + 1}`;
      });
    }
  }
}
