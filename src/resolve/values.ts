// What a place can hold, as far as resolution tells values apart.
import type { PlaceId } from "../syntax/flow-facts.js";
import type { Link } from "../syntax/indexing/links.js";
import { type Basis, weakerOf } from "./basis.js";
import type { LinkedFile } from "./linked-file.js";
import type { Target } from "./target.js";

/** A place in some file, and how it was reached. */
export interface Reached {
  file: LinkedFile;
  place: PlaceId;
  basis: Basis;
}

/** A module, as the import in `file` names it. */
export interface ModuleValue extends Reached {
  module: { specifier: string; paths: readonly string[] };
}

/**
 * - `builtin` belongs to the language.
 * - `foreign` comes from an import that leads to no file of the project.
 * - `unknown` could be anything, as an untyped parameter can.
 */
export type Outside = "builtin" | "foreign" | "unknown";
export type Value = Reached | ModuleValue | Outside;

export const isInside = (value: Value): value is Reached => typeof value !== "string";
export const isModule = (value: Value): value is ModuleValue => isInside(value) && "module" in value;
export const linkOf = ({ file, place }: Reached): Link => file.link(place);

/** The units that a place declares. */
export function targetsOf(reached: Reached): Target[] {
  return (linkOf(reached).units ?? []).map((position) => ({ path: reached.file.path, position }));
}

/** The values, with their basis weakened to at most `basis`. */
export function reachedBy(basis: Basis, values: readonly Value[]): Value[] {
  return values.map((value) => (isInside(value) ? { ...value, basis: weakerOf(value.basis, basis) } : value));
}

export function keyOfValue(value: Value): string {
  return isInside(value) ? `${value.place} ${isModule(value) ? value.module.specifier : ""} ${value.file.path}` : value;
}
