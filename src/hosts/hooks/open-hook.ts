import { Ledger } from "../../guard/ledger/ledger.js";
import type { Dialect, HookCall } from "./event.js";
import { compactedAt } from "./transcript.js";

/** One event, with what every handler needs. */
export interface Hook extends HookCall {
  dialect: Dialect;
  ledger: Ledger;
  callId: string;
}

export async function openHook(call: HookCall): Promise<Hook> {
  const { host, event, session, file, keepsReads } = call;
  const { dialect } = await (host === "claude" ? import("./claude.js") : import("./kimi.js"));
  const since = event.hook_event_name === "PreToolUse" ? compactedAt(event) : undefined;
  const ledger = new Ledger({ host, session, agent: event.agent_id }, { keepsReads, since });
  return { ...call, dialect, ledger, callId: `${event.tool_use_id ?? event.tool_call_id} ${file}` };
}
