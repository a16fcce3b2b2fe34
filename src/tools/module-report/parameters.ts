import { PATH, SEMANTIC } from "../common/parameters.js";
import type { ArgumentsOf } from "../tool.js";

export const parameters = {
  type: "object",
  properties: {
    path: PATH,
    focus: { type: "string", description: "Words of your question, to rank by" },
    nearLines: { type: "array", items: { type: "integer", minimum: 1 } },
    view: { type: "string", enum: ["summary", "default", "full"], description: "summary: only risks and what to read" },
    semantic: SEMANTIC,
  },
  required: ["path"],
  additionalProperties: false,
} as const;

export type ReportArguments = ArgumentsOf<typeof parameters>;
