import type { ScopeRules } from "../../languages/language.js";
import type { FlowKind, Tag } from "../tags.js";
import { lowerClass, lowerExport, lowerFunction, lowerImport, lowerReturn } from "./definitions.js";
import {
  lowerAwait,
  lowerCall,
  lowerDiscard,
  lowerList,
  lowerMember,
  lowerObject,
  lowerPass,
  lowerReference,
  lowerSelf,
  lowerWrapped,
} from "./expressions.js";
import { type Lower, Lowering } from "./lowering.js";
import { lowerAssignment, lowerDeclaration } from "./patterns.js";

const lowerTry: Lower = (tag, lowering) => {
  // Without braces, a handler that does nothing has no node that could stand for its code.
  const isEmpty = tag.has("empty") && tag.setting("empty") !== "false";
  const handlers = tag.parts("handler").map(({ start, end }) => ({ start, end: isEmpty ? start : end }));
  const body = tag.part("body") ?? { start: tag.start, end: (handlers[0] ?? tag).start };
  const traits = { fn: lowering.fnOf(tag), leaves: tag.has("leaves"), broad: tag.has("broad") };
  for (const handler of handlers) lowering.builder.facts.tries.push({ ...body, handler, ...traits });
  return undefined;
};

/** A condition guards its branches, and where a branch leaves, the rest of the block as well. */
const lowerGuard: Lower = (tag, lowering) => {
  const condition = tag.part("condition");
  if (!condition) return undefined;
  const block = tag.part("block");
  lowering.builder.facts.guards.push({
    start: condition.end,
    end: (block ?? tag).end,
    condition,
    rest: block && tag.end,
    otherwise: tag.parts("else").map(({ start }) => start),
    fn: lowering.fnOf(tag),
  });
  return undefined;
};

const lowerExit: Lower = (tag, lowering) => {
  const { start, end } = tag;
  const { facts } = lowering.builder;
  if (tag.has("throws")) facts.throws.push({ start, end, fn: lowering.fnOf(tag) });
  else (tag.has("again") ? facts.continues : facts.exits).push({ start, end });
  return undefined;
};

const lowerLoop: Lower = (tag, lowering) => {
  const { start, end } = tag;
  lowering.builder.facts.loops.push({ start, end, body: tag.part("body") ?? { start, end }, fn: lowering.fnOf(tag) });
  return undefined;
};

/** A tag that only marks its node has the value of whatever else the node is. */
const marking =
  (lower?: Lower): Lower =>
  (tag, lowering) => {
    lower?.(tag, lowering);
    const [inner] = tag.children;
    return inner?.start === tag.start && inner.end === tag.end ? lowering.use(inner, "read") : undefined;
  };

const LOWERERS: Record<FlowKind, Lower> = {
  opaque: (tag, lowering) => void tag.children.map((child) => lowering.settle(child)),
  exit: marking(lowerExit),
  loop: marking(lowerLoop),
  guard: marking(lowerGuard),
  try: marking(lowerTry),
  scope: marking(),
  outer: (tag, lowering) => void tag.parts("name").map((name) => lowering.name(tag, name)),
  discard: lowerDiscard,
  return: lowerReturn,
  export: lowerExport,
  declare: lowerDeclaration,
  assign: lowerAssignment,
  argument: lowerWrapped,
  property: lowerWrapped,
  spread: lowerWrapped,
  await: lowerAwait,
  pass: lowerPass,
  call: lowerCall,
  member: lowerMember,
  class: lowerClass,
  function: lowerFunction,
  object: lowerObject,
  list: lowerList,
  import: lowerImport,
  self: lowerSelf,
  reference: lowerReference,
};

/** Lowers the nested flow tags of a file to its flow facts. */
export function lower(text: string, rules: ScopeRules, root: Tag, size: number): Lowering {
  return new Lowering(text, rules, root, size, LOWERERS);
}
