import type { ScopeRules } from "../../languages/language.js";
import type { FlowKind, Tag } from "../tags.js";
import { lowerControl } from "./control.js";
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

/** If a scope's node is also an expression, the scope has that expression's value. */
const lowerScope: Lower = (tag, lowering) => {
  const [inner] = tag.children;
  return inner?.start === tag.start && inner.end === tag.end ? lowering.use(inner, "read") : undefined;
};

const LOWERERS: Record<FlowKind, Lower> = {
  opaque: (tag, lowering) => void tag.children.map((child) => lowering.settle(child)),
  scope: lowerScope,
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
export function lower(text: string, rules: ScopeRules, root: Tag, size: number, tags: readonly Tag[]): Lowering {
  const lowering = new Lowering(text, rules, root, size, LOWERERS);
  lowerControl(tags, lowering);
  return lowering;
}
