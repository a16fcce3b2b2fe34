import { applyPlan, type ChangeResult, NO_CHANGE } from "../../change/apply.js";
import { ACTIONS, planEdits, type UnitEdit } from "../../change/edit/plan-edits.js";
import type { Call } from "../../engine/call.js";
import { SightlineError } from "../../model/errors.js";
import { PATH, TEXT } from "../common/parameters.js";
import type { ArgumentsOf, Tool } from "../tool.js";
import { ambiguity, changeAnswer, findToChange, WRITING_PARAMETERS } from "./answer.js";

const parameters = {
  type: "object",
  properties: {
    edits: {
      type: "array",
      minItems: 1,
      description: "Each is { symbol, path?, action, text?, old? }",
      items: {
        type: "object",
        properties: {
          symbol: { ...TEXT, description: "A name or handle" },
          path: PATH,
          action: { type: "string", enum: ACTIONS },
          text: { type: "string", description: "For replace: the body that read_symbol gave, changed" },
          old: { ...TEXT, description: "For replace_text: occurs once in the unit" },
        },
        required: ["symbol", "action"],
        additionalProperties: false,
      },
    },
    ...WRITING_PARAMETERS,
  },
  required: ["edits"],
  additionalProperties: false,
} as const;

type Arguments = ArgumentsOf<typeof parameters>;

export const editSymbol: Tool<Arguments, ChangeResult> = {
  name: "edit_symbol",
  description:
    "Replace, delete, or insert beside functions, types and callbacks, by name or handle. All edits are written or none; gives the type errors that they introduce.",
  parameters,
  writes: true,
  empty: NO_CHANGE,
  async run({ edits, ...options }, call) {
    const resolved: UnitEdit[] = [];
    for (const edit of edits) resolved.push(await resolve(call, edit));
    const plan = await planEdits(call, resolved, options.force);
    return changeAnswer(call, plan.title, await applyPlan(call, plan, options));
  },
};

async function resolve(call: Call, { symbol, path, action, text, old }: Arguments["edits"][number]): Promise<UnitEdit> {
  const badEdit = (problem: string, remedy: string) =>
    new SightlineError("bad-argument", `${action} of ${symbol} ${problem}`, remedy);
  if (action !== "delete" && text === undefined) throw badEdit("has no text", "Give text.");
  if (action === "replace_text" && old === undefined) throw badEdit("has no old text", "Give old.");
  if (action !== "replace_text" && old !== undefined) throw badEdit("takes no old text", "Use replace_text.");
  const found = await findToChange(call, symbol, path);
  const [target, ...others] = found;
  if (!target || others.length > 0) throw ambiguity(symbol, found);
  return { target, action, text: text ?? "", old: old ?? "" };
}
