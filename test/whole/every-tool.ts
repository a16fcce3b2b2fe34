// One source file, and a question about it for every tool that takes a path.
import { SightlineError } from "../../src/model/errors.js";
import { callTool } from "../../src/tools/registry.js";
import { useQuickServer } from "../support/servers.js";

const PATIENT_MS = 170_000;

/** On a busy machine the usual time limits would change answers. */
export const usePatience = () =>
  useQuickServer({
    limits: { parseMs: PATIENT_MS, callMs: PATIENT_MS, indexWaitMs: PATIENT_MS, serverWaitMs: PATIENT_MS },
  });

export const SOURCE = `import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
/** Größe, 大小. */
export function later(run: () => void, wait?: number) {
  if (wait) setTimeout(run, wait);
}
export default function main(pi: ExtensionAPI) {
  pi.on("turn_end", (_event, ctx) => {
    const face = "🙂🙂"; later(() => ctx.ui.notify(face), 9000);
  });
}
`;

export function questionsAbout(path) {
  const paths = [path];
  const later = { path, symbol: "later" };
  return [
    ["explore", { paths, query: "later" }],
    ["module_report", { path, view: "full", semantic: "off" }],
    ["read_symbol", later],
    ["read_enclosing", { path, line: 8 }],
    ["text_search", { paths, pattern: "later" }],
    ["symbol_search", { paths, query: "later", exact: true }],
    ["trace", { ...later, paths, direction: "callers", semantic: "off" }],
    ["trace", { ...later, direction: "references", semantic: "off" }],
    ["trace", { path, symbol: 'pi.on("turn_end")/later', direction: "retention", semantic: "off" }],
    ["lsp_navigation", { ...later, operation: "references" }],
    ["lsp_navigation", { ...later, operation: "renamePreview", newName: "soon" }],
    ["refactor", { ...later, operation: "rename", newName: "soon", dryRun: true }],
    ["diagnostics", { paths, sources: ["lifecycle", "syntax"] }],
    ["ast_grep_search", { paths, pattern: "later($$$ARGS)", lang: "typescript" }],
    ["ast_grep_outline", { paths }],
    ["ast_search", { paths, query: "(call_expression function: (identifier) @callee)", language: "typescript" }],
    ["analyze_complexity", { paths }],
    ["impact", { ...later, semantic: "off" }],
  ];
}

/** The result and its text, or the refusal. Any other error is a fault, and is thrown. */
export async function answerOf({ engine }, tool, args) {
  try {
    const { result, text } = await callTool(engine, tool, args);
    return { result, text: text() };
  } catch (error) {
    if (error instanceof SightlineError) return { refusal: error.code, text: error.message };
    throw error;
  }
}

export async function answersAbout(workspace, path) {
  const answers = {};
  for (const [tool, args] of questionsAbout(path)) {
    answers[`${tool} ${args.direction ?? args.operation ?? ""}`.trim()] = await answerOf(workspace, tool, args);
  }
  return answers;
}

export const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));
