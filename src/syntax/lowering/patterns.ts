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
  /** The offset to record for the move, if it is not the target's. */
  at?: number;
  /** The expression that gives the value. */
  value?: Span;
  /** The value is only a part of that expression, or is combined with the target's old value. */
  isPartial?: boolean;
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
  for (const { place, kind, at, value, isPartial } of sources) {
    lowering.move(kind, place, target, tag ?? from, at ?? span.start, (value ?? span).end);
    if (value && !isPartial && target !== undefined) lowering.writes.push({ tag: tag ?? from, target, value });
  }
}

function fieldsOf(sources: readonly Source[], key: string, tag: Tag, lowering: Lowering): Source[] {
  return sources.flatMap(({ place, kind, value }) => {
    if (place === undefined) return [];
    const field = memberOf(place, key, tag.start, lowering);
    if (kind !== "type") lowering.addUse("read", field, tag, tag);
    return [{ place: field, kind: kind === "type" ? kind : "destructure", at: tag.start, value, isPartial: true }];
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
    const first = tag.has("hole") ? undefined : lowering.scopes.declared.get(tag.part("item")?.start ?? -1);
    if (first !== undefined) itemAt(lowering.builder.facts.places, first).isFirstElement = true;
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

function sourceAt(tag: Tag, values: readonly (PlaceId | undefined)[], index: number): Source {
  const written = tag.parts("value");
  const isPartial = tag.has("updates") || written.length < tag.parts("target").length;
  return { place: values[index], kind: "assign", value: written[index] ?? written[0], isPartial };
}

function bindDeclaration(tag: Tag, given: readonly Source[], lowering: Lowering): void {
  const { builder, scopes } = lowering;
  const values = valuesFor(tag, lowering);
  const type: Source = { place: lowering.type(tag, tag.part("type")), kind: "type" };
  const collection: Source = {
    place: lowering.value(tag, tag.part("elements")),
    kind: "assign",
    value: tag.part("elements"),
    isPartial: true,
  };
  const elements = fieldsOf([collection], ELEMENT, tag, lowering);
  // A map holds its values as its elements, and a loop gets each in a pair with its key.
  const first = tagAt(tag, tag.part("target"));
  if (first?.kind === "list" && collection.place !== undefined) elements.push(collection);
  tag.parts("target").forEach((target, index) => {
    // The default of a shorthand such as `{ size = 1 }` stands in for the property, not for the object.
    const isShorthand = tagAt(tag, target)?.kind === "property";
    const own: Source[] = isShorthand ? [] : [sourceAt(tag, values, index), ...elements, type];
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
    const place = itemAt(builder.facts.places, declared);
    if (block) place.closedAt = block.end;
    else place.outlivesFunction = true;
    if (tag.has("reference")) place.reference = tag.has("constant") ? "constant" : "mutable";
  }
}

export const lowerDeclaration: Lower = (tag, lowering) => {
  bindDeclaration(tag, [], lowering);
  return lowering.scopes.declared.get(tag.part("target")?.start ?? tag.start);
};

export const lowerAssignment: Lower = (tag, lowering) => {
  const values = valuesFor(tag, lowering);
  tag.parts("target").forEach((target, index) => {
    bindTarget(tag, target, [sourceAt(tag, values, index)], lowering);
  });
  return values[0];
};
