// Facts from declared types that only name resolution needs. They are added after the outline has been made.
import { primitiveNamed } from "../../languages/primitive-types.js";
import { groupBy, itemAt } from "../../model/collections.js";
import type { Span } from "../../model/lines.js";
import type { Extraction } from "../extract.js";
import type { PlaceId, Use } from "../flow-facts.js";
import type { Lowering } from "../lowering/lowering.js";
import { tagAt } from "../tag-tree.js";
import type { Tag } from "../tags.js";

/** A type's `extends` or `implements` clause. */
export interface Derivation {
  /** Absent where the type has no name, as in `impl Trait for [u8]`. */
  type?: PlaceId;
  base: PlaceId;
  /** Where the base is named. */
  clause: Span;
  /** The declaration, with the members that it gives the type. */
  block: Span;
}

export function addTypeFacts({ tags, lowering }: Extraction): Derivation[] {
  const casts = tags.filter((tag) => tag.kind === "pass" && tag.part("type"));
  const usesByStart = groupBy(casts.length > 0 ? lowering.builder.facts.uses : [], ({ start }) => start);
  for (const cast of casts) applyCast(cast, usesByStart, lowering);
  for (const tag of tags) addUntaggedType(tag, lowering);
  const types = tags.filter(({ kind }) => kind === "class" || kind === "object");
  return types.flatMap((tag) => derivationsOf(tag, lowering));
}

function derivationsOf(tag: Tag, lowering: Lowering): Derivation[] {
  return [...tag.parts("base"), ...tag.parts("implements")].flatMap((clause) => {
    const [type, base] = [lowering.place(tag), lowering.place(tagAt(tag, clause))];
    lowering.move("inherit", base, type, tag);
    return base === undefined ? [] : [{ type, base, clause, block: tag }];
  });
}

/** Built-in types such as `string` are keywords in most grammars, and so have no tag. A type may also be quoted. */
function typeAt(tag: Tag, lowering: Lowering): PlaceId | undefined {
  const part = tag.part("type");
  if (!part) return undefined;
  const spelled = lowering.builder.textOf(part);
  const quoted = /^["'](\p{Lu}\w*)["']$/u.exec(spelled)?.[1];
  if (quoted) return lowering.scopes.lookUp(quoted, lowering.scopes.of(tag), part.start, "type");
  return primitiveNamed(spelled) ? lowering.builder.global(spelled, part.start) : lowering.place(tagAt(tag, part));
}

function addUntaggedType(tag: Tag, lowering: Lowering): void {
  const part = tag.kind === "declare" || tag.kind === "function" ? tag.part("type") : undefined;
  if (!part || tagAt(tag, part)) return;
  const { builder, scopes } = lowering;
  const fn = scopes.opened.get(tag)?.fn;
  const type = typeAt(tag, lowering);
  if (type === undefined) return;
  const typed =
    fn === undefined
      ? tag.parts("target").map(({ start }) => scopes.declared.get(start))
      : [builder.result(itemAt(builder.facts.functions, fn).results, 0, fn, tag.start)];
  for (const place of typed) lowering.move("type", type, place, tag);
}

/** Gives the cast's type to the members read from it, and to a variable that it initialises. */
function applyCast(cast: Tag, usesByStart: ReadonlyMap<number, Use[]>, lowering: Lowering): void {
  const { builder, scopes } = lowering;
  const value = lowering.place(cast);
  // Even an unknown type, such as `any`, means that the value may be something else.
  const type = typeAt(cast, lowering) ?? builder.temporary(lowering.fnOf(cast), cast.start);
  let whole = cast;
  while (whole.parent?.kind === "pass" && whole.parent.parts("value").length === 1) whole = whole.parent;
  const { parent } = whole;
  if (parent?.kind === "declare" && parent.part("value")?.start === whole.start && !parent.part("type")) {
    lowering.move("type", type, scopes.declared.get(parent.part("target")?.start ?? -1), cast);
  }
  const typed = builder.temporary(lowering.fnOf(cast), cast.start);
  lowering.move("type", type, typed, cast);
  lowering.move("pass", value, typed, cast);
  const rebased = (id: PlaceId): PlaceId | undefined => {
    if (id === value) return typed;
    const { base, name, at } = itemAt(builder.facts.places, id);
    const onto = base === undefined ? undefined : rebased(base);
    return onto === undefined ? undefined : builder.field(onto, name, at);
  };
  for (const use of usesByStart.get(whole.start) ?? []) {
    const place = use.end > whole.end ? rebased(use.place) : undefined;
    if (place === undefined) continue;
    const call = parent && [parent, parent.parent].flatMap((tag) => (tag && lowering.calls.get(tag)) ?? []).at(0);
    if (call?.callee === use.place) call.callee = place;
    use.place = place;
    const operand = cast.part("value");
    if (operand && value !== undefined) lowering.addUse("read", value, cast, operand);
  }
}
