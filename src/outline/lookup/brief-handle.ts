// Shortens handles for listings. Those of tests are long, because they contain the tests' titles.
import type { Outline } from "../outline.js";
import { matchesOf } from "./in-file.js";

const BRIEF_HANDLE = 40;
const BRIEF_TITLE = 20;
/** A call labelled by a string argument, such as `it("closes the file")`. */
const LABELLED = /(?<callee>[^\s/()"]+)\("(?<label>.*?)"\)/g;

/** The shortest tail of the handle, starting at its last title and cut at a word, that still identifies the unit. */
export function briefHandle(outline: Outline, handle: string): string {
  if (handle.length <= BRIEF_HANDLE) return handle;
  const titled = [...handle.matchAll(LABELLED)].findLast(({ groups }) => groups?.label?.includes(" "));
  if (!titled) return handle;
  const { callee, label: title = "" } = titled.groups ?? {};
  const inside = handle.slice(titled.index + titled[0].length);
  const cuts = [...title.matchAll(/ /g)].flatMap(({ index }) =>
    index >= BRIEF_TITLE ? [`${title.slice(0, index)}…`] : [],
  );
  const rivals = outline.units.filter((unit) => unit.handle.includes(title.slice(0, BRIEF_TITLE)));
  const isUnique = (brief: string) => {
    const [only, ...others] = matchesOf(outline, rivals, brief);
    return only?.handle === handle && others.length === 0;
  };
  return [...cuts, title].map((label) => `${callee}("${label}")${inside}`).find(isUnique) ?? handle;
}
