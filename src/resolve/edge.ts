import type { Confidence } from "../model/entry.js";
import { NO_UNIT, type StoredSite, type Usage } from "../syntax/indexing/sites.js";
import { type Basis, confidenceOf } from "./basis.js";
import type { LinkedFile } from "./linked-file.js";
import type { Target } from "./target.js";

export interface Spot {
  path: string;
  line: number;
  column: number;
}

/** One spot in the code, and a definition that it refers to. */
export interface Edge extends Spot {
  site: StoredSite;
  language: string;
  /** The name as that spot spells it. */
  name: string;
  usage: Usage;
  /** What the name is a member of, as the source spells it. */
  receiver?: string;
  /** The unit around the spot; none at the top level. */
  source?: Target;
  /** Its handle. */
  enclosing?: string;
  target: Target;
  basis: Basis;
  confidence: Confidence;
}

export function edgeAt(
  file: LinkedFile,
  site: StoredSite,
  { path, position }: Target,
  basis: Basis,
  meanings = 1,
): Edge {
  const [place, usage, line, column, unit] = site;
  const { name = "", base } = file.link(place);
  return {
    path: file.path,
    line,
    column,
    site,
    language: file.language.name,
    name,
    usage,
    receiver: base === undefined ? undefined : file.spell(base),
    source: unit === NO_UNIT ? undefined : { path: file.path, position: unit },
    enclosing: file.units[unit]?.handle,
    target: { path, position },
    basis,
    confidence: confidenceOf(basis, meanings),
  };
}

export const isFirm = ({ confidence }: Edge): boolean => confidence !== "name-only";
/** A function that is passed as a value is called by whoever gets it, and code that is not understood may do anything. */
export const mayCall = ({ usage, basis }: Edge): boolean =>
  (usage === "call" || usage === "read" || usage === "unexplained") && basis !== "related method";

export const keyOfSpot = ({ path, line, column }: Spot): string => `${line}:${column} ${path}`;

export function inSourceOrder(a: Spot, b: Spot): number {
  return a.path === b.path ? a.line - b.line || a.column - b.column : a.path < b.path ? -1 : 1;
}
