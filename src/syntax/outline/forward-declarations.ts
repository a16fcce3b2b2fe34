import { covers } from "../../model/lines.js";
import type { Draft } from "./draft.js";

/** Leaves out each forward declaration whose definition is in the file too, so that the name has one entry. */
export function withoutDefinedForwards(drafts: readonly Draft[]): Draft[] {
  if (!drafts.some(({ forward }) => forward)) return [...drafts];
  const types = drafts.filter(({ role, kind }) => role === "type" && kind !== "namespace");
  const keyOf = (draft: Draft) => {
    const owner = draft.owner?.split(/\W+/).at(-1) ?? types.findLast((type) => covers(type, draft))?.name;
    return `${owner} ${draft.name}`;
  };
  const defined = new Set(drafts.filter(({ fnTag, forward }) => fnTag && !forward).map(keyOf));
  return drafts.filter((draft) => !draft.forward || !defined.has(keyOf(draft)));
}
