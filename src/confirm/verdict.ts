// Compares a server's definitions with what syntax claims. Only a different definition refutes; an empty answer does
// not.
import type { ServerLocation } from "../lsp/types.js";
import { groupBy } from "../model/collections.js";
import type { Hop } from "../model/finding.js";
import type { Position } from "../model/lines.js";
import type { FileFacts, Unit } from "../syntax/facts.js";
import type { SourceFile } from "../workspace/source-file.js";

export interface Definition {
  /** Absent where it lies outside the project's own sources. */
  file?: SourceFile;
  facts?: FileFacts;
  offset: number;
  /** The unit whose name is at `offset`. */
  unit?: Unit;
}

interface Expectation {
  isClaimed(definition: Definition): boolean;
  /** It is certainly something else, rather than a declaration of what is claimed. */
  isAnother(definition: Definition): boolean;
}

export function verdictOn(found: readonly Definition[], { isClaimed, isAnother }: Expectation): Hop["state"] {
  if (found.some(isClaimed)) return "confirmed";
  return found.length > 0 && found.every(isAnother) ? "refuted" : "unchecked";
}

/** Whether the definition is that of `own`. An overload's signature counts as its implementation. */
export function defines({ file, unit }: Definition, path: string, own: Pick<Unit, "name" | "parent" | "owner">) {
  return file?.path === path && unit?.name === own.name && unit.parent === own.parent && unit.owner === own.owner;
}

/** The state of a whole chain, as results show it. */
export function stateOf(hops: readonly Hop[]): string {
  const confirmed = hops.filter(({ state }) => state === "confirmed").length;
  if (hops.some(({ state }) => state === "refuted")) return "refuted";
  if (confirmed === 0) return "unchecked";
  return confirmed === hops.length ? "confirmed" : `${confirmed} of ${hops.length} confirmed`;
}

export const isRefuted = (hops: readonly Hop[]): boolean => stateOf(hops) === "refuted";

/** Returns a test for whether any of the locations covers a position. */
export function coveredBy(locations: readonly ServerLocation[]): (absolute: string, position: Position) => boolean {
  const byFile = groupBy(locations, ({ absolute }) => absolute);
  return (absolute, position) => (byFile.get(absolute) ?? []).some((location) => touches(location, position));
}

/** Servers differ on whether a range includes a sigil or qualifier, so an adjacent position counts. */
function touches({ start, end }: ServerLocation, { line, column }: Position): boolean {
  const startsBy = start.line < line || (start.line === line && start.column <= column + 1);
  const endsFrom = end.line > line || (end.line === line && end.column >= column);
  return startsBy && endsFrom;
}
