import type { Severity } from "../../model/finding.js";
import type { Analysis } from "../analysis.js";
import type { Link, Spot } from "../retention/chain.js";
import type { FlowFile } from "../values/flow-file.js";
import type { FunctionValue } from "../values/graph.js";

/** A finding before it has lines, handles and confirmed hops. Its spot is the hazardous use. */
export interface Hazard extends Spot {
  rule: string;
  /** `warning` means that a maintainer would want to fix it. */
  severity: Severity;
  /** What is used, and when it runs. */
  problem: string;
  /** How such a bug is usually fixed. */
  advice?: string;
  /** The callback that holds the value. */
  subject?: FunctionValue;
  links?: Link[];
}

/** A rule that looks at one file at a time goes through `analysis.program.subjects`. */
export type Rule = (analysis: Analysis) => Iterable<Hazard>;

/** The files in question whose language asks for a rule. */
export function filesAskingFor({ program }: Analysis, rule: string): FlowFile[] {
  return program.subjects.filter(({ language }) => language.lifecycle.rules?.includes(rule));
}
