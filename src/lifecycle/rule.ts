import type { Dialect } from "../languages/lifecycle-rules.js";
import type { Analysis } from "./analysis.js";
import type { Link, Spot } from "./retention/chain.js";
import type { FlowFile, FunctionValue } from "./values/graph.js";

/** What a rule reports. Its spot is the hazardous use. */
export interface Report extends Spot {
  /** What is used, and when it runs. */
  problem: string;
  /** How such a bug is usually fixed. */
  advice?: string;
  /** The evidence is too weak for more than `info`. */
  isDoubtful?: boolean;
  /** The findings of a file that share this have one fix. */
  habit?: string;
  /** The callback that holds the value. */
  subject?: FunctionValue;
  links?: Link[];
}

/** All that the driver, the manual and SARIF know of a rule. */
export interface Rule {
  id: string;
  /** `warning` means that a maintainer would want to fix it. */
  severity: "warning" | "info";
  /** Every language by default. */
  languages?: Dialect[];
  /** A test is over before it does harm, or fails by it. */
  isHarmlessInTests?: boolean;
  /** One sentence. */
  summary: string;
  /** Markdown. */
  explanation: string;
  /** The rule reports the bad code, and nothing reports the good. */
  example: { extension: string; bad: string; good: string };
  /** `files` are those in question that are in its languages. */
  check(files: readonly FlowFile[], analysis: Analysis): Iterable<Report>;
}
