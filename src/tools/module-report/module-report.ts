import { PATH, SEMANTIC } from "../parameters.js";
import type { ArgumentsOf, Tool } from "../tool.js";
import { fileReport } from "./file-report.js";

const parameters = {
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

export const moduleReport: Tool<ReportArguments> = {
  name: "module_report",
  description:
    "Outline a file instead of reading it: symbols, anonymous callbacks, lifecycle risks and what to read, each with a handle for read_symbol.",
  parameters,
  run: (args, call) => fileReport(call.snapshot.read(args.path), args, call),
};
