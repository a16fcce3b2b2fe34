import type { Hit } from "./entry.js";

export type HopState = "confirmed" | "refuted" | "unchecked";

/** One step of a retention chain. It is refuted only if a language server resolves it to something else. */
export interface Hop {
  path: string;
  line: number;
  step: string;
  state: HopState;
  reason?: string;
}

/** Where a callback ends up. */
export interface Retention {
  from: string;
  to: string;
  reason: string;
  risk?: string;
  hops: Hop[];
}

export const SEVERITIES = ["error", "warning", "info"] as const;
export type Severity = (typeof SEVERITIES)[number];

/** A reported problem. `path` and `line` point at the offending code. */
export interface Finding extends Hit {
  source: "lifecycle" | "syntax" | "lsp";
  rule: string;
  message: string;
  severity: Severity;
  /** The callback that captures the value. */
  subject?: { handle: string; path: string; startLine: number; endLine: number };
  hops?: Hop[];
}

/** Most severe first, then by path and line. */
export function bySeverity(a: Finding, b: Finding): number {
  const byPath = Number(a.path > b.path) - Number(a.path < b.path);
  return SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) || byPath || a.line - b.line;
}
