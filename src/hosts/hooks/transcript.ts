// Claude Code's compaction event does not say whether the parent or a subagent was compacted. Their transcripts do.
import { fs, path } from "../../workspace/builtins.js";
import type { HookEvent } from "./event.js";

const BOUNDARY = '"subtype":"compact_boundary"';

export const hasTranscript = ({ transcript_path: file }: HookEvent): boolean => fs.existsSync(file ?? "");

/** When the agent of an event was last compacted. */
export function compactedAt({
  transcript_path: main,
  session_id: session = "",
  agent_id: agent,
}: HookEvent): number | undefined {
  const file = main && agent ? path.join(path.dirname(main), session, "subagents", `agent-${agent}.jsonl`) : main;
  if (!file || !fs.existsSync(file)) return undefined;
  const bytes = fs.readFileSync(file);
  // Inside a message the quotes would be escaped.
  const at = bytes.lastIndexOf(BOUNDARY);
  if (at === -1) return undefined;
  const end = bytes.indexOf("\n", at);
  const record = bytes.toString("utf8", bytes.lastIndexOf("\n", at) + 1, end === -1 ? undefined : end);
  return Date.parse(/"timestamp":"([^"]+)"/.exec(record)?.[1] ?? "") || undefined;
}
