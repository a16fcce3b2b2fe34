import type { Confidence, Hit } from "../../model/entry.js";
import type { Result } from "../../model/result.js";
import type { Basis } from "../../resolve/basis.js";
import type { Spot } from "../../resolve/edge.js";
import type { Usage } from "../../syntax/indexing/sites.js";

export interface TracedEntry {
  handle: string;
  path: string;
  line: number;
}

/** `path` and `line` are those of the call or use, which is in `enclosing` and refers to `target`. */
export interface TraceHit extends Hit {
  column: number;
  language: string;
  name: string;
  receiver?: string;
  /** `value`: passed on or read, not called. */
  usage: Exclude<Usage, "read" | "string"> | "value";
  confidence: Confidence;
  resolvedBy: Basis;
  target: TracedEntry;
  /** Nearer hits come first, and name-only ones after all others. */
  depth: number;
  /** Past the first level: the entry one level nearer whose expansion found this hit. */
  via?: TracedEntry;
  /** Its own callers or callees are listed under another hit. */
  repeated?: boolean;
}

export interface TraceResult extends Result {
  subject: TracedEntry;
  hits: TraceHit[];
  total: number;
  /** Of all hits, not only those of this page. */
  confidences: Partial<Record<Confidence, number>>;
  /** Hits from the index that a language server resolves to something else. */
  refuted: Spot[];
  /** Occurrences of the name in code that was not understood. They are among the name-only hits too. */
  unexplained: Spot[];
}
