import { itemAt } from "../../model/collections.js";
import type { Span } from "../../model/lines.js";
import { type Argument, type CallFact, ELEMENT, type PlaceId } from "../flow-facts.js";
import { stringIn, unquoted } from "../literals.js";
import { bareTagAt, isTransparent, sameSpan, tagAt } from "../tag-tree.js";
import type { Tag } from "../tags.js";
import type { Lower, Lowering } from "./lowering.js";

/** The field that a property or member names: a name, a literal index, or else any element. */
export function keyOf(tag: Tag, lowering: Lowering): string {
  const name = tag.part("name");
  const index = tag.part("index");
  if (!name || tag.has("computed")) return (index && stringIn(lowering.builder.textOf(index))) ?? ELEMENT;
  // In a shorthand the name is the value too, and must stay a use.
  const isShorthand = name.start === tag.part("value")?.start;
  return unquoted(isShorthand ? lowering.builder.textOf(name) : lowering.name(tag, name));
}

export const lowerReference: Lower = (tag, lowering) => {
  const { builder, scopes } = lowering;
  const within = tag.setting("within");
  if (within) return void readNamesIn(tag, new RegExp(within, "gu"), lowering);
  const name = tag.setting("name") ?? builder.textOf(tag);
  const isType = lowering.isInType(tag) && !tag.has("value");
  const place =
    scopes.lookUp(name, scopes.of(tag), tag.start, tag.has("method") ? "method" : isType ? "type" : undefined) ??
    (tag.setting("bare") === "module" ? builder.module(name, tag.start) : builder.global(name, tag.start));
  const isCall = scopes.called.has(place) || (tag.setting("bare") === "call" && !scopes.variables.has(place));
  if (!isCall) return place;
  lowering.addUse("call", place, tag, tag);
  return itemAt(addCall(tag, place, tag.start, [], lowering).results, 0);
};

/** For variables that the grammar does not see, such as those in a format string. */
function readNamesIn(tag: Tag, pattern: RegExp, lowering: Lowering): void {
  for (const { 0: name, index } of lowering.builder.textOf(tag).matchAll(pattern)) {
    const start = tag.start + index;
    const place = lowering.scopes.lookUp(name, lowering.scopes.of(tag), start);
    if (place !== undefined) lowering.addUse("read", place, tag, { start, end: start + name.length });
  }
}

export const lowerSelf: Lower = (tag, lowering) => {
  const { self, type } = lowering.scopes.of(tag);
  if (tag.has("static")) return type && lowering.place(tagAt(type, type.part("reopens")));
  return tag.has("base") ? type && lowering.place(tagAt(type, type.part("base"))) : self;
};

export const lowerMember: Lower = (tag, lowering) => {
  const { builder } = lowering;
  const key = keyOf(tag, lowering);
  const base = lowering.place(tagAt(tag, tag.part("object"))) ?? builder.temporary(lowering.fnOf(tag), tag.start);
  if (tag.has("pointer")) itemAt(builder.facts.places, base).isPointer = true;
  return memberOf(base, key, tag.part("name")?.start ?? tag.start, lowering);
};

/** A member of the global object is that global. */
export function memberOf(base: PlaceId, key: string, at: number, { builder, rules }: Lowering): PlaceId {
  const { kind, name } = itemAt(builder.facts.places, base);
  return kind === "global" && rules.globalObjects.includes(name)
    ? builder.global(key, at)
    : builder.field(base, key, at);
}

export const lowerPass: Lower = (tag, lowering) => {
  const values = tag.parts("value");
  if (isTransparent(tag)) return lowering.place(tagAt(tag, values[0]));
  const merged = lowering.builder.temporary(lowering.fnOf(tag), tag.start);
  for (const value of values) lowering.move("pass", lowering.value(tag, value), merged, tag, value.start, value.end);
  return merged;
};

export const lowerObject: Lower = (tag, lowering) => {
  const object = lowering.scopes.allocation(tag, lowering.scopes.of(tag));
  const type = lowering.type(tag, tag.part("type"));
  lowering.move("inherit", type, object, tag);
  // A method's receiver is represented by its type, so the type must also get the literal's fields.
  lowering.move("inherit", object, type, tag);
  for (const child of tag.children) {
    if (child.kind === "spread") lowering.move("inherit", lowering.place(child), object, child);
    if (child.kind !== "property") continue;
    const key = keyOf(child, lowering);
    const value = lowering.place(child);
    const written = child.part("value");
    if (value === undefined && written && isBoolean(bareSpanOf(child, written), lowering))
      lowering.writes.push({ tag: child, target: object, key, value: written });
    if (value === undefined) continue;
    lowering.move("property", value, lowering.builder.field(object, key, child.start), child);
    if (child.has("mixed")) {
      lowering.move("inherit", value, object, child);
      lowering.move("inherit", object, value, child);
    }
    if (type !== undefined && tag.has("assigns"))
      lowering.move("assign", value, lowering.builder.field(type, key, child.start), child);
  }
  return object;
};

/** Options such as `{ once: true }` matter to a library. Other literal properties are only data. */
const isBoolean = (span: Span, { builder }: Lowering) =>
  span.end - span.start <= "false".length && /^(true|false)$/.test(builder.textOf(span));

/** An expression without its parentheses and casts. */
function bareSpanOf(from: Tag, written: Span): Span {
  let span = written;
  for (let tag = tagAt(from, span); tag && isTransparent(tag); tag = tagAt(tag, span)) span = tag.part("value") ?? span;
  return span;
}

export const lowerList: Lower = (tag, lowering) => {
  const list = lowering.scopes.allocation(tag, lowering.scopes.of(tag));
  for (const item of tag.parts("item")) {
    const value = lowering.value(tag, item);
    if (value === undefined) continue;
    if (tagAt(tag, item)?.kind === "spread") lowering.move("inherit", value, list, tag, item.start);
    else lowering.move("property", value, lowering.builder.field(list, ELEMENT, item.start), tag, item.start, item.end);
  }
  return list;
};

/** For a tag that only wraps a value: a property, a keyword argument, a spread. */
export const lowerWrapped: Lower = (tag, lowering) => lowering.value(tag, tag.part("value"));

export const lowerCall: Lower = (tag, lowering) => {
  const callee = calleeOf(tag, lowering);
  const given = tag.parts("argument").map((span) => argumentAt(tag, span, lowering));
  const nameAt = (lastNameOf(tag) ?? tag.part("name") ?? tag).start;
  return itemAt(addCall(tag, callee, nameAt, given, lowering).results, 0);
};

export function addCall(tag: Tag, callee: PlaceId, nameAt: number, given: Argument[], lowering: Lowering): CallFact {
  const fn = lowering.fnOf(tag);
  const { start, end } = tag;
  const results = [lowering.builder.temporary(fn, start)];
  const call: CallFact = { start, end, fn, callee, nameAt, arguments: given, results, usage: "used" };
  if (tag.setting("prefix") === "new " || tag.has("constructs")) call.constructs = true;
  lowering.builder.facts.calls.push(call);
  lowering.calls.set(tag, call);
  return call;
}

function calleeOf(tag: Tag, lowering: Lowering): PlaceId {
  const { builder } = lowering;
  const unknown = () => builder.temporary(lowering.fnOf(tag), tag.start);
  // Syntax such as `go` is a call of a global that only a library model defines.
  const keyword = tag.setting("keyword");
  const name = tag.part("name");
  const receiver = tag.part("receiver");
  if (!receiver || tag.part("callee")) {
    if (name) lowering.name(tag, name);
    if (keyword) return builder.global(keyword, tag.start);
    return lowering.use(tagAt(tag, tag.part("callee")), "call") ?? unknown();
  }
  const base = lowering.place(tagAt(tag, receiver)) ?? unknown();
  const method = builder.field(base, keyword ?? (name ? lowering.name(tag, name) : ELEMENT), (name ?? receiver).start);
  lowering.addUse("call", method, tag, { start: receiver.start, end: (name ?? receiver).end });
  return method;
}

function lastNameOf(call: Tag): Span | undefined {
  const callee = bareTagAt(call, call.part("callee"));
  return callee?.kind === "member" ? (callee.part("name") ?? callee) : callee;
}

function argumentAt(call: Tag, span: Span, lowering: Lowering): Argument {
  const tag = tagAt(call, span);
  const keyword = tag?.kind === "argument" ? tag.part("name") : undefined;
  const name = tag && keyword && !sameSpan(tag.part("value"), keyword) ? lowering.name(tag, keyword) : undefined;
  const written = (keyword && tag?.part("value")) ?? span;
  const value = lowering.value(call, span);
  const { start, end } = value === undefined ? bareSpanOf(call, written) : written;
  if (value !== undefined && tag?.kind === "spread")
    return { start, end, place: lowering.builder.field(value, ELEMENT, start), spread: true };
  if (tag?.kind !== "argument") return { start, end, place: value };
  return { start, end, place: value, name: name ?? tag.setting("name"), trailing: tag.has("trailing") };
}

/** Lowers a part, and records how the result of any call in it is used. */
export function consume(tag: Tag, part: Span | undefined, usage: CallFact["usage"], lowering: Lowering) {
  const place = lowering.value(tag, part);
  const choices = [tagAt(tag, part)];
  for (const choice of choices) {
    const call = choice && lowering.calls.get(choice);
    if (call) Object.assign(call, { usage }, tag.has("explicit") && { isVoided: true });
    else if (choice?.kind === "pass") for (const value of choice.parts("value")) choices.push(tagAt(choice, value));
  }
  return place;
}

export const lowerAwait: Lower = (tag, lowering) => {
  const value = consume(tag, tag.part("value"), "awaited", lowering);
  lowering.builder.facts.controls.push({
    kind: "await",
    start: tag.start,
    end: tag.end,
    fn: lowering.fnOf(tag),
    value,
  });
  return value;
};

export const lowerDiscard: Lower = (tag, lowering) => {
  consume(tag, tag.part("value"), "discarded", lowering);
  return undefined;
};
