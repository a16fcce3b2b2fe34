import type { FromSchema } from "json-schema-to-ts";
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
  /** The properties below the argument that hold the value. */
  path: string[];
}

/** The arguments that a model's `callback` or `delay` names. */
export function selectArguments<Argument extends { name?: string }>(
  selectors: SymbolModel["callback"],
  given: readonly Argument[],
): Selected<Argument>[] {
  const positional = given.filter(({ name }) => name === undefined);
  return [selectors ?? []].flat().flatMap((selector) => {
    const [head = "", ...path] = String(selector).split(".");
    const found =
      head === "*"
        ? given
        : [
            /^\d+$|^last$/.test(head)
              ? positional.at(head === "last" ? -1 : Number(head))
              : given.find(({ name }) => name === head),
          ];
    return found.flatMap((argument) => (argument ? [{ argument, path }] : []));
  });
}

export function callbackArguments<Argument extends { name?: string }>(
  model: SymbolModel,
  given: readonly Argument[],
): Selected<Argument>[] {
  return model.effect ? selectArguments(model.callback ?? 0, given) : [];
}
