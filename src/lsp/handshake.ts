// Our `initialize` parameters, and our answers to a server's requests.
import path from "node:path";
import * as lsp from "vscode-languageserver-protocol";
import { packageVersion } from "../workspace/package.js";
import { uriOf } from "./convert.js";
import type { Launch } from "./launch.js";

const CAPABILITIES: Record<string, keyof lsp.ServerCapabilities> = {
  "textDocument/hover": "hoverProvider",
  "textDocument/definition": "definitionProvider",
  "textDocument/declaration": "declarationProvider",
  "textDocument/typeDefinition": "typeDefinitionProvider",
  "textDocument/implementation": "implementationProvider",
  "textDocument/references": "referencesProvider",
  "textDocument/prepareCallHierarchy": "callHierarchyProvider",
  "textDocument/completion": "completionProvider",
  "textDocument/signatureHelp": "signatureHelpProvider",
  "textDocument/codeAction": "codeActionProvider",
  "textDocument/rename": "renameProvider",
  "textDocument/documentSymbol": "documentSymbolProvider",
  "textDocument/diagnostic": "diagnosticProvider",
  "workspace/symbol": "workspaceSymbolProvider",
};

/** The capability by which a server offers a method. */
export const capabilityFor = (method: string): keyof lsp.ServerCapabilities | undefined => CAPABILITIES[method];

const foldersOf = ({ root }: Launch) => [{ uri: uriOf(root), name: path.basename(root) }];

export function initializeParameters(launch: Launch): lsp.InitializeParams {
  const formats = [lsp.MarkupKind.PlainText, lsp.MarkupKind.Markdown];
  const symbolKind = { valueSet: Object.values(lsp.SymbolKind) };
  return {
    // A server exits with the process named here, and one that we did not start must outlive us.
    processId: launch.server.socket ? null : process.pid,
    clientInfo: { name: "sightline", version: packageVersion() },
    rootPath: launch.root,
    rootUri: uriOf(launch.root),
    workspaceFolders: foldersOf(launch),
    initializationOptions: launch.initializationOptions,
    capabilities: {
      general: { positionEncodings: [lsp.PositionEncodingKind.UTF16] },
      window: { workDoneProgress: true },
      workspace: {
        applyEdit: true,
        configuration: true,
        workspaceFolders: true,
        symbol: { symbolKind },
        didChangeWatchedFiles: { dynamicRegistration: true, relativePatternSupport: true },
        workspaceEdit: { documentChanges: true, resourceOperations: ["create", "rename", "delete"] },
      },
      textDocument: {
        synchronization: {},
        hover: { contentFormat: formats },
        definition: { linkSupport: true },
        declaration: { linkSupport: true },
        typeDefinition: { linkSupport: true },
        implementation: { linkSupport: true },
        references: {},
        callHierarchy: {},
        rename: {},
        completion: { completionItem: { documentationFormat: formats } },
        signatureHelp: {
          signatureInformation: { documentationFormat: formats, parameterInformation: { labelOffsetSupport: true } },
        },
        documentSymbol: { hierarchicalDocumentSymbolSupport: true, symbolKind },
        codeAction: {
          codeActionLiteralSupport: { codeActionKind: { valueSet: ["quickfix", "refactor", "source"] } },
          dataSupport: true,
          resolveSupport: { properties: ["edit"] },
        },
        publishDiagnostics: { versionSupport: true },
        diagnostic: { dynamicRegistration: true },
      },
      experimental: { serverStatusNotification: true },
    },
  };
}

/** Answers every request, since servers hang or crash otherwise. `onRegister` gets dynamically registered methods. */
export function answerRequests(
  connection: lsp.MessageConnection,
  launch: Launch,
  onRegister: (method: string) => void,
): void {
  const section = (name = "") =>
    name
      .split(".")
      .filter(Boolean)
      .reduce<unknown>((node, key) => (node instanceof Object ? Reflect.get(node, key) : undefined), launch.settings);
  connection.onRequest(lsp.ConfigurationRequest.type, ({ items }) =>
    items.map((item) => section(item.section) ?? null),
  );
  connection.onRequest(lsp.WorkspaceFoldersRequest.type, () => foldersOf(launch));
  connection.onRequest(lsp.RegistrationRequest.type, ({ registrations }) => {
    for (const { method } of registrations) onRegister(method);
  });
  // For a prompt such as `window/showMessageRequest`, null picks none of the choices.
  connection.onRequest(() => null);
}
