import { createRequire } from "node:module";
import { SightlineError } from "../model/errors.js";

/** Tests paths against globs in the manner of .gitignore: `!` leaves out, and the last glob that matches decides. */
export function globTest(globs: readonly string[] = []): (path: string) => boolean {
  const decide = globVerdict(globs);
  const keepsTheRest = globs.every((glob) => glob.startsWith("!"));
  return (path) => decide(path) ?? keepsTheRest;
}

/** What the last glob that matches says of a path: false for one with `!`. Undefined if none matches. */
export function globVerdict(globs: readonly string[], { nocase = false } = {}): (path: string) => boolean | undefined {
  const rules = globs.map((given) => {
    const glob = given.normalize().replace(/^!/, "").replace(/\/$/, "");
    const anchored = glob.includes("/") ? glob.replace(/^\.?\//, "") : `**/${glob}`;
    if (!glob || !anchored) throw new SightlineError("bad-argument", `The glob "${given}" is empty`, "Remove it.");
    // Loaded here, since most calls have no globs.
    const picomatch: typeof import("picomatch") = createRequire(import.meta.url)("picomatch");
    return { keeps: !given.startsWith("!"), matches: picomatch([anchored, `${anchored}/**`], { dot: true, nocase }) };
  });
  // macOS may store an accent apart from its letter, where a keyboard gives one character.
  return (path) => rules.findLast(({ matches }) => matches(path.normalize()))?.keeps;
}
