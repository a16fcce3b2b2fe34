import type { FromSchema } from "json-schema-to-ts";
import { remember } from "../model/collections.js";
import { LATE_EFFECTS, type MODEL_SCHEMA } from "../workspace/model-schema.js";

export type LibraryModel = FromSchema<typeof MODEL_SCHEMA>;
export type SymbolModel = LibraryModel["symbols"][string];
export type Lifetime = NonNullable<SymbolModel["lifetime"]>;
export type Effect = NonNullable<SymbolModel["effect"]>;
export type LateEffect = (typeof LATE_EFFECTS)[number];

export function isLate(effect: Effect | undefined): effect is LateEffect {
  return LATE_EFFECTS.some((late) => late === effect);
}

export interface Selected<Argument> {
  argument: Argument;
  /** The property path from the argument to the value. */
  path: string[];
}

interface Selector {
  head: string;
  /** Counts from the end if negative. Absent for a keyword argument. */
  position?: number;
  path: string[];
}

/** Cached, because the same few selectors are parsed for every call that has a model. */
const parsed = new Map<string | number, Selector>();

function parseSelector(selector: string): Selector {
  const [head = "", ...path] = selector.split(".");
  return { head, position: head === "last" ? -1 : /^\d+$/.test(head) ? Number(head) : undefined, path };
}

/** The arguments that a model's `callback` or `delay` names. */
export function selectArguments<Argument extends { name?: string }>(
  selectors: SymbolModel["callback"],
  given: readonly Argument[],
): Selected<Argument>[] {
  const selected: Selected<Argument>[] = [];
  if (selectors === undefined) return selected;
  const positional = given.filter(({ name }) => name === undefined);
  for (const selector of Array.isArray(selectors) ? selectors : [selectors]) {
    const { head, position, path } = remember(parsed, selector, () => parseSelector(String(selector)));
    const one = position === undefined ? given.find(({ name }) => name === head) : positional.at(position);
    for (const argument of head === "*" ? given : [one]) if (argument) selected.push({ argument, path });
  }
  return selected;
}

export function callbackArguments<Argument extends { name?: string }>(
  model: SymbolModel,
  given: readonly Argument[],
): Selected<Argument>[] {
  return model.effect ? selectArguments(model.callback ?? 0, given) : [];
}
