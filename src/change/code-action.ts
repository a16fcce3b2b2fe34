// Turns a language server's code action into a plan.
import type { Call } from "../engine/call.js";
import type { Range } from "../lsp/types.js";
import { SightlineError } from "../model/errors.js";
import type { SourceFile } from "../workspace/source-file.js";
import { type Plan, refusal } from "./plan.js";
import { planOfProposal } from "./proposal.js";

const LISTED = 20;

/** `title` may be a case-insensitive substring, if it matches only one title. */
export async function planCodeAction(call: Call, file: SourceFile, range: Range, title: string): Promise<Plan> {
  const { engine, snapshot, signal } = call;
  call.progress({ message: "asking the language server" });
  const session = await engine.servers.session(file, { semantic: "wait", snapshot, signal });
  const offered = session.ok ? await session.value.codeActions(file, range, true) : session;
  if (!offered.ok)
    throw new SightlineError("unavailable", `There are no code actions: ${offered.reason}`, "Use edit_symbol.");
  const { actions } = offered.value;
  const alike = actions.filter((each) => each.title.toLowerCase().includes(title.toLowerCase()));
  const isOneTitle = new Set(alike.map((each) => each.title)).size === 1;
  const action = actions.find((each) => each.title === title) ?? (isOneTitle ? alike[0] : undefined);
  if (!action) {
    const titles = [...new Set((alike.length > 0 ? alike : actions).map((each) => JSON.stringify(each.title)))];
    const remedy = titles.length > 0 ? `Give one of ${titles.slice(0, LISTED).join(", ")}.` : "None is offered there.";
    throw refusal(`No single action at ${file.path}:${range.start.line} is titled "${title}"`, remedy);
  }
  const change = action.change ? ({ ok: true, value: action.change } as const) : await action.run?.();
  if (!change) {
    throw refusal(
      `"${action.title}" is a command that may write files or run programs itself`,
      "Use another operation.",
    );
  }
  if (!change.ok) throw refusal(`"${action.title}" failed: ${change.reason}`, "Nothing was written.");
  const plan = planOfProposal(call, action.title, change.value);
  if (plan.files.length === 0 && !plan.moves?.length)
    throw refusal(`"${action.title}" gave no edits`, "Nothing was written.");
  return plan;
}
