// What leaves this folder: plain data, with 1-based positions.
import type { Severity } from "../model/finding.js";
import type { Position } from "../model/lines.js";
import type { Outcome } from "../model/result.js";

/** What a session can be asked, each with the protocol method that a server must offer for it. */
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
  /** It may lie outside the workspace. For a place that is no file, this is its URI. */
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
  /** Its name, where the server tells; else the same as `range`. */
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

/** What a server proposes. Only a plan that is made of it can be written. */
export interface ProposedChange {
  edits: TextEdit[];
  fileOperations: { type: "create" | "rename" | "delete"; absolute: string; to?: string }[];
}

export interface CodeAction {
  title: string;
  kind?: string;
  /** Absent where the server only offers to run a command. */
  change?: ProposedChange;
  /** Runs that command and gives the edits that it asks for. Absent for one that might do anything else. */
  run?: () => Promise<Outcome<ProposedChange>>;
}

export interface ServerDiagnostic extends Range {
  severity: Severity;
  rule: string;
  message: string;
}
