import type { HostRead } from "../../guard/edit/concern.js";

/** What a host sends on standard input, as far as it is used. The hosts share most of it. */
export interface HookEvent {
  hook_event_name?: string;
  session_id?: string;
  agent_id?: string;
  /** The parent agent's transcript, even in a subagent's event. */
  transcript_path?: string;
  cwd?: string;
  /** Why a session starts. */
  source?: string;
  tool_name?: string;
  tool_input?: ToolInput;
  tool_use_id?: string;
  tool_call_id?: string;
  /** Claude Code's result. */
  tool_response?: unknown;
  /** The start of Kimi Code's result. */
  tool_output?: string;
}

export interface ToolInput {
  path?: string;
  file_path?: string;
  content?: string;
  mode?: string;
  old_string?: string;
  new_string?: string;
  replace_all?: boolean;
  line_offset?: number;
  n_lines?: number;
  command?: string;
  cwd?: string;
}

/** The result of a tool as the model got it. */
export interface Output {
  text: string;
  /** Set if `text` is truncated: the most characters that the model can have received. */
  deliveredAtMost?: number;
}

/** How one host differs from the others. */
export interface Dialect {
  outputOf(event: HookEvent): Output;
  /** The lines that its read tool delivered, from `line` on. */
  linesRead(event: HookEvent, file: string): { line: number; lines: string[] } | undefined;
  /** The replacement that the host would make in this text, if it matches inexactly. */
  loosely?(text: string, oldText: string, newText: string): [oldText: string, newText: string];
  read: HostRead;
  /** Whether a subagent's compaction event looks the same as the parent's. */
  sharesCompactionEvent?: boolean;
}

/** Where an event happens. */
export interface Place {
  cwd: string;
  /** The file that the tool names. */
  file: string;
  /** Those of `--root`. */
  roots: readonly string[];
}

export const HOOK_HOSTS = ["claude", "kimi"] as const;
export type HookHost = (typeof HOOK_HOSTS)[number];

/** One event as plain data, so that the daemon can answer it. */
export interface HookCall extends Place {
  host: HookHost;
  event: HookEvent;
  session: string;
  /** False where the edit gate is off, so that the ledger stores no reads. */
  keepsReads: boolean;
}
