import type { Dialect } from "../languages/lifecycle-rules.js";
import type { Analysis } from "./analysis.js";
import type { Link, Spot } from "./retention/chain.js";
import type { FlowFile, FunctionValue } from "./values/graph.js";

/** A rule's finding, located at the hazardous use. */
export interface Report extends Spot {
  /** The message: which value is used, and when. */
  problem: string;
  /** How such a bug is usually fixed. */
  advice?: string;
  /** The evidence is too weak for more than `info`. */
  isDoubtful?: boolean;
  /** Findings in one file that have the same key share one fix. */
  fixKey?: string;
  /** The callback that holds the value. */
  subject?: FunctionValue;
  links?: Link[];
}

/** A rule's check, and its description for the driver, the manual and SARIF. */
export interface Rule {
  id: string;
  /** `warning` means that a maintainer would want to fix it. */
  severity: "warning" | "info";
  /** Every language by default. */
  languages?: Dialect[];
  /** Findings in tests and examples become `info`: a test ends before the bug does harm, or fails because of it. */
  isHarmlessInTests?: boolean;
  /** One sentence. */
  summary: string;
  /** Markdown. */
  explanation: string;
  /** The rule must report `bad`, and no rule may report `good`. */
  example: { extension: string; bad: string; good: string };
  /** `files` are the requested files in the rule's languages. */
  check(files: readonly FlowFile[], analysis: Analysis): Iterable<Report>;
}
