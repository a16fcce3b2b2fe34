import type { Role } from "../model/entry.js";
import type { Span } from "../model/lines.js";
import type { FlowFacts, FunctionId } from "./flow-facts.js";

/** A symbol, callback or region, as syntax alone sees it. */
export interface Unit extends Span {
  category: "symbol" | "callback" | "region";
  handle: string;
  name: string;
  kind: string;
  role: Role;
  nodeKind: string;
  /** Set if its language differs from the file's. */
  embeddedLanguage?: string;
  /** The unit around it, as a position in `units`. */
  parent?: number;
  /** The type that a method belongs to, where it is declared outside of that type. */
  owner?: string;
  nameAt: number;
  startLine: number;
  endLine: number;
  /** The first line of its doc comment, else `startLine`. */
  readLine: number;
  signature?: string;
  decorators?: string[];
  doc?: string;
  exported: boolean;
  flags: string[];
  captures: string[];
  /** Its function in the flow facts, if it is one. */
  fn?: FunctionId;
  isConstructor?: boolean;
  /** Cyclomatic complexity. Absent for other units than functions, and in a language without `@branch` tags. */
  complexity?: number;
  /** Set for a method that only delegates to a member. `isVerbatim`: with the same name and arguments. */
  forwards?: { member: string; isVerbatim: boolean };
  /** For a callback in a call's arguments: the call, the argument and the properties down to the callback. */
  site?: { call: number; argument: number; keys: string[] };
  /** Set for a wrapped callback, as in `const save = debounce(…)`. It is named `save`, and its handle `debounce`. */
  isWrapped?: boolean;
  /** Too small for an outline to list, such as a short synchronous callback or a `finally` block. */
  minor: boolean;
}

export interface ParseError extends Span {
  /** The token that the parser had to supply. */
  missing?: string;
}

/** All that is known of a file without looking at another. */
export interface FileFacts {
  language: string;
  /** In source order, each after the unit around it. */
  units: Unit[];
  statements: Span[];
  /** Includes doc strings. */
  comments: Span[];
  errors: ParseError[];
  flow: FlowFacts;
}
