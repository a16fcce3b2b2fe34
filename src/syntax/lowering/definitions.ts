// Lowers functions, classes, imports and exports.
import { itemAt } from "../../model/collections.js";
import type { Span } from "../../model/lines.js";
import {
  CONSTRUCTOR,
  DEFAULT_EXPORT,
  EXPORTS,
  type FunctionId,
  HOLDS,
  type Parameter,
  type PlaceId,
} from "../flow-facts.js";
import { unquoted } from "../literals.js";
import { bareTagAt, namesBoundBy, tagAt } from "../tag-tree.js";
import type { Tag } from "../tags.js";
import { addCall, consume } from "./expressions.js";
import type { Lower, Lowering } from "./lowering.js";
import { bindTarget } from "./patterns.js";
import type { Scope } from "./scopes.js";

export const lowerFunction: Lower = (tag, lowering) => {
  const { builder, scopes } = lowering;
  const scope = scopes.opened.get(tag) ?? scopes.of(tag);
  const { fn, self } = scope;
  const fact = itemAt(builder.facts.functions, fn);
  const receiver = tag.part("receiver");
  if (receiver) bindTarget(tag, receiver, [{ place: self, kind: "pass" }], lowering);
  fact.parameters = tag
    .parts("parameter")
    .filter(({ start }) => start !== receiver?.start)
    .flatMap((span) => parametersAt(tag, span, fn, lowering));
  const implicit = scopes.implicit.get(tag) ?? [];
  if (tag.has("receives")) lowering.move("type", lowering.type(tag, tag.part("owner")), implicit[0]?.place, tag);
  else fact.parameters.push(...implicit);
  const holdings = HOLDS.flatMap((by) => tag.parts(by).map((span) => ({ ...span, by })));
  if (holdings.length > 0) fact.holdings = holdings.sort((a, b) => a.end - a.start - (b.end - b.start));
  const declarator = bareTagAt(tag, tag.part("declarator"));
  if (declarator) lowering.settle(declarator);
  if (tag.part("owner") && scope.parent?.block)
    belongTo(lowering.type(tag, tag.part("owner")), scope.parent, tag, lowering);
  returnFrom(fn, tag, tag.parts("result"), lowering);
  tag.parts("type").forEach((part, index) => {
    const type = lowering.type(tag, part);
    if (type !== undefined)
      builder.move("type", type, builder.result(fact.results, index, fn, tag.start), fn, tag.start);
  });

  const name = tag.part("name");
  if (tag.has("getter")) fact.isGetter = true;
  const value = tag.has("getter") ? builder.result(fact.results, 0, fn, tag.start) : fact.value;
  if (name) lowering.move("assign", value, homeOf(tag, name, lowering), tag, name.start);
  const written = tag.part("sets");
  if (written) lowering.move("assign", scopes.declared.get(written.start), fact.parameters[0]?.place, tag);
  for (const decorator of tag.parts("decorator")) {
    const callee = lowering.value(tag, decorator);
    const given = [{ start: tag.start, end: tag.end, place: fact.value }];
    if (callee !== undefined) addCall(tag, callee, decorator.start, given, lowering);
  }
  return value;
};

function belongTo(type: PlaceId | undefined, scope: Scope | undefined, tag: Tag, lowering: Lowering): void {
  if (type !== undefined && scope?.block) lowering.builder.standInFor(type);
  lowering.move("pass", type, scope?.self, tag);
  lowering.move("pass", type, scope?.block?.statics, tag);
}

/** The variable or member that a named function is stored in. */
function homeOf(tag: Tag, name: Span, lowering: Lowering): PlaceId | undefined {
  const spelled = lowering.name(tag, name);
  if (!tag.part("owner")) return lowering.scopes.declared.get(name.start);
  const owner = lowering.type(tag, tag.part("owner"));
  if (owner === undefined) return undefined;
  return lowering.builder.field(owner, tag.has("constructor") ? CONSTRUCTOR : spelled, name.start);
}

function parametersAt(owner: Tag, span: Span, fn: FunctionId, lowering: Lowering): Parameter[] {
  const { builder, scopes } = lowering;
  const tag = tagAt(owner, span);
  const targets = tag?.kind === "declare" ? tag.parts("target") : [span];
  const named = (target: Span, rest: boolean): Parameter | undefined => {
    const inner = bareTagAt(tag?.kind === "declare" ? tag : owner, target);
    const spread = inner?.kind === "spread" ? inner.part("value") : undefined;
    const place = scopes.declared.get((spread ?? (inner?.kind === "reference" ? inner : target)).start);
    if (place === undefined) return undefined;
    const label = tag?.part("label");
    const name = tag && label ? lowering.name(tag, label) : itemAt(builder.facts.places, place).name;
    return { place, name, rest: rest || spread !== undefined };
  };
  const plain = targets.map((target) => named(target, tag?.has("rest") ?? false));
  if (plain.length > 0 && plain.every((parameter) => parameter !== undefined)) {
    bindTarget(owner, span, [], lowering);
    return plain;
  }
  const place = builder.slot("parameter", "", fn, span.start);
  bindTarget(owner, span, [{ place, kind: "assign" }], lowering);
  return [{ place, name: "", rest: false }];
}

function returnFrom(fn: FunctionId, tag: Tag, values: readonly Span[], lowering: Lowering): void {
  const { builder } = lowering;
  const { results, start } = itemAt(builder.facts.functions, fn);
  values.forEach((value, index) => {
    const place = consume(tag, value, "returned", lowering);
    if (place !== undefined)
      builder.move("return", place, builder.result(results, index, fn, start), fn, value.start, value.end);
  });
}

export const lowerReturn: Lower = (tag, lowering) => {
  returnFrom(lowering.fnOf(tag), tag, tag.parts("value"), lowering);
  return undefined;
};

export const lowerClass: Lower = (tag, lowering) => {
  const { scopes } = lowering;
  const reopened = tag.part("reopens");
  const type = reopened ? lowering.type(tag, reopened) : scopes.allocation(tag, scopes.of(tag));
  belongTo(type, scopes.opened.get(tag), tag, lowering);
  const name = tag.part("name");
  if (name) {
    lowering.name(tag, name);
    lowering.move("assign", type, scopes.declared.get(name.start), tag, name.start);
  }
  for (const base of tag.parts("base")) lowering.move("inherit", lowering.value(tag, base), type, tag, base.start);
  return type;
};

export const lowerImport: Lower = (tag, lowering) => {
  const { builder, scopes } = lowering;
  const namePart = tag.part("name");
  if (!tag.part("module")) return undefined;
  for (const child of tag.children) lowering.settle(child);
  const name = namePart ? unquoted(builder.textOf(namePart)) : tag.setting("name");
  const place = scopes.declared.get(tag.start) ?? builder.slot("import", name ?? "", lowering.fnOf(tag), tag.start);
  builder.facts.imports.push({
    module: scopes.moduleOf(tag),
    name,
    head: tag.setting("local") === "head" ? itemAt(builder.facts.places, place).name : undefined,
    wildcard: tag.has("wildcard"),
    place,
    at: tag.start,
  });
  return place;
};

export const lowerExport: Lower = (tag, lowering) => {
  const { builder, scopes } = lowering;
  const publish = (name: string, place: PlaceId | undefined, at: number) =>
    lowering.move("export", place, builder.field(EXPORTS, name, at), tag, at);
  for (const name of tag.parts("declared").flatMap((part) => namesBoundBy(tag, part))) {
    publish(builder.textOf(name), scopes.declared.get(name.start), name.start);
  }
  const value = lowering.value(tag, tag.part("value"));
  const name = tag.part("name");
  if (name) publish(unquoted(lowering.name(tag, name)), value, name.start);
  if (tag.has("default")) publish(DEFAULT_EXPORT, value, tag.start);
  if (tag.has("all")) lowering.move("inherit", value, EXPORTS, tag);
  return value;
};
