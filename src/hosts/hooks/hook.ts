// `sightline hook`. It runs around every read, so it bypasses the CLI and loads only what the event needs.
import { linesOnDisk, resolveFrom } from "../../guard/ledger/files.js";
import { fs, path } from "../../workspace/builtins.js";
import { configFolder } from "../../workspace/folders.js";
import { rootFromHost, worktreeAround } from "../../workspace/worktree.js";
import type { HookCall, HookEvent, HookHost, Place } from "./event.js";
import { type Hook, openHook } from "./open-hook.js";
import { hasTranscript } from "./transcript.js";

/** The one exit code that stops a tool call. A host goes on after any other. */
const BLOCK = 2;
const EXCERPT_TOOL = /(^|_)(explore|read_symbol|read_enclosing)$/;

/** Answers the event on standard input. `roots` and `daemon` come from `--root` and `--no-daemon`. */
export async function runHook(host: HookHost, roots: readonly string[] = [], daemon = true): Promise<void> {
  try {
    const event: HookEvent = JSON.parse(fs.readFileSync(0, "utf8"));
    if (!event.session_id) throw new Error("the event has no session_id");
    const cwd = event.cwd ?? process.cwd();
    const file = resolveFrom(cwd, event.tool_input?.file_path ?? event.tool_input?.path ?? "");
    const place = { cwd, file, roots: roots.map((root) => path.resolve(root)) };
    const call = { ...place, host, event, session: event.session_id, keepsReads: await keepsReads(place) };
    if (event.hook_event_name === "PreToolUse") await beforeTool(call, daemon);
    else await answer(await openHook(call));
  } catch (error) {
    const { messageOf } = await import("../../model/errors.js");
    process.stderr.write(`sightline hook: ${messageOf(error)}\n`);
    process.exitCode = 1;
  }
}

/** The settings are loaded only where one of their files may turn the edit gate off. */
async function keepsReads(place: Place): Promise<boolean> {
  const files = new Set([path.join(configFolder(), "settings.json")]);
  for (const start of [place.cwd, path.dirname(place.file), rootFromHost(place.cwd) ?? [], place.roots].flat()) {
    for (let folder = path.resolve(start); folder !== path.dirname(folder); folder = path.dirname(folder)) {
      files.add(path.join(folder, ".sightline.json"));
    }
  }
  const mayBeOff = [...files].some((file) =>
    /"edit"\s*:\s*"off"/.test(linesOnDisk(file).join("").replaceAll("\0", "")),
  );
  return !mayBeOff || (await import("./keeps-reads.js")).keepsReadsAt(place);
}

async function answer(hook: Hook): Promise<void> {
  const { event, ledger } = hook;
  const { hook_event_name: name, source } = event;
  if (name === "SessionStart") ledger.removeExpired();
  const isAgentKnown = event.agent_id || !(hook.dialect.sharesCompactionEvent && hasTranscript(event));
  const isCompaction = name === "PostCompact" || (name === "SessionStart" && source === "compact");
  if ((isCompaction && isAgentKnown) || (name === "SessionStart" && source === "clear")) {
    ledger.reset();
  } else if (name === "PostToolUse") {
    await afterTool(hook);
  }
}

async function beforeTool(call: HookCall, daemon: boolean): Promise<void> {
  if (call.event.tool_name !== "Edit" && call.event.tool_name !== "Write") return;
  const { stop, note } = await (await import("./ask-gates.js")).askGates(call, daemon);
  addContext("PreToolUse", note);
  if (stop === undefined) return;
  process.stderr.write(`${stop}\n`);
  process.exitCode = BLOCK;
}

function addContext(hookEventName: string, additionalContext: string | undefined): void {
  if (additionalContext)
    process.stdout.write(`${JSON.stringify({ hookSpecificOutput: { hookEventName, additionalContext } })}\n`);
}

async function afterTool({ event, dialect, ledger, cwd, file, callId, roots }: Hook): Promise<void> {
  const { tool_name: tool = "", tool_input: input = {} } = event;
  if (tool === "Read") {
    const read = dialect.linesRead(event, file);
    if (read) ledger.see(file, { line: read.line, text: read.lines.join("\n") });
  } else if (tool === "Edit" || tool === "Write") {
    const { entries = [], note } = ledger.take(callId) ?? {};
    ledger.add(file, [...entries, { kind: "seen", text: input.new_string ?? input.content ?? "" }]);
    addContext("PostToolUse", note);
  } else if (tool === "Bash") {
    const { recordShellReads } = await import("../../guard/ledger/shell-reads.js");
    const { text: output, deliveredAtMost } = dialect.outputOf(event);
    const folder = resolveFrom(cwd, input.cwd ?? "");
    recordShellReads(ledger, { command: input.command ?? "", cwd: folder, output, deliveredAtMost });
  } else if (EXCERPT_TOOL.test(tool)) {
    const { recordReceipt } = await import("../../guard/ledger/receipt.js");
    const named = path.isAbsolute(input.path ?? "") ? [path.dirname(file)] : [];
    const folders = [...named, ...roots.map((root) => worktreeAround(cwd, root) ?? root), rootFromHost(cwd) ?? cwd];
    recordReceipt(ledger, dialect.outputOf(event).text, folders);
  }
}
