// The types that this layer returns: plain data, with 1-based positions.
import type { Severity } from "../model/finding.js";
import type { Position } from "../model/lines.js";
import type { Outcome } from "../model/result.js";

/** The operations of a session, each with the LSP method that it needs. */
export const OPERATIONS = {
  hover: "textDocument/hover",
  definition: "textDocument/definition",
  declaration: "textDocument/declaration",
  typeDefinition: "textDocument/typeDefinition",
  implementation: "textDocument/implementation",
  references: "textDocument/references",
  incomingCalls: "textDocument/prepareCallHierarchy",
  outgoingCalls: "textDocument/prepareCallHierarchy",
  completion: "textDocument/completion",
  signatureHelp: "textDocument/signatureHelp",
  codeActions: "textDocument/codeAction",
  renamePreview: "textDocument/rename",
  documentSymbols: "textDocument/documentSymbol",
  workspaceSymbols: "workspace/symbol",
} as const;

/** `end` is exclusive. */
export interface Range {
  start: Position;
  end: Position;
}

export interface ServerLocation extends Range {
  /** May be outside the workspace. For a location that is not a file, this is its URI. */
  absolute: string;
}

/** Equal for locations that start at the same place. */
export const keyOf = ({ absolute, start }: Omit<ServerLocation, "end">): string =>
  `${absolute}:${start.line}:${start.column}`;

export interface ServerSymbol {
  name: string;
  /** The protocol's kind in snake case: `function`, `enum_member`. */
  kind: string;
  detail?: string;
  range: Range;
  /** The range of its name if the server gives one, else the same as `range`. */
  selection: Range;
  /** The index of the symbol around it, which comes earlier in the list. */
  parent?: number;
}

export interface NamedLocation extends ServerLocation {
  name: string;
  kind: string;
  container?: string;
}

/** A caller or callee, and where the calls are made. */
export interface ServerCall {
  other: NamedLocation;
  sites: ServerLocation[];
}

export interface Completion {
  label: string;
  kind?: string;
  detail?: string;
}

export interface Signature {
  label: string;
  active: boolean;
  activeParameter?: string;
  doc?: string;
}

export interface TextEdit extends ServerLocation {
  text: string;
}

/** Edits that a server proposes. They are written only through a plan. */
export interface ProposedChange {
  edits: TextEdit[];
  fileOperations: { type: "create" | "rename" | "delete"; absolute: string; to?: string }[];
}

export interface CodeAction {
  title: string;
  kind?: string;
  /** Absent where the server only offers to run a command. */
  change?: ProposedChange;
  /** Runs that command and returns its edits. Absent unless the command is known to do nothing else. */
  run?: () => Promise<Outcome<ProposedChange>>;
}

export interface ServerDiagnostic extends Range {
  severity: Severity;
  rule: string;
  message: string;
}
