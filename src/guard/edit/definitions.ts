// The definitions that a change touches, and whether their callers could notice.

import type { Call } from "../../engine/call.js";
import { type Outline, type OutlineUnit, syntaxOutline } from "../../entries/outline.js";
import { groupBy } from "../../model/collections.js";
import type { Role } from "../../model/entry.js";
import type { SourceFile } from "../../workspace/source-file.js";
import type { Change, Hunk } from "../change.js";
import { withoutLayout } from "../ledger/coverage.js";
import { type Concern, symbolOf } from "./concern.js";

export interface TouchedDefinition {
  /** As it was before the change. */
  unit: OutlineUnit;
  file: SourceFile;
  change: Concern["kind"];
  /** Its text after the change. */
  successor?: string;
}

export const isFunction = ({ role }: { role: Role }) => role === "function" || role === "method";

function touches({ removed: { first, last } }: Hunk, { startLine, endLine }: OutlineUnit): boolean {
  return first <= endLine && last >= startLine;
}

/** What a caller depends on. Of a type or a value, that is only that it is there. */
function contractOf(unit: OutlineUnit): string {
  return isFunction(unit) ? withoutLayout(unit.signature ?? "") : "";
}

export async function touchedDefinitions(call: Call, before: Outline, change: Change): Promise<TouchedDefinition[]> {
  const touched = before.units.filter(
    (unit) => unit.category === "symbol" && change.hunks.some((hunk) => touches(hunk, unit)),
  );
  if (touched.length === 0) return [];
  const after = await syntaxOutline(call, change.after);
  // A definition that the grammar lost sight of has not gone.
  if (!after.facts || after.facts.errors.length > (before.facts?.errors.length ?? 0)) return [];
  const { file } = before;
  const successors = groupBy(after.units, symbolOf);
  return touched.flatMap((unit): TouchedDefinition[] => {
    const namesakes = successors.get(symbolOf(unit));
    if (!namesakes) return [{ unit, file, change: "removed" }];
    const same = namesakes.find((each) => contractOf(each) === contractOf(unit) && (each.exported || !unit.exported));
    const successor = textOf(after, same ?? namesakes[0] ?? unit);
    if (!same) return [{ unit, file, change: "signature", successor }];
    const isRewritten = isFunction(unit) && withoutLayout(successor) !== withoutLayout(textOf(before, unit));
    return isRewritten ? [{ unit, file, change: "body", successor }] : [];
  });
}

const textOf = ({ file }: Outline, { start, end }: OutlineUnit): string => file.text.slice(start, end);
