import type { Call } from "../../engine/call.js";
import type { Finding } from "../../model/finding.js";

export interface DiagnosticsRequest {
  /** Every file in the call's `paths`, as results show it. */
  files: readonly string[];
  /** The files that the call names explicitly. A source that cannot check one of these says so. */
  named: ReadonlySet<string>;
  /** Whether the call names this source, and so is willing to wait for it. */
  asked: boolean;
}

export interface Diagnosis {
  findings: Finding[];
  /** How many files it looked at. */
  checked: number;
  /** What it could not check, and why. */
  gaps: string[];
  remarks: string[];
}

export type DiagnosticsSource = (call: Call, request: DiagnosticsRequest) => Promise<Diagnosis>;

const LISTED_PATHS = 3;

/** One note for each reason, however many files share it. */
export function notesOf(skipped: ReadonlyMap<string, readonly string[]>): string[] {
  return [...skipped].map(([reason, paths]) => {
    const more = paths.length > LISTED_PATHS ? ` and ${paths.length - LISTED_PATHS} more` : "";
    return `${reason}; not checked: ${paths.slice(0, LISTED_PATHS).join(", ")}${more}`;
  });
}
