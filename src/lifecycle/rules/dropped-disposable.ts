import { droppedUnder } from "../frameworks/must-keep.js";
import type { Rule } from "../rule.js";

const example = (line: string) =>
  `import * as vscode from "vscode";\nexport function activate(context) {\n  ${line}\n}`;

export const droppedDisposable: Rule = {
  id: "dropped-disposable",
  severity: "info",
  summary: "The disposable of a VS Code listener or command is dropped.",
  explanation: "Nothing can take the listener off when the extension is deactivated.",
  example: {
    extension: "js",
    bad: example("vscode.workspace.onDidSaveTextDocument(lint);"),
    good: example("context.subscriptions.push(vscode.workspace.onDidSaveTextDocument(lint));"),
  },
  // Its model calls each of these `info`, which the rule's own severity already says.
  check: (files) => droppedUnder("dropped-disposable", files).map((report) => ({ ...report, isDoubtful: false })),
};
