// The one hook that needs the engine: works out what the host would write, and has it reviewed.
import { existsSync } from "node:fs";
import type { Engine } from "../../engine/engine.js";
import { type Proposal, reviewEdit } from "../../guard/review.js";
import type { Answers } from "../daemon/protocol.js";
import type { HookCall } from "./event.js";
import { type Hook, openHook } from "./open-hook.js";

export async function beforeEdit(engine: Engine, call: HookCall, isLast: boolean): Promise<Answers["review"]> {
  const hook = await openHook(call);
  const { dialect, ledger, file, callId } = hook;
  const current = existsSync(file) ? engine.workspace.snapshot().tryRead(file) : undefined;
  const outcome = current?.ok === false ? undefined : outcomeOf(hook, current?.value.text ?? "");
  if (!outcome) return {};
  // A hook cannot know whether the MCP server is on, so it offers the host's own read tool alone.
  const host = { ledger, read: dialect.read, oneShot: true, isLast, toolName: () => undefined };
  const verdict = await reviewEdit(engine, host, { path: file, ...outcome });
  if (verdict.stop !== undefined) return { stop: verdict.stop };
  // The notes are worked out now, so that the hook after the edit need not load the engine.
  const { entries, note } = await verdict.followUp();
  ledger.hold(callId, { entries: [...verdict.written, ...entries], note });
  return ledger.failure ? { note } : {};
}

/** Undefined for an invalid call, which the host will refuse with a better message. */
function outcomeOf({ event, dialect }: Hook, text: string): Pick<Proposal, "text" | "replacements"> | undefined {
  const { content, mode, old_string, new_string, replace_all } = event.tool_input ?? {};
  const withLf = (given: string) => given.replaceAll("\r\n", "\n");
  if (event.tool_name === "Write") {
    if (typeof content !== "string") return undefined;
    return { text: mode === "append" ? text + withLf(content) : content, replacements: [] };
  }
  if (typeof old_string !== "string" || typeof new_string !== "string") return undefined;
  if (old_string === "") return text.trim() === "" ? { text: new_string, replacements: [] } : undefined;
  const sent = [withLf(old_string), withLf(new_string)] as const;
  const [oldText, newText] = text.includes(sent[0]) ? sent : (dialect.loosely?.(text, ...sent) ?? sent);
  const pieces = text.split(oldText);
  if (pieces.length === 1 || (pieces.length > 2 && !replace_all)) return undefined;
  return { text: pieces.join(newText), replacements: [{ name: "old_string", oldText, newText }] };
}
