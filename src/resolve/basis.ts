import type { Confidence } from "../model/entry.js";

/** How a name was resolved, firmest first. A chain of steps is as firm as its weakest. */
const CONFIDENCE_OF_BASIS = {
  "language server": "confirmed",
  scope: "exact",
  package: "exact",
  import: "exact",
  "re-export": "exact",
  receiver: "exact",
  construction: "exact",
  "declared type": "exact",
  "return value": "likely",
  assignment: "likely",
  wrapper: "likely",
  "whole module": "likely",
  event: "likely",
  override: "likely",
  interface: "likely",
  "related method": "likely",
  "nearest name": "likely",
  "unique name": "likely",
  name: "name-only",
  unexplained: "name-only",
} as const satisfies Record<string, Confidence>;

export type Basis = keyof typeof CONFIDENCE_OF_BASIS;

const BY_FIRMNESS = Object.keys(CONFIDENCE_OF_BASIS);

export function weakerOf(a: Basis, b: Basis): Basis {
  return BY_FIRMNESS.indexOf(a) >= BY_FIRMNESS.indexOf(b) ? a : b;
}

/** A name that can mean several definitions means none of them exactly. */
export function confidenceOf(basis: Basis, meanings = 1): Confidence {
  const confidence = CONFIDENCE_OF_BASIS[basis];
  return confidence === "exact" && meanings > 1 ? "likely" : confidence;
}
