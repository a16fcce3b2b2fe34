// Every function that no query names is a callback. Its name and kind come from its position in the code.
import type { LibrarySymbol } from "../../languages/library.js";
import { callbackArguments, type Effect } from "../../languages/library-model.js";
import type { CallFact } from "../flow-facts.js";
import { bareTagAt } from "../tag-tree.js";
import type { Tag } from "../tags.js";
import { flagsSetBy, roleSetBy } from "./declared-units.js";
import { type Draft, MINOR_BELOW_LINES, roleOfKind } from "./draft.js";
import { callLabel, chainLabel, type Placement, placementOf } from "./labels.js";
import type { Margins } from "./margins.js";

const EFFECT_KINDS: Partial<Record<Effect, string>> = {
  schedules: "timer",
  spawns: "task",
  continues: "promise_callback",
  registers: "event_handler",
  defers: "deferred_cleanup",
};

const PLACEMENT_KINDS: Record<Placement["how"], string> = {
  argument: "callback",
  invoked: "iife",
  assigned: "assigned_closure",
  returned: "returned_closure",
  other: "closure",
};

export interface KnownCall {
  id: number;
  fact: CallFact;
  symbol?: LibrarySymbol;
}

export function callbackUnit(
  fnTag: Tag,
  text: string,
  margins: Margins,
  callAt: (tag: Tag) => KnownCall | undefined,
): Draft {
  const { how, holder, holderTag, keys, argument, span } = placementOf(fnTag, text);
  const call = holderTag && callAt(holderTag);
  const site = call && argument !== undefined ? { call: call.id, argument, keys } : undefined;
  const model = call && site && modelFor(call, site.argument, keys);
  const kind =
    fnTag.setting("kind") ??
    (keys.length > 0 ? "object_property_callback" : undefined) ??
    model?.kind ??
    (model?.effect && EFFECT_KINDS[model.effect]) ??
    PLACEMENT_KINDS[how];
  const modelRole = model?.role ?? (model?.effect === "registers" ? "event_handler" : undefined);
  const segment = [holder, ...keys].filter(Boolean).join(".") || "closure";
  return {
    start: span.start,
    end: margins.widen(span).end,
    category: "callback",
    name: keys.at(-1) ?? segment,
    segment,
    nameAt: span.start,
    kind,
    role: roleSetBy(fnTag) ?? modelRole ?? roleOfKind(kind, "callback"),
    nodeKind: fnTag.nodeKind,
    signature: margins.signature(fnTag.start, fnTag.part("body")?.start ?? fnTag.start).replace(/^\{ ?/, ""),
    fnTag,
    site,
    heldBy: how === "assigned" && holderTag && keys.length > 0 ? { at: holderTag.start, keys } : undefined,
    flags: flagsSetBy(fnTag),
    documentable: span.start !== fnTag.start || keys.length > 0,
    minorBelow: model?.effect === "calls" && !model.kind && !fnTag.has("async") ? MINOR_BELOW_LINES.small : undefined,
  };
}

/** A model that was matched only by a method's name is not enough evidence for a task. */
export const startsTask = (symbol: LibrarySymbol | undefined) => symbol?.model.effect === "spawns" && !symbol.isGuess;

/** A call that `startsTask` is an entry even where the task's code is elsewhere: `pthread_create(…, work, …)`. */
export function namedTaskUnit(tag: Tag, text: string, call: KnownCall | undefined): Draft | undefined {
  const model = call?.symbol?.model;
  if (!call || !model) return undefined;
  const given = callbackArguments(model, call.fact.arguments).map(({ argument }) => bareTagAt(tag, argument));
  const target = given.findLast((each) => each && ["reference", "member", "self", "call"].includes(each.kind));
  if (!target || given.some((each) => each && holdsFunction(each))) return undefined;
  const name = `${callLabel(tag, text)} ${chainLabel(tag, target, text)}`;
  const { start, end, nodeKind } = tag;
  return {
    start,
    end,
    nodeKind,
    category: "callback",
    name,
    segment: name,
    nameAt: start,
    kind: "task",
    role: "task",
    flags: [],
    transparent: true,
  };
}

const holdsFunction = (tag: Tag): boolean => tag.kind === "function" || tag.children.some(holdsFunction);

/** The call's model, if this argument is one of its callbacks. */
function modelFor({ fact, symbol }: KnownCall, position: number, keys: readonly string[]) {
  const isThisOne = ({ argument, path }: { argument: unknown; path: string[] }) =>
    argument === fact.arguments[position] && path.join(".") === keys.join(".");
  return symbol && callbackArguments(symbol.model, fact.arguments).some(isThisOne) ? symbol.model : undefined;
}
