import { packageJson } from "../workspace/package.js";
import type { Tool } from "./tool.js";

/** The part of a tool that hosts list. */
export type ToolListing = Pick<Tool, "name" | "aliases" | "description" | "parameters" | "requiresOneOf" | "writes">;

export const CATALOGUE_FILE = "dist/tools/catalogue.json";

export const CORE_TOOLS: readonly string[] = [
  "explore",
  "module_report",
  "read_symbol",
  "read_enclosing",
  "text_search",
  "symbol_search",
  "trace",
  "lsp_navigation",
  "diagnostics",
  "impact",
];

/** The tool list that the build saved, so that a host can list tools without loading the engine. */
export function readCatalogue(): ToolListing[] {
  return packageJson<ToolListing[]>(CATALOGUE_FILE);
}
