// Converts between LSP types and ours.
import { pathToFileURL } from "node:url";
import * as lsp from "vscode-languageserver-protocol";
import type { Position } from "../model/lines.js";
import { wordsOf } from "../model/text.js";
import { canonicalPath, pathOfUri } from "../workspace/paths.js";
import type {
  Completion,
  NamedLocation,
  ProposedChange,
  Range,
  ServerDiagnostic,
  ServerLocation,
  ServerSymbol,
  Signature,
} from "./types.js";

export const uriOf = (absolute: string): string => pathToFileURL(absolute).href;

/** Servers differ in how they escape a URI and in the links that they follow, so only real paths are compared. */
export function pathOf(uri: string): string {
  const absolute = pathOfUri(uri);
  return absolute === undefined ? uri : canonicalPath(absolute);
}

export const toPosition = ({ line, column }: Position): lsp.Position => ({ line: line - 1, character: column - 1 });
export const toRange = ({ start, end }: Range): lsp.Range => ({ start: toPosition(start), end: toPosition(end) });

const fromPosition = ({ line, character }: lsp.Position): Position => ({ line: line + 1, column: character + 1 });
const fromRange = ({ start, end }: lsp.Range): Range => ({ start: fromPosition(start), end: fromPosition(end) });

export const locationOf = (uri: string, range: lsp.Range): ServerLocation => ({
  absolute: pathOf(uri),
  ...fromRange(range),
});

export function locationsOf(answer: lsp.Location | (lsp.Location | lsp.LocationLink)[] | null): ServerLocation[] {
  return [answer ?? []]
    .flat()
    .map((each) =>
      "uri" in each ? locationOf(each.uri, each.range) : locationOf(each.targetUri, each.targetSelectionRange),
    );
}

function kindName(kinds: object, kind: number | undefined): string | undefined {
  const name = Object.entries(kinds).find(([, value]) => value === kind)?.[0];
  return name && wordsOf(name).join("_");
}

const symbolKind = (kind: number) => kindName(lsp.SymbolKind, kind) ?? "symbol";
const order = (a: Position, b: Position) => a.line - b.line || a.column - b.column;

/** A flat list in source order. For `SymbolInformation`, which has no children, nesting is inferred from the ranges. */
export function symbolsOf(answer: (lsp.DocumentSymbol | lsp.SymbolInformation)[] | null): ServerSymbol[] {
  const symbols: ServerSymbol[] = [];
  const rangeOf = (each: lsp.DocumentSymbol | lsp.SymbolInformation) =>
    fromRange("location" in each ? each.location.range : each.range);
  const visit = (siblings: (lsp.DocumentSymbol | lsp.SymbolInformation)[], parent?: number) => {
    const sorted = siblings
      .map((each) => ({ each, range: rangeOf(each) }))
      .sort((a, b) => order(a.range.start, b.range.start) || order(b.range.end, a.range.end));
    for (const { each, range } of sorted) {
      const common = { name: each.name, kind: symbolKind(each.kind), range };
      if ("location" in each) {
        const around = symbols.findLastIndex(
          (other) => order(other.range.end, range.end) >= 0 && order(other.range.start, range.start) < 0,
        );
        symbols.push({ ...common, selection: range, parent: around === -1 ? undefined : around });
      } else {
        symbols.push({
          ...common,
          detail: each.detail || undefined,
          selection: fromRange(each.selectionRange),
          parent,
        });
        visit(each.children ?? [], symbols.length - 1);
      }
    }
  };
  visit(answer ?? []);
  return symbols;
}

export function workspaceSymbolOf({ name, kind, location, containerName }: lsp.WorkspaceSymbol): NamedLocation {
  const range = "range" in location ? location.range : lsp.Range.create(0, 0, 0, 0);
  return { ...locationOf(location.uri, range), name, kind: symbolKind(kind), container: containerName || undefined };
}

export function callItemOf({ name, kind, uri, selectionRange }: lsp.CallHierarchyItem): NamedLocation {
  return { ...locationOf(uri, selectionRange), name, kind: symbolKind(kind) };
}

export function textOf(content: lsp.Hover["contents"] | null | undefined): string {
  const parts = [content ?? []].flat().map((part) => (typeof part === "string" ? part : part.value));
  return parts
    .join("\n")
    .replace(/^(```.*|---+)$/gm, "")
    .replace(/\s*\n\s*\n/g, "\n")
    .trim();
}

/** In the server's order of preference. */
export function completionsOf(answer: lsp.CompletionList | lsp.CompletionItem[] | null): Completion[] {
  const items = Array.isArray(answer) ? answer : (answer?.items ?? []);
  const rank = ({ sortText, label }: lsp.CompletionItem) => sortText ?? label;
  return items
    .toSorted((a, b) => Number(rank(a) > rank(b)) - Number(rank(a) < rank(b)))
    .map(({ label, kind, detail }) => ({
      label: label.trim(),
      kind: kindName(lsp.CompletionItemKind, kind),
      detail: detail || undefined,
    }));
}

export function signaturesOf(help: lsp.SignatureHelp | null): Signature[] {
  return (help?.signatures ?? []).map(({ label, parameters, documentation, activeParameter }, index) => {
    const parameter = parameters?.[activeParameter ?? help?.activeParameter ?? 0]?.label;
    return {
      label,
      active: index === (help?.activeSignature ?? 0),
      activeParameter: Array.isArray(parameter) ? label.slice(...parameter) : parameter,
      doc: textOf(documentation) || undefined,
    };
  });
}

export function changeOf(edit: lsp.WorkspaceEdit | null): ProposedChange {
  const change: ProposedChange = { edits: [], fileOperations: [] };
  const parts =
    edit?.documentChanges ??
    Object.entries(edit?.changes ?? {}).map(([uri, edits]) => ({ textDocument: { uri }, edits }));
  for (const part of parts) {
    if ("edits" in part) {
      for (const each of part.edits) {
        const text = "newText" in each ? each.newText : each.snippet.value;
        change.edits.push({ ...locationOf(part.textDocument.uri, each.range), text: text.replaceAll("\r\n", "\n") });
      }
    } else if (part.kind === "rename") {
      change.fileOperations.push({ type: part.kind, absolute: pathOf(part.oldUri), to: pathOf(part.newUri) });
    } else {
      change.fileOperations.push({ type: part.kind, absolute: pathOf(part.uri) });
    }
  }
  return change;
}

export function diagnosticOf({ range, severity, code, source, message }: lsp.Diagnostic): ServerDiagnostic {
  const { Error: error, Warning: warning } = lsp.DiagnosticSeverity;
  return {
    ...fromRange(range),
    severity: (severity ?? error) === error ? "error" : severity === warning ? "warning" : "info",
    rule: String(code ?? source ?? "diagnostic"),
    message: textOf(message),
  };
}
