import type { Confirmer } from "../../confirm/confirmer.js";
import { isRefuted } from "../../confirm/verdict.js";
import { findingsIn, retentionOf } from "../../findings/lifecycle.js";
import type { Analysis } from "../../lifecycle/analysis.js";
import { flagsOf } from "../../lifecycle/retention/flags.js";
import type { Frame } from "../../lifecycle/retention/late-runs.js";
import type { Finding, Retention } from "../../model/finding.js";
import type { Outline } from "../../outline/outline.js";
import type { ImportTarget } from "../../resolve/modules/modules.js";
import type { Unit } from "../../syntax/facts.js";

/** What the lifecycle analysis adds to a file's report. */
export interface LifecyclePart {
  risks: Finding[];
  retention: Retention[];
  flags: Map<Unit, string[]>;
  /** Where each of the file's imports leads. */
  imports: readonly ImportTarget[];
  gaps: readonly string[];
}

export async function lifecyclePart(
  analysis: Analysis | undefined,
  outline: Outline,
  confirmer: Confirmer,
): Promise<LifecyclePart> {
  const { path } = outline.file;
  const file = analysis?.program.files.get(path);
  const gaps = analysis?.program.gaps ?? [];
  if (!analysis || !file) return { risks: [], retention: [], flags: new Map(), imports: [], gaps };

  // Start with the risks, since only a limited number of hops are checked by a server.
  const findings = findingsIn(analysis, new Set([path]), confirmer);
  const described = outline.units.map(async (unit) => {
    if (unit.fn === undefined) return { unit, retention: [], flags: [] };
    const fn = file.function(unit.fn);
    const runs = analysis.retentionOf(fn).filter((frame) => isInteresting(analysis, unit, frame));
    const retention = await Promise.all(runs.map((frame) => retentionOf(analysis, frame, confirmer)));
    const standing = runs.filter((_, index) => !isRefuted(retention[index]?.hops ?? []));
    return { unit, retention, flags: flagsOf(analysis, fn, standing) };
  });
  const [risks, units] = await Promise.all([findings, Promise.all(described)]);
  return {
    risks,
    retention: units.flatMap(({ retention }) => retention),
    flags: new Map(units.map(({ unit, flags }) => [unit, flags])),
    imports: analysis.program.linksOf(file).imports,
    gaps,
  };
}

/**
 * Filters out uninteresting chains: a host keeping its own handlers, or a named function that captures nothing risky.
 */
function isInteresting(analysis: Analysis, { category }: Unit, frame: Frame): boolean {
  if (!frame.caller) return !frame.start.symbol?.model.withinLifetime;
  return category === "callback" || analysis.exposuresIn(frame).length > 0;
}
