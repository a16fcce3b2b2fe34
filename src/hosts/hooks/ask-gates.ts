// Kept apart from the hook, so that only the event before an edit loads this code.
import { Backend } from "../backend.js";
import type { Answers } from "../daemon/protocol.js";
import type { HookCall } from "./event.js";
import { rootsOf } from "./hook-roots.js";

export async function askGates(question: HookCall, daemon: boolean): Promise<Answers["review"]> {
  const backend = new Backend(daemon);
  try {
    return await backend.ask(rootsOf(question), { kind: "review", question });
  } finally {
    await backend.dispose();
  }
}
