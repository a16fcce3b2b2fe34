// What a language server's answer says of a claim. Only a positive, different answer refutes one.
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
  /** The unit whose name it is. */
  unit?: Unit;
}

interface Expectation {
  isClaimed(definition: Definition): boolean;
  /** It is surely something else, and no declaration that may stand for what is claimed. */
  isAnother(definition: Definition): boolean;
}

export function verdictOn(found: readonly Definition[], { isClaimed, isAnother }: Expectation): Hop["state"] {
  if (found.some(isClaimed)) return "confirmed";
  return found.length > 0 && found.every(isAnother) ? "refuted" : "unchecked";
}

/** An overload's signature defines its implementation too. */
export function defines({ file, unit }: Definition, path: string, own: Pick<Unit, "name" | "parent" | "owner">) {
  return file?.path === path && unit?.name === own.name && unit.parent === own.parent && unit.owner === own.owner;
}

/** How a chain stands as a whole. */
export function stateOf(hops: readonly Hop[]): string {
  const confirmed = hops.filter(({ state }) => state === "confirmed").length;
  if (hops.some(({ state }) => state === "refuted")) return "refuted";
  if (confirmed === 0) return "unchecked";
  return confirmed === hops.length ? "confirmed" : `${confirmed} of ${hops.length} confirmed`;
}

export const isRefuted = (hops: readonly Hop[]): boolean => stateOf(hops) === "refuted";

/** A test for whether one of the locations holds a place. */
export function coveredBy(locations: readonly ServerLocation[]): (absolute: string, position: Position) => boolean {
  const byFile = groupBy(locations, ({ absolute }) => absolute);
  return (absolute, position) => (byFile.get(absolute) ?? []).some((location) => touches(location, position));
}

/** A server may leave a sigil or a qualifier in or out, so touching is enough. */
function touches({ start, end }: ServerLocation, { line, column }: Position): boolean {
  const startsBy = start.line < line || (start.line === line && start.column <= column + 1);
  const endsFrom = end.line > line || (end.line === line && end.column >= column);
  return startsBy && endsFrom;
}
