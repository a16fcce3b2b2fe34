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
  /** Where its text is in another language than the file. */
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
  /** The function that it is. */
  fn?: FunctionId;
  isConstructor?: boolean;
  /** Cyclomatic. Absent for what is no function, and in a language without `@branch` tags. */
  complexity?: number;
  /** For a method that only calls one of a member. `isVerbatim`: under the same name, with the same arguments. */
  forwards?: { member: string; isVerbatim: boolean };
  /** For a callback in a call's arguments: the call, the argument and the properties down to the callback. */
  site?: { call: number; argument: number; keys: string[] };
  /** For a callback that is named after the variable that holds its wrapper. Its handle names the wrapper. */
  isWrapped?: boolean;
  /** Too slight for an outline to list, as a small callback that runs at once or a `finally` block is. */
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
  /** With doc strings. */
  comments: Span[];
  errors: ParseError[];
  flow: FlowFacts;
}
