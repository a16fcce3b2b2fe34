// The rules that share one check: a result that a model marks `mustKeep` is dropped.
import { droppedUnder } from "../frameworks/must-keep.js";
import type { Rule } from "../rule.js";

const mustKeep = (rule: Omit<Rule, "check">): Rule => ({
  ...rule,
  // A rule that is `info` itself clears the model's doubt, so that a setting can raise its severity.
  check: (files, analysis) =>
    droppedUnder(rule.id, files, analysis).map((each) =>
      rule.severity === "info" ? { ...each, isDoubtful: false } : each,
    ),
});

const withContext = (lines: string) =>
  `package main\n\nimport "context"\n\nfunc run(parent context.Context) {\n\t${lines}\n\twork(ctx)\n}`;
const activation = (line: string) =>
  `import * as vscode from "vscode";\nexport function activate(context) {\n  ${line}\n}`;

export const droppedTask = mustKeep({
  id: "dropped-task",
  severity: "warning",
  isHarmlessInTests: true,
  summary: "Nothing keeps a reference to an asyncio task.",
  explanation: `The event loop holds a task only weakly, even with \`add_done_callback\`, so it can be
garbage-collected unfinished. It is \`info\` if a local holds the task while its function awaits.`,
  example: {
    extension: "py",
    bad: "import asyncio\n\nasync def start():\n    asyncio.create_task(poll())",
    good: "import asyncio\n\nasync def start(self):\n    self.poller = asyncio.create_task(poll())",
  },
});

export const lostCancel = mustKeep({
  id: "lost-cancel",
  severity: "warning",
  summary: "On some path, a Go context's cancel function is neither called nor passed on.",
  explanation: "The context and its timer then live as long as their parent.",
  example: {
    extension: "go",
    bad: withContext("ctx, _ := context.WithCancel(parent)"),
    good: withContext("ctx, cancel := context.WithCancel(parent)\n\tdefer cancel()"),
  },
});

export const droppedDisposable = mustKeep({
  id: "dropped-disposable",
  severity: "info",
  summary: "The disposable of a VS Code listener or command is dropped.",
  explanation: "Nothing can remove the listener when the extension is deactivated.",
  example: {
    extension: "js",
    bad: activation("vscode.workspace.onDidSaveTextDocument(lint);"),
    good: activation("context.subscriptions.push(vscode.workspace.onDidSaveTextDocument(lint));"),
  },
});
