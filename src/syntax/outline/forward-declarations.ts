import { groupBy } from "../../model/collections.js";
import { covers } from "../../model/lines.js";
import type { Draft } from "./draft.js";

/** Leaves out forward declarations whose definitions are in the file too, so that each function has one entry. */
export function withoutDefinedForwards(drafts: readonly Draft[]): Draft[] {
  if (!drafts.some(({ forward }) => forward)) return [...drafts];
  const types = drafts.filter(({ role, kind }) => role === "type" && kind !== "namespace");
  const typeAround = (draft: Draft) => types.findLast((type) => covers(type, draft))?.name;
  const keyOf = (draft: Draft) => `${draft.owner?.split(/\W+/).at(-1) ?? typeAround(draft)} ${draft.name}`;
  // A method that is defined inside its class is an overload of any that the class only declares.
  const related = drafts.filter((draft) => draft.forward || (draft.fnTag && typeAround(draft) === undefined));
  const defined = new Set(
    [...groupBy(related, keyOf).values()].flatMap((namesakes) => {
      const forwards = namesakes.filter(({ forward }) => forward);
      return forwards.length * 2 <= namesakes.length ? forwards : [];
    }),
  );
  return drafts.filter((draft) => !defined.has(draft));
}
