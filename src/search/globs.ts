import { SightlineError } from "../model/errors.js";

/** Tests paths against globs in the manner of .gitignore: `!` leaves out, and the last glob that matches decides. */
export async function globTest(globs: readonly string[] = []): Promise<(path: string) => boolean> {
  if (globs.length === 0) return () => true;
  const { default: picomatch } = await import("picomatch");
  const rules = globs.map((given) => {
    const glob = given.replace(/^!/, "").replace(/\/$/, "");
    const anchored = glob.includes("/") ? glob.replace(/^\.?\//, "") : `**/${glob}`;
    if (!glob || !anchored) throw new SightlineError("bad-argument", `The glob "${given}" is empty`, "Remove it.");
    return { keeps: !given.startsWith("!"), matches: picomatch([anchored, `${anchored}/**`], { dot: true }) };
  });
  const keepsTheRest = rules.every(({ keeps }) => !keeps);
  return (path) => rules.findLast(({ matches }) => matches(path))?.keeps ?? keepsTheRest;
}
