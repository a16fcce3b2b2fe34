// `sightline hook`. It runs around every read, so it bypasses the CLI and loads only what the event needs.
import { resolveFrom } from "../../guard/ledger/files.js";
import { Ledger, removeExpired } from "../../guard/ledger/ledger.js";
import { fs, path } from "../../workspace/builtins.js";
import type { Dialect, HookEvent } from "./event.js";

/** The one exit code that stops a tool call. A host goes on after any other. */
const BLOCK = 2;
const EXCERPT_TOOL = /(^|_)read_(symbol|enclosing)$/;

export const HOOK_HOSTS = ["claude", "kimi"] as const;
export type HookHost = (typeof HOOK_HOSTS)[number];

/** One event, with what every handler needs. */
export interface Hook {
  event: HookEvent;
  dialect: Dialect;
  ledger: Ledger;
  cwd: string;
  /** The file that the tool names. */
  file: string;
  callId: string;
  roots: readonly string[];
}

/** Answers the event on standard input. `roots` are those of `--root`. */
export async function runHook(host: HookHost, roots: readonly string[] = []): Promise<void> {
  try {
    const { dialect } = await (host === "claude" ? import("./claude.js") : import("./kimi.js"));
    const event: HookEvent = JSON.parse(fs.readFileSync(0, "utf8"));
    if (!event.session_id) throw new Error("the event has no session_id");
    const ledger = new Ledger({ host, session: event.session_id, agent: event.agent_id });
    const cwd = event.cwd ?? process.cwd();
    const file = resolveFrom(cwd, event.tool_input?.file_path ?? event.tool_input?.path ?? "");
    const callId = `${event.tool_use_id ?? event.tool_call_id} ${file}`;
    await answer({ event, dialect, ledger, cwd, file, callId, roots });
  } catch (error) {
    const { messageOf } = await import("../../model/errors.js");
    process.stderr.write(`sightline hook: ${messageOf(error)}\n`);
    process.exitCode = 1;
  }
}

async function answer(hook: Hook): Promise<void> {
  const { hook_event_name: name, source, tool_name: tool } = hook.event;
  if (name === "SessionStart") removeExpired();
  if (name === "PostCompact" || (name === "SessionStart" && (source === "compact" || source === "clear"))) {
    hook.ledger.reset();
  } else if (name === "PostToolUse") {
    await afterTool(hook);
  } else if (name === "PreToolUse" && (tool === "Edit" || tool === "Write")) {
    const reason = await (await import("./before-edit.js")).beforeEdit(hook);
    if (reason === undefined) return;
    process.stderr.write(`${reason}\n`);
    process.exitCode = BLOCK;
  }
}

async function afterTool({ event, dialect, ledger, cwd, file, callId, roots }: Hook): Promise<void> {
  const { tool_name: tool = "", tool_input: input = {} } = event;
  if (tool === "Read") {
    const read = dialect.linesRead(event, file);
    if (read) ledger.see(file, { line: read.line, text: read.lines.join("\n") });
  } else if (tool === "Edit" || tool === "Write") {
    const { entries = [], note: additionalContext } = ledger.take(callId) ?? {};
    ledger.add(file, [...entries, { kind: "seen", text: input.new_string ?? input.content ?? "" }]);
    const hookSpecificOutput = { hookEventName: "PostToolUse", additionalContext };
    if (additionalContext) process.stdout.write(`${JSON.stringify({ hookSpecificOutput })}\n`);
  } else if (tool === "Bash") {
    const { recordShellReads } = await import("../../guard/ledger/shell-reads.js");
    const { text: output, deliveredAtMost } = dialect.outputOf(event);
    const folder = resolveFrom(cwd, input.cwd ?? "");
    recordShellReads(ledger, { command: input.command ?? "", cwd: folder, output, deliveredAtMost });
  } else if (EXCERPT_TOOL.test(tool)) {
    const { redeemReceipt } = await import("../../guard/ledger/receipt.js");
    const named = path.isAbsolute(input.path ?? "") ? [path.dirname(file)] : [];
    const folders = [...named, ...roots, process.env.CLAUDE_PROJECT_DIR || cwd];
    redeemReceipt(ledger, dialect.outputOf(event).text, folders);
  }
}
