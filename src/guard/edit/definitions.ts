// The definitions that a change touches, and whether their callers could notice.
import type { Call } from "../../engine/call.js";
import { groupBy } from "../../model/collections.js";
import type { Role } from "../../model/entry.js";
import { holds } from "../../model/lines.js";
import type { Outline, OutlineUnit } from "../../outline/outline.js";
import { syntaxOutline } from "../../outline/outline-of.js";
import type { SourceFile } from "../../workspace/source-file.js";
import type { Change, Hunk } from "../change.js";
import { withoutLayout } from "../ledger/fingerprint.js";
import { type Concern, symbolOf } from "./concern.js";
import { compatibleRenames } from "./signatures.js";

const LONGEST_HEADER_LINES = 40;

export interface TouchedDefinition {
  /** As it was before the change. */
  unit: OutlineUnit;
  file: SourceFile;
  kind: Concern["kind"];
  /** Set if the new signature breaks only calls that pass one of these parameters by name. */
  renamedParameters?: string[];
  /** Its text after the change. */
  successor?: string;
}

export const isFunction = ({ role }: { role: Role }) => role === "function" || role === "method";

/** The definitions that are removed, renamed or given another signature. */
export async function changedContracts(call: Call, before: Outline, change: Change): Promise<TouchedDefinition[]> {
  const reaches = (hunk: Hunk, unit: OutlineUnit) =>
    hunk.removed.last >= unit.startLine &&
    hunk.removed.first <= unit.endLine &&
    hunk.removed.first <= lastHeaderLine(before.file, unit);
  const units = before.units.filter(
    (unit) => unit.category === "symbol" && change.hunks.some((each) => reaches(each, unit)),
  );
  return (await compare(call, before, change, units)).filter(({ kind }) => kind !== "body");
}

/**
 * The innermost functions around the change. A change inside an event handler does not affect the callers of the
 * function that registers it.
 */
export async function changedBodies(call: Call, before: Outline, change: Change): Promise<TouchedDefinition[]> {
  const holders = change.hunks.flatMap(({ removed }) => {
    const holder = before.around(removed.first).find((unit) => isFunction(unit) || unit.role === "event_handler");
    return holder?.category === "symbol" ? [holder] : [];
  });
  return (await compare(call, before, change, [...new Set(holders)])).filter(({ kind }) => kind === "body");
}

async function compare(call: Call, before: Outline, change: Change, units: readonly OutlineUnit[]) {
  if (units.length === 0) return [];
  const after = await syntaxOutline(call, change.after);
  // After a new parse error, a missing definition may only be unparsed rather than removed.
  if (!after.facts || after.facts.errors.length > (before.facts?.errors.length ?? 0)) return [];
  const { file } = before;
  const successors = groupBy(after.units, symbolOf);
  return units.flatMap((unit): TouchedDefinition[] => {
    const namesakes = successors.get(symbolOf(unit));
    if (!namesakes) return [{ unit, file, kind: "removed" }];
    const same = namesakes.find((each) => contractOf(each) === contractOf(unit) && (each.exported || !unit.exported));
    const successor = textOf(after, same ?? namesakes[0] ?? unit);
    if (!same) {
      const renamedParameters = renamesIn(before, unit, namesakes);
      return [
        { unit, file, kind: renamedParameters?.length === 0 ? "body" : "signature", successor, renamedParameters },
      ];
    }
    const isRewritten = withoutLayout(successor) !== withoutLayout(textOf(before, unit));
    return isRewritten ? [{ unit, file, kind: "body", successor }] : [];
  });
}

/** The renamed parameters, or undefined if no new definition accepts the old one's calls. */
function renamesIn({ facts }: Outline, unit: OutlineUnit, successors: readonly OutlineUnit[]): string[] | undefined {
  const parameters = facts?.flow.places.filter(
    ({ kind, at }) => kind === "parameter" && at !== undefined && holds(unit, at),
  );
  const isParameter = (word: string) =>
    parameters?.some(({ name }) => name?.replace(/^\$/, "") === word.replace(/^\$/, "")) ?? false;
  return successors
    .filter((each) => isFunction(unit) && isFunction(each) && (each.exported || !unit.exported))
    .map((each) => compatibleRenames(unit.signature ?? "", each.signature ?? "", unit.name, isParameter))
    .find(Boolean);
}

const textOf = ({ file }: Outline, { start, end }: OutlineUnit): string => file.text.slice(start, end);

/** What a caller depends on: a function's signature. For a type or a value, only its existence. */
function contractOf(unit: OutlineUnit): string {
  return isFunction(unit) ? withoutLayout(unit.signature ?? "") : "";
}

/** The last line of a unit's signature, or of the unit if unsure. An edit below it needs no reparse. */
function lastHeaderLine({ lines }: SourceFile, unit: OutlineUnit): number {
  const [contract, named] = [contractOf(unit), lines.lineAt(unit.nameAt)];
  for (let line = named; line < Math.min(unit.endLine, named + LONGEST_HEADER_LINES); line++) {
    const continues = /^\s*[)>{]/.test(lines.slice(line + 1));
    if (!continues && withoutLayout(lines.slice(unit.startLine, line)).includes(contract)) return line;
  }
  return unit.endLine;
}
