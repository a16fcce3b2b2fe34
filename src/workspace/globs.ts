import { createRequire } from "node:module";
import { SightlineError } from "../model/errors.js";

/** Tests paths against .gitignore-style globs: `!` excludes, and the last glob that matches decides. */
export function globTest(globs: readonly string[] = []): (path: string) => boolean {
  const decide = lastMatchingGlob(globs);
  const includesByDefault = globs.every((glob) => glob.startsWith("!"));
  return (path) => decide(path) ?? includesByDefault;
}

/** Tests paths by the last glob that matches: true, false if it starts with `!`, or undefined if none matches. */
export function lastMatchingGlob(
  globs: readonly string[],
  { nocase = false } = {},
): (path: string) => boolean | undefined {
  const rules = globs.map((given) => {
    const glob = given.normalize().replace(/^!/, "").replace(/\/$/, "");
    const anchored = glob.includes("/") ? glob.replace(/^\.?\//, "") : `**/${glob}`;
    if (!glob || !anchored) throw new SightlineError("bad-argument", `The glob "${given}" is empty`, "Remove it.");
    // Loaded here, since most calls have no globs.
    const picomatch: typeof import("picomatch") = createRequire(import.meta.url)("picomatch");
    return { keeps: !given.startsWith("!"), matches: picomatch([anchored, `${anchored}/**`], { dot: true, nocase }) };
  });
  // macOS may store names with decomposed accents, while typed globs have composed ones.
  return (path) => rules.findLast(({ matches }) => matches(path.normalize()))?.keeps;
}
