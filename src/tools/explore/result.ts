import type { Finding } from "../../model/finding.js";
import type { Result } from "../../model/result.js";
import type { PathStep, Place } from "../common/places.js";
import type { Users } from "./connections.js";

export interface RangedPlace extends Place {
  startLine: number;
  endLine: number;
}

export interface ExploredUnit extends RangedPlace {
  shown: "body" | "excerpt" | "signature";
  /** Its lines, without those that an earlier unit shows. */
  excerpts: { startLine: number; endLine: number; body: string }[];
}

export interface ExploreResult extends Result {
  /** Best first. */
  units: ExploredUnit[];
  paths: PathStep[][];
  routes: { name: string; path: string; line: number; handler?: string }[];
  findings: Finding[];
  users: Users[];
  leftOut: RangedPlace[];
}
