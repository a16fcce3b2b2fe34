// Ranks the units of one file for its report.
import type { Role } from "../model/entry.js";
import type { Finding } from "../model/finding.js";
import type { Outline } from "../outline/outline.js";
import type { Unit } from "../syntax/facts.js";
import { focusScores } from "./focus.js";

const ROLE_WEIGHTS: Record<Role, number> = {
  event_handler: 4,
  function: 3,
  method: 3,
  type: 2.5,
  task: 2,
  region: 2,
  unsafe_boundary: 1.5,
  callback: 0.5,
  value: 0.5,
  deferred_cleanup: 0,
};
const RISK_FLAG = /^(detached |may outlive |no error boundary)/;
const WEIGHTS = { exported: 2, riskFlag: 1, warning: 12, info: 1, near: 30 };
/** Longer units rank lower as suggestions of what to read. */
const READABLE_LINES = 150;

export const isRiskFlag = (flag: string): boolean => RISK_FLAG.test(flag);

export interface RankOptions {
  focus?: string;
  nearLines?: readonly number[];
  flagsOf(unit: Unit): readonly string[];
  findings: readonly Finding[];
  /** Extra points from other sources, such as the index. */
  bonusOf?(unit: Unit): number;
}

export interface Ranking {
  /** Every unit, best first. */
  listed: Unit[];
  /** Those worth reading, best first. */
  reads: Unit[];
}

export function rankUnits(
  outline: Outline,
  { focus, nearLines = [], flagsOf, findings, bonusOf }: RankOptions,
): Ranking {
  const byFocus = focus ? focusScores(outline, focus, flagsOf) : new Map<Unit, number>();
  const byFinding = findingScores(outline, findings);
  const byNearness = nearnessScores(outline, nearLines);
  const scored = outline.units.map((unit) => {
    const steered = (byFocus.get(unit) ?? 0) + (byNearness.get(unit) ?? 0);
    const risk = (byFinding.get(unit.handle) ?? 0) + flagsOf(unit).filter(isRiskFlag).length * WEIGHTS.riskFlag;
    const score = steered + risk + importanceOf(outline, unit) + (bonusOf?.(unit) ?? 0);
    const length = unit.endLine - unit.startLine + 1;
    return {
      unit,
      score,
      isSteered: steered > 0 || risk >= WEIGHTS.warning,
      asRead: score / Math.max(1, Math.sqrt(length / READABLE_LINES)),
    };
  });
  const steered = scored.filter(({ isSteered }) => isSteered);
  const readable = byFocus.size + byNearness.size > 0 ? steered : scored;
  return {
    listed: scored.toSorted((a, b) => b.score - a.score).map(({ unit }) => unit),
    reads: readable.toSorted((a, b) => b.asRead - a.asRead).map(({ unit }) => unit),
  };
}

function importanceOf(outline: Outline, unit: Unit): number {
  const parent = outline.parentOf(unit);
  const isLocal = parent !== undefined && parent.role !== "type" && unit.role !== "event_handler";
  const size = Math.log10(unit.endLine - unit.startLine + 1);
  const isPublic =
    unit.exported || (parent?.role === "type" && parent.exported && !/^[_#]|\bprivate\b/.test(unit.signature ?? ""));
  return (ROLE_WEIGHTS[unit.role] + size + (isPublic ? WEIGHTS.exported : 0)) * (isLocal ? 0.6 : 1);
}

function findingScores({ file }: Outline, findings: readonly Finding[]): Map<string | undefined, number> {
  const scores = new Map<string | undefined, number>();
  for (const { severity, subject, path, enclosing } of findings) {
    const atUse = path === file.path ? enclosing : undefined;
    const handle = subject?.path === file.path ? subject.handle : atUse;
    scores.set(handle, Math.max(scores.get(handle) ?? 0, severity === "info" ? WEIGHTS.info : WEIGHTS.warning));
  }
  return scores;
}

/** The unit that contains a line scores highest, then those that begin or end near it. */
function nearnessScores(outline: Outline, lines: readonly number[]): Map<Unit, number> {
  const scores = new Map<Unit, number>();
  for (const line of lines) {
    const holder = outline.enclosing(line);
    for (const unit of outline.units) {
      const distance = Math.min(Math.abs(unit.startLine - line), Math.abs(unit.endLine - line));
      const score = unit === holder ? WEIGHTS.near : WEIGHTS.near / (2 + distance / 10);
      scores.set(unit, Math.max(scores.get(unit) ?? 0, score));
    }
  }
  return scores;
}
