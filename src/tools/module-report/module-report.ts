import { statSync } from "node:fs";
import type { Tool } from "../tool.js";
import { fileReport } from "./file-report.js";
import { folderMap } from "./folder-map.js";
import type { ReportArguments } from "./parameters.js";
import { parameters } from "./parameters.js";

export const moduleReport: Tool<ReportArguments> = {
  name: "module_report",
  description:
    "Outline a file instead of reading it: symbols, anonymous callbacks, lifecycle risks and what to read, each with a handle for read_symbol. For a folder, a ranked map.",
  parameters,
  run(args, call) {
    const { path, absolute } = call.engine.workspace.fence.locate(args.path);
    if (statSync(absolute).isDirectory()) return folderMap(path, args, call);
    return fileReport(call.snapshot.read(args.path), args, call);
  },
};
