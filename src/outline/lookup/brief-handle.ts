// The handle of a test is mostly titles, which crowd out what a listing is about.
import type { Outline } from "../outline.js";
import { matchesOf } from "./in-file.js";

const BRIEF_HANDLE = 40;
const BRIEF_TITLE = 20;
/** A call that is known by a string, as `it("closes the file")` is. */
const LABELLED = /(?<callee>[^\s/()"]+)\("(?<label>.*?)"\)/g;

/** The handle from its last title on, with as few of that title's words as lead to the same unit and to no other. */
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
  const leadsBack = (brief: string) => {
    const [only, ...others] = matchesOf(outline, rivals, brief);
    return only?.handle === handle && others.length === 0;
  };
  return [...cuts, title].map((label) => `${callee}("${label}")${inside}`).find(leadsBack) ?? handle;
}
