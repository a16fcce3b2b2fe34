// Declarations, assignments and the patterns on their left.
import { itemAt } from "../../model/collections.js";
import type { Span } from "../../model/lines.js";
import { ELEMENT, type MoveKind, type PlaceId } from "../flow-facts.js";
import { bareTagAt, namesBoundBy, tagAt } from "../tag-tree.js";
import type { Tag } from "../tags.js";
import { keyOf, memberOf } from "./expressions.js";
import type { Lower, Lowering } from "./lowering.js";

interface Source {
  place: PlaceId | undefined;
  kind: MoveKind;
  /** Where the move is said to happen, if not at the target. */
  at?: number;
}

/** Moves each source into a name, a member or a pattern. */
export function bindTarget(from: Tag, span: Span, sources: readonly Source[], lowering: Lowering): void {
  const tag = tagAt(from, span);
  const bindParts = tag && PATTERNS[tag.kind];
  if (tag && bindParts) {
    lowering.settle(tag);
    bindParts(tag, sources, lowering);
    lowering.finish(tag);
    return;
  }
  const declared = tag?.kind === "member" ? undefined : lowering.scopes.declared.get(span.start);
  const target = declared ?? lowering.use(tag, "write");
  if (declared !== undefined) {
    lowering.name(from, span);
    // Where assignment declares, only the first assignment is the declaration.
    if (itemAt(lowering.builder.facts.places, declared).at !== span.start)
      lowering.addUse("write", declared, from, span);
  }
  for (const { place, kind, at } of sources) lowering.move(kind, place, target, tag ?? from, at ?? span.start);
}

function fieldsOf(sources: readonly Source[], key: string, tag: Tag, lowering: Lowering): Source[] {
  return sources.flatMap(({ place, kind }) => {
    if (place === undefined) return [];
    const field = memberOf(place, key, tag.start, lowering);
    if (kind !== "type") lowering.addUse("read", field, tag, tag);
    return [{ place: field, kind: kind === "type" ? kind : "destructure", at: tag.start }];
  });
}

type BindParts = (tag: Tag, sources: readonly Source[], lowering: Lowering) => void;

const bindValue: BindParts = (tag, sources, lowering) => {
  for (const value of tag.parts("value")) bindTarget(tag, value, sources, lowering);
};

const PATTERNS: Partial<Record<Tag["kind"], BindParts>> = {
  declare: bindDeclaration,
  pass: bindValue,
  spread: bindValue,
  object(tag, sources, lowering) {
    for (const child of tag.children) bindTarget(tag, child, sources, lowering);
  },
  property(tag, sources, lowering) {
    // The key is a use of a member, even where nothing is known of the object.
    const isKnown = sources.some(({ place, kind }) => place !== undefined && kind !== "type");
    const unknown = (): Source => ({
      place: lowering.builder.temporary(lowering.fnOf(tag), tag.start),
      kind: "assign",
    });
    bindValue(
      tag,
      fieldsOf(isKnown ? sources : [...sources, unknown()], keyOf(tag, lowering), tag, lowering),
      lowering,
    );
  },
  list(tag, sources, lowering) {
    const elements = fieldsOf(sources, ELEMENT, tag, lowering);
    for (const item of tag.parts("item")) {
      bindTarget(tag, item, tagAt(tag, item)?.kind === "spread" ? sources : elements, lowering);
    }
  },
};

/** The value of each target: one each where the counts match, else the results of one call. */
function valuesFor(tag: Tag, lowering: Lowering): (PlaceId | undefined)[] {
  const [targets, values] = [tag.parts("target"), tag.parts("value")];
  const places = values.map((value) => lowering.value(tag, value));
  if (targets.length <= values.length) return places;
  const only = bareTagAt(tag, values[0]);
  const call = only && lowering.calls.get(only);
  return call ? targets.map((_, index) => lowering.builder.result(call.results, index, call.fn, call.start)) : places;
}

function bindDeclaration(tag: Tag, given: readonly Source[], lowering: Lowering): void {
  const { builder, scopes } = lowering;
  const values = valuesFor(tag, lowering);
  const type: Source = { place: lowering.type(tag, tag.part("type")), kind: "type" };
  const collection: Source = { place: lowering.value(tag, tag.part("elements")), kind: "assign" };
  const elements = fieldsOf([collection], ELEMENT, tag, lowering);
  // A map holds its values as its elements, and a loop gets each in a pair with its key.
  const first = tagAt(tag, tag.part("target"));
  if (first?.kind === "list" && collection.place !== undefined) elements.push(collection);
  tag.parts("target").forEach((target, index) => {
    // The default of a shorthand such as `{ size = 1 }` stands in for the property, not for the object.
    const isShorthand = tagAt(tag, target)?.kind === "property";
    const own: Source[] = isShorthand ? [] : [{ place: values[index], kind: "assign" }, ...elements, type];
    bindTarget(tag, target, [...given, ...own], lowering);
    noteLifetime(tag, target, lowering);
    const declared = scopes.declared.get(target.start);
    if (declared === undefined) return;
    if (isShorthand) lowering.move("assign", values[index], declared, tag, target.start);
    const place = itemAt(builder.facts.places, declared);
    const initial = tag.parts("value")[index];
    if (initial) place.initial ??= initial;
    const { self } = scopes.of(tag);
    const member = tag.part("member");
    if ((member || tag.has("member")) && self !== undefined) {
      const field = builder.field(self, member ? builder.textOf(member) : place.name, target.start);
      lowering.move("assign", declared, field, tag, target.start);
    }
  });
}

function noteLifetime(tag: Tag, target: Span, { builder, scopes }: Lowering): void {
  const block = tag.part("closedBy");
  if (!block && !tag.has("outlives")) return;
  for (const declared of namesBoundBy(tag, target).flatMap(({ start }) => scopes.declared.get(start) ?? [])) {
    Object.assign(itemAt(builder.facts.places, declared), block ? { closedAt: block.end } : { outlivesFunction: true });
  }
}

export const lowerDeclaration: Lower = (tag, lowering) => {
  bindDeclaration(tag, [], lowering);
  return lowering.scopes.declared.get(tag.part("target")?.start ?? tag.start);
};

export const lowerAssignment: Lower = (tag, lowering) => {
  const values = valuesFor(tag, lowering);
  tag.parts("target").forEach((target, index) => {
    bindTarget(tag, target, [{ place: values[index], kind: "assign" }], lowering);
  });
  return values[0];
};
