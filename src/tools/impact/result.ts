import type { Affected } from "../../impact/affected.js";
import type { ChangeKind } from "../../impact/diff/changed-units.js";
import type { Hit } from "../../model/entry.js";
import type { Finding } from "../../model/finding.js";
import type { Result } from "../../model/result.js";
import type { Place } from "../common/places.js";

/** Its handle is empty for a file's top level, and for a file that is no code. */
export interface ChangedPlace extends Place {
  change: ChangeKind;
  /** What a renamed unit or file was. */
  from?: Place;
  route?: string;
}

export interface BrokenUse extends Hit {
  reason: string;
  /** What a language server now says there. */
  error?: string;
}

export interface ImpactResult extends Result {
  changed: ChangedPlace[];
  broken: BrokenUse[];
  affected: (Place & Omit<Affected, "node">)[];
  /** `via` leads from the test's own code to the change. With a `reason`, the test is selected for want of knowledge. */
  tests: { path: string; via: Place[]; reason?: string }[];
  /** How many test files the project has. */
  totalTests: number;
  commands: string[];
  untested: Place[];
  findings: Finding[];
}

export const NO_IMPACT: Omit<ImpactResult, keyof Result> = {
  changed: [],
  broken: [],
  affected: [],
  tests: [],
  totalTests: 0,
  commands: [],
  untested: [],
  findings: [],
};
