/** Which program produced a claim. `text` is a plain window of lines, in a file that nothing can outline. */
export type Source = "tree-sitter" | "lsp" | "ast-grep" | "text";

export const ROLES = [
  "function",
  "method",
  "type",
  "value",
  "event_handler",
  "callback",
  "task",
  "deferred_cleanup",
  "unsafe_boundary",
  "region",
] as const;
export type Role = (typeof ROLES)[number];

/** Arguments for a host's own read tool. `offset` is the first line. */
export interface ReadArguments {
  path: string;
  offset: number;
  limit: number;
}

export interface Provenance {
  range: Source;
  name: Source[];
  server?: string;
}

/** A symbol, callback or region of a file. */
export interface Entry {
  handle: string;
  /** The best name known; a language server may improve it. */
  name: string;
  kind: string;
  role: Role;
  /** The grammar's own node type. */
  nodeKind?: string;
  language: string;
  embeddedLanguage?: string;
  path: string;
  /** Includes decorators, attributes and `export`. */
  startLine: number;
  endLine: number;
  /** Names, outermost first, of the nearest 64 parents. A method's owner type counts as a parent. */
  parentChain: string[];
  signature?: string;
  /** Its decorators, attributes or annotations, each on one line. */
  decorators?: string[];
  /** The first sentence of its doc comment. */
  doc?: string;
  exported?: boolean;
  flags: string[];
  captures?: string[];
  /** The lines to read, including the doc comment. */
  read: ReadArguments;
  provenance: Provenance;
}

export type Confidence = "confirmed" | "exact" | "likely" | "name-only";

/** One line of a file, with ready-made arguments for reading around it. */
export interface Hit {
  path: string;
  line: number;
  context: string;
  /** The handle of the entry around it. */
  enclosing?: string;
  readSlice: ReadArguments;
  readEnclosing: { path: string; line: number };
  confidence?: Confidence;
}
