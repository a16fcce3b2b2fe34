// Units and call paths as results show them.

import type { Hop } from "../../graph/paths.js";
import type { Confidence } from "../../model/entry.js";
import type { Indexed } from "../../outline/indexed.js";
import type { Target } from "../../resolve/target.js";

export interface Place {
  path: string;
  handle: string;
  line: number;
}

/** Each step but the first has the line on which the previous step calls it, and that call's confidence. */
export interface PathStep extends Place {
  calledAt?: number;
  confidence?: Confidence;
}

export function placeOf({ edges }: Indexed, target: Target): Place {
  const unit = edges.resolver.files.unitOf(target);
  return { path: target.path, handle: unit?.handle ?? "", line: unit?.startLine ?? 1 };
}

export function stepsAlong(index: Indexed, from: Target, hops: readonly Hop[]): PathStep[] {
  const steps = hops.map(({ edge, to }) => ({
    ...placeOf(index, to),
    calledAt: edge.line,
    confidence: edge.confidence,
  }));
  return [placeOf(index, from), ...steps];
}
